"""The lists behind the rules in src/fields/. They are the same for every model."""

from functools import cache

import numpy as np

from wordclf_fast._native.constants import PHRASE_BYTES
from wordclf_fast._native.tables import FieldRulesTable
from wordclf_fast._native.unicode import fold
from wordclf_fast.model.stages.words import Mash

# A field is a placeholder if it has only these words, and more than one of them or a number. Each
# may be an answer alone.
FILLERS = ("test", "testing", "dummy", "placeholder", "undefined", "null", "none", "blah", "foobar")
COMPANIONS = ("user", "name", "text", "string", "example", "gmail", "com", "org")
# Whole fields: stock names, and the errors of spreadsheets.
STOCK = (
    *("foo bar", "foo bar baz", "firstname lastname", "first name last name", "%s", "{0}"),
    *("#n/a", "#ref!", "#value!", "#div/0!", "#name?", "#num!", "#null!", "#spill!", "#calc!"),
    *("#error!", "#field!", "#bezug!", "#wert!", "#valeur!", "#valor!", "#¡ref!", "#¡valor!"),
)
# How a placeholder opens, and closes around a name. With no closing, anything may follow.
FRAMES = (
    # Lorem ipsum, from the start of each of its sentences.
    *(
        (opening, "")
        for opening in (
            *("lorem ipsum", "loremipsum", "ipsum dolor", "dolor sit amet", "ut enim ad minim"),
            *("consectetur adipis", "sed do eiusmod", "duis aute irure", "excepteur sint"),
            "sed ut perspiciatis",
        )
    ),
    # Objects that a program printed.
    ("[object ", "]"),
    ("[object object]", ""),
    ("<function ", ">"),
    ("<bound method ", ""),
    ("system.object[]", ""),
    ("system.collections.", ""),
    ("java.lang.object@", ""),
    # Slots of templates that nothing filled.
    *(("{", "}"), ("${", "}"), ("<%", "%>"), ("<<", ">>"), ("*|", "|*"), ("%", "%"), ("%(", ")s")),
    *((f"{left}{word} ", right) for left, right in ("[]", "<>") for word in ("your", "insert")),
    *((opening, "here") for opening in ("your text ", "your name ", "insert text ", "enter text ")),
)
# The one or two letters that laughter or weeping is written with.
LAUGHS = (
    *("ha", "he", "hi", "ho", "hu", "ja", "je", "ji", "lo", "xa", "wk", "rs"),
    *("ха", "хе", "хи", "хо", "χα", "χε", "ه", "خ", "ח", "हा"),
    *("ㅋ", "ㅎ", "ㅋㅎ", "ㅠ", "ㅜ", "ㅠㅜ", "하", "흐", "哈", "呵", "嘿", "嘻", "は", "ふ", "へ"),
)


def _phrases(*texts: str) -> bytes:
    """Each in normal form, padded, and followed by its size."""
    encoded = [fold(text).encode() for text in texts]
    return b"".join(text.ljust(PHRASE_BYTES, b"\0") + bytes([len(text)]) for text in encoded)


def _laugh_number(letters: str) -> int:
    *lower, higher = sorted(map(ord, fold(letters)))
    return higher << 32 | sum(lower)


@cache
def _shared_table() -> FieldRulesTable:
    openings, closings = zip(*FRAMES, strict=True)
    return FieldRulesTable(
        fillers=_phrases(*FILLERS),
        companions=_phrases(*COMPANIONS),
        stock=_phrases(*STOCK),
        openings=_phrases(*openings),
        closings=_phrases(*closings),
        laughs=np.array([*map(_laugh_number, LAUGHS)], np.uint64),
    )


def field_rules_table(mash: Mash | None, even_score: int) -> FieldRulesTable:
    keys = mash.kernel_table() if mash else None
    return _shared_table()._replace(mash=keys, even_score=even_score)
