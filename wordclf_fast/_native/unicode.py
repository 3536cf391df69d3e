"""The definition of normalisation, and of each character's class."""

import unicodedata
import zlib
from collections.abc import Iterable
from functools import cache

from wordclf_fast._native.constants import (
    APOSTROPHE,
    CASED,
    COMPOSES,
    DIGIT,
    HYPHEN,
    LETTER,
    LOOKALIKE,
    MARK,
    SCRIPTS,
    SPACE,
    STACKS,
    UPPER,
)

_REPLACEMENTS = {
    **dict.fromkeys(map(ord, "\N{SOFT HYPHEN}\N{ZERO WIDTH SPACE}\ufeff")),
    **dict.fromkeys(map(ord, "\u2019\u02bc\N{ACUTE ACCENT}"), "'"),
    ord("\N{LATIN CAPITAL LETTER I WITH DOT ABOVE}"): "i",
}

# Latin letters that Unicode does not decompose.
_BASE_LETTERS = dict(zip("øłđðþæœħŧŋəɛɔƒ\u0131", "olddtaohtneeofi", strict=True))

# Latin, Cyrillic and Greek letters that common fonts draw like a letter of another of the three.
LOOKALIKES = frozenset("aceijopsxyABCEHIJKMOPSTXYZNасеіјорѕхуԁһӏԛԝАВСЕНІЈКМОРЅТХУοϲϳΑΒΕΗΙΚΜΟΡΤΧΥΖΝ")


def _fold_once(text: str, keeps_dots: bool = False) -> str:
    composed = unicodedata.normalize("NFKC", text.translate(_REPLACEMENTS))
    folded = composed.casefold()
    return unicodedata.normalize("NFKC", folded if keeps_dots else folded.replace("i\u0307", "i"))


def fold(text: str, keeps_dots: bool = False) -> str:
    """The form in which strings are stored and looked up, before white space is trimmed.

    One pass can expose more to replace, as in U+0149. Models of format version 1 hold their words
    with any combining dot left on an i, which ``keeps_dots`` asks for.
    """
    while (folded := _fold_once(text, keeps_dots)) != text:
        text = folded
    return text


def script_name(letter: str) -> str:
    """The first word of a letter's Unicode name, such as LATIN or CJK."""
    return unicodedata.name(letter, "UNNAMED").split()[0].split("-")[0]


def script_number(name: str) -> int:
    return zlib.crc32(name.encode()) % SCRIPTS


def is_letter(char: str) -> bool:
    """Modifier letters, such as the okina, belong to no script and count as marks."""
    return char.isalpha() and unicodedata.category(char) != "Lm"


def is_mark(char: str) -> bool:
    """Whether a character that is no letter still belongs to the word that it follows."""
    return unicodedata.category(char) in ("Lm", "Mc", "Me", "Mn") or char in "\u200c\u200d"


def base_letter(char: str) -> str:
    """The ASCII letter that an accented Latin one is built on, or the empty string."""
    first = unicodedata.normalize("NFD", char)[0]
    return first if "a" <= first <= "z" else _BASE_LETTERS.get(first, "")


@cache
def _composing_characters() -> tuple[frozenset[str], frozenset[str]]:
    """The marks that compose with what precedes them; and both halves of two-piece vowel signs.

    Those halves, as in Bengali and Tamil, are common alone and compose only where they meet.
    None of these characters lies past the second plane.
    """
    marks, halves = set(), set()
    for char in map(chr, range(0xC0, 0x20000)):
        points = unicodedata.decomposition(char).split()
        if len(points) == 2 and points[0][0] != "<" and unicodedata.is_normalized("NFC", char):
            first, second = (chr(int(point, 16)) for point in points)
            if unicodedata.combining(second):
                marks.add(second)
            else:
                halves |= {first, second}
    return frozenset(marks), frozenset(halves)


def _joins_previous(char: str) -> bool:
    if "\u1160" <= char <= "\u11ff":  # Hangul vowels and finals compose by rule
        return True
    return unicodedata.combining(char) != 0 and char in _composing_characters()[0]


def _stacks(char: str) -> bool:
    if unicodedata.combining(char):
        return True
    # No other block has two-piece signs, and so most texts are spared the slow search.
    may_be_half = "\u0900" <= char <= "\u1b7f" or "\U00011000" <= char <= "\U00016fff"
    return may_be_half and char in _composing_characters()[1]


def _composition_flags(char: str, normal: str) -> int:
    if not normal:
        return 0
    forms = [unicodedata.normalize("NFKC", char.translate(_REPLACEMENTS)), normal]
    starts = [unicodedata.normalize("NFD", form)[0] for form in forms]
    edges = starts + [form[-1] for form in forms]
    composes = (
        normal != _fold_once(char) or len(normal.encode()) > 4 or any(map(_joins_previous, starts))
    )
    return COMPOSES * composes | STACKS * any(map(_stacks, edges))


def describe(char: str) -> tuple[bytes, int, int, int]:
    """A character's normal form, flags, base letter and script, for the kernel's table."""
    normal = fold(char)
    flags = _composition_flags(char, normal)
    script = base = 0
    if normal == "'":
        flags |= APOSTROPHE
    elif normal.isspace():
        flags |= SPACE
    elif normal in {"-", "\N{HYPHEN}"} or char == "\N{SOFT HYPHEN}":
        flags |= HYPHEN
    elif char.isalpha() and normal and is_letter(normal[0]):
        flags |= LETTER | UPPER * (char != char.lower())
        flags |= CASED * (char.lower() != char.upper()) | LOOKALIKE * (char in LOOKALIKES)
        script = script_number(script_name(normal[0]))
        base = ord(base_letter(normal[0]) or "\0")
    elif char.isdecimal():
        flags |= DIGIT
    elif char.isalpha() or is_mark(char):
        flags |= MARK
    utf8 = normal.encode() if len(normal.encode()) <= 4 else char.encode()
    return utf8, flags, base, script


def punctuation_of(characters: Iterable[str]) -> str:
    """Those of the characters that are no letter, mark or digit, each once."""
    return "".join(
        sorted(
            c
            for c in set(characters)
            if unicodedata.category(c)[0] not in "LM" and not c.isdecimal()
        )
    )
