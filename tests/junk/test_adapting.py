import itertools
import pickle
import random

import numpy as np
import pandas as pd
import pytest
from sklearn.compose import make_column_transformer
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from strings import noise

import wordclf_fast as wf
from wordclf_fast import Verdict
from wordclf_fast.sklearn import JunkDetector


def flagged(clf, strings):
    return (clf.classify(strings) == Verdict.JUNK).mean()


def part_numbers(count, seed):
    """Real strings that the shipped score takes for junk."""
    return [f"zx{text}" for text in noise(count, seed, "bcdfg0123", (5, 8))]


def made_up_names(count, seed):
    """Junk that the shipped score takes for real."""
    rng = random.Random(seed)
    syllables = [start + vowel for start in "klmnrst" for vowel in "aiu"]
    return ["".join(rng.sample(syllables, 4)) for _ in range(count)]


@pytest.fixture(scope="module")
def compounds(family_words):
    rng = random.Random(0)
    return [rng.choice(family_words) + rng.choice(family_words).lower() for _ in range(30_000)]


@pytest.mark.parametrize("junk", [None, made_up_names(2000, 1)], ids=["threshold", "refit"])
@pytest.mark.parametrize("rate", [0.005, 0.05])
def test_the_share_asked_of_unseen_strings_is_flagged(en, compounds, family_words, junk, rate):
    real = [*compounds, *family_words[:10_000]]
    random.Random(1).shuffle(real)
    clf = en.with_examples(real[::2], junk, false_alarms=rate)
    assert 0.6 * rate < flagged(clf, real[1::2]) < 1.3 * rate


def test_200_examples_are_useful(en, compounds):
    assert flagged(en, part_numbers(1000, 1)) > 0.5
    assert flagged(en.with_examples(part_numbers(200, 2)), part_numbers(1000, 1)) < 0.03
    assert flagged(en, made_up_names(1000, 1)) < 0.05
    clf = en.with_examples(compounds[:200], made_up_names(200, 2), false_alarms=0.02)
    assert flagged(clf, made_up_names(1000, 1)) > 0.8
    assert flagged(clf, compounds[200:]) < 0.05
    assert flagged(clf, noise(1000, 3)) > 0.9


def test_examples_that_are_all_words_still_give_a_threshold(en, family_words, compounds):
    assert flagged(en.with_examples(family_words[::50]), compounds) < 0.02


def test_the_three_changes_combine_in_any_order_and_are_saved(model, tmp_path):
    clf, words = model
    real = [word + other for word, other in zip(words * 200, reversed(words * 200), strict=True)]
    junk = [word[::-1] * 3 for word in words[:100]]
    changes = [
        lambda clf: clf.with_words([real[0], "zzqqx"]),
        lambda clf: clf.without_words([words[0], real[1], "12345"]),
        lambda clf: clf.with_examples(real[:400], junk),
    ]
    files = set()
    for first, second, third in itertools.permutations(changes):
        files.add((changed := first(second(third(clf)))).to_bytes())
    assert len(files) == 1
    changed.save(tmp_path / "model")
    for copy in wf.load(tmp_path / "model"), pickle.loads(pickle.dumps(changed)):
        assert copy.junk_below == changed.junk_below != clf.junk_below
        assert copy.plausibility(junk).tolist() == changed.plausibility(junk).tolist()
        assert copy.classify(["ZZQQX", words[0], "12345"]).tolist() == [1, 3, 3]


@pytest.mark.kernel
@pytest.mark.parametrize("name", ["en", "en-64k"])
def test_exactly_the_denied_strings_become_junk(name, family_words):
    clf, denied = wf.load(name), ["test", "John Doe", "привет", "000", "café"]
    strict, variants = clf.without_words(denied), [f" {text.upper()}" for text in denied]
    for texts in denied, variants:
        assert set(strict.classify(texts, junk_below=-1e9)) == {Verdict.JUNK}
        assert not strict.predict(texts).any()
        assert not strict.probability(texts).any()
        assert not any(text in strict for text in texts)
        assert (strict.plausibility(texts) < strict.junk_below).all()
    others = [word for word in family_words if word.lower() not in denied] + ["John", None]
    assert strict.classify(others).tolist() == clf.classify(others).tolist()
    assert [span.verdict for span in strict.spans("one test")] == [Verdict.WORD, Verdict.JUNK]
    assert "deny list" in strict.explain("TEST").reason


def test_the_later_of_allowing_and_denying_wins(en):
    assert "kubectl" in en.without_words(["kubectl"]).with_words(["KUBECTL"])
    assert "kubectl" not in en.with_words(["kubectl"]).without_words(["KUBECTL"])


@pytest.mark.parametrize(
    ("real", "settings", "message"),
    [
        (["Ann"] * 198 + [None, " "], {}, "198 real examples are too few.*at least 199"),
        (["Ann"] * 300, {"false_alarms": 0}, "above 0 and below 1"),
        (["Ann"] * 300, {"junk": ["asdf", "Ann "]}, "'Ann' cannot be both real and junk"),
        (["Ann"] * 300, {"junk": []}, "no junk example"),
        (["Аня"] * 300, {}, "no real example has a letter"),
    ],
)
def test_unusable_examples_are_refused(en, real, settings, message):
    with pytest.raises(ValueError, match=message):
        en.with_examples(real, **settings)


@pytest.fixture(scope="module")
def labelled(compounds):
    return [*compounds[:600], *made_up_names(300, 3)], np.repeat([0, 1], [600, 300])


def test_the_detector_works_in_model_selection(labelled):
    strings, labels = labelled
    assert cross_val_score(JunkDetector(), strings, labels, cv=3, scoring="roc_auc").min() > 0.95
    search = GridSearchCV(JunkDetector(wf.load()), {"false_alarms": [0.01, 0.4]}, cv=3)
    assert search.fit(strings, labels).best_params_ == {"false_alarms": 0.01}


def test_the_detector_works_in_a_pipeline(labelled):
    strings, labels = labelled
    table = pd.DataFrame({"id": range(902), "name": [*strings, None, "cat"]})
    pipeline = make_pipeline(make_column_transformer(("passthrough", ["name"])), JunkDetector())
    predicted = pipeline.fit(table, [*(labels == 1), False, False]).predict(table)
    assert predicted.dtype == bool
    assert predicted.tolist() == (pipeline.decision_function(table) > 0).tolist()
    assert (predicted[:900] == labels).mean() > 0.95
    with pytest.raises(ValueError, match="true or 1 for junk"):
        JunkDetector().fit(strings, np.where(labels, "junk", "real"))
