import json
import random
import string
import unicodedata
from dataclasses import replace

import numpy as np
import pytest
from conftest import DATA, fixture_words, tables_alone
from reference_fields import Judge
from strings import noise, varied

import wordclf_fast as wf
from wordclf_fast import Reason, Verdict
from wordclf_fast.model.stages.junk import Junk, shipped_weights

FIELDS = [json.loads(line) for line in (DATA / "fields.jsonl").read_text("utf-8").splitlines()]
GREEK = ["θάλασσα", "ουρανός", "βιβλίο", "παράθυρο"]
ARMENIAN = str.maketrans(string.ascii_lowercase, "աբգդեզէըթժիլխծկհձղճմյնշոչպ")


@pytest.fixture(scope="module")
def armenian(family_words):
    """English in the letters of a script that has no tables of its own."""
    words = [word.translate(ARMENIAN) for word in family_words if word.islower()]
    return wf.train(words[::2]), words[1::2]


def assert_as_reference(clf, strings):
    expected = [*zip(strings, map(Judge(clf), strings), strict=True)]
    for batch in strings, wf.pack(strings):
        answers = clf.plausibility(batch), clf.classify(batch), clf.reasons(batch)
        found = zip(*(column.tolist() for column in answers), strict=True)
        assert [*zip(strings, found, strict=True)] == expected


def fields(words, count, seed):
    rng, tokens = random.Random(seed), varied(words, 300, seed)
    sizes = rng.choices([1, 1, 2, 3, 9], k=count)
    joined = (rng.choices(rng.sample(tokens, rng.randint(1, 4)), k=size) for size in sizes)
    return [rng.choice([" ", " ", "", ", ", "-"]).join(parts) for parts in joined]


@pytest.mark.kernel
@pytest.mark.parametrize("name", ["en", "en-64k", "german", "ukrainian"])
def test_scores_and_verdicts_agree_with_the_reference(models, name):
    clf, words = models[name]
    assert_as_reference(clf, fields(words, 500, 4))
    assert_as_reference(clf, [*noise(400, 5, "asdfjklEROT1_ '", (0, 70)), "ab" * 3000])


@pytest.mark.kernel
def test_parts_and_their_repeats_stay_within_their_rows(en):
    many = ["ab cd ef " * 300, "go " * 700, "go", "go", "go go", "", "go go go", "1" * 200, "- -"]
    assert_as_reference(en, [*many, *noise(1500, 6, "oo  1'-", (0, 12)), *many])
    assert_as_reference(en, ["qz", "", "12", "1" * 64, "1" * 127 + "z", "'"])


@pytest.mark.kernel
@pytest.mark.parametrize("name", ["en", "added", "ukrainian"])
def test_the_rules_for_fields_agree_with_the_reference(models, name):
    rng = random.Random(9)
    pieces = [
        *(case["input"] for case in FIELDS if len(case["input"]) < 12),
        *("test", "null", "user", "123", "1", "0", ".", "{{", "}}", "%", "[object", "]", "ha", "х"),
        *("а", "rhythm", "'rhythm'", "nooo", "www", "aaah", "kubectl", "qwerty", "Ã", "©", "’"),
        *("даааа", "ккк", ";lk", "[", "fgeyer", "muahaha", "okkk", "lorem ipsum dolor sit"),
    ]
    strings = []
    for _ in range(1500):
        gap = rng.choice(["", "", " ", " ", ", "])
        unit = gap.join(rng.choices(pieces, k=rng.choice([1, 1, 2, 4])))
        text = gap.join([unit] * rng.choice([1, 1, 2, 3, 4, 7, 30]))
        strings.append(rng.choice(["", "", "", *pieces[:2]]) + text + rng.choice(["", "", "!"]))
    clf = models[name][0]
    assert_as_reference(clf, strings)
    assert_as_reference(clf, [text for text in strings if text.isascii() and text.isalpha()])


@pytest.mark.kernel
@pytest.mark.parametrize(
    ("script", "features"), [("LATIN", "ngrams-1"), ("LATIN", "ngrams-2"), ("GREEK", "ngrams-2")]
)
def test_fitted_models_agree_with_the_reference(en, script, features):
    fitted = Junk(1.3, script, shipped_weights("CYRILLIC"), features)
    clf = wf.Classifier(replace(en.model, junk=fitted))
    assert_as_reference(clf, [*GREEK, *(case["input"] for case in FIELDS)])


@pytest.mark.kernel
def test_other_and_several_scripts_agree_with_the_reference(armenian, family_words):
    clf, words = armenian
    assert_as_reference(clf, fields(words, 300, 6))
    every = [*words[:300], *GREEK * 50, *fixture_words("ukrainian")[:300], *family_words[:300]]
    assert_as_reference(wf.train(every[::2]), fields(every, 600, 7))


@pytest.mark.parametrize("threshold", [None, -5, 2.5])
def test_junk_is_exactly_a_score_under_the_threshold(model, threshold):
    clf, words = model
    strings = fields(words, 2000, 8)
    verdicts = clf.classify(strings, junk_below=threshold)
    scored = np.isin(verdicts, [Verdict.PLAUSIBLE, Verdict.JUNK]) | (threshold != 2.5)
    under = clf.plausibility(strings) < (clf.junk_below if threshold is None else threshold)
    assert (verdicts == Verdict.JUNK)[scored].tolist() == under[scored].tolist()
    reasons = clf.reasons(strings, junk_below=threshold)
    assert (reasons != Reason.NONE).tolist() == (verdicts == Verdict.JUNK).tolist()


@pytest.mark.parametrize("case", FIELDS, ids=lambda case: ascii(case["input"]))
def test_reported_fields(en, case):
    clf = wf.train(fixture_words("ukrainian")) if case.get("model") == "uk" else en
    assert (clf.classify([case["input"]])[0] == Verdict.JUNK) == case["junk"]
    if "reason" in case:
        assert Reason.names(clf.reasons([case["input"]]))[0] == case["reason"]


@pytest.mark.parametrize("name", ["en-64k", DATA / "stored" / "v1-bloom.wclf"])
def test_every_latin_model_gets_the_shipped_score(en, name):
    clf, strings = wf.load(name), [case["input"] for case in FIELDS if case["input"].isascii()]
    for text in strings:
        ours, theirs = (it.explain(text).parts for it in (en, clf))
        assert [part.score for part in ours] == [part.score for part in theirs]


@pytest.mark.parametrize(
    ("text", "junk"),
    [
        ("µg", False),
        ("5 μm", False),
        ("TNFα", False),
        ("NF-κB", False),
        ("YandexТакси", False),
        ("Bora Bora", False),
        ("pizza pizza pizza pizza pizza", True),
        ("pαypal", True),
        ("раураl", True),
        ("Αmazon", True),
        ("my accоunt", True),
    ],
)
def test_scripts_may_meet_and_parts_may_repeat_once(en, text, junk):
    assert (en.classify([text])[0] == Verdict.JUNK) == junk


@pytest.mark.parametrize(
    ("letters", "sizes", "least"),
    [
        (string.ascii_letters, (8, 16), 0.98),
        ("0123456789abcdef", (8, 24), 0.92),
        (string.ascii_lowercase, (12, 30), 0.95),
        ("asdfghjkl", (8, 16), 0.9),
    ],
)
def test_noise_is_junk(en, letters, sizes, least):
    assert (en.classify(noise(5000, 1, letters, sizes)) == Verdict.JUNK).mean() > least


def test_greek_mash_is_junk():
    verdicts = wf.train(GREEK).classify(["ασδφγηξκ", "ξκλξκλξκ", "Παπαδόπουλος", "ΘΕΣΣΑΛΟΝΙΚΗ"])
    assert Verdict.names(verdicts).tolist() == ["JUNK", "JUNK", "PLAUSIBLE", "PLAUSIBLE"]


def test_a_script_without_tables_is_scored_by_its_lists_bigrams(armenian):
    clf, unseen = armenian
    junk = [text.translate(ARMENIAN) for text in noise(1000, 2)]
    assert (clf.classify(unseen) == Verdict.JUNK).mean() < 0.01
    assert (clf.classify([*junk, *["աբաբաբաբաբաբ"] * 100]) == Verdict.JUNK).mean() > 0.9


@pytest.mark.kernel
def test_a_score_survives_decomposition_and_wide_forms(models, family_words):
    en = tables_alone(models["en"][0])  # since an accent unmakes a word
    ukrainian = models["ukrainian"][0]
    strings = [t for t in varied(family_words, 3000, 8) if t.isascii() and t.isprintable()]
    wide = [
        text.replace("e", "ｅ").replace("T", "Ｔ").replace("a", "ǎ") + "\u200b" for text in strings
    ]
    assert en.plausibility(wide).tolist() == en.plausibility(strings).tolist()
    for clf, composed in (en, wide), (ukrainian, fixture_words("ukrainian")):
        decomposed = [unicodedata.normalize("NFD", text) for text in composed]
        assert clf.plausibility(decomposed).tolist() == clf.plausibility(composed).tolist()


def test_explain_gives_the_parts_the_threshold_and_the_reason(en):
    found = en.explain("Łucja asdfgh")
    assert [part.text for part in found.parts] == ["Łucja", "asdfgh"]
    assert [part.score for part in found.parts] == en.plausibility(["Łucja", "asdfgh"]).tolist()
    assert (found.junk_below, found.verdict) == (0, Verdict.JUNK)
    assert "its part 'asdfgh'" in found.reason
    assert all(text in str(found) for text in ("'Łucja' +", "junk below", found.reason))
    reasons = {
        "pаypal": "poses as",
        "привет": "script",
        "12": "no letters",
        b"a\xff": "UTF-8",
        None: "no value",
        "cat": "dictionary",
        "Kowalczyk": "reaches the threshold",
    }
    assert [text for text, words in reasons.items() if words not in en.explain(text).reason] == []
