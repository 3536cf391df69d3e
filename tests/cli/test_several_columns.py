import csv
import io
import json

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from conftest import error_line, wordclf

import wordclf_fast as wf
from wordclf_fast.readers.batches.columns import names_where

MASH = "xkqzvbwp"
ROWS = [
    {"id": "1", "name": "Smith", "city": "London"},
    {"id": "2", "name": MASH, "city": "Paris"},
    {"id": "3", "name": "Jones", "city": MASH},
    {"id": "4", "name": MASH, "city": MASH},
    {"id": "5", "name": "Brown", "city": ""},
    {"id": "6", "name": "12", "city": ""},
]
JUNK_COLUMNS = [[], ["name"], ["city"], ["city", "name"], [], []]
BOTH = "--column", "city", "--column", "name"


def table(rows, delimiter=","):
    text = io.StringIO(newline="")
    csv.writer(text, delimiter=delimiter).writerows([rows[0], *(row.values() for row in rows)])
    return text.getvalue().encode()


def classify(data, *options, delimiter=","):
    done = wordclf("classify", *options, stdin=data)
    assert (done.returncode, done.stderr) == (0, b"")
    return list(csv.DictReader(io.StringIO(done.stdout.decode(), newline=""), delimiter=delimiter))


def expected(clf):
    for row, junk in zip(ROWS, JUNK_COLUMNS, strict=True):
        added = {}
        for column in "city", "name":
            texts = [row[column]]
            score = round(float(clf.plausibility(texts)[0]), 2)
            added[f"{column}_verdict"] = wf.Verdict.names(clf.classify(texts))[0]
            added[f"{column}_score"] = None if np.isnan(score) else score
            added[f"{column}_reason"] = wf.Reason.names(clf.reasons(texts))[0]
        yield {**row, **added, "junk_columns": junk}


@pytest.mark.parametrize("delimiter", ",;\t")
def test_a_table(en, delimiter):
    def cell(value):
        is_list = isinstance(value, list)
        return ";".join(value) if is_list else f"{value:.2f}" if type(value) is float else value

    found = classify(table(ROWS, delimiter), *BOTH, delimiter=delimiter)
    assert [list(row.items()) for row in found] == [
        [(name, cell(value) or "") for name, value in row.items()] for row in expected(en)
    ]


def test_json_lines_and_parquet(en, tmp_path):
    (tmp_path / "in.jsonl").write_text("\n".join(map(json.dumps, ROWS)))
    pq.write_table(pa.Table.from_pylist(ROWS), tmp_path / "in.parquet")
    for name in "in.jsonl", "in.parquet":
        done = wordclf("classify", tmp_path / name, *BOTH)
        assert list(map(json.loads, done.stdout.splitlines())) == list(expected(en))
    wordclf("classify", tmp_path / "in.parquet", *BOTH, "-o", tmp_path / "out.parquet")
    assert pq.read_table(tmp_path / "out.parquet").to_pylist() == list(expected(en))


@pytest.mark.parametrize(
    ("only", "ids"),
    [
        ("JUNK", "234"),
        ("WORD,PLAUSIBLE", "15"),
        ("NO_LETTERS", "56"),
        ("JUNK,NO_LETTERS", "23456"),
    ],
)
def test_a_row_with_junk_is_junk_and_any_other_has_each_of_its_verdicts(only, ids, tmp_path):
    kept = classify(table(ROWS), *BOTH, "--only", only, "--rejected", tmp_path / "rest.csv")
    assert "".join(row["id"] for row in kept) == ids
    rest = list(csv.DictReader((tmp_path / "rest.csv").read_text().splitlines()))
    assert sorted(row["id"] for row in kept + rest) == list("123456")


def test_added_names_stay_text_and_stay_whole():
    names = ["=1+1", "@home", 'Name, "full"', "-2+3"]
    options = [f"--column={name}" for name in names]
    (row,) = classify(table([dict.fromkeys(names, MASH)]), *options)
    shown = ["'=1+1", "'@home", 'Name, "full"', "'-2+3"]
    assert [name for name in row if "verdict" in name] == [f"{name}_verdict" for name in shown]
    assert row["junk_columns"] == ";".join(shown)


def test_columns_by_number_with_a_prefix_and_a_second_run():
    (row,) = classify(f"a,b\ncat,{MASH}".encode(), "--column", "a", "--column", "2", "--prefix=x_")
    assert (row["x_a_verdict"], row["x_2_verdict"], row["x_junk_columns"]) == ("WORD", "JUNK", "2")
    again = classify(table(classify(table(ROWS), *BOTH)), *BOTH)
    assert [row["junk_columns_2"] for row in again] == list(map(";".join, JUNK_COLUMNS))


def test_an_exports_own_reason_renames_only_ours():
    given = {"name": MASH, "reason": "moved"}
    (row,) = classify(table([given]), "--column", "name")
    record = json.loads(
        wordclf("classify", "--column=name", stdin=json.dumps(given).encode()).stdout
    )
    assert list(row) == list(record) == ["name", "reason", "verdict", "score", "reason_2"]
    assert (row["reason"], row["reason_2"]) == ("moved", "GIBBERISH")
    (again,) = classify(table([row]), "--column", "name")
    assert list(again)[5:] == ["verdict_2", "score_2", "reason_3"]


@pytest.mark.parametrize(
    ("data", "columns", "message"),
    [
        (table(ROWS), ["name", "town"], "no column 'town': line 1"),
        (table(ROWS), ["name", "name"], "given twice"),
        (b'{"name": "cat"}', ["town", "name"], "no field 'town'"),
    ],
)
def test_a_column_at_fault_is_named(data, columns, message):
    done = wordclf("classify", *(f"--column={name}" for name in columns), stdin=data)
    assert message in error_line(done)
    assert not done.stdout


@pytest.mark.parametrize(("count", "rows"), [(2, 0), (2, 50), (8, 300), (9, 300), (70, 300)])
def test_names_where_agrees_with_a_loop(count, rows):
    marks = np.random.default_rng(count).random((count, rows)) < 1 / count
    names = list(map(str, range(count)))
    found = names_where(marks, names)
    assert [found.names[code] for code in found.codes] == [
        [name for name, mark in zip(names, row, strict=True) if mark] for row in marks.T
    ]
