"""The stream learner's accuracy over en-64k: python bench/studies/stream.py [MILLIONS] [SEED]"""

import sys
from pathlib import Path

import numpy as np

import wordclf_fast as wf
from wordclf_fast.engine.keys import keys_of
from wordclf_fast.engine.packed import concatenate

sys.path.insert(0, str(Path(__file__).parent.parent))
from corpora import word_list

MILLION = 1_000_000


def contest_stream(clf, words, millions, seed):
    print("| cases | whole stream | last million | model alone |")
    learner = wf.StreamLearner(clf)
    right, alone = [], []
    for part in range(-(-millions // 20)):
        cases = wf.contest_cases(words, min(20, millions - 20 * part) * MILLION, 1000 * seed + part)
        for judge, shares in (learner, right), (clf, alone):
            shares.extend(
                (judge.predict(cases.words) == cases.labels).reshape(-1, MILLION).mean(axis=1)
            )
    for count in sorted({1, 5, 26, 50, 75, millions} & set(range(millions + 1))):
        shares = np.mean(right[:count]), right[count - 1], np.mean(alone[:count])
        print(
            f"| {count} million |", " | ".join(f"{share:.2%}" for share in shares), "|", flush=True
        )


def other_streams(clf, words, seed, count=10 * MILLION):
    print("| stream | learner | model alone |")
    rng = np.random.default_rng(seed)
    cases = wf.contest_cases(words, count + MILLION, seed)
    junk = cases.words[~cases.labels]
    pool = concatenate([words, junk])

    def zipf(ranked):
        weights = 1 / np.arange(1, len(ranked) + 1)
        return rng.choice(ranked, count, p=weights / weights.sum())

    even = rng.integers(len(words), size=count)
    by_length = np.argsort(np.diff(words.offsets) + rng.random(len(words)), kind="stable")
    few = np.where(rng.random(count) < 0.5, rng.integers(10, size=count), -1)
    for name, word_share, word_rows, repeated in [
        ("Zipf's law", 0.5, zipf(rng.permutation(len(words))), -1),
        ("Zipf's law, short words commonest", 0.5, zipf(by_length), -1),
        ("95% words", 0.95, even, -1),
        ("5% words", 0.05, even, -1),
        ("half the junk is 10 strings", 0.5, even, few),
        ("the same, with Zipf's law", 0.5, zipf(rng.permutation(len(words))), few),
    ]:
        labels = rng.random(count) < word_share
        junk_rows = np.where(np.less(repeated, 0), np.cumsum(~labels), repeated)
        labels, rows = (
            column[junk_rows < len(junk)]
            for column in (labels, np.where(labels, word_rows, len(words) + junk_rows))
        )
        stream = pool[rows]
        shares = [
            (judge.predict(stream) == labels).mean() for judge in (wf.StreamLearner(clf), clf)
        ]
        print(f"| {name} |", " | ".join(f"{share:.2%}" for share in shares), "|", flush=True)


def main(millions=100, seed=7):
    clf, words = wf.load("en-64k"), keys_of(word_list("american"))
    contest_stream(clf, words, millions, seed)
    other_streams(clf, words, seed)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
