import re
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
import reference
from conftest import QUICK, fixture_words
from strings import noise

import wordclf_fast as wf
from wordclf_fast._native import ribbon_solver
from wordclf_fast.engine.keys import keys_of
from wordclf_fast.training.budget import rules


def strangers(count):
    """Distinct strings that no list holds."""
    digits = np.arange(count)[:, None] // 10 ** np.arange(8) % 10 + ord("0")
    return wf.Packed(digits.astype(np.uint8).ravel(), np.arange(count + 1) * 8)


@pytest.fixture(scope="module")
def cases(family_words):
    return wf.contest_cases(family_words, 200_000, seed=99)


@pytest.mark.parametrize("rate", [1e-2, 1e-3, 1e-4, 1e-5, 1e-6])
@pytest.mark.parametrize("count", [50, 20_000])
def test_the_error_rate_is_kept(family_words, rate, count):
    clf = wf.train(family_words[:count], error_rate=rate)
    assert clf.predict(family_words[:count]).all()
    accepted = clf.predict(strangers(2_000_000)).sum()
    assert accepted <= 2e6 * rate + 2 * (2e6 * rate) ** 0.5
    assert 8 * len(clf.model.bloom.bits) < 2.8 * -np.log2(rate) * count + 1024


@pytest.mark.parametrize("language", ["german", "ukrainian"])
def test_other_languages(language):
    words = fixture_words(language)
    clf = wf.train(words[::2])
    assert clf.predict([word.upper() for word in words[::2]]).all()
    assert (clf.classify(words[1::2]) == wf.Verdict.PLAUSIBLE).mean() > 0.98
    letters = clf.model.language.alphabet.strip("'-")
    assert (clf.classify(noise(500, 1, letters)) == wf.Verdict.JUNK).mean() >= 0.9


def test_order_case_repeats_and_gaps_do_not_change_the_model():
    words = fixture_words("german")
    messy = [None, "", *(f" {word.upper()}" for word in reversed(words)), *words[:9]]
    assert wf.train(messy).to_bytes() == wf.train(words).to_bytes()


@pytest.mark.parametrize(
    ("words", "settings", "message"),
    [
        ([], {}, "empty"),
        ([" ", None], {}, "empty"),
        (["a", "b" * 129], {}, "row 1 is over the limit"),
        (["a"], {"error_rate": 0}, "error rate must be"),
        (["a"], {"error_rate": 1}, "error rate must be"),
        (["a"], {"error_rate": 0.1, "budget": 9999}, "not both"),
        (["a"], {"nonwords": ["b"]}, "only to a model with a budget"),
        (["a"], {"nonwords": ["A"], "budget": 9999}, "no string that is not in the word list"),
    ],
)
def test_bad_requests(words, settings, message):
    with pytest.raises(ValueError, match=message):
        wf.train(words, **settings)


def test_accuracy_rises_with_the_budget_and_the_file_fits(family_words, cases):
    accuracies = []
    for budget in 1600, 3000, 6000, 12_000, 24_000:
        clf = wf.train(family_words, budget=budget, recipe=QUICK)
        assert budget - 400 < len(clf.to_bytes()) <= budget
        result = wf.evaluate(clf, *cases)
        assert result.calibration_error < 0.01
        accuracies.append(result.accuracy)
    assert accuracies == sorted(accuracies)
    assert result.false_negative_rate == 0
    assert result.false_positive_rate < 0.01


def test_budget_training_keeps_its_accuracy(family_words, cases):
    """Five seeds give from 87.9% to 88.4%."""
    clf = wf.train(family_words, budget=4096, recipe=QUICK)
    assert wf.evaluate(clf, *cases).accuracy > 0.875


def test_the_default_design_beats_akimovs(family_words, cases, models):
    ours = wf.train(family_words, budget=4096, recipe=QUICK)
    assert (
        wf.evaluate(ours, *cases).accuracy
        > wf.evaluate(models["akimov"][0], *cases).accuracy + 0.01
    )


@pytest.mark.parametrize("recipe", [QUICK, wf.Recipe.akimov()])
@pytest.mark.parametrize("words", [["a"], fixture_words("ukrainian")], ids=["one", "ukrainian"])
def test_the_named_minimum_is_enough(words, recipe):
    with pytest.raises(ValueError, match="minimum") as refusal:
        wf.train(words, budget=100, recipe=recipe)
    minimum = int(re.findall(r"\d+", str(refusal.value))[-1])
    assert len(wf.train(words, budget=minimum, recipe=recipe).to_bytes()) <= minimum


def test_the_seed_decides_the_bytes(family_words):
    files = [
        wf.train(family_words, budget=9000, recipe=QUICK, seed=s).to_bytes() for s in (1, 1, 2)
    ]
    assert files[0] == files[1] != files[2]


def test_the_number_of_cores_changes_no_byte(family_words, monkeypatch):
    files = set()
    for threads in 1, 3:
        monkeypatch.setattr(rules, "thread_count", lambda _, threads=threads: threads)
        files.add(wf.train(family_words, budget=9000, recipe=QUICK).to_bytes())
    assert len(files) == 1


def test_own_nonwords_are_learned_from(family_words):
    repeated = [word + "o" for word in family_words[::100]]
    nonwords = repeated * 50 + noise(10_000, 1)
    recipe = replace(QUICK, rule_rounds=0)
    generic, own = (
        wf.train(family_words, budget=6000, recipe=recipe, nonwords=n) for n in (None, nonwords)
    )
    assert own.predict(repeated).mean() < 0.05 < generic.predict(repeated).mean()


def test_rules_are_learned_for_an_invented_language():
    stems = noise(1500, 2, "bdgkaiu", (6, 9))
    words = [
        start + stem + end for stem in stems for start in ("", "zo") for end in ("", "mox", "lef")
    ]
    clf = wf.train(words, budget=2000, recipe=replace(QUICK, rule_rounds=8))
    assert (
        np.mean([clf.explain(f"zo{stem}lef").key == clf.explain(stem).key for stem in stems[:100]])
        > 0.9
    )


def test_progress_runs_from_0_to_1():
    shares = []
    wf.train(["a", "b"], budget=2000, progress=lambda step, done: shares.append(done))
    assert (shares[0], shares[-1]) == (0, 1)


def test_a_wider_beam_satisfies_more_equations():
    hashes = np.random.default_rng(0).integers(1 << 64, size=20_000, dtype=np.uint64)

    def satisfied(size, beam, sign):
        ordered = hashes[np.argsort(ribbon_solver.starts(hashes, 1, size))]
        plane = ribbon_solver.solve(
            ordered, np.full(len(hashes), 64 * sign, np.int32), 1, size, beam
        )
        return (ribbon_solver.passing(hashes, 1, plane) == (sign > 0)).mean()

    assert satisfied(24_000, 1, 1) == satisfied(24_000, 1, -1) == 1
    # At half a bit an equation, elimination gets 75%, and no method can pass 89%.
    assert satisfied(10_000, 1, 1) == pytest.approx(0.75, abs=0.01)
    assert 0.86 < satisfied(10_000, 1024, 1) < 0.89


@pytest.mark.parametrize("beam", [1, 7, 100])
def test_the_solver_breaks_as_little_as_the_reference(beam):
    rng, size = np.random.default_rng(beam), 400
    hashes = rng.integers(1 << 64, size=700, dtype=np.uint64)
    hashes = hashes[np.argsort(ribbon_solver.starts(hashes, 2, size))]
    weights = rng.integers(1, 9, len(hashes), np.int32)
    plane = ribbon_solver.solve(hashes, weights, 2, size, beam)
    equations = [reference.equation(hashed, 2, size) for hashed in hashes.tolist()]
    least = reference.least_broken_weight(equations, weights.tolist(), beam)
    assert weights[~ribbon_solver.passing(hashes, 2, plane)].sum() == least > 0


@pytest.mark.parametrize("recipe", [wf.Recipe(), wf.Recipe.akimov(), QUICK])
def test_recipes_round_trip(recipe):
    assert wf.Recipe.from_json(recipe.to_json()) == recipe


@pytest.mark.parametrize(
    "text",
    ["[]", '{"colour": 1}', '{"beam": 0}', '{"beam": 1.5}', '{"longest": 9}', '{"filter": "x"}'],
)
def test_bad_recipes(text):
    with pytest.raises(ValueError, match=r"recipe|beam|longest|filter"):
        wf.Recipe.from_json(text)


def test_cases_have_the_contests_shares(american):
    cases = wf.contest_cases(american, 500_000, seed=1)
    shares = 100 * np.bincount(cases.sources + 1) / len(cases.labels)
    assert shares == pytest.approx(
        [50, 9.22, 6.91, 7.46, 7.88, 7.55, 5.68, 3.06, 1.44, 0.72], abs=0.25
    )
    listed = set(keys_of(american))
    assert [word in listed for word in cases.words] == cases.labels.tolist()
    assert (cases.labels == (cases.sources == -1)).all()


def test_a_chain_of_order_k_uses_only_the_lists_contexts():
    words = keys_of(fixture_words("ukrainian")).tolist()
    cases = wf.contest_cases(words, 20_000, seed=2)

    def grams(word, order):
        padded = "^" * order + word + "$"
        return [padded[i : i + order + 1] for i in range(len(word) + 1)]

    for order in 1, 2, 3, 4:
        known = Counter(gram for word in words for gram in grams(word, order))
        drawn = Counter(
            gram for word in cases.words[cases.sources == order] for gram in grams(word, order)
        )
        assert drawn
        assert set(drawn) <= set(known)


def test_cases_follow_the_seed():
    draws = [wf.contest_cases(["cat", "dog"], 50, seed).words.tolist() for seed in (1, 1, 2)]
    assert draws[0] == draws[1] != draws[2]
    assert len(wf.contest_cases(["cat"], 0).words) == 0
