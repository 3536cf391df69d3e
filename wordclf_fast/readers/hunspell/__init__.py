"""Read a Hunspell dictionary, NAME.dic with NAME.aff beside it, as a list of whole words."""

from __future__ import annotations

import codecs
import re
from pathlib import Path
from typing import NamedTuple

import numpy as np

from wordclf_fast._native.affixing import Expander
from wordclf_fast._native.numbering import Numbering
from wordclf_fast.engine.packed import Packed, from_sizes
from wordclf_fast.model.frame import StrPath
from wordclf_fast.readers.hunspell.affixes import Grammar
from wordclf_fast.readers.hunspell.stems import Stem, read_stems

MOST_FORMS = 40_000_000
MOST_BYTES = 1 << 30
MOST_TRIES = 2_000_000_000
# Some dictionaries join only numerals and a few such stems. Those that join freely start at 2%.
_FEW_COMPOUNDS = 0.01
_COUNT_LINE = re.compile(rb"\s*\d+[ \t]*[\r\n#]")
_LOCALE = re.compile(r"([a-z]{2,3})(?:[-_].*)?")


class Dictionary(NamedTuple):
    """Every form of every stem, and the ``language`` to train them with."""

    words: Packed
    language: str | None


def is_hunspell(path: StrPath) -> bool:
    """Whether a file is meant as a Hunspell dictionary. Other programs keep plain lists as .dic."""
    dic = Path(path)
    if dic.suffix.lower() != ".dic" or not dic.is_file():
        return False
    with dic.open("rb") as file:
        counted = _COUNT_LINE.match(file.read(64).removeprefix(codecs.BOM_UTF8))
    return bool(counted) or _aff_beside(dic).is_file()


def read_hunspell(path: StrPath) -> Dictionary:
    """Expand a .dic by its .aff, which also names the encoding of both."""
    dic = Path(path)
    if not (aff := _aff_beside(dic)).is_file():
        raise ValueError(
            f"{dic} is a Hunspell dictionary, but its .aff file is missing: "
            f"put {aff.name} beside it"
        )
    grammar = Grammar(aff)
    stems = read_stems(dic, grammar)
    try:
        words = _expand(stems, grammar)
    except OverflowError as limit:
        raise ValueError(
            f"{dic} expands past the limit of {limit}; "
            "use a ready language, or train on the words of a corpus that hunspell accepts"
        ) from None
    if not len(words):
        raise ValueError(f"{dic} is empty: it holds no words")
    return Dictionary(words, _language(dic, stems, grammar))


def _aff_beside(dic: Path) -> Path:
    return dic.with_suffix(".AFF" if dic.suffix.isupper() else ".aff")


def _expand(stems: list[Stem], grammar: Grammar) -> Packed:
    """Each spelling once. A forbidden stem's forms are out, unless they are stems themselves."""
    if grammar.mirrored:
        stems = [(text[::-1], flags) for text, flags in stems]
    allowed, forbidden = [], []
    for stem in stems:
        if not grammar.forbidding.isdisjoint(stem[1]):
            forbidden.append(stem)
        elif grammar.only_in_compounds not in stem[1]:
            allowed.append(stem)
    expander = Expander(grammar, MOST_FORMS, MOST_BYTES, MOST_TRIES)
    data, sizes, hashes = expander.expand(allowed)
    banned = np.unique(expander.expand(forbidden)[2])
    if forbidden:
        first_entries = dict(reversed(stems))  # of a stem's entries, Hunspell heeds the first
        listed = [
            (text, flags & {grammar.needs_affix})
            for text, flags in allowed
            if grammar.forbidding.isdisjoint(first_entries[text])
        ]
        banned = np.setdiff1d(banned, expander.expand(listed)[2])
    seen = Numbering(len(banned) + len(hashes))
    seen.add(banned)
    highest = np.maximum.accumulate(np.insert(seen.add(hashes), 0, len(banned) - 1))
    del seen, hashes
    new = highest[1:] > highest[:-1]
    data, sizes = data[np.repeat(new, sizes)], sizes[new]
    if grammar.mirrored:
        return from_sizes(data.tobytes().decode()[::-1].encode(), sizes[::-1])
    return from_sizes(data, sizes)


def _language(dic: Path, stems: list[Stem], grammar: Grammar) -> str | None:
    """The code that LANG or else the file's name gives, and whether the words form compounds."""
    locale = _LOCALE.fullmatch((grammar.language or dic.stem).lower())
    codes = [locale[1]] if locale else []
    joining = grammar.compounding | {
        rule.flag for rule in grammar.rules if not grammar.compounding.isdisjoint(rule.continuation)
    }
    if sum(not joining.isdisjoint(flags) for _, flags in stems) > _FEW_COMPOUNDS * len(stems):
        codes.append("compounds")
    return "+".join(codes) or None
