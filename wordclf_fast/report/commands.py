"""The commands that a page offers, quoted for the shell of the system that wrote it."""

from __future__ import annotations

import os
import re
import shlex
from collections.abc import Iterable, Sequence
from functools import partial
from itertools import count, filterfalse
from typing import TypeAlias

from wordclf_fast.engine.workers import Finish
from wordclf_fast.readers.batches.batch import Batch, Format
from wordclf_fast.readers.streams import STANDARD_INPUT
from wordclf_fast.records.driver import Results, Sink

Option: TypeAlias = tuple[str, str | bool | None]
"""One that is True stands alone, and one that is False or None is left out."""

_SUFFIXES = {
    Format.TEXT: ".txt",
    Format.JSON: ".jsonl",
    Format.CSV: ".csv",
    Format.TSV: ".tsv",
    Format.PARQUET: ".parquet",
    Format.XLSX: ".xlsx",
}


def command_line(name: str, files: Sequence[str], options: Iterable[Option]) -> str:
    words = ["wordclf", name]
    words += [f"./{it}" if it.startswith("-") and it != STANDARD_INPUT else it for it in files]
    for option, value in options:
        if isinstance(value, str):
            words += [f"{option}={value}"] if value.startswith("-") else [option, value]
        elif value:
            words.append(option)
    return " ".join(map(quoted_for_windows if os.name == "nt" else quoted_for_posix, words))


def quoted_for_posix(word: str) -> str:
    """What cannot be seen or pasted is written as escapes, which bash and zsh read."""
    if word.isprintable():
        return shlex.quote(word)
    plain = (c if c.isprintable() and c not in "\\'" else _escaped(c) for c in word)
    return f"$'{''.join(plain)}'"


def _escaped(character: str) -> str:
    return "".join(f"\\x{byte:02x}" for byte in os.fsencode(character))


def quoted_for_windows(word: str) -> str:
    """For cmd.exe, which expands % even within quotes, and then for the program's own parser."""
    if re.fullmatch(r"[\w./\\:+-]+", word):
        return word
    word = re.sub(r'(\\+)(?=["%]|\Z)', r"\1\1", word)
    return '"' + word.replace('"', '""').replace("%", '"^%"') + '"'


def unused_name(stem: str, suffix: str) -> str:
    """So that a command which is pasted unread overwrites nothing that was there."""
    names = (f"{stem}_{n}{suffix}" if n > 1 else stem + suffix for n in count(1))
    return next(filterfalse(os.path.lexists, names))


class FormatsRead(Sink):
    """Notes the formats of the input, since a command's output must be named for its format."""

    def __init__(self) -> None:
        self._suffixes: set[str] = set()

    def prepare(self, batch: Batch, results: Results) -> Finish:
        return partial(self._suffixes.add, _SUFFIXES[batch.format])

    def output_name(self, stem: str) -> str:
        """A name with no suffix takes a mixture."""
        return unused_name(stem, min(self._suffixes) if len(self._suffixes) == 1 else "")
