"""Read a Hunspell dictionary, NAME.dic with NAME.aff beside it, as a list of whole words."""

from __future__ import annotations

import codecs
import re
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wordclf_fast.engine.packed import Packed
from wordclf_fast.model.frame import StrPath
from wordclf_fast.readers.hunspell.affixes import Grammar
from wordclf_fast.readers.hunspell.forms import Forms
from wordclf_fast.readers.hunspell.stems import read_stems

_COUNT_LINE = re.compile(rb"\s*\d+[ \t]*[\r\n#]")
_LOCALE = re.compile(r"([a-z]{2,3})(?:[-_].*)?")


class Dictionary(NamedTuple):
    """Every form of every stem, the ``language`` to train with, and the members of compounds."""

    words: Packed
    language: str | None
    members: NDArray[np.uint64] | None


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
    # Some plain lists come with an .aff that has no rules, and hold a few entries such as km/h.
    if not grammar.defines_flags and 10 * sum(bool(flags) for _, flags in stems) > len(stems):
        raise ValueError(
            f"{aff} is empty, cut short or no .aff file: it defines none of the flags in {dic.name}"
        )
    forms = Forms(stems, grammar)
    try:
        words, members = forms.words(), forms.members()
    except OverflowError as limit:
        raise ValueError(
            f"{dic} expands past the limit of {limit}; "
            "use a ready language, or train on the words of a corpus that hunspell accepts"
        ) from None
    if not len(words):
        raise ValueError(f"{dic} is empty: it holds no words")
    return Dictionary(words, _language(grammar.language or dic.stem, members is not None), members)


def _aff_beside(dic: Path) -> Path:
    return dic.with_suffix(".AFF" if dic.suffix.isupper() else ".aff")


def _language(locale: str, compounds: bool) -> str | None:
    match = _LOCALE.fullmatch(locale.lower())
    codes = [match[1]] if match else []
    return "+".join(codes + ["compounds"] * compounds) or None
