"""What input methods make of the keys that were pressed, as far as keyboard mash needs."""

import re
import unicodedata

# Unicode numbers the Hangul syllables by initial, then vowel, then final. "-" is no final.
_INITIALS = "ㄱㄲㄴㄷㄸㄹㅁㅂㅃㅅㅆㅇㅈㅉㅊㅋㅌㅍㅎ"
_VOWELS = [*"ㅏㅐㅑㅒㅓㅔㅕㅖㅗ", "ㅗㅏ", "ㅗㅐ", "ㅗㅣ", *"ㅛㅜ", "ㅜㅓ", "ㅜㅔ", "ㅜㅣ"]
_VOWELS += [*"ㅠㅡ", "ㅡㅣ", "ㅣ"]
_FINALS = [*"-ㄱㄲ", "ㄱㅅ", "ㄴ", "ㄴㅈ", "ㄴㅎ", *"ㄷㄹ", "ㄹㄱ", "ㄹㅁ", "ㄹㅂ", "ㄹㅅ", "ㄹㅌ"]
_FINALS += ["ㄹㅍ", "ㄹㅎ", *"ㅁㅂ", "ㅂㅅ", *"ㅅㅆㅇㅈㅊㅋㅌㅍㅎ"]

# The kana for a consonant before each of a, i, u, e and o.
_KANA_ROWS = (
    ":あ,い,う,え,お k:か,き,く,け,こ s:さ,し,す,せ,そ t:た,ち,つ,て,と n:な,に,ぬ,ね,の "
    "h:は,ひ,ふ,へ,ほ m:ま,み,む,め,も y:や,い,ゆ,いぇ,よ r:ら,り,る,れ,ろ w:わ,うぃ,う,うぇ,を "
    "g:が,ぎ,ぐ,げ,ご z:ざ,じ,ず,ぜ,ぞ d:だ,ぢ,づ,で,ど b:ば,び,ぶ,べ,ぼ p:ぱ,ぴ,ぷ,ぺ,ぽ "
    "f:ふぁ,ふぃ,ふ,ふぇ,ふぉ j:じゃ,じ,じゅ,じぇ,じょ l:ぁ,ぃ,ぅ,ぇ,ぉ x:ぁ,ぃ,ぅ,ぇ,ぉ "
    "c:か,し,く,せ,こ q:くぁ,くぃ,く,くぇ,くぉ v:ゔぁ,ゔぃ,ゔ,ゔぇ,ゔぉ "
    "sh:しゃ,し,しゅ,しぇ,しょ ch:ちゃ,ち,ちゅ,ちぇ,ちょ dh:でゃ,でぃ,でゅ,でぇ,でょ"
)
_KANA = {
    consonant + vowel: kana
    for consonant, row in (entry.split(":") for entry in _KANA_ROWS.split())
    for vowel, kana in zip("aiueo", row.split(","), strict=True)
} | {"nn": "ん", "n": "ん", "-": "ー", ",": "、", ".": "。"}
_FULL_WIDTH = {point: point + ord("ａ") - ord("a") for point in range(ord("!"), ord("~") + 1)}
_KATAKANA = {point: point + ord("ア") - ord("あ") for point in range(ord("ぁ"), ord("ゖ") + 1)}


def _longest_of(choices: list[str]) -> str:
    return "|".join(map(re.escape, sorted(choices, key=len, reverse=True)))


# A consonant before a vowel starts the next syllable, and so cannot end this one.
_SYLLABLE = f"([{_INITIALS}])({_longest_of(_VOWELS)})(?:({_longest_of(_FINALS[1:])})(?![ㅏ-ㅣ]))?"
_ROMAJI = rf"{_longest_of([*_KANA])}|([b-df-hj-mp-tv-z])(?=\1)"


def hangul_syllables(keys: str) -> str:
    """Jamo that fit into no syllable stay bare."""

    def syllable(found: re.Match[str]) -> str:
        initial, vowel, final = found.groups("-")
        number = _INITIALS.index(initial) * len(_VOWELS) + _VOWELS.index(vowel)
        return chr(ord("가") + number * len(_FINALS) + _FINALS.index(final))

    return re.sub(_SYLLABLE, syllable, keys)


def kana_from_romaji(keys: str) -> str:
    """A doubled consonant gives a small tsu. Keys that spell no kana stay, in full width."""
    kana = re.sub(_ROMAJI, lambda found: _KANA.get(found[0], "っ"), keys.lower())
    return kana.translate(_FULL_WIDTH)


def voiced_kana(keys: str) -> str:
    """The voicing mark has a key of its own, and joins the kana before it where it can."""
    return unicodedata.normalize("NFC", keys.replace("゛", "\u3099")).replace("\u3099", "゛")


def katakana(keys: str) -> str:
    return voiced_kana(keys).translate(_KATAKANA)


def without_ligatures(keys: str) -> str:
    """One key of the Arabic keyboard types two letters, lam and alef."""
    return unicodedata.normalize("NFKC", keys)
