"""What `with_examples` does: python bench/studies/adapting.py [FIELDS...]

FIELDS are gzipped TSVs as fields.py takes them. With them, it fits on each real set in turn, and
counts what is then flagged in others. Without them, it shows what each of its constants gains.
"""

import random
import sys
from pathlib import Path
from unittest.mock import patch

import numpy as np

import wordclf_fast as wf
from wordclf_fast.junk import adapting

sys.path.insert(0, str(Path(__file__).parent.parent))
from corpora import identifiers, public_fields, word_list

JUNK_SETS = ("survey-junk", "generated-domains")
ORDINARY_SETS = ("requests", "sms", "surnames")


def flagged(clf, strings):
    return (clf.classify(strings) == wf.Verdict.JUNK).mean()


def tasks(count):
    """Generated real strings, each time against a kind of junk that the tables have not met."""
    rng = random.Random(0)
    words = [word for word in word_list("american") if word.isalpha() and 2 < len(word) < 9]
    german = [word.lower() for word in word_list("german") if word.isascii() and len(word) < 9]

    def joined(pool):
        return ["".join(rng.sample(pool, rng.randint(2, 3))).lower() for _ in range(count)]

    def syllables():
        return "".join(rng.choice("bcdfgklmnpqrstvxz") + rng.choice("aeiouy") for _ in range(4))

    few_words = joined(rng.sample(words, 400))
    kinds = [joined(german), [syllables() for _ in range(count)], few_words]
    mixture = [rng.choice(texts) for texts in zip(*kinds, strict=True)]
    yield from ((joined(words), junk) for junk in [*kinds, mixture])
    yield rng.sample(identifiers(), count), [name[::-1] + "x" for name in rng.sample(words, count)]


def compare_constants():
    every, rng = list(tasks(12_000)), random.Random(1)
    words = [word for word in word_list("american") if word.isalpha()]
    phrases = [" ".join(rng.sample(words, 2)).capitalize() for _ in range(5000)]
    choices = {
        "as shipped": {},
        "start from the whole weights": {"SCHEDULES": [adapting.CAUTIOUS]},
        "the low rate alone": {"SCHEDULES": adapting.SCHEDULES[:1]},
        "the high rate alone": {"SCHEDULES": adapting.SCHEDULES[1:]},
        "no stage for the small tables": {"SMALL_TABLES": adapting.SMALL_TABLES.scaled(0)},
        "no weight for ordinary strings": {"ORDINARY_WEIGHT": 1e-6},
        "no random letters": {"RANDOM_SHARE": 0},
        "junk weighs as much as real strings": {"JUNK_WEIGHT": 1},
        "the user's junk is trusted at once": {"FEW": 1},
    }
    print("choice | examples | unseen junk caught in each task, at 3% | phrases flagged, at worst")
    for name, settings in choices.items():
        with patch.dict(vars(adapting), settings):
            for size in 200, 1000, 6000:
                fits = [wf.load().with_examples(a[:size], b[:size], 0.03) for a, b in every]
                caught = [flagged(clf, b[size:]) for clf, (_, b) in zip(fits, every, strict=True)]
                worst = max(flagged(clf, phrases) for clf in fits)
                print(name, size, *(f"{share:.1%}" for share in [*caught, worst]), sep=" | ")


def fit_on_each_set(sets):
    """Fit on a set's first 1,000 rows, or on half if it is shorter, alone and with 20 of junk."""
    junk_given = {"none": [], **{name: sets[name][::80][:20] for name in JUNK_SETS}}
    counted = [*ORDINARY_SETS, "survey-junk"]
    print("fitted on | junk | threshold | its other rows", *counted, sep=" | ")
    shares = (f"{flagged(wf.load(), sets[name]):.2%}" for name in counted)
    print("nothing | | +0.00 | ", *shares, sep=" | ")
    worst = np.zeros(len(ORDINARY_SETS))
    for name in sorted(sets.keys() - JUNK_SETS):
        real = random.Random(0).sample(sets[name], len(sets[name]))
        size = min(max(len(real) // 2, 200), 1000)
        for junk_name, junk in junk_given.items():
            clf = wf.load().with_examples(real[:size], sorted({*junk} - {*real}))
            shares = [flagged(clf, rows) for rows in (real[size:], *map(sets.get, counted))]
            worst = np.maximum(worst, shares[1:-1])
            cells = (f"{share:.2%}" for share in shares)
            print(name, junk_name, f"{clf.model.junk.below:+.2f}", *cells, sep=" | ", flush=True)
    print("at worst | | | ", *(f"{share:.2%}" for share in worst), sep=" | ")


if __name__ == "__main__":
    if sys.argv[1:]:
        fit_on_each_set(public_fields(sys.argv[1:]))
    else:
        compare_constants()
