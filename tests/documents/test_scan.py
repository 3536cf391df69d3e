import random

import numpy as np
import pandas as pd
import pytest
from conftest import tables_alone
from reference_tokens import plain_tokens
from strings import ODD, noise

import wordclf_fast as wf
from wordclf_fast import Verdict
from wordclf_fast._native import kernel

pytestmark = pytest.mark.kernel

ENGLISH = (
    "The ferry left the island at dawn, and by noon we could no longer see the cliffs. My sister, "
    "who hadn't slept, sat on a coil of rope and told me about the house where our mother was "
    "born. “It is not there any more,” she said; “but I know which way the kitchen window faced.”"
)
FOREIGN = [
    "Le bateau a quitté l'île à l'aube, et vers midi nous ne pouvions plus voir les falaises. Ma "
    "sœur, qui n'avait pas dormi, me parlait de la maison où notre mère était née.",
    "El barco salió de la isla al amanecer, y al mediodía ya no podíamos ver los acantilados. Mi "
    "hermana, que no había dormido, me hablaba de la casa donde nació nuestra madre.",
    "Die Fähre verließ die Insel im Morgengrauen, und gegen Mittag konnten wir die Klippen nicht "
    "mehr sehen. Meine Schwester erzählte mir von dem Haus, in dem unsere Mutter geboren wurde.",
]


def tokens(clf, text):
    return [text[start:end] for start, end, _ in clf.spans(text)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("“Don’t,” she said—twice.", ["Don’t", "she", "said", "twice"]),
        (
            "'quoted' well-known Snake_case 3.14",
            ["quoted", "well", "known", "Snake", "case", "3", "14"],
        ),
        ("cafe\u0301s\xa0hy\xadphen 🙂\ufe0f हिन्दी", ["cafe\u0301s", "hy\xadphen", "हिन्दी"]),
        (
            "exam-\nple exam-\r\n  ple exam\xad\nple",
            ["exam-\nple", "exam-\r\n  ple", "exam\xad\nple"],
        ),
        ("blue-\neyed", ["blue", "eyed"]),
        ("exam- ple 12-\n13", ["exam", "ple", "12", "13"]),
        ("\ufeff -- ... ", []),
    ],
)
def test_tokens(en, text, expected):
    assert tokens(en, text) == expected


def test_a_rejoined_word_is_judged_whole(en):
    assert en.scan(["exam-\nple recog\u2010\r\nnise"]).words.tolist() == [2]
    assert en.scan(["exam-\n", "ple"]).tokens.tolist() == [1, 1]


def test_a_chunk_that_the_model_knows_is_kept_whole(en):
    text = "C++ (e-mail), node.js. C++, :-) x-mail"
    clf = en.with_words(["C++", "e-mail", "node.js", ":-)"])
    assert tokens(clf, text) == ["C++", "e-mail", "node.js", "C++", ":-)", "x", "mail"]
    assert clf.scan([text]).words.tolist() == [6]
    assert tokens(wf.train(["Донбас-арена"]), "«Донбас-арена»") == ["Донбас-арена"]


def test_long_documents_agree_with_the_reference(en, family_words):
    rng = random.Random(1)
    words = [word for word in family_words if len(word) > 3] + noise(2000, 2, "asdfЖéQ1", (4, 9))
    for separators in [" ", ", ", ".\n", " (", "”—"], [",", "—"], ["\u3000"]:
        text = "".join(rng.choice(words) + rng.choice(separators) for _ in range(25_000))
        spans = en.spans(text)
        assert [span[:2] for span in spans] == plain_tokens(text)
        assert [span.verdict for span in spans] == tables_alone(en).classify(
            tokens(en, text)
        ).tolist()


def test_counts_are_those_of_the_spans_however_documents_are_batched(model):
    clf, words = model
    rng = random.Random(3)
    pieces = [*words[:200], *ODD, *[" "] * 100, "-\n", "-\n"]
    texts = ["".join(rng.choices(pieces, k=rng.choice([0, 1, 5, 60, 4000]))) for _ in range(150)]
    scan = clf.scan(texts)
    for row, text in enumerate(texts):
        counts = np.bincount([span.verdict for span in clf.spans(text)], minlength=6).tolist()
        assert [column[row] for column in scan.to_dict().values()][:6] == [sum(counts), *counts[1:]]


def test_rejoining_holds_wherever_the_buffer_is_cut(en):
    for shift in range(12):
        scan = en.scan([" " * shift + "exam- \n ple " * 2000])
        assert (scan.tokens[0], scan.words[0]) == (2000, 2000)


@pytest.mark.parametrize("unit", ["a", "я", "漢", "ab'c"])
def test_a_string_with_no_space_is_one_token(en, unit):
    text = f"the {unit * 200_003} end"
    assert [span[:2] for span in en.spans(text)] == [
        (0, 3),
        (4, len(text) - 4),
        (len(text) - 3, len(text)),
    ]


def test_known_share_tells_clean_text_from_the_rest(en):
    assert en.scan([ENGLISH]).known_share[0] >= 0.95
    assert (en.scan(FOREIGN).known_share <= 0.6).all()
    assert (en.scan(["l i k e t h i s", "rn ll ii tl iu ee"]).known_share < 0.3).all()
    rng = random.Random(4)

    def corrupt(rate):
        letters = (
            rng.choice("abcdefghijklmnopqrstuvwxyz") if c.isalpha() and rng.random() < rate else c
            for c in ENGLISH * 20
        )
        return "".join(letters)

    shares = en.scan([corrupt(rate) for rate in (0, 0.02, 0.05, 0.1, 0.2, 0.4, 0.8)]).known_share
    assert (np.diff(shares) < -0.02).all()


def test_short_words_must_be_common_or_added():
    words = ["ox", "yak", "як", "ab", "zebra"]
    text = " ".join(words)
    assert wf.train(words).scan([text]).words[0] == 5
    clf = wf.train(words, common=["OX", "як"])
    assert [span.verdict == Verdict.WORD for span in clf.spans(text)] == [
        True,
        False,
        True,
        False,
        True,
    ]
    assert clf.with_words(["ab"]).scan([text]).words[0] == 4
    assert clf.predict(words).all()


def test_columns_feed_a_data_frame(en):
    frame = pd.DataFrame(en.scan(["the xkqzvbwp blorfing привет 12", None, "", "12"]).to_dict())
    assert list(frame) == [
        "tokens",
        "words",
        "plausible",
        "junk",
        "other_script",
        "no_letters",
        "known_share",
        "quality",
        "repeated_share",
        "prose_share",
        "reason",
    ]
    assert frame.iloc[0].tolist()[:7] == [5, 1, 1, 1, 1, 1, 0.25]
    assert frame.tokens.tolist() == [5, 0, 0, 1]
    assert not frame[["known_share", "quality", "repeated_share"]][1:].any(axis=None)
    assert not frame.isna().any(axis=None)
    assert en.spans(None) == []
    assert en.spans(b"caf\xe9 cat") == [(0, 4, Verdict.JUNK), (5, 8, Verdict.WORD)]


@pytest.mark.parametrize("hyphen", "-\xad\u2010\u2011\ufe63\uff0d")
def test_a_document_is_never_cut_after_a_hyphen(en, hyphen):
    text = f"an exam{hyphen}\nple"
    assert en.scan([text]).tokens.tolist() == [2]
    assert kernel.last_cut(text.encode()) == 2
