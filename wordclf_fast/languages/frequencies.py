"""The words of wordfreq's lists that are worth keeping, and how common each is."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

LEAST_ZIPF = {1: 3.0, 2: 3.0, 3: 3.0, 4: 2.5, 5: 1.5, 6: 1.25}
"""By length. A rare short entry is mostly debris, and a rare long one mostly a word.

bench/studies/languages.py fits these. They stop at 3, above which wordfreq vouches for a word in
every language; in running text, a short word has a higher bar to clear anyway.
"""

_LATIN = "a-z\xdf-\xf6\xf8-\u024f\u1e00-\u1eff"
_LETTERS = {
    **dict.fromkeys(["ar", "fa", "ur"], "\u0620-\u063f\u0641-\u064a\u0671-\u06d3\u06d5"),
    **dict.fromkeys(["bg", "mk", "ru", "uk"], "\u0430-\u045f\u0491"),
    "bn": "\u0980-\u09e3",
    "el": "\u0390-\u03ce\u1f00-\u1fff",
    "he": "\u05d0-\u05ea",
    "hi": "\u0900-\u0963",
    "ko": "\uac00-\ud7a3",
    "ta": "\u0b82-\u0bd7",
}
_INNER_PUNCTUATION = {"ca": "·", "fi": ":", "he": '"\u05f3\u05f4', "sv": ":"}
_SHARED_LISTS = dict.fromkeys(["bs", "hr", "sr"], "sh")
_COMMON_ZIPF = 3.0


class Band(NamedTuple):
    """Words that are equally common: each comes ``10 ** zipf`` times in a billion."""

    zipf: float
    words: list[str]


def read_bands(code: str, least_zipf: dict[int, float] = LEAST_ZIPF) -> Iterator[Band]:
    """A language's words, commonest first, without numbers, symbols and other scripts."""
    letter = f"[{_LETTERS.get(code, _LATIN)}]"
    inner = "'\u200c\u200d" + _INNER_PUNCTUATION.get(code, "")
    plain = re.compile(f"{letter}+(?:[{inner}]{letter}+)*")
    common = re.compile(f"[1-9]?{plain.pattern}[1-9]?")  # 2e and mp3; longer numbers are zeroed
    for centibels, entries in enumerate(_read_list(code)):
        zipf = 9 - centibels / 100
        shortest = max((size + 1 for size, least in least_zipf.items() if zipf < least), default=1)
        is_word = (common if zipf >= _COMMON_ZIPF else plain).fullmatch
        if words := [word for word in entries if len(word) >= shortest and is_word(word)]:
            yield Band(zipf, words)


def _read_list(code: str) -> list[list[str]]:
    """Read the file itself, since wordfreq's other calls keep each list in memory for good."""
    try:
        import wordfreq
    except ImportError:
        raise ImportError(
            f"the language {code!r} needs wordfreq: pip install 'wordclf_fast[languages]'"
        ) from None
    return wordfreq.read_cBpack(wordfreq.available_languages()[_SHARED_LISTS.get(code, code)])
