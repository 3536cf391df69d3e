import pickle
import random

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from conftest import polars_series
from hard_text import hard_text, readers
from reference_tokens import repeated_share
from test_scan import ENGLISH

import wordclf_fast as wf
from wordclf_fast.scanning import unknown_tokens
from wordclf_fast.scanning.tokens import places_of

pytestmark = pytest.mark.kernel


@pytest.mark.parametrize("name", ["en", "en-64k"])
def test_quality_falls_as_errors_rise(name):
    rng = random.Random(1)

    def corrupt(rate):
        return "".join(rng.choice("eiln.' ") if rng.random() < rate else c for c in ENGLISH * 30)

    quality = wf.load(name).scan(map(corrupt, (0, 0.01, 0.03, 0.1, 0.2, 0.5))).quality
    assert quality.dtype == np.float32
    assert (np.diff(quality) < -0.02).all()
    assert quality[0] > 0.9
    assert 0 < quality[-1] < 0.4


@pytest.mark.parametrize(
    ("better", "worse"),
    [
        ("and", "aud"),
        ("there", "thore"),  # both are listed
        ("thore", "tliere"),
        ("Brantwick", "brantwick"),
        ("Brantwick", "xkqzvbwpt"),
        ("house", "hoUse"),
        ("the, house", "the,house"),
        ("house", "house ^"),
    ],
)
def test_what_is_likelier_right_earns_more(en, better, worse):
    first, second = en.scan([f"we saw {token} again today" for token in (better, worse)]).quality
    assert first > second


def test_counts_become_tiers_and_common_short_words(family_words):
    words = sorted({word.lower() for word in family_words if word.isalpha()})
    random.Random(2).shuffle(words)
    counts = 1 / np.arange(1, len(words) + 1) ** 1.6
    clf = wf.Classifier.from_bytes(wf.train(words, counts=counts).to_bytes())
    tiers = places_of(clf.engine, words, clf.junk_below)[1][3]
    long = np.array([len(word) > 3 for word in words])
    expected = 1 + np.searchsorted([2.4, 3.1, 3.8, 4.5, 5.2], np.log10(counts / counts.sum()) + 9)
    assert (tiers == expected)[long].mean() > 0.995
    assert clf.to_bytes() == wf.train(words * 2, counts=[*counts * 4, *counts * 4]).to_bytes()

    clf = wf.train(["the", "tho", "", None, "THE"], counts=[10**7, 1, 5, np.nan, 10**7])
    assert clf.scan(["the", "tho"]).words.tolist() == [1, 0]
    assert clf.with_words(["tho"]).scan(["tho"]).words.tolist() == [1]
    clf = wf.train(["the", "tho"], counts=[10**7, 1], common=["tho"])
    assert clf.scan(["the", "tho"]).words.tolist() == [0, 1]


def test_tiers_stay_within_a_budget(family_words):
    words, counts = family_words[:2000], 1 / np.arange(1, 2001)
    clf = wf.train(words, counts=counts, budget=4096, nonwords=["xq", "zzv", "wolk"])
    assert len(clf.to_bytes()) <= 4096
    assert 64 < len(clf.model.tiers.table) <= 256
    long = [word for word in words if word.isalpha() and len(word) > 3]
    assert clf.scan(long).words.tolist() == clf.predict(long).tolist()


@pytest.mark.parametrize(
    ("counts", "message"),
    [
        ([1], "2 words, but 1 counts"),
        ([1, -1], "row 1 has -1"),
        ([np.nan, 1], "row 0 has nan"),
        ([0, 0], "every count is 0"),
        ({"one": 1, "two": 2}, "sequence of numbers"),
    ],
)
def test_wrong_counts_are_refused(counts, message):
    with pytest.raises((ValueError, TypeError), match=message):
        wf.train(["one", "two"], counts=counts)


def test_repeated_share_exposes_loops(en):
    texts = ["Thank you for watching. " * 50, "no " * 100, ENGLISH, ENGLISH, "thank you for", None]
    assert en.scan(texts).repeated_share.tolist() == pytest.approx([0.98, 0.99, 0, 0, 0, 0])
    assert en.scan([f"{ENGLISH} {ENGLISH.upper()}"]).repeated_share[0] == 0.5
    assert en.scan(["thank you for watching " * 100_000]).repeated_share[0] == np.float32(0.99999)


def test_repeated_share_agrees_with_the_reference(en, family_words):
    rng = random.Random(3)
    words = [word for word in family_words if word.isalpha() and word.islower() and len(word) > 1]
    for size, count in [(3, 50), (5, 300), (8, 2500)]:
        chosen = rng.choices(rng.sample(words, size), k=count)
        found = en.scan([" ".join(chosen)]).repeated_share[0]
        assert found == pytest.approx(repeated_share(chosen), abs=0.02)
    book = " ".join(rng.choices(words, k=10_000))
    assert en.scan([f"{book} {book}"]).repeated_share[0] > 0.49


def test_scores_do_not_depend_on_the_batch():
    rng, clf = random.Random(4), readers()[0]
    texts = [hard_text(rng, rng.choice([0, 5, 60, 3000])) for _ in range(60)] * 2
    together = pd.DataFrame(clf.scan(wf.pack(texts), workers=2).to_dict())
    apart = pd.concat([pd.DataFrame(clf.scan([text]).to_dict()) for text in texts])
    assert together.to_numpy().tolist() == apart.to_numpy().tolist()


@pytest.mark.parametrize("workers", [1, 3])
@pytest.mark.parametrize(
    "column",
    [
        list,
        iter,
        wf.pack,
        polars_series,
        pd.Categorical,
        lambda texts: pa.chunked_array([texts[:7], texts[7:]]),
        lambda texts: [
            text.encode() if row % 2 and text else text for row, text in enumerate(texts)
        ],
        lambda texts: pa.array(texts, pa.binary()),
    ],
)
def test_tokens_are_the_spans_of_each_document(column, workers):
    rng, clf = random.Random(5), readers()[0]
    texts = [*(hard_text(rng, rng.choice([0, 5, 60, 3000])) for _ in range(20)), None]
    texts += ["é," * 40_000 + "exam-\nple" * 9000]  # with no safe place to cut
    given = [getattr(text, "as_py", lambda text=text: text)() for text in column(texts)]
    tokens = clf.tokens(column(texts), workers=workers)
    assert list(tokens.to_dict()) == ["document", "start", "end", "verdict"]
    assert list(zip(*(array.tolist() for array in tokens.to_dict().values()), strict=True)) == [
        (row, *span) for row, text in enumerate(given) for span in clf.spans(text)
    ]


def test_places_in_a_str_are_in_characters():
    rng, clf = random.Random(6), readers()[0]
    for text in [hard_text(rng, 3000), "é," * 32_600 + "exam-\nple," * 9000]:
        assert [text[start:end].encode() for start, end, _ in clf.spans(text)] == [
            data[start:end] for data in [text.encode()] for start, end, _ in clf.spans(data)
        ]


def test_results_can_be_empty_and_be_pickled(en):
    assert len(en.tokens([])) == len(en.tokens([None, ""])) == 0
    scan, tokens = pickle.loads(pickle.dumps((en.scan([ENGLISH]), en.tokens([ENGLISH]))))
    assert scan.tokens[0] == len(tokens)
    assert scan.quality[0] > 0.9


def test_unknown_tokens_come_in_normal_form(en):
    texts = ["The Xqzk blorf-\ning of 12 cats", None, "ПРИВЕТ (cid:3)"] * 500
    expected = ["xqzk", "blorfing", "привет", "(cid:3)"] * 500
    assert unknown_tokens(en.engine, pa.array(texts), en.junk_below) == expected
