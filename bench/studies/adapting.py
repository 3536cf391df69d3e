"""What each setting of `with_examples` gains: python bench/studies/adapting.py

Each task sets generated real strings against a kind of junk that the shipped tables have not met.
A cell is the share of unseen junk caught at 3% false alarms.
"""

import random
import sys
from pathlib import Path
from unittest.mock import patch

import numpy as np

import wordclf_fast as wf
from wordclf_fast.junk import adapting

sys.path.insert(0, str(Path(__file__).parent.parent))
from corpora import identifiers, word_list


def tasks(count):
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


def caught(real, junk, size):
    clf = wf.load().with_examples(real[:size], junk[:size], 0.03)
    cut = np.quantile(clf.plausibility(real[size:]), 0.03)
    return (clf.plausibility(junk[size:]) < cut).mean()


if __name__ == "__main__":
    every = list(tasks(12_000))
    choices = {
        "as shipped": {},
        "start from the whole weights": {"START_SHARE": 1.0},
        "no stage for the small tables": {"SMALL_TABLES": adapting.SMALL_TABLES.scaled(0)},
        "the low rate alone": {"ALL_TABLES": adapting.ALL_TABLES[:1]},
        "the high rate alone": {"ALL_TABLES": adapting.ALL_TABLES[1:]},
    }
    for name, settings in choices.items():
        with patch.dict(vars(adapting), settings):
            for size in 200, 1000, 6000:
                print(name, size, *(f"{caught(*task, size):.1%}" for task in every), sep=" | ")
