"""Mojibake and loops lower quality, and each document says what cost it most."""

import base64
import json
import random

import pytest
from conftest import DATA
from reference_faults import count_looped, count_mojibake

import wordclf_fast as wf
from wordclf_fast import Reason
from wordclf_fast._native import constants, kernel

CASES = [json.loads(line) for line in (DATA / "qualities.jsonl").read_bytes().splitlines()]
PROSE = (
    "The ferry left the island at dawn, and by noon we could no longer see the cliffs. My sister "
    "sat on a coil of rope and told me about the house where our mother was born.\n"
)


def garbled(text, encoding="cp1252"):
    return text.encode().decode(encoding, errors="replace")


def outcome(clf, text):
    scan = clf.scan([text])
    return scan.quality[0], Reason(scan.reason[0])


@pytest.mark.parametrize("case", CASES, ids=[case["kind"] for case in CASES])
def test_cases(case):
    if case["model"] != "en":
        pytest.importorskip("wordfreq")
    quality, reason = outcome(wf.load(case["model"]), case["text"])
    assert case["quality"][0] <= quality <= case["quality"][1]
    assert reason.name == case.get("reason", reason.name)


@pytest.mark.parametrize("encoding", ["cp1252", "latin-1"])
@pytest.mark.parametrize(
    "word", ["it’s", "café", "£5", "będę", "người", "привет", "λόγος", "中文", "שלום", "🙂"]
)
def test_a_little_mojibake_sinks_a_page(en, word, encoding):
    quality, reason = outcome(en, f"{PROSE} {garbled(word, encoding)} " * 2)
    assert quality < 0.7
    assert reason == Reason.ENCODING


@pytest.mark.parametrize(
    "text", ["„Fuß“", "«\xa0été\xa0»", "“IRMÃ”", "”HYVÄ”", "„váš“", "5 Å²", "SÃO", "það…", "âme"]
)
def test_clean_text_is_no_mojibake(en, text):
    assert en.scan([text])._counts[0, constants.MOJIBAKE] == 0


@pytest.mark.parametrize(
    "loop",
    ["!" * 300, "ha" * 200, "the " * 80, "I am so sorry.\n" * 20, "谢谢观看" * 60, "." * 900],
)
def test_a_loop_sinks_a_page(en, loop):
    quality, reason = outcome(en, PROSE + loop)
    assert quality < 0.5
    assert reason == Reason.REPETITION


@pytest.mark.parametrize(
    "text",
    [
        "And we all went home in the morning,\n" * 4,
        "Yes\n" * 60,
        "| none | 0 |\n" * 40,
        "0.00 " * 80,
        "Preface " + ". " * 70 + "3",
        "=" * 150,
        "─" * 100,
        " " * 5000,
    ],
)
def test_a_refrain_a_column_and_a_leader_are_no_loops(en, text):
    assert outcome(en, PROSE + text)[1] == Reason.NONE


@pytest.mark.parametrize(
    "loop", ["the " * 40, "I am so sorry.\n" * 12, PROSE * 9, "| no | 0 |\n" * 250, "ha " * 4000]
)
def test_a_loop_counts_the_same_wherever_a_long_document_is_cut(en, loop):
    lines = "".join(f"Line {number} is no loop.\n" for number in range(4000))
    data = f"{lines}{loop}{lines}".encode()
    whole = en.scan([data])._counts[0, constants.LOOPED]
    assert whole >= len(loop)
    for most in range(len(lines), len(lines) + len(loop) + 6000, 97):
        cut = kernel.last_cut(data[:most])
        assert en.scan([data[:cut], data[cut:]])._counts[:, constants.LOOPED].sum() == whole


@pytest.mark.kernel
def test_loops_and_mojibake_agree_with_the_references(en):
    rng = random.Random(1)
    letters = "ab A0.,|\n!é─’я中ệ🙂śÃÂâ€”»\xa0"

    def piece():
        unit = "".join(rng.choices(rng.sample(letters, 4), k=rng.choice([1, 2, 5, 30, 90, 300])))
        return rng.choice([str, garbled])(unit) * rng.choice([1, 1, 7, 9, 40, 120])

    texts = ["".join(piece() for _ in range(rng.choice([1, 3, 12]))) for _ in range(200)]
    for given in (texts, [text.encode() for text in texts]):
        counts = en.scan(given)._counts
        assert counts[:, constants.LOOPED].tolist() == [*map(count_looped, texts)]
        assert counts[:, constants.MOJIBAKE].tolist() == [*map(count_mojibake, texts)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (PROSE, Reason.NONE),
        (PROSE.replace("h", "b").replace("m", "rn"), Reason.UNKNOWN_WORDS),
        (PROSE.replace(" ", ""), Reason.SPACING),
        (" ".join(PROSE), Reason.SPACING),
        (PROSE.replace("o", "\ufffd"), Reason.ENCODING),
        (PROSE + base64.encodebytes(random.Random(1).randbytes(300)).decode(), Reason.GIBBERISH),
        ("xkqz vbwp qwrtz jjkl sdfg hjkk", Reason.GIBBERISH),
        ("Die Fähre verließ die Insel, und wir konnten sie nicht sehen.", Reason.OTHER_LANGUAGE),
        ("Паром ушёл с острова на рассвете.", Reason.OTHER_LANGUAGE),
        ("```\nonly code\n```", Reason.NO_TEXT),
        (None, Reason.NO_TEXT),
    ],
)
def test_the_reason_is_what_cost_most(en, text, expected):
    assert outcome(en, text)[1] == expected


@pytest.mark.parametrize("model", ["de", "fr"])
def test_italian_is_another_language_though_long_lists_hold_much_of_it(model):
    pytest.importorskip("wordfreq")
    text = (
        "Il traghetto ha lasciato l'isola all'alba, e a mezzogiorno le scogliere non si vedevano "
        "più. Mia sorella, che non aveva dormito, sedeva su un rotolo di corda e mi parlava della "
        "casa in cui è nata nostra madre. Poi si è addormentata, mentre i gabbiani ci seguivano."
    )
    assert outcome(wf.load(model), text)[1] == Reason.OTHER_LANGUAGE


def test_reasons_have_names():
    assert Reason.names([0, 3, 10]).tolist() == ["NONE", "ENCODING", "NO_TEXT"]
    with pytest.raises(ValueError, match="reason codes are integers from 0 to 10"):
        Reason.names([11])
