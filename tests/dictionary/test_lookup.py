"""The kernel against the slow references."""

import random
import sys
import unicodedata

import numpy as np
import pytest
import reference
from conftest import tables_alone
from strings import ODD, alphabet, noise, varied

import wordclf_fast as wf
from wordclf_fast.engine.keys import hashes, keys_of

pytestmark = pytest.mark.kernel


def assert_normalised_as_reference(strings):
    expected = [key for key in map(reference.normalise, strings) if 0 < len(key.encode()) <= 128]
    assert keys_of(strings, strict=False).tolist() == expected


def test_hash_is_xxh3_of_the_padded_key_at_every_size():
    keys = [key for size in range(1, 129) for key in noise(9, size, "ab\0z", (size, size))]
    random.Random(0).shuffle(keys)
    assert hashes(keys).tolist() == [reference.key_hash(key) for key in keys]


def test_trailing_nul_makes_another_key():
    assert wf.train(["a"], error_rate=1e-8).predict(["a", "a\0"]).tolist() == [True, False]


def test_characters_normalise_as_the_reference_says():
    every = map(chr, range(sys.maxunicode + 1))
    special = [
        char
        for char in every
        if unicodedata.decomposition(char) or char.casefold() != char or unicodedata.combining(char)
    ]
    assert_normalised_as_reference([f"x{char}" for char in special])
    assert_normalised_as_reference([unicodedata.normalize("NFD", char) for char in special])
    rng = random.Random(1)
    assert_normalised_as_reference(["".join(rng.choices(special, k=3)) for _ in range(5000)])


def test_mixtures_normalise_as_the_reference_says_and_only_once():
    strings = noise(30_000, 2, ODD, (0, 7))
    assert_normalised_as_reference(strings)
    keys = keys_of(strings, strict=False).tolist()
    assert keys_of(keys).tolist() == keys


def test_clusters_normalise_alike_when_first_met_and_when_remembered():
    letters = "aEiIαΩаאשاকகオ\u1100\u1112가\ufdfa \xad"
    marks = (
        "\u0301\u0307\u0316\u0323\u0345\u05b8\u05bc\u05c1\u064e\u0654\u09c7\u09be\u3099\u1161\u11ab"
    )
    strings = noise(8000, 3, letters + marks, (1, 14))
    assert_normalised_as_reference(strings * 2)


def test_three_byte_characters_normalise_at_any_place_in_a_buffer():
    letters = (
        "a\u0995\u09c7\u09be\u09cd\u09bc\u0bc6\u0bbe\u0e38\u0e48가中ế\u1ebe\u2003\u212bé\u0316"
    )
    for seed, weights in enumerate([letters, letters + "\u0995中" * 30]):
        strings = noise(6000, seed, weights, (1, 9))
        assert_normalised_as_reference(strings)
        assert (
            keys_of(wf.pack(strings), strict=False).tolist()
            == keys_of(strings, strict=False).tolist()
        )


@pytest.mark.parametrize("first", range(0, 0x2000, 0x800))
def test_words_of_one_alphabet_normalise_as_the_reference_says(first):
    for start in range(first, first + 0x800, 0x80):
        assert_normalised_as_reference(noise(120, start, alphabet(start), (3, 14)))


def test_a_remembered_cluster_heeds_the_models_rule_for_dots():
    for keeps_dots, normal in [(False, "i"), (True, "i\u0307")] * 2:
        assert keys_of(["I\u0307"], keeps_dots=keeps_dots).tolist() == [normal]


@pytest.mark.parametrize(
    ("text", "normal"),
    [("Straße", "strasse"), ("İSTANBUL", "istanbul"), ("don´t", "don't"), ("ŉ", "'n"), ("É", "é")],
)
def test_known_normal_forms(text, normal):
    assert keys_of([text]).tolist() == [normal]


def test_lookups_agree_with_the_reference(model):
    clf, words = model
    strings = varied(words, 2500, 3)
    expected = [reference.is_word(clf.model, text) for text in strings]
    assert 0.05 < np.mean(expected) < 0.95
    for batch in strings, wf.pack(strings):
        assert clf.predict(batch).tolist() == expected
        assert (tables_alone(clf).classify(batch) == wf.Verdict.WORD).tolist() == expected
        assert (clf.probability(batch) > 0.5).tolist() == expected
    assert [text in clf for text in strings] == expected


def test_an_answer_does_not_depend_on_the_neighbouring_rows(model):
    clf, words = model
    strings = varied(words, 1500, 7)
    for method in clf.classify, clf.probability:
        assert method(strings).tolist() == [method([text])[0] for text in strings]


def test_bytes_are_words_only_if_they_are_utf8():
    rng = random.Random(9)
    pieces = [bytes([byte]) for byte in b"a\x80\xa0\xbf\xc0\xc3\xd0\xe0\xed\xef\xf0\xf4\x90\xff"]
    strings = [b"".join(rng.choices(pieces, k=rng.randint(1, 5))) for _ in range(20_000)]
    valid = [data.decode(errors="ignore").encode() == data for data in strings]
    lenient = wf.train([data.decode(errors="replace") + "" for data in strings] + ["a"])
    blank = [not reference.normalise(data.decode(errors="replace")) for data in strings]
    expected = np.array(valid) & ~np.array(blank)
    for batch in strings, wf.pack(strings):
        assert lenient.predict(batch).tolist() == expected.tolist()
        assert (lenient.classify(batch)[~np.array(valid)] == wf.Verdict.JUNK).all()


def test_rows_that_split_a_character_between_them_are_not_words():
    clf = wf.train(["中", "a中", "中a", "\ufffd", "\ufffd\ufffd", "a\ufffd", "a\ufffd\ufffd"])
    data = "a中a".encode()
    for cut in 2, 3:
        for halves in [data[:cut], data[cut:]], [data[cut:], data[:cut]]:
            assert clf.classify(halves).tolist() == [wf.Verdict.JUNK] * 2
            assert hashes(halves).tolist() == [hashes([half])[0] for half in halves]


def test_lone_surrogates_are_not_words(en64):
    strings = ["\ud800", "cat\udc80", "\ud83d\ude42"]
    assert not en64.predict(strings).any()
    assert not en64.predict(np.array(strings)).any()


def test_long_strings_are_not_words_unless_they_normalise_to_one(en):
    strings = [" " * 5000 + "cat", "c" + "\xad" * 5000 + "at", "cat" * 50, "cat" + " " * 70_000]
    strings += ["\ufdfa" * 30_000, "a" + "\u0301\u0323" * 100_000, "я" * 100_000, "cat"]
    for batch in strings, wf.pack(strings):
        assert en.predict(batch).tolist() == [True, True, False, False, False, False, False, True]
        assert en.reasons(batch)[-2] == wf.Reason.REPETITION


def test_a_dotted_capital_i_is_one_word_however_it_is_typed():
    forms = ["İzmir", "I\u0307zmir", "İzmir".lower(), "izmir"]
    for listed in forms:
        assert wf.train([listed]).predict(forms).all()
