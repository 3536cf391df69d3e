"""The junk score beside its peers: python bench/studies/fields.py IDENTIFIERS FIELDS...

IDENTIFIERS is a TSV with the columns set, string and real. FIELDS are gzipped TSVs with set, label
and text. docs/accuracy.md names the sources. This also draws docs/forms.png.
"""

import csv
import random
import string
import sys
from collections import defaultdict
from itertools import chain
from pathlib import Path

import numpy as np
from gibberish_detector import trainer
from gibberish_detector.detector import Detector
from matplotlib.figure import Figure
from pygarble import EnsembleDetector
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_predict
from sklearn.pipeline import make_pipeline

import wordclf_fast as wf
from wordclf_fast.junk.keyboards import HOME_ROW, KEYBOARDS

sys.path.insert(0, str(Path(__file__).parent.parent))
from corpora import prose, public_rows

PEOPLE = ("surnames", "popular-names", "places", "answers", "requests")
DRAWN = 20_000  # strings of each generated set


def read_sets(identifiers, *fields):
    """Each set's strings, by its name and whether they are junk."""
    sets = defaultdict(list)
    for row in chain.from_iterable(map(public_rows, fields)):
        sets[row["set"], row["label"] == "junk"].append(row["text"])
    with open(identifiers, encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE):
            sets[row["set"], row["real"] == "0"].append(row["string"])
    rng = random.Random(2027)
    sets["mixed case", True] = drawn(string.ascii_letters, 8, 16, rng)
    sets["hex", True] = drawn(string.hexdigits[:16], 8, 24, rng)
    return sets


def drawn(characters, fewest, most, rng):
    return ["".join(rng.choices(characters, k=rng.randint(fewest, most))) for _ in range(DRAWN)]


def flagged(clf, strings):
    return (clf.classify(strings) == wf.Verdict.JUNK).mean()


def suspicions():
    """Each tool's score, higher for junk."""
    clf, garble = wf.load(), EnsembleDetector()
    gibberish = Detector(trainer.train_on_content("\n".join(prose()), string.ascii_letters), 4)

    def ours(strings):
        at_risk = clf.classify(strings, junk_below=np.inf) == wf.Verdict.JUNK
        return np.where(at_risk, -clf.plausibility(strings), -np.inf)

    return {
        "wordclf_fast": ours,
        "pygarble": lambda strings: np.array(garble.predict_proba(strings)),
        "gibberish-detector": lambda strings: np.array(
            [gibberish.calculate_probability_of_being_gibberish(text) for text in strings]
        ),
    }


def compare_with_peers(sets):
    junk = [key for key in sets if key[1]]
    print("\njunk caught at equal false alarms:", *(name for name, _ in junk), sep=" | ")
    for tool, suspicion in suspicions().items():
        real = [suspicion(sets[name, False]) for name in PEOPLE]
        scores = [suspicion(sets[key]) for key in junk]
        for rate in 0.002, 0.01:
            cut = np.quantile(np.concatenate(real), 1 - rate, method="higher")
            print(f"{tool} at {rate:.1%}", *(f"{(s > cut).mean():.1%}" for s in scores), sep=" | ")


def draw_trade(sets, path):
    figure = Figure(figsize=(6, 3.6), layout="constrained")
    panel = figure.subplots()
    for tool, suspicion in suspicions().items():
        real = np.concatenate([suspicion(sets[name, False]) for name in PEOPLE])
        junk = suspicion(sets["survey-junk", True])
        cuts = np.unique(np.quantile(real, 1 - np.geomspace(2e-4, 0.05, 80), method="higher"))
        points = [(100 * (real > cut).mean(), 100 * (junk > cut).mean()) for cut in cuts]
        panel.plot(*np.transpose(points), label=tool)
    default = flagged(wf.load(), [text for name in PEOPLE for text in sets[name, False]])
    caught = flagged(wf.load(), sets["survey-junk", True])
    panel.plot(100 * default, 100 * caught, "ko", label="default threshold")
    panel.set(xscale="log", xlim=(0.02, 5), ylim=(0, 100), ylabel="survey junk caught, %")
    panel.set(xlabel="real names, places and answers flagged, %")
    panel.xaxis.set_major_formatter("{x:g}")
    panel.grid(alpha=0.3)
    panel.legend(loc="lower right")
    figure.savefig(path, dpi=110)


def compare_fitted(real, junk, rate=0.03, splits=10):
    """Fit on a random half, and count the other half's false alarms and catches."""
    results = defaultdict(list)
    for seed in range(splits):
        rng = np.random.default_rng(seed)
        (real_fit, real_test), (junk_fit, junk_test) = (
            np.array_split(rng.permutation(np.array(side, object)), 2) for side in (real, junk)
        )
        clf = wf.load().with_examples(real_fit, junk_fit, rate)
        results["with_examples"].append([flagged(clf, real_test), flagged(clf, junk_test)])
        strings, labels = [*real_fit, *junk_fit], np.repeat([0, 1], [len(real_fit), len(junk_fit)])
        for longest in 3, 5:
            grams = TfidfVectorizer(analyzer="char_wb", ngram_range=(1, longest))
            peer = make_pipeline(grams, LogisticRegression(C=10, max_iter=1000))
            held_out = cross_val_predict(peer, strings, labels, method="decision_function")
            cut = np.quantile(held_out[labels == 0], 1 - rate)
            peer.fit(strings, labels)
            shares = [
                (peer.decision_function(side) > cut).mean() for side in (real_test, junk_test)
            ]
            results[f"logistic regression, 1- to {longest}-grams"].append(shares)
    for name, shares in results.items():
        alarms, caught = np.transpose(shares)
        spread = f"{caught.mean():.1%} ± {caught.std():.1%}"
        print(f"{name}: {alarms.mean():.1%} false alarms, {spread} caught")


def print_sets(sets):
    """Only the first row, the third and so on were looked at while the tables were designed."""
    print("set | strings | JUNK | JUNK in the unseen half")
    for (name, is_junk), strings in sets.items():
        shares = (f"{flagged(wf.load(), rows):.2%}" for rows in (strings, strings[1::2]))
        print(f"{name}, {'junk' if is_junk else 'real'}", len(strings), *shares, sep=" | ")


def print_keyboards():
    print("\nkeyboard | 6 to 14 random keys of its home row that are JUNK")
    rng = random.Random(2027)
    for keyboard in chain.from_iterable(KEYBOARDS.values()):
        mash = [*map(keyboard.typed, drawn(keyboard.letters(HOME_ROW), 6, 14, rng))]
        print(f"{keyboard.name} | {flagged(wf.load(), mash):.1%}")


def main(identifiers, *fields):
    sets = read_sets(identifiers, *fields)
    print_sets(sets)
    print_keyboards()
    compare_with_peers(sets)
    draw_trade(sets, Path(__file__).parent.parent.parent / "docs" / "forms.png")
    compare_fitted(sets["domains", False], sets["generated-domains", True])


if __name__ == "__main__":
    main(*sys.argv[1:])
