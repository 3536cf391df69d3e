"""The spellings that texts have and wordfreq lacks, mostly since it merged them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable
from functools import cache
from itertools import product
from operator import methodcaller

Respelling = Callable[[list[str]], list[str]]
"""From some words, their other spellings."""

_CYRILLIC = str.maketrans("abcčćdđefghijklmnoprsštuvzž", "абцчћдђефгхијклмнопрсштувзж")


def _each_word(respell: Callable[[str], str]) -> Respelling:
    return lambda words: [spelled for word in words if (spelled := respell(word)) != word]


def _swapped(old: str, new: str) -> Respelling:
    return _each_word(methodcaller("translate", str.maketrans(old, new)))


def _in_cyrillic(word: str) -> str:
    spelled = word.replace("lj", "љ").replace("nj", "њ").replace("dž", "џ").translate(_CYRILLIC)
    return spelled if min(spelled) >= "а" else word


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
HEBREW = (_swapped("'\"", "\u05f3\u05f4"),)  # geresh and gershayim
# Without the half space, and with the yeh and kaf of an Arabic keyboard.
PERSIAN = (
    _each_word(methodcaller("replace", "\u200c", "")),
    _swapped("\u06cc\u06a9", "\u064a\u0643"),
)
ROMANIAN = (_swapped("șț", "şţ"),)  # cedillas, as older fonts have them
SERBIAN = (_each_word(_in_cyrillic),)
