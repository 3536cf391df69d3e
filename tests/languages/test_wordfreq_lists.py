"""The compiled reader of wordfreq's lists, against msgpack and a regular expression."""

import random
import re

import pytest
from wordfreq_stand_in import write_list

from wordclf_fast.languages import LANGUAGES, wordfreq_files
from wordclf_fast.languages.frequencies import LEAST_ZIPF, word_frequencies


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(wordfreq_files, "data_folder", lambda: tmp_path)
    return tmp_path


def reference(code, bands, down_to):
    language = LANGUAGES[code]
    letter = f"[{language.letters}]"
    plain = f"{letter}+(?:['\u200c\u200d{language.punctuation}]{letter}+)*"
    return [
        (word, zipf)
        for zipf, words in sorted(bands.items(), reverse=True)
        for word in words
        if re.fullmatch(f"[1-9]?{plain}[1-9]?" if zipf >= 3 else plain, word)
        and zipf >= max(down_to, LEAST_ZIPF.get(len(word), 0))
    ]


@pytest.mark.parametrize("piece_bytes", [41, 1000, 1 << 17])
@pytest.mark.parametrize(("code", "letters"), [("fi", "azäḀ"), ("ru", "аяґ"), ("hi", "किख")])
def test_it_keeps_the_words_that_the_pattern_does(code, letters, piece_bytes, folder, monkeypatch):
    monkeypatch.setattr(wordfreq_files, "_PIECE_BYTES", piece_bytes)
    rng, characters = random.Random(piece_bytes), letters * 12 + "'':\u200c0129.A★😀"
    sizes = [*range(9)] * 9 + [31, 32, 300]
    bands = {
        zipf: ["".join(rng.choices(characters, k=rng.choice(sizes))) for _ in range(count)]
        + [letters * 100]
        for zipf, count in zip([9, 5, 3, 2.5, 2, 1.5, 1.25, 1], [3, 14, *[300] * 6], strict=True)
    }
    write_list(folder, code, bands)
    for down_to in 0, 3, 10:
        words, zipf = word_frequencies(code, down_to)
        assert [*zip(words, zipf, strict=True)] == reference(code, bands, down_to)


def test_a_band_of_more_than_65535_words(folder):
    write_list(folder, "fi", {3: ["kala"] * 70_000, 2: ["kissa"]})
    words, zipf = word_frequencies("fi")
    assert (len(words), words[-1], zipf[-1]) == (70_001, "kissa", 2)


def test_a_list_of_something_else_is_refused(folder):
    write_list(folder, "fi", {3: ["kala", 1.5]})
    with pytest.raises(ValueError, match="something other than words"):
        word_frequencies("fi")
