"""One threshold of quality means the same in every language. A model wrote the texts."""

import random
from pathlib import Path

import numpy as np
import pytest

import wordclf_fast as wf
from wordclf_fast.languages.frequencies import word_frequencies

pytest.importorskip("wordfreq")

ENGLISH = (
    "The children walked to the river early in the morning, and they did not come home until it "
    "was late. Their parents had been waiting for them with a warm meal."
)
PROSE = {
    "de": "Alle Lehrer:innen und SchülerInnen treffen sich morgen in der Aula, wo sie über die Not "
    "der Menschen nach dem Hochwasser sprechen wollen.",
    "hu": "A falu lakói tavasszal újjáépítették a patak fölötti hidat, amelyet a téli áradások "
    "megrongáltak. A munkálatokban a szomszédos településekről érkezők is segédkeztek.",
    "id": "Anak-anak berjalan ke sungai pada pagi hari, dan mereka baru pulang ketika hari gelap.",
    "ja": "委員会は来週、新しい予算について話し合う予定です。会議の結果は市民に公開されます。",
    "ko": "대통령은 10월에 새로운 정책을 발표할 가능성이 있다고 설명했다. 국회는 다음 주에 열린다.",
    "tr": "Köylüler, kışın sellerin yıktığı köprüyü ilkbaharda yeniden yaptırdılar. Çalışmalara "
    "komşu kasabalardan gelenlerin de katıldığını öğrendiğimizde çok sevinmiştik.",
    "zh": "委员会将于下周开会，讨论新的预算和学校建设计划。委員會將於下週開會，討論新的預算。",
}
THAI = Path("/usr/share/hunspell/th_TH.dic")


def damaged(text, copies=60):
    """One letter in twenty is replaced by another of the text."""
    rng, letters = random.Random(0), [char.lower() for char in text if char.isalpha()]
    return "".join(
        rng.choice(letters) if char.isalpha() and rng.random() < 0.05 else char
        for char in f"{text} " * copies
    )


@pytest.mark.parametrize("code", PROSE)
def test_clean_prose_passes_and_damaged_prose_and_english_do_not(code):
    clean, misread, english = (
        wf.load(code).scan([PROSE[code], damaged(PROSE[code]), ENGLISH]).quality
    )
    assert clean >= 0.95
    assert 0.7 < misread < 0.9
    assert english < 0.7


def test_quoted_english_stays_in_the_dictionary_and_counts_in_a_join():
    assert wf.load("de").predict(["not", "the"]).all()
    assert wf.load("de").scan(["in Not", "is not the"]).known_share[1] < 0.5
    assert wf.load("de+en").scan([ENGLISH]).quality[0] > 0.95


def test_text_in_the_wrong_encoding_fails_though_its_characters_are_listed():
    garbled = PROSE["zh"].encode().decode("gb18030", "ignore")
    assert wf.load("zh").scan([garbled]).quality[0] < 0.5


def test_a_users_short_list_is_scaled_by_its_counts():
    words, zipf = word_frequencies("hu")
    counted, plain = wf.train(words, counts=10**zipf), wf.train(words)
    texts = [PROSE["hu"], damaged(PROSE["hu"])]
    assert plain.scan(texts).quality[0] < 0.9
    assert (counted.scan(texts).quality >= 0.9).tolist() == [True, False]
    assert wf.train(words, counts=np.ones(len(words))).model.scale is None


def test_the_counts_of_pieces_add_up_under_a_scale():
    first, second = PROSE["hu"], " " + damaged(PROSE["hu"], 3)
    counts = wf.load("hu").scan([first + second, first, second])._counts[:, :-1]
    assert counts[0].tolist() == (counts[1] + counts[2]).tolist()


@pytest.mark.skipif(not THAI.exists(), reason="needs hunspell-th")
def test_debians_thai_dictionary_scans_thai():
    text = "เด็กนักเรียนเดินไปโรงเรียนตอนเช้าและกลับบ้านตอนเย็น"
    scan = wf.load(THAI).scan([text, damaged(text)])
    assert scan.tokens[0] >= 8
    assert scan.known_share[0] == 1
    assert (scan.quality >= 0.9).tolist() == [True, False]
