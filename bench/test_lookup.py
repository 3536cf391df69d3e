"""Dictionary lookups on 10 million strings, half of them words, against every peer."""

from collections import Counter

import numpy as np
import peers
import polars as pl
import pyarrow as pa
import pytest
from corpora import word_list
from floors import Ratio

import wordclf_fast as wf

COUNT = 10_000_000
SEED = 20270103
CONTAINERS = ["set", "abloom", "rbloom", "marisa-trie"]
COLUMNAR = ["polars is_in", "pyarrow is_in"]
ON_A_LIST = [*(f"{peer} loop" for peer in CONTAINERS), "polars from a list", "fastconstmap"]
RATIOS = [
    Ratio("predict packed", COLUMNAR, floor=9.5, aim=6),
    Ratio("predict pyarrow", COLUMNAR, floor=9, aim=6),
    Ratio("predict polars", COLUMNAR, floor=6.5, aim=6),
    Ratio("classify packed", COLUMNAR, floor=2, aim=4),
    Ratio("classify pyarrow", COLUMNAR, floor=2, aim=4),
    Ratio("classify polars", COLUMNAR, floor=1.8, aim=4),
    Ratio("predict list", ON_A_LIST, floor=2.8, aim=6),
    Ratio("wordclf loop", ["abloom loop"], floor=0.75, aim=1),
    Ratio("Ukrainian pyarrow", ["Ukrainian to_lowercase and is_in"], floor=9, aim=4),
    Ratio("Ukrainian polars", ["Ukrainian to_lowercase and is_in"], floor=6.5, aim=4),
    Ratio("two workers packed", ["predict packed"], floor=0.9, aim=1.7),
    Ratio("two workers pyarrow", ["predict pyarrow"], floor=1.3, aim=1.7),
    Ratio("en-64k packed", ["polars is_in"], floor=1.15, aim=1),
    Ratio("learner", ["Counter"], floor=6.4, aim=2),
]


def columns_of(words):
    column = pa.array(words)
    return {"packed": wf.pack(column), "pyarrow": column, "polars": pl.Series(words)}


@pytest.fixture(scope="module")
def cases():
    return wf.contest_cases(word_list("en"), COUNT, SEED)


@pytest.fixture(scope="module")
def columns(cases):
    return columns_of(cases.words.tolist())


@pytest.fixture(scope="module")
def ukrainian():
    cases = wf.contest_cases(word_list("ukrainian"), COUNT, SEED)
    styles = (str, str, str.capitalize, str.upper)
    chosen = np.random.default_rng(SEED).integers(len(styles), size=COUNT).tolist()
    words = [styles[style](word) for style, word in zip(chosen, cases.words, strict=True)]
    return columns_of(words), cases.labels


def check(answers, labels, missed=0.0, accepted=3e-4):
    answers = np.asarray(answers)
    assert (~answers[labels]).mean() <= missed
    assert answers[~labels].mean() <= accepted


@pytest.mark.parametrize("peer", ["polars", "pyarrow"])
def test_columnar_peer(race, cases, columns, peer):
    is_in = getattr(peers, f"{peer}_is_in")
    check(race(f"{peer} is_in", is_in, lambda: columns[peer], COUNT), cases.labels)


@pytest.mark.parametrize("kind", ["packed", "pyarrow", "polars"])
def test_predict(race, cases, columns, kind):
    check(race(f"predict {kind}", wf.load().predict, lambda: columns[kind], COUNT, 9), cases.labels)


@pytest.mark.parametrize("kind", ["packed", "pyarrow"])
def test_two_workers(race, cases, columns, kind):
    def predict(words):
        return wf.load().predict(words, workers=2)

    check(race(f"two workers {kind}", predict, lambda: columns[kind], COUNT, 9), cases.labels)


@pytest.mark.parametrize("kind", ["packed", "pyarrow", "polars"])
def test_classify(race, cases, columns, kind):
    verdicts = race(f"classify {kind}", wf.load().classify, lambda: columns[kind], COUNT, 5)
    check(verdicts == wf.Verdict.WORD, cases.labels, missed=1e-4)  # listed mash is junk
    assert (verdicts[cases.sources == 0] == wf.Verdict.JUNK).mean() > 0.7


def test_small_model(race, cases):
    answers = race("en-64k packed", wf.load("en-64k").predict, lambda: cases.words, COUNT)
    check(answers, cases.labels, 0.1, 0.2)


# Python caches a str's hash, so each round on a list gets new objects.
@pytest.mark.parametrize("name", [*CONTAINERS, "wordclf"])
def test_python_loop(race, cases, name):
    known = wf.load() if name == "wordclf" else peers.container(name)
    rounds = 5 if name in ("abloom", "wordclf") else 2
    answers = race(
        f"{name} loop",
        lambda words: peers.in_a_loop(words, known),
        cases.words.tolist,
        COUNT,
        rounds,
    )
    check(answers, cases.labels)


def test_polars_from_a_list(race, cases):
    def is_in(words):
        return peers.polars_is_in(pl.Series(words))

    check(race("polars from a list", is_in, cases.words.tolist, COUNT), cases.labels)


def test_fastconstmap(race, cases):
    check(race("fastconstmap", peers.fastconstmap_is_in, cases.words.tolist, COUNT), cases.labels)


def test_predict_list(race, cases):
    check(race("predict list", wf.load().predict, cases.words.tolist, COUNT, 5), cases.labels)


def test_counter(race, cases):
    assert race("Counter", Counter, cases.words.tolist, COUNT, 2).total() == COUNT


def test_learner(race, cases):
    def learn(words):
        return wf.StreamLearner(wf.load("en-64k")).predict(words)

    assert (race("learner", learn, cases.words.tolist, COUNT) == cases.labels).mean() > 0.9


def test_ukrainian_peer(race, ukrainian):
    def is_in(column):
        return peers.polars_is_in(column.str.to_lowercase(), "ukrainian")

    columns, labels = ukrainian
    check(race("Ukrainian to_lowercase and is_in", is_in, lambda: columns["polars"], COUNT), labels)


@pytest.mark.parametrize("kind", ["pyarrow", "polars"])
def test_ukrainian(race, ukrainian, kind):
    columns, labels = ukrainian
    clf = wf.train(word_list("ukrainian"))
    check(race(f"Ukrainian {kind}", clf.predict, lambda: columns[kind], COUNT, 5), labels)
