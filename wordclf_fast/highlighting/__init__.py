"""A document as HTML, with its bad tokens marked. Notebooks and the report both show this."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from typing import NamedTuple

import numpy as np
from markupsafe import Markup, escape
from numpy.typing import NDArray

from wordclf_fast._native import constants
from wordclf_fast.engine.batch import Engine
from wordclf_fast.model.stages.quality import fitted_costs
from wordclf_fast.scanning.tokens import places_of

_TAGS = {
    "unknown": '<mark class="unknown" title="Unknown word">{}</mark>',
    "junk": '<mark class="junk" title="Junk">{}</mark>',
    "foreign": '<mark class="foreign" title="Another script">{}</mark>',
    "doubtful": '<mark class="doubtful" title="A word, but unlikely here">{}</mark>',
    "skipped": '<span class="skipped" title="No prose, so not judged">{}</span>',
}
_STYLES = {
    constants.WORD: "doubtful",
    constants.PLAUSIBLE: "unknown",
    constants.JUNK: "junk",
    constants.OTHER_SCRIPT: "foreign",
}
_DOUBTFUL_ERRORS = 0.5  # that `quality` expects in a token, which is then as likely wrong as right
# The classes that end in "ignore" keep a notebook from typesetting what lies between two $ signs.
_DOCUMENT = Markup('<div class="wordclf-text tex2jax_ignore mathjax_ignore" dir="{}">{}</div>')

_LETTER_OR_DIGIT = re.compile(r"[^\W_¹²³¼½¾]")  # these signs are common in mojibake
_CORE_OF_GAP = re.compile(r"[.,;:!?]*\s*(.*\S)", re.DOTALL)  # less the last word's punctuation
_UNSHOWN = re.compile("[\0-\x08\x0b\x0e-\x1f\x7f-\x9f\u202d\u202e\ud800-\udfff]")
_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
_CONTROL_PICTURES = 0x2400


class Mark(NamedTuple):
    """A stretch of a text that is shown in one of the styles of marks.css."""

    start: int
    end: int
    style: str


class Highlight:
    """A document with its bad tokens marked. A notebook shows it, and ``str`` gives its HTML."""

    def __init__(self, engine: Engine, text: str | bytes | None, junk_below: float | None) -> None:
        if not isinstance(text, str | bytes | None):
            raise TypeError(f"expected one document, as str or bytes, not {type(text).__name__}")
        text = text.decode(errors="replace") if isinstance(text, bytes) else text or ""
        html = marked(text, marks_of(engine, text, junk_below), 0, len(text))
        self._html = Markup("<style>{}</style>{}").format(style_sheet(), html)

    def __str__(self) -> str:
        return str(self._html)

    _repr_html_ = __html__ = __str__

    def __repr__(self) -> str:
        return "<Highlight: show it in a notebook, or take its HTML with str()>"


@cache
def style_sheet() -> Markup:
    return Markup(files(__name__).joinpath("marks.css").read_text("utf-8"))


def marks_of(engine: Engine, text: str, junk_below: float | None) -> list[Mark]:
    """The bad and the doubtful tokens, and what was passed over, in order."""
    _, (starts, ends, verdicts, kinds) = places_of(engine, [text], junk_below)
    is_bad = (verdicts >= constants.PLAUSIBLE) & (verdicts <= constants.OTHER_SCRIPT)
    is_doubtful = (verdicts == constants.WORD) & _is_doubtful(kinds, ends - starts)
    shown = np.flatnonzero(is_bad | is_doubtful)
    styles = map(_STYLES.__getitem__, verdicts[shown].tolist())
    marks = map(Mark, starts[shown].tolist(), ends[shown].tolist(), styles)
    return sorted([*marks, *_passed_over(text, starts.tolist(), ends.tolist())])


def _is_doubtful(kinds: NDArray[np.uint8], lengths: NDArray[np.int64]) -> NDArray[np.bool_]:
    """Whether each token is an unlikely fragment of text without spaces.

    A wrong Chinese character is nearly always a word too, so it would otherwise have no mark.
    """
    table = np.asarray(fitted_costs(None).by_token)  # its entries have the errors in their low half
    errors = table[lengths.clip(0, constants.LENGTHS - 1), kinds].astype(np.int32)
    is_costly = errors >= _DOUBTFUL_ERRORS * constants.ERROR_STEPS
    is_doubtful: NDArray[np.bool_] = (kinds >= constants.SEGMENT) & is_costly
    return is_doubtful


def _passed_over(text: str, starts: list[int], ends: list[int]) -> Iterator[Mark]:
    """Each letter and digit of prose is in a token, so a gap that holds any was passed over."""
    for start, end in zip([0, *ends], [*starts, len(text)], strict=True):
        if _LETTER_OR_DIGIT.search(text, start, end) and (
            core := _CORE_OF_GAP.match(text, start, end)
        ):
            yield Mark(*core.span(1), "skipped")


def marked(text: str, marks: list[Mark], start: int, end: int) -> Markup:
    """The HTML of ``text[start:end]``."""
    pieces: list[str] = []
    text, direction = _visible(text), _direction(text[start:end])
    for mark in marks:
        first, last = max(mark.start, start), min(mark.end, end)
        if first < last:
            pieces += escape(text[start:first]), _TAGS[mark.style].format(escape(text[first:last]))
            start = last
    return _DOCUMENT.format(direction, Markup("".join([*pieces, escape(text[start:end])])))


def _direction(text: str) -> str:
    """That of most letters. A browser goes by the first, which may be of a quoted name."""
    others, right_to_left = _RIGHT_TO_LEFT.subn("", text)
    return "rtl" if right_to_left and right_to_left > sum(map(str.isalpha, others)) else "ltr"


def _visible(text: str) -> str:
    """With one sign for each character that a page would drop, refuse, or reverse its text for."""
    return _UNSHOWN.sub(
        lambda found: chr(_CONTROL_PICTURES + ord(found[0])) if found[0] < " " else "\ufffd", text
    )
