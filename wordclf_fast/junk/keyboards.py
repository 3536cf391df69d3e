"""The keyboards of each script that has junk tables."""

from collections.abc import Callable
from typing import NamedTuple

from wordclf_fast._native.unicode import is_mark
from wordclf_fast.junk import input_methods as ime

HOME_ROW = 2
STAGGER = (-0.75, -0.25, 0, 0.5)  # of each row, in keys


def types_letter(key: str) -> bool:
    """Vowel signs and tone marks count, since they have keys among the letters."""
    return key.isalpha() or is_mark(key)


class Keyboard(NamedTuple):
    """Four rows of keys from the top, and what its input method makes of keys pressed in turn."""

    name: str
    share: float  # of its script's generated junk, relative to the other keyboards
    rows: list[str]
    typed: Callable[[str], str] = str

    def letters(self, row: int | None = None) -> list[str]:
        keys = "".join(self.rows) if row is None else self.rows[row]
        return list(filter(types_letter, keys))


def _rows(*letter_rows: str) -> list[str]:
    return ["1234567890-", *letter_rows]


_QWERTY = _rows("qwertyuiop[", "asdfghjkl;'", "zxcvbnm,./")
_TWO_SET = _rows("ㅂㅈㄷㄱㅅㅛㅕㅑㅐㅔ[", "ㅁㄴㅇㄹㅎㅗㅓㅏㅣ;'", "ㅋㅌㅊㅍㅠㅜㅡ,./")
_JIS = [
    "ぬふあうえおやゆよわほへ",
    "たていすかんなにらせ゛",
    "ちとしはきくまのりれけむ",
    "つさそひこみもねるめろ",
]
_ARABIC = _rows(
    "ضصثقفغعهخحجد",
    "شسيبلاتنمكط",
    "ئءؤرﻻىةوزظ",
)
_PERSIAN = _rows(
    "ضصثقفغعهخحجچ",
    "شسیبلاتنمکگ",
    "ظطزرذدپو./",
)
_URDU = _rows(
    "قوعرتےءیہپ]",
    "اسدفگحجکل؛'",
    "زشچطبنم،۔/",
)
_HEBREW = _rows(
    "/'קראטוןםפ]",
    "שדגכעיחלךף,",
    "זסבהנמצתץ.",
)

KEYBOARDS = {
    "LATIN": [
        Keyboard("QWERTY", 17, _QWERTY),
        Keyboard("QWERTZ", 1, _rows("qwertzuiopü", "asdfghjklöä", "yxcvbnm,.-")),
        Keyboard("AZERTY", 1, _rows("azertyuiop^", "qsdfghjklmù", "wxcvbn,;:!")),
    ],
    "CYRILLIC": [
        Keyboard("Russian", 7, _rows("йцукенгшщзхъ", "фывапролджэ", "ячсмитьбю.")),
        Keyboard("Ukrainian", 3, _rows("йцукенгшщзхї", "фівапролджє", "ячсмитьбю.")),
        Keyboard("Serbian", 1, _rows("љњертзуиопшђ", "асдфгхјклчћ", "ѕџцвбнм,.-")),
    ],
    "GREEK": [Keyboard("Greek", 1, _rows(";ςερτυθιοπ[", "ασδφγηξκλ΄'", "ζχψωβνμ,./"))],
    "ARABIC": [
        Keyboard("Arabic", 6, _ARABIC, ime.without_ligatures),
        Keyboard("Persian", 3, _PERSIAN),
        Keyboard("Urdu", 1, _URDU),
    ],
    "HEBREW": [Keyboard("Hebrew", 1, _HEBREW)],
    "DEVANAGARI": [Keyboard("InScript", 1, _rows("ौैाीूबहगदजड", "ोे्िुपरकतचट", "ॆंमनवलस,.य"))],
    "THAI": [Keyboard("Kedmanee", 1, ["ๅ/-ภถุึคตจขช", "ๆไำพะัีรนยบล", "ฟหกดเ้่าสวง", "ผปแอิืทมใฝ"])],
    "HANGUL": [
        Keyboard("Korean, in syllables", 3, _TWO_SET, ime.hangul_syllables),
        Keyboard("Korean, as bare jamo", 1, _TWO_SET),
    ],
    "KANA": [
        Keyboard("Japanese kana", 5, _JIS, ime.voiced_kana),
        Keyboard("Japanese kana, as katakana", 1, _JIS, ime.katakana),
        Keyboard("Japanese romaji", 4, _QWERTY, ime.kana_from_romaji),
    ],
}
