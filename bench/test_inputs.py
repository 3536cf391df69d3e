"""Awkward columns, small calls, and the commands that read tables and lists."""

import csv
import random
import subprocess
import sys

import numpy as np
import pandas as pd
import peers
import polars as pl
import pyarrow as pa
import pyarrow.compute as pc
import pytest
from corpora import word_list, write_lines
from floors import Ratio

import wordclf_fast as wf

ROWS = 1_000_000
RATIOS = [
    Ratio("wordclf classify", ["csv script"], floor=4.6, aim=3),
    Ratio("wordclf train", ["pickle script"], floor=1.5, aim=1),
    Ratio("Packed.tolist", ["to_pylist"], floor=1, aim=1),
    *(
        Ratio(f"predict {kind}", [f"set {kind}"], floor, aim=1)
        for kind, floor in {
            "shared dictionary": 42,
            "one-row chunks": 1.3,
            "one-row coded chunks": 1.2,
            "runs": 180,
            "10 of many categories": 2.2,
            "100 in pyarrow": 2.5,
            "100 in polars": 1.6,
            "100 in pandas": 2.5,
        }.items()
    ),
    # A large input against a small one, item for item.
    Ratio("predict shared dictionary", ["predict shared dictionary, 1/10"], floor=0.75, aim=1 / 3),
]
CSV_SCRIPT = """
import csv, gc, sys
import wordclf_fast as wf
gc.disable()
with open(sys.argv[1], newline="", encoding="utf-8") as file:
    header, *rows = csv.reader(file)
clf, names = wf.load(), [row[1] for row in rows]
verdicts, scores = wf.Verdict.names(clf.classify(names)), clf.plausibility(names).tolist()
with open(1, "w", newline="", encoding="utf-8") as output:
    writer = csv.writer(output)
    writer.writerow([*header, "verdict", "score"])
    writer.writerows([*row, v, f"{s:.2f}"] for row, v, s in zip(rows, verdicts, scores))
"""
PICKLE_SCRIPT = """
import pickle, sys
with open(sys.argv[1], encoding="utf-8") as file, open(sys.argv[3], "wb") as output:
    pickle.dump(set(file.read().lower().split()), output)
"""


@pytest.fixture(scope="module")
def words():
    return wf.contest_cases(word_list("en"), ROWS, 7).words.tolist()


@pytest.fixture(scope="module")
def known():
    return set(peers.lower_case("en"))


def in_chunks(array, rows):
    return pa.chunked_array([array[row : row + rows] for row in range(0, len(array), rows)])


def categories(words):
    return list(dict.fromkeys(words))[:600_000]


COLUMNS = {
    "shared dictionary": lambda words: in_chunks(pa.array(words).dictionary_encode(), 1000),
    "shared dictionary, 1/10": lambda words: in_chunks(
        pa.array(words[: ROWS // 10]).dictionary_encode(), 1000
    ),
    "one-row chunks": lambda words: in_chunks(pa.array(words[:100_000]), 1),
    "one-row coded chunks": lambda words: in_chunks(
        pa.array(words[:100_000]).dictionary_encode(), 1
    ),
    "runs": lambda words: pc.run_end_encode(pa.array(np.repeat(words[:10_000], 10))),
    "10 of many categories": lambda words: pd.Series(categories(words), dtype="category")[:10],
    "10 of a large Enum": lambda words: pl.Series(words[:10], dtype=pl.Enum(categories(words))),
    "10 in pyarrow": lambda words: pa.array(words[:10]),
    "100 in pyarrow": lambda words: pa.array(words[:100]),
    "100 in polars": lambda words: pl.Series(words[:100]),
    "100 in pandas": lambda words: pd.Series(words[:100], dtype="string[pyarrow]"),
}


@pytest.mark.parametrize("side", ["predict", "set"])
@pytest.mark.parametrize("kind", COLUMNS)
def test_columns(race, words, known, kind, side):
    column, clf = COLUMNS[kind](words), wf.load()
    to_list = getattr(column, "to_pylist", None) or column.to_list
    calls = range(max(1, 20_000 // len(column) // 10))

    def ours(_):
        return [clf.predict(column) for _ in calls]

    def theirs(_):
        return [[word in known for word in to_list()] for _ in calls]

    found = race(
        f"{side} {kind}", theirs if side == "set" else ours, list, len(calls) * len(column)
    )
    assert np.mean(found[0] != clf.predict(to_list())) < 0.05


@pytest.mark.parametrize("name", ["Packed.tolist", "to_pylist"])
def test_to_list(race, words, name):
    call = pa.array(words).to_pylist if name == "to_pylist" else wf.pack(words).tolist
    assert race(name, lambda _: call(), list, ROWS, 5) == words


@pytest.fixture(scope="module")
def form(tmp_path_factory, words):
    path, rng = tmp_path_factory.mktemp("form") / "form.csv", random.Random(0)
    notes = ["", "yes", "call me, please", 'says "no"', "café"]
    with path.open("w", newline="", encoding="utf-8") as file:
        rows = ((row, word, rng.choice(notes)) for row, word in enumerate(words))
        csv.writer(file).writerows([("id", "name", "note"), *rows])
    return path


@pytest.mark.parametrize("name", ["csv script", "wordclf classify"])
def test_classify(race, form, name):
    ours = ["-m", "wordclf_fast", "classify", form, "--column", "name"]
    command = [sys.executable, *(["-c", CSV_SCRIPT, form] if name == "csv script" else ours)]
    result = form.with_name("result")

    def run(output):
        with output:
            subprocess.run(command, stdout=output, check=True)

    race(name, run, lambda: result.open("wb"), ROWS)
    assert result.read_bytes().count(b"\n") == ROWS + 1


@pytest.mark.parametrize("name", ["pickle script", "wordclf train"])
def test_train(race, tmp_path, name):
    write_lines(tmp_path / "list", word_list("en"))
    start = ["-c", PICKLE_SCRIPT] if name == "pickle script" else ["-m", "wordclf_fast", "train"]
    command = [sys.executable, *start, tmp_path / "list", "-o", tmp_path / "model"]
    race(name, subprocess.check_call, lambda: command, len(word_list("en")), 5)
    assert (tmp_path / "model").stat().st_size > len(word_list("en"))
