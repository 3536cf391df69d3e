"""The spellings that texts have and wordfreq lacks, mostly since it merged them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable
from functools import cache
from itertools import product

Respelling = Callable[[list[str]], list[str]]
"""From some words, their other spellings."""

_CYRILLIC = str.maketrans("abcčćdđefghijklmnoprsštuvzž", "абцчћдђефгхијклмнопрсштувзж")


def _replaced(replacements: dict[str, str]) -> Respelling:
    def respell(words: list[str]) -> list[str]:
        text = "\n".join(words)  # one search of them all is far quicker than one of each
        for old, new in replacements.items():
            text = text.replace(old, new)
        return [new for old, new in zip(words, text.split("\n"), strict=False) if new != old]

    return respell


def _in_cyrillic(words: list[str]) -> list[str]:
    text = "\n".join(words).replace("lj", "љ").replace("nj", "њ").replace("dž", "џ")
    return [word for word in text.translate(_CYRILLIC).split() if min(word) >= "а"]


@cache
def _traditional_forms() -> dict[str, str]:
    """For each simplified character, those that a traditional text may have in its place."""
    from wordclf_fast.languages.wordfreq_files import read_simplified

    forms: dict[str, str] = defaultdict(str)
    for traditional, simplified in read_simplified().items():
        forms[simplified] += traditional
    # A character that Big5 holds is a traditional one too, as 后 is beside 後.
    return {
        char: others + char * bool(char.encode("big5", "ignore")) for char, others in forms.items()
    }


def _in_traditional(words: list[str]) -> list[str]:
    forms = _traditional_forms().get
    return [
        spelled
        for word in words
        for spelled in map("".join, product(*map(forms, word, word)))
        if spelled != word
    ]


CHINESE = (_in_traditional,)
HEBREW = (_replaced({"'": "\u05f3", '"': "\u05f4"}),)  # geresh and gershayim
# Without the half space, and with the yeh and kaf of an Arabic keyboard.
PERSIAN = (_replaced({"\u200c": ""}), _replaced({"\u06cc": "\u064a", "\u06a9": "\u0643"}))
ROMANIAN = (_replaced({"ș": "ş", "ț": "ţ"}),)  # cedillas, as older fonts have them
SERBIAN = (_in_cyrillic,)
