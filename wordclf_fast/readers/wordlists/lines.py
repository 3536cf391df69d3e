"""Word lists with one word a line, perhaps among numbers, bullets and comments."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import islice
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from wordclf_fast.engine.inputs import pack
from wordclf_fast.engine.packed import Packed, from_sizes
from wordclf_fast.readers.streams import suffix_of
from wordclf_fast.readers.tables import number
from wordclf_fast.readers.tables.layout import DELIMITERS, USE_COLUMN, refuse_table

_SAMPLE = 1000  # lines that settle a list's form
_LONGEST = 1000  # characters in a line with numbers; the patterns are slow on longer ones
_NUMBER = r"[-+]?\d[\d.,]*(?:[eE][-+]?\d+|[%)])?"
_COMMENT = r"(?m)^[ \t]*# .*|(?<=[^\d\s])[ \t]+#(?![ \t]*\d).*|[ \t]#[ ]+[^\d\s].*"
_BULLET = r"[-*+•]\s+(\S.*)"
_FORM = rf"((?:{_NUMBER}\s+)*)\S.*?(?:(\s*[:=]\s*|\s+(?:- )?)({_NUMBER}(?:\s+{_NUMBER})*))?"
_GROUPED = r"0|[1-9]\d{0,2}(?:[., \xa0\u202f']\d{3})*"  # 1,234 and 1.234 are both over 999

_Counted: TypeAlias = tuple[Packed, NDArray[np.float64] | None]
LineReader: TypeAlias = Callable[[str, str], _Counted]


def whole_lines(text: str, name: str, *, always: bool = False, is_list: bool = False) -> _Counted:
    """Free text, in which numbers and marks mean nothing. A table is refused, unless ``always``."""
    lines = list(filter(str.strip, text.split("\n")))
    if is_list:  # kept by hand, so it may be indented and have lines of comment
        lines = [line for line in map(str.strip, lines) if always or not line.startswith("# ")]
    if not always:
        refuse_table(lines, name)
    return pack(lines), None


def words_of_lines(text: str, name: str) -> _Counted:
    """The words, and their counts if they have any. Every line must have the form that most do."""
    if suffix_of(name) == ".csv":
        raise ValueError(f"{name} is a table, which may have a header: {USE_COLUMN}")
    if not any(mark in text for mark in DELIMITERS + ' /":=`\xa0'):
        return _split_lines(text.encode()), None
    if "#" in text:
        text = re.sub(_COMMENT, "", text)
    lines = _Lines(text, name)
    lines.refuse_other_formats()
    if lines.mostly(_BULLET):
        lines.texts = lines.match(_BULLET, "a bullet")[0]
    counts = lines.take_numbers()
    lines.refuse_columns()
    return pack(lines.unquoted() if '"' in text else lines.texts), counts


def counts_of(cells: Sequence[str]) -> NDArray[np.float64]:
    """Numbers as any locale writes them, with NaN for a cell that is none."""
    if not "".join(cells).isdecimal() and all(map(re.compile(_GROUPED).fullmatch, cells)):
        cells = [re.sub(r"\D", "", cell) for cell in cells]
    return np.array([number(cell.rstrip("%)")) for cell in cells], float)


def _split_lines(data: bytes) -> Packed:
    ends = np.flatnonzero(np.frombuffer(data, np.uint8) == ord("\n"))
    sizes = np.diff(ends, prepend=-1, append=len(data))
    return from_sizes(data.replace(b"\n", b""), sizes[sizes > 1] - 1)


class _Lines:
    """The lines that are not blank. Each step takes something off their ``texts``."""

    def __init__(self, text: str, name: str) -> None:
        self._all, self._name = list(map(str.strip, text.split("\n"))), name
        self.texts: Sequence[str] = list(filter(None, self._all))

    def error(self, row: int, problem: str) -> ValueError:
        numbers = (line for line, text in enumerate(self._all, 1) if text)
        return ValueError(f"{self._name}, line {next(islice(numbers, row, None))}: {problem}")

    def mostly(self, pattern: str) -> bool:
        sample = self.texts[:_SAMPLE]
        return 2 * sum(bool(re.fullmatch(pattern, text)) for text in sample) >= len(sample) > 0

    def match(self, pattern: str, what: str) -> list[Sequence[str]]:
        """Each group of the pattern, for every line."""
        whole = re.compile(rf"(?m)^(?=.{{1,{_LONGEST}}}$)(?:{pattern})$".replace(r"\s", r"[^\S\n]"))
        found = whole.findall("\n".join(self.texts))
        if len(found) < len(self.texts):
            row, text = next(pair for pair in enumerate(self.texts) if not whole.match(pair[1]))
            raise self.error(
                row,
                f"most lines have {what}, but {text[:40]!r} does not; if this is a table, "
                f"{USE_COLUMN}, and give --delimiter ' ' if spaces part its cells",
            )
        return list(zip(*found, strict=True)) if whole.groups > 1 else [found]

    def take_numbers(self) -> NDArray[np.float64] | None:
        """Take off the numbers around each word. Return the first that are counts, not ranks."""
        sample = [text for text in self.texts[:_SAMPLE] if len(text) <= _LONGEST]
        forms = Counter(_form(text) for text in sample if any(map(str.isalpha, text)))
        voters, _ = forms.total(), forms.pop((0, "", 0), None)
        (before, mark, after), votes = (forms.most_common(1) or [((0, "", 0), 0)])[0]
        # A lone "Windows 10" is a word, but "apple: 10" is not.
        if votes < max(voters / 2, 1 if mark or "\t" in "".join(sample) else 2):
            return None
        gaps = [rf"\s*{mark}\s*" if mark else r"\s+", *[r"\s+"] * after][:after]
        pattern = (
            rf"({_NUMBER})\s+" * before + r"(\S.*?)" + "".join(f"{gap}({_NUMBER})" for gap in gaps)
        )
        columns = self.match(pattern, "a count" if before + after == 1 else "several numbers")
        self.texts = columns[before]
        for cells in columns[before + 1 :] + columns[:before]:
            counts = counts_of(cells)
            is_rank = (before, after) != (0, 1) and counts[0] <= 1 and (np.diff(counts) == 1).all()
            if not is_rank and (counts >= 0).all():
                return counts
        return None

    def refuse_other_formats(self) -> None:
        sample = self.texts[:_SAMPLE]
        if sample and sample[0].startswith("```"):
            raise self.error(0, "a Markdown fence is no part of a list; remove it")
        flagged = sum("/" in text[2:-1] for text in sample)  # n/a and I/O are words
        if (flagged and sample[0].isdecimal()) or flagged > max(len(sample) / 3, 1):
            raise ValueError(
                f"{self._name} is a Hunspell stem list, not a list of whole words: "
                "name it NAME.dic, with its NAME.aff beside it"
            )

    def refuse_columns(self) -> None:
        bare = re.sub(r'(?m)^"[^"\n]*"$', "", "\n".join(self.texts))
        for mark in (*DELIMITERS, ": "):
            if mark in bare:
                marked = [row for row, text in enumerate(bare.split("\n")) if mark in text]
                if mark == "\t" or 2 * len(marked) >= len(self.texts):
                    raise self.error(marked[0], f"{mark!r} makes this a table: {USE_COLUMN}")
        if len(self.texts) == 1 and bare.count(" ") > 1:
            raise self.error(0, "all the words are on one line; put each on a line of its own")

    def unquoted(self) -> list[str]:
        return [
            text[1:-1].replace('""', '"') if len(text) > 2 and text[0] == text[-1] == '"' else text
            for text in self.texts
        ]


def _form(text: str) -> tuple[int, str, int]:
    """How many numbers stand before the word, the mark after it, and how many numbers follow."""
    found = re.fullmatch(_FORM, text)
    before, gap, after = found.groups("") if found else ("", "", "")
    return len(before.split()), gap.strip(), len(after.split())
