"""Add the spellings that texts have and wordfreq lacks, mostly since it merged or split them."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from operator import methodcaller

from wordclf_fast.languages.frequencies import Band

_CYRILLIC = str.maketrans("abcčćdđefghijklmnoprsštuvzž", "абцчћдђефгхијклмнопрсштувзж")

# Korean particles and verb endings, and the morphemes that may stand before one.
_ENDINGS = """
    이 가 은 는 을 를 의 에 에서 에게 에게서 께 한테 로 으로 로서 으로서 로써 으로써
    로부터 으로부터 와 과 랑 도 만 나 이나 까지 부터 보다 처럼 마다 라 라고 라는 란 라도
    인 일 임 입니다 들 적 다 고 며 으며 면 으면 면서 어 아 여 어서 아서 어야 아야 여야 게
    지 기 음 던 지만 는데 는지 거나 도록 려고 다고 다는 다면 는다 습니다 습니까 어요 아요
    세요 십시오 요 한 할 함 해 해서 해야 한다 합니다 된 될 됨 된다 됩니다
"""
_LINKS = "하 되 했 됐 었 았 였 겠 들 적 이 에 에서 에게 으로 로 기 시키 받"
_LEAST_KOREAN_ZIPF = 2.0  # about as many words as the longest list of any other language


def as_written(code: str, bands: list[Band]) -> list[Band]:
    """A language's words as its texts have them."""
    if code == "ko":
        return [*bands, *_with_endings(bands)]
    for respell in _RESPELLINGS.get(code, []):
        bands = [Band(zipf, words + _changed(words, respell)) for zipf, words in bands]
    return bands


def _changed(words: list[str], respell: Callable[[str], str]) -> list[str]:
    return [spelled for word in words if (spelled := respell(word)) != word]


def _in_cyrillic(word: str) -> str:
    spelled = word.replace("lj", "љ").replace("nj", "њ").replace("dž", "џ").translate(_CYRILLIC)
    return spelled if min(spelled) >= "а" else word


def _with_endings(bands: list[Band]) -> Iterator[Band]:
    """The list holds morphemes. Join each to its endings, as if they were independent."""
    counts = {word: 10**zipf for zipf, words in bands for word in words}
    endings = [part for part in _ENDINGS.split() if part in counts]
    links = [part for part in _LINKS.split() if part in counts]
    total = sum(counts[part] for part in {*endings, *links})
    tails = {
        link + end: counts[link] * counts[end] / total**2 for link in links for end in endings
    } | {end: counts[end] / total for end in endings}
    for tail, share in tails.items():
        for zipf, words in bands:
            if (joined := zipf + math.log10(share)) < _LEAST_KOREAN_ZIPF:
                break
            yield Band(joined, [word + tail for word in words])


def _swap(old: str, new: str) -> Callable[[str], str]:
    return methodcaller("translate", str.maketrans(old, new))


_RESPELLINGS: dict[str, list[Callable[[str], str]]] = {
    # Without the half space, and with the yeh and kaf of an Arabic keyboard.
    "fa": [methodcaller("replace", "\u200c", ""), _swap("\u06cc\u06a9", "\u064a\u0643")],
    "he": [_swap("'\"", "\u05f3\u05f4")],  # geresh and gershayim
    "ro": [_swap("șț", "şţ")],  # cedillas, as older fonts have them
    "sh": [_in_cyrillic],
    "sr": [_in_cyrillic],
}
