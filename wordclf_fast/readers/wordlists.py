"""Read word lists. A file that could mean two things is an error, never a guess."""

from __future__ import annotations

import re

import numpy as np

from wordclf_fast.engine.inputs import pack
from wordclf_fast.engine.packed import Packed, from_sizes
from wordclf_fast.model.frame import StrPath
from wordclf_fast.readers.files import name_of, read_text
from wordclf_fast.readers.tables import DELIMITERS, Table

_NUMBER = r"[-+]?\d[\d.,]*(?:[eE][-+]?\d+)?"
_COUNTED = (rf"(\S.*?)[ \t]+{_NUMBER}", rf"{_NUMBER}[ \t]+(\S.*)")
_USE_COLUMN = (
    "name the column of words with --column (column= in Python), "
    "or give its number from 1 if there is no header"
)


def read_words(
    path: StrPath, *, encoding: str = "utf-8", column: str | int | None = None
) -> Packed:
    """Read a file with one word a line, each perhaps with a count, or one column of a table.

    Blank lines, and comments that start with "# ", are skipped. The file may be gzipped.
    """
    name, text = name_of(path), read_text(path, encoding)
    extension = name.lower().removesuffix(".gz").rpartition(".")[2]
    if column is not None:
        table = Table(text, name)
        position = table.position(column, "--column")
        table.require_cells(position)
        words = pack(filter(None, table.column(position)))
    elif extension == "csv":
        raise ValueError(f"{name} is a table, which may have a header: {_USE_COLUMN}")
    elif extension != "dic" and not any(mark in text for mark in DELIMITERS + ' /"\xa0'):
        words = _split_lines(text.encode())
    else:
        lines = [(n, line.strip()) for n, line in enumerate(text.split("\n"), 1) if line.strip()]
        lines = [(n, line) for n, line in lines if not line.startswith("# ")]
        _refuse_hunspell([line for _, line in lines], name, extension)
        words = pack(_words_of(lines, name))
    if not len(words):
        raise ValueError(f"{name} is empty: it holds no words")
    return words


def _split_lines(data: bytes) -> Packed:
    sizes = np.diff(
        np.flatnonzero(np.frombuffer(data, np.uint8) == 10), prepend=-1, append=len(data)
    )
    return from_sizes(data.replace(b"\n", b""), sizes[sizes > 1] - 1)


def _refuse_hunspell(lines: list[str], name: str, extension: str) -> None:
    flagged = sum("/" in line[1:-1] for line in lines)
    counted = bool(lines) and lines[0].isdecimal()
    if (counted and (flagged or extension == "dic")) or flagged > max(len(lines) / 3, 1):
        raise ValueError(
            f"{name} is a Hunspell stem list, not a list of whole words; "
            "expand it first with `unmunch NAME.dic NAME.aff > words.txt`"
        )


def _words_of(lines: list[tuple[int, str]], name: str) -> list[str]:
    for pattern in map(re.compile, _COUNTED):
        matches = [pattern.fullmatch(line) for _, line in lines[:1000]]
        if sum(map(bool, matches)) >= max(len(matches) / 2, 2):
            counted = []
            for number, line in lines:
                if not (match := pattern.fullmatch(line)):
                    raise ValueError(
                        f"{name}, line {number}: most lines have a count, but {line[:40]!r} "
                        f"has none; if this is a table, {_USE_COLUMN}"
                    )
                counted.append((number, match[1]))
            lines = counted
            break
    for mark in DELIMITERS:
        marked = [number for number, line in lines if mark in line]
        if marked and (mark == "\t" or len(marked) >= len(lines) / 2):
            raise ValueError(
                f"{name}, line {marked[0]}: {mark!r} makes this a table: {_USE_COLUMN}"
            )
    if len(lines) == 1 and lines[0][1].count(" ") > 1:
        raise ValueError(f"{name} has all its words on one line; put each on a line of its own")
    return [
        line[1:-1].replace('""', '"') if line[0] == line[-1] == '"' else line for _, line in lines
    ]
