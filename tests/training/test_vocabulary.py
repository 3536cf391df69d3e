"""The distinct keys of a list, and the compiled loops that measure them."""

import random
from collections import Counter

import numpy as np

import wordclf_fast as wf
from wordclf_fast._native.character_tally import has_at_most
from wordclf_fast.engine.keys import distinct, hashes, keys_of
from wordclf_fast.training.alphabet import character_counts
from wordclf_fast.training.vocabulary import is_among, read_vocabulary


def random_words(count):
    rng = random.Random(0)
    return ["".join(rng.choices("aAßя語𐐨", k=rng.randint(1, 5))) for _ in range(count)]


def test_each_key_comes_once_with_the_sum_of_its_counts():
    words = [*random_words(3000), "i\u0307stanbul", "İstanbul", "istanbul"]
    counts = np.arange(1, len(words) + 1)
    totals = Counter()
    for key, count in zip(keys_of(words), counts, strict=True):
        totals[key] += count
    keys, zipf = read_vocabulary([None, " ", *words], [np.nan, 5, *counts])
    expected, repeats = distinct(keys_of(words))
    assert (keys[:].tolist(), keys.repeats.tolist()) == (expected.tolist(), repeats.tolist())
    assert keys.hashes.tolist() == hashes(expected).tolist()
    assert np.allclose(10 ** (zipf - 9) * counts.sum(), [totals[key] for key in expected])


def test_characters_are_counted_as_python_counts_them():
    words = ["", *random_words(3000), ""]
    packed, rows = wf.pack(words)[1:], np.arange(0, 3000, 7)
    assert character_counts(packed) == Counter("".join(words))
    assert character_counts(packed, rows) == Counter("".join(packed[rows]))
    for most in range(6):
        found = has_at_most(packed.data, packed.offsets, most)
        assert found.tolist() == [len(word) <= most for word in words[1:]]


def test_is_among_is_numpys_isin():
    hashed = hashes(random_words(3000))
    for others in hashed[:0], hashed[:500]:
        assert is_among(hashed, others).tolist() == np.isin(hashed, others).tolist()
