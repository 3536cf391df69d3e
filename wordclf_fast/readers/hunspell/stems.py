"""Parse a Hunspell .dic file: a count, then a stem a line, as in "walk/DGS po:verb"."""

from __future__ import annotations

import re
from pathlib import Path

from wordclf_fast.readers.files import is_valid
from wordclf_fast.readers.hunspell.affixes import Flags, Grammar, located, read_lines

Stem = tuple[str, Flags]

_COMMENTS = (b"\t", b"#", b"/")
_DESCRIPTION = re.compile(rb"\t| [^ ]{2}:")
_SLASH = re.compile(rb"(?<!\\)/")


def read_stems(path: Path, grammar: Grammar) -> list[Stem]:
    """Each stem with its flags, in the file's order. Numerals and signs are no words."""
    lines, marked_utf8 = read_lines(path)
    encoding = "utf-8" if marked_utf8 else grammar.encoding
    entries = (
        (number, line)
        for number, line in enumerate(lines, 1)
        if line.strip() and not line.startswith(_COMMENTS)
    )
    number, count = next(entries, (1, b""))
    stems = []
    try:
        if not count.lstrip()[:1].isdigit():
            raise ValueError("a Hunspell dictionary must start with the number of its stems")
        for number, line in entries:  # noqa: B007
            entry = _DESCRIPTION.split(line, 1)[0]
            stem, *rest = _SLASH.split(entry, 1)
            flags = rest[0].split() if rest else None
            text = grammar.text(stem.strip().replace(b"\\/", b"/"), encoding)
            if any(map(str.isalpha, text)):
                stems.append((text, grammar.flags(flags[0] if flags else b"")))
    except ValueError as error:
        raise located(error, path, number) from None
    if not (marked_utf8 or grammar.declares_encoding) and _looks_like_utf8(b"\n".join(lines)):
        raise ValueError(
            f"{path} seems to be UTF-8, but its .aff file names no encoding, which means Latin-1: "
            "add the line SET UTF-8 to it"
        )
    return stems


def _looks_like_utf8(data: bytes) -> bool:
    return not data.isascii() and is_valid(data)
