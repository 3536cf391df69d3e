"""Text without spaces is cut into the likeliest listed words."""

import random
import unicodedata
from itertools import pairwise

import pytest
from reference_segments import likeliest

import wordclf_fast as wf
from wordclf_fast import Verdict

pytestmark = pytest.mark.kernel

COUNTS = {
    "研究": 900,
    "研究生": 90,
    "生命": 700,
    "命": 40,
    "起源": 200,
    "的": 9000,
    "手机": 300,
    "データ": 300,
    "ガイド": 200,
    "の": 9000,
    "人々": 300,
    "학교": 400,
    "에서": 900,
    "월": 500,
    "น้ำ": 800,
    "น้ำตาล": 300,
    "มาก": 700,
    "ทำงาน": 400,
    "cat": 500,
}


@pytest.fixture(scope="module")
def clf():
    return wf.train(list(COUNTS), counts=list(COUNTS.values()))


def cut(clf, text):
    """A star marks what is no word."""
    spans = clf.spans(text)
    return "|".join(text[a:b] + "*" * (verdict != Verdict.WORD) for a, b, verdict in spans)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("研究生命的起源。", "研究|生命|的|起源"),  # the longest match first would leave 命
        ("研究鬱鬱的", "研究|鬱*|鬱*|的"),
        ("人々のデータ", "人々|の|データ"),
        ("10월에서 학교에서.", "10*|월|에서|학교|에서"),
        ("ทำงานมากๆน้ำตาล", "ทำงาน|มากๆ|น้ำตาล"),
        ("มากสวัสดีน้ำ", "มาก|สวัสดี*|น้ำ"),
        ("cat手机www.example.com/a的研究", "cat|手机|www.example.com/a*|的|研究"),
        ("的研\n究\r\n生命\n\n研", "的|研\n究|生命|研*"),
        ("■研究□生命", "研究|□*|生命"),
    ],
)
def test_cuts(clf, text, expected):
    assert cut(clf, text) == expected


@pytest.mark.parametrize("form", ["NFD", "NFKC", "NFKD"])
def test_every_normal_form_is_cut_alike(clf, form):
    text = "ｶﾞｲﾄﾞのデータ 학교에서 น้ำตาลทำงาน"
    other = unicodedata.normalize(form, text)
    assert cut(clf, other) == unicodedata.normalize(form, cut(clf, text))
    assert clf.scan([other]).known_share[0] == 1


def test_added_and_denied_words_are_cut_out_too(clf):
    assert cut(clf.with_words(["生命的"]), "研究生命的起源") == "研究|生命的|起源"
    denying = clf.without_words(["的起"])
    assert denying.spans("生命的起") == [(0, 2, Verdict.WORD), (2, 4, Verdict.JUNK)]


def test_another_script_stays_whole():
    assert wf.train(["研究", "生命"]).spans("研究のデータ")[1:] == [(2, 6, Verdict.OTHER_SCRIPT)]
    assert wf.load().spans("研究生命") == [(0, 4, Verdict.OTHER_SCRIPT)]


@pytest.mark.parametrize("seed", range(5))
def test_the_cut_is_the_likeliest_by_the_counts_that_were_given(seed):
    rng = random.Random(seed)
    words = sorted({"".join(rng.choices("天地人", k=rng.randint(1, 7))) for _ in range(60)})
    eighths = {word: rng.randint(8, 48) for word in words} | {"日": 63}
    counts = [10 ** (value / 8) for value in eighths.values()]
    # One more word takes the rest of a billion, so that each count is the word's frequency.
    trained = wf.train([*eighths, "rest"], counts=[*counts, 1e9 - sum(counts)])
    text = "".join(rng.choices([*words, "月"], k=300))
    expected = likeliest(text, lambda word: eighths.get(word, 0))
    assert [text[start:end] for start, end, _ in trained.spans(text)] == list(expected)


def test_a_run_of_many_buffers_is_cut_as_its_sentences_are(clf):
    sentence, count = "研究生命的起源", 20_000
    tokens = clf.tokens([sentence * count])
    assert (tokens.end - tokens.start).tolist() == [2, 2, 1, 2] * count
    assert (tokens.verdict == Verdict.WORD).all()


@pytest.mark.parametrize("unit", ["ส" * 5, "\u0e49", "ー", "鬱\n" * 5, "ヿ" * 5])
def test_a_long_run_that_no_word_covers_loses_nothing(clf, unit):
    text = ("ส" + unit * 10_000).strip()
    spans = clf.spans(text)
    assert (spans[0][0], spans[-1][1]) == (0, len(text))
    assert {text[one[1] : other[0]] for one, other in pairwise(spans)} <= {"", "\n"}


@pytest.mark.parametrize("start", ["a", "aa", "aaa"])
def test_a_buffer_may_end_within_a_character_of_a_token_that_fills_it(clf, start):
    data = (start + "ヿ" * 50_000).encode()
    assert clf.spans(data)[-1].end == len(data)
