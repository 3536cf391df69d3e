"""The compiled detector against its reference, and its table against the lists."""

import random
import unicodedata

import numpy as np
import pytest
import reference_detection as reference
from conftest import labelled_sentences

import wordclf_fast as wf
from wordclf_fast._native import detector, sources
from wordclf_fast.engine.packed import source_of
from wordclf_fast.multilingual.detection import ready_table
from wordclf_fast.multilingual.table import hash_table, keys_of

pytestmark = pytest.mark.kernel

SENTENCES = [text for _, text in labelled_sentences()]
PIECES = (
    "<a href='x'> </p> < > <b www.example.org a.b a:b http://x x=y 12 3rd a_b {x} &amp; "
    "l'eau l’eau п'ять пʼять o´clock ' ’ İIı ẞ ﬁn e\u0301 ру\u0301сский ۱۲۳ ১২ 𝐀𝐁 😀 ーー "
    "كَتَبَ مـــن שָׁלוֹם می\u200cروم ex\xadample\u200b x日本y 한국abc əğı ӘҒ \u0301"
)
SCRAPS = [*PIECES.split(), "\n", "\t", "\xa0", "日\xad", "a" * 40, "я" * 70, "ก" * 150]


def mixed_text(rng):
    sentences = rng.sample(SENTENCES, rng.choice([1, 1, 2, 3]))
    change = rng.choice([str, str, str.upper, str.title, lambda s: unicodedata.normalize("NFD", s)])
    scraps, pieces = rng.choice([0, 0.1, 0.5]), []
    for _ in range(rng.choice([0, 1, 2, 5, 10, 20, 40, 100, 400])):
        words = rng.choice(sentences).split()
        start = rng.randrange(len(words))
        piece = rng.choice(SCRAPS) if rng.random() < scraps else " ".join(words[start : start + 5])
        pieces += [change(piece), rng.choice([" ", " ", " ", ""])]
    return "".join(pieces)


def answers(chooser, source):
    out = np.empty((len(source), 2), np.uint8)
    chooser.detect(source, 0, len(source), out)
    return out.tolist()


def test_words_are_those_of_the_reference():
    rng, table = random.Random(1), ready_table(None)
    texts = [mixed_text(rng)[: detector.LONGEST_WINDOW] for _ in range(1500)]
    words, ends = detector.list_words(table, source_of(wf.pack(texts)))
    by_text = np.split(words[list(reference.Word._fields)], ends[:-1])
    for text, found in zip(texts, by_text, strict=True):
        ((line, _),) = reference.windows(text)
        assert found.tolist() == [reference.look_up(table, *w) for w in reference.split(line)], text


@pytest.mark.parametrize("seed", range(3))
def test_answers_are_those_of_the_reference(seed):
    rng, table = random.Random(seed), ready_table(None)
    priors = [rng.randrange(40) for _ in range(detector.COLUMNS)]
    served = [column > 0 and rng.random() < 0.6 for column in range(detector.COLUMNS)]
    chooser = detector.Detector(table, priors, served)
    texts = [None, *(mixed_text(rng) for _ in range(300))]
    expected = [reference.detect(table, priors, served, text) for text in texts]
    assert len({language for language, _ in expected}) > 30
    assert answers(chooser, sources.from_sequence(texts, 0)) == expected
    assert answers(chooser, source_of(wf.pack(texts))) == expected


def test_an_answer_on_bad_bytes_depends_on_no_neighbour():
    rng = random.Random(2)
    units = [b"\x80", b"\xff", b"\xe3", b"\xe2\x80", b"\xf0\x9f", b"\0", b" ", b"<a", b"the ", b"_"]
    units += ["日".encode(), "\ue000".encode(), "\ufdfa".encode(), "\xad".encode()]
    texts = [unit * count for unit in units for count in (1, 191, 192, 800, 70_000)]
    texts += [b"".join(rng.choices(units, k=rng.randrange(600))) for _ in range(500)]
    detect = wf.Multilingual().detect
    assert detect(texts).tolist() == [detect([text])[0] for text in texts]


def test_the_table_gives_nearly_every_word_its_weights_and_no_other_word_any():
    rng = np.random.default_rng(0)
    hashes = rng.integers(1 << 64, size=20_000, dtype=np.uint64)
    weights = rng.integers(100, size=(len(hashes), 5)) * (rng.random((len(hashes), 5)) < 0.2)
    buckets, rows = hash_table(keys_of(column, hashes, weights[:, column]) for column in range(5))
    table = ready_table(None)._replace(buckets=buckets, weights=rows)
    found = rows[[reference.row_of(table, hashed) for hashed in hashes.tolist()], :5]
    is_right = (found == weights).all(1)
    assert is_right.mean() > 0.998
    assert is_right[weights.max(1) > 95].all()
    assert len(rows) < len(buckets) * 4
