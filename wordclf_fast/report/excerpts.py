"""The part of a sample document that a page shows."""

from __future__ import annotations

import re
from bisect import bisect_left
from typing import NamedTuple

from markupsafe import Markup

from wordclf_fast.classifier import Classifier
from wordclf_fast.highlighting import Mark, marked, marks_of

# With the number of samples, these keep a page under 3 MB whatever the documents hold.
_MOST_CHARACTERS, _MOST_BYTES, _MOST_MARKS, _MOST_LINES = 400, 660, 40, 24
_LONGEST_WORD = 30  # characters; an excerpt is cut within a longer one
_LINES = re.compile(rf"(?:\s*\S[^\r\n]*){{1,{_MOST_LINES}}}")
_WHOLE_WORDS = re.compile(rf".*\S(?=\s\S{{0,{_LONGEST_WORD}}}\Z)", re.DOTALL)
_LINE_END = re.compile(r"[ \t]*[\r\n]\s*")
_VISIBLE = re.compile(r"\S")


class Excerpt(NamedTuple):
    html: Markup  # empty if the document is blank
    is_whole: bool


def excerpt_of(clf: Classifier, text: str, is_cut_short: bool) -> Excerpt:
    """The stretch whose share of bad text is nearest to that of the whole.

    The opening may be far cleaner than the document, and the worst stretch far worse.
    """
    marks = marks_of(clf.engine, text, clf.junk_below)
    stretches, start = [], 0
    while found := _VISIBLE.search(text, start):
        start = _end_of_stretch(text, marks, found.start())
        stretches.append((found.start(), start))
    if not stretches:
        return Excerpt(Markup(), not is_cut_short)
    if len(stretches) == 1:
        return Excerpt(_flowing(marked(text, marks, *stretches[0])), not is_cut_short)
    if is_cut_short:  # its last word may be half of one
        stretches.pop()
    typical = _bad_share(marks, 0, len(text))

    def distance(stretch: tuple[int, int]) -> tuple[bool, bool, float]:
        share, is_left_over = _bad_share(marks, *stretch), stretch == stretches[-1]
        return share == 0, is_left_over, abs(share - typical)

    return Excerpt(_flowing(marked(text, marks, *min(stretches, key=distance))), False)


def _flowing(html: Markup) -> Markup:
    """Printed lines seldom fit the page's width, so a sign stands for each line end."""
    return Markup(_LINE_END.sub("<i>↵</i> ", html))


def _end_of_stretch(text: str, marks: list[Mark], start: int) -> int:
    fitting = text[start : start + _MOST_CHARACTERS].encode()[:_MOST_BYTES]  # less of a wide script
    end = start + len(fitting.decode(errors="ignore"))
    if (excess := bisect_left(marks, (start,)) + _MOST_MARKS) < len(marks):
        end = min(end, marks[excess].start)
    if end < len(text) and (words := _WHOLE_WORDS.match(text, start, end)):
        end = words.end()
    lines = _LINES.match(text, start, end)
    return lines.end() if lines else end


def _bad_share(marks: list[Mark], start: int, end: int) -> float:
    within = marks[bisect_left(marks, (start,)) : bisect_left(marks, (end,))]
    return sum(mark.end - mark.start for mark in within if mark.style != "skipped") / (end - start)
