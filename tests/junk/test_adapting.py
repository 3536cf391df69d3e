import itertools
import pickle
import random

import numpy as np
import pandas as pd
import pytest
from sklearn.compose import make_column_transformer
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.utils import get_tags
from strings import noise

import wordclf_fast as wf
from wordclf_fast import Verdict
from wordclf_fast.junk.noise import generated_junk
from wordclf_fast.model.stages.junk_letters import GROUPS, letter_groups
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


@pytest.fixture(scope="module")
def questions():
    """Long and much alike, so that they all score far above any name."""
    parts = [
        ["How do I", "Why can I not", "Where can I", "Please help me to", "Is it possible to"],
        ["activate", "replace", "cancel", "verify", "find", "change", "unblock", "top up"],
        ["my card", "the transfer", "my account", "this payment", "the exchange rate"],
        ["today?", "from abroad?", "in the application?", "without a fee?", "for my daughter?"],
    ]
    return [" ".join(words) for words in itertools.product(*parts)]


@pytest.fixture(scope="module")
def everyday(compounds):
    """Phrases, and names that are no listed word."""
    phrases = ["Thank you", "ok then", "No idea", "see you at 5", "Good morning", "not yet"]
    return phrases, [name.title() for name in compounds[:3000] if name.isalpha() and len(name) < 14]


@pytest.mark.parametrize("rate", [0.005, 0.05])
def test_junk_that_looks_real_is_caught_up_to_the_ceiling_and_no_further(en, rate):
    """The two sorts overlap, so that more false alarms would always catch more."""
    real = noise(10_000, 1, "bbbccddfgh", (7, 9))
    junk = sorted(set(noise(4000, 2, "bcdffgghhh", (7, 9))) - set(real))
    clf = en.with_examples(real[::2], junk[::2], false_alarms=rate)
    assert 0.5 * rate < flagged(clf, real[1::2]) < 1.5 * rate
    assert flagged(clf, junk[1::2]) > 5 * rate


@pytest.mark.parametrize(("count", "rate"), [(0, 0.2), (20, 0.005), (1000, 0.2)])
def test_false_alarms_is_no_quota(en, questions, everyday, count, rate):
    """As in real junk, a few strings look as good as any name."""
    junk = generated_junk("LATIN", count, 7) + ["Brantelby", "whatevers", "no wayy"][: count // 10]
    clf = en.with_examples(questions, junk, rate)
    phrases, names = everyday
    assert flagged(clf, questions + phrases) == 0
    assert flagged(clf, names) < 0.04
    assert clf.junk_below < 2
    assert flagged(clf, generated_junk("LATIN", 1000, 8)) > 0.9


def test_real_examples_alone_refit_the_score(en, everyday):
    real, junk = part_numbers(2000, 1), generated_junk("LATIN", 1000, 8)
    clf = en.with_examples(real[::2])
    assert flagged(clf, real[1::2]) < 0.01 < 0.5 < flagged(en, real)
    assert flagged(clf, junk) > 0.8
    assert flagged(clf, everyday[1]) < 0.04
    assert en.with_examples(real[::2], []).to_bytes() == clf.to_bytes()


def test_the_order_of_the_examples_does_not_matter(en):
    real, junk = part_numbers(300, 1), made_up_names(50, 1)
    forwards, backwards = (en.with_examples(real[::step], junk[::step]) for step in (1, -1))
    assert forwards.to_bytes() == backwards.to_bytes()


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


@pytest.mark.parametrize("name", ["added", "german", "ukrainian-small"])
def test_the_three_changes_combine_in_any_order_and_are_saved(models, name, tmp_path):
    clf, words = models[name]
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
        assert copy.junk_below == changed.junk_below
        assert copy.model.junk == changed.model.junk != clf.model.junk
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
        (["12"] * 300, {}, "no real example has a letter"),
    ],
)
def test_unusable_examples_are_refused(en, real, settings, message):
    with pytest.raises(ValueError, match=message):
        en.with_examples(real, **settings)


@pytest.mark.parametrize("script", [script for script in GROUPS if script != "LATIN"])
def test_the_examples_script_is_fitted_and_the_others_keep_their_verdicts(en, everyday, script):
    letters = "".join(group[0] for group in letter_groups(script) if group[0].isalpha())[:7]
    codes, latin_junk = noise(1200, 1, letters, (6, 9)), generated_junk("LATIN", 500, 8)
    clf = en.with_examples([*codes[:800], *everyday[0]], latin_junk[:20], false_alarms=0.01)
    assert flagged(clf, codes[800:]) < 0.03 < flagged(en, codes)
    assert flagged(clf, generated_junk(script, 500, 8)) > 0.5
    latin = [*latin_junk, *everyday[1]]
    assert clf.classify(latin).tolist() == en.classify(latin).tolist()


def test_examples_in_a_script_without_tables_change_nothing_and_say_so(en):
    real = ["ნინო"] * 300 + ["Ann"] * 250
    with pytest.warns(UserWarning, match="mostly in the GEORGIAN script"):
        assert en.with_examples(real, ["asdfgh"]).model == en.model


def test_a_script_without_tables_is_fitted_if_it_is_the_models_own():
    rng = random.Random(0)
    syllables = [start + vowel for start in "ბგდლმნრსტ" for vowel in "აეიო"]
    words = ["".join(rng.sample(syllables, 4)) for _ in range(4000)]
    codes = [f"ქწ{text}" for text in noise(1000, 1, "ბგდლმ0123", (5, 8))]
    georgian = wf.train(words[:3000], error_rate=1e-6)
    clf = georgian.with_examples(codes[::2])
    assert flagged(clf, codes[1::2]) < 0.02 < flagged(georgian, codes)
    assert flagged(clf, words[3000:]) < 0.02
    assert flagged(clf, noise(500, 2, "ბგდლმნრსტაეიო")) > 0.7


def test_the_detector_declares_that_it_takes_strings_and_two_classes():
    tags = get_tags(JunkDetector())
    assert (tags.estimator_type, tags.classifier_tags.multi_class) == ("classifier", False)
    assert (tags.input_tags.string, tags.input_tags.two_d_array) == (True, False)
    assert not tags.target_tags.required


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
