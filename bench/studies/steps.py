"""Climb Akimov's steps to our design, at 65,536 bytes: python bench/studies/steps.py [STEP...]

Each step is fitted with three seeds, with 10 non-words a word and with 30. It is scored on its own
training cases and on 2 million unseen ones. A change is real if it exceeds two standard errors.
"""

import sys
from dataclasses import replace
from functools import cache
from pathlib import Path
from statistics import mean, median, variance

import dropped_ideas
import numpy as np

import wordclf_fast as wf
from wordclf_fast.engine.keys import keys_of
from wordclf_fast.training.cases import draw_nonwords

sys.path.insert(0, str(Path(__file__).parent.parent))
from corpora import word_list

BUDGET = 65536
SEEDS = (1, 2, 3)
UNSEEN = 2_000_000


def ladder():
    """step: (what it adds, his figure, the recipe)"""
    steps, recipe = {}, wf.Recipe(filter="votes", rule_rounds=0)
    final = wf.Recipe.akimov()
    for step, what, his, changes in [
        ("1", "strip 's; one-hash Bloom filter", "60%", {"strip_possessive": True}),
        (
            "2",
            "runs and tripled letters",
            "",
            {"vowel_run": 6, "consonant_run": 6, "tripled_after": 3},
        ),
        ("3", "at most 13 letters", "", {"longest": 13}),
        ("4", "no other apostrophe", "74%", {"reject_apostrophes": True}),
        ("5", "rare bigrams; three sums", "76.4%", {"rare_bigram": 2e-5, "sum_strictness": 0.7}),
        ("8a", "7-letter prefixes as keys", "77.8%", {"prefix_letters": 7}),
        ("8b", "bits set by vote", "79%", {"nonword_vote": 1}),
        ("10", "start and end bigrams", "", {"edge_bigrams": True}),
        ("11", "his final constants", "80.5%", final.to_dict()),
    ]:
        steps[step] = what, his, (recipe := replace(recipe, **changes))
    flat = wf.Recipe(strip_possessive=True, rule_rounds=0, score_passes=0)
    return steps | {
        "A": ("strip 's; ribbon planes", "", flat),
        "B": ("bits by score", "", replace(flat, score_passes=wf.Recipe().score_passes)),
        "C": ("learned affix rules: the default", "", wf.Recipe()),
    }


# step: (what it tries, his figure, the step that it is added to, the idea)
SIDE_STEPS = {
    "6": ("sums over single letters", "no gain", "5", dropped_ideas.SingleLetters),
    "7": ("stop list of 20 non-words", "+0.1 to 0.2", "5", dropped_ideas.StopList),
    "9": ("pairs two apart", "+0.05", "8b", dropped_ideas.PairsTwoApart),
    "12": ("one-edit neighbours", "no gain", "11", dropped_ideas.Neighbours),
}
ORDER = ["1", "2", "3", "4", "5", "6", "7", "8a", "8b", "9", "10", "11", "12", "A", "B", "C"]


@cache
def words():
    return keys_of(word_list("american"))


@cache
def unseen():
    return wf.contest_cases(words(), UNSEEN, 20160502)


@cache
def nonwords(seed):
    rng = np.random.default_rng(seed)
    pool, _ = draw_nonwords(words(), 30 * len(words()), rng)
    return pool[rng.permutation(len(pool))]


@cache
def fit(step, per_word, seed):
    """Accuracy on the training cases, and on unseen ones."""
    training = nonwords(seed)[: per_word * len(words())]
    base, idea = SIDE_STEPS[step][2:] if step in SIDE_STEPS else (step, None)
    budget = BUDGET - (idea.BYTES if idea else 0)
    judge = wf.train(words(), budget=budget, nonwords=training, recipe=ladder()[base][2], seed=seed)
    if idea:
        judge = idea(judge, words(), training)
    on_training = (
        judge.predict(words()).mean() + 1 - judge.predict(training[-UNSEEN // 2 :]).mean()
    ) / 2
    return on_training, (judge.predict(unseen().words) == unseen().labels).mean()


def change(after, before):
    sampling = sum(mean(fits) * (1 - mean(fits)) / UNSEEN for fits in (after, before))
    error = (sampling + (variance(after) + variance(before)) / len(SEEDS)) ** 0.5
    gain = mean(after) - mean(before)
    return f"{100 * gain:+.2f}" + ("" if abs(gain) > 2 * error else " (noise)")


def main():
    print("| step | adds | his | 10: training | unseen | 30: training | unseen | change |")
    steps = sys.argv[1:] or ORDER
    previous = None
    for step in steps:
        what, his = (SIDE_STEPS.get(step) or ladder()[step])[:2]
        cells = []
        for per_word in 10, 30:
            training, fresh = zip(*(fit(step, per_word, seed) for seed in SEEDS), strict=True)
            each = " ".join(f"{100 * accuracy:.2f}" for accuracy in fresh)
            cells += [f"{100 * median(training):.2f}", f"**{100 * median(fresh):.2f}** ({each})"]
        base = SIDE_STEPS[step][2] if step in SIDE_STEPS else previous
        gain = change(fresh, [fit(base, 30, seed)[1] for seed in SEEDS]) if base else ""
        print("|", " | ".join([step, what, his, *cells, gain]), "|", flush=True)
        previous = previous if step in SIDE_STEPS else step


if __name__ == "__main__":
    main()
