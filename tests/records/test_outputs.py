"""What is added to records, and the files that they are written to."""

import datetime
import gzip
import json
import signal
import time

import pyarrow as pa
import pyarrow.dataset
import pyarrow.parquet as pq
import pytest
from conftest import error_line, wordclf
from processes import errors, posix_only, records, started

from wordclf_fast.readers.compression import compression_for

ANNOTATE = ["scan", "--field", "text", "--annotate"]
KEEP_ALL = ["scan", "--field", "text", "--min-known", "0"]
CLASSIFY = ["classify", "--column", "text"]


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.jsonl").write_bytes(b'{"text": "cat"}\n{"text": "xkqzvbwp"}\n')
    (tmp_path / "a.csv").write_bytes(b"id,text\n1,cat\n2,xkqzvbwp\n")
    pq.write_table(pa.table({"text": ["cat", "xkqzvbwp"]}), "a.parquet")
    return tmp_path


@pytest.mark.parametrize("value", [b"NaN", b"1e999", b'"\\ud800"'])
def test_an_annotation_replaces_the_last_whatever_the_record_holds(value):
    start = b'{"n": %b, "text": null' % value
    once = wordclf(*ANNOTATE, stdin=start + b"}\r\n").stdout
    assert once.startswith(start + b',"wordclf":{"tokens":0,')
    twice = wordclf(*ANNOTATE, stdin=b'{"w\\u006frdclf": 1, ' + once[1:]).stdout
    assert twice.replace(b" ", b"") == once.replace(b" ", b"")


def test_a_null_on_the_path_is_a_missing_text():
    data = b'{"a": null}\n{"A": null}\n{"a": {"b": null}}\n{"A": {"b": null}}\n'
    done = wordclf("classify", "--column", "a.b", stdin=data)
    assert [row["verdict"] for row in records(done)] == ["MISSING"] * 4
    assert [
        row["tokens"] for row in records(wordclf("scan", "--field=a.b", "--json", stdin=data))
    ] == [0] * 4


def test_added_keys_are_the_same_in_every_record(folder):
    nested = b'{"text": "a", "meta": {"score": 1}, "note": "\\"score\\":"}\n{"text": "b"}\n'
    assert [[*row][-3:-1] for row in records(wordclf(*CLASSIFY, stdin=nested))] == [
        ["verdict", "score"]
    ] * 2
    (folder / "b.jsonl").write_bytes(scored := b'{"text": "dog", "score": 5}\n')
    done = wordclf(*CLASSIFY, "b.jsonl", "a.jsonl")
    assert [[*row][-3:-1] for row in records(done)] == [["verdict_2", "score_2"]] * 3
    done = wordclf(*CLASSIFY, "a.jsonl", "b.jsonl", "--rejected", "rest")
    assert "b.jsonl, line 1: the record already has verdict or score" in error_line(done)
    assert (folder / "rest").read_bytes() == scored
    done = wordclf(*CLASSIFY, "a.jsonl", "b.jsonl", "--prefix", "my_")
    assert [[*row][-3:-1] for row in records(done)] == [["my_verdict", "my_score"]] * 3


def test_a_table_rejects_broken_rows_as_they_are_under_its_header(folder):
    data = b"Title,\nid,text\n1,cat\n2,a,b\n,\n3,xkqzvbwp"
    done = wordclf(*CLASSIFY, "--only", "word", "--rejected", "rest.csv", stdin=data)
    assert "line 4" in error_line(done)
    assert [line[:12] for line in (folder / "rest.csv").read_bytes().splitlines()] == [
        b"Title,", b"id,text,verd", b"2,a,b", b",", b"3,xkqzvbwp,J"
    ]  # fmt: skip


@pytest.mark.parametrize(
    "command",
    [
        [*KEEP_ALL, "a.jsonl", "-o", "kept.jsonl", "--rejected", "out.parquet"],
        [*KEEP_ALL, "a.parquet", "-o", "out.csv.gz"],
        [*CLASSIFY, "a.csv", "-o", "out.tsv"],
        [*CLASSIFY, "a.csv", "-o", "out.JSONL"],
        [*CLASSIFY, "a.jsonl", "-o", "out.arrow"],
        ["classify", "--lines", "a.csv", "-o", "out.csv"],
        ["scan", "--field", "text", "a.jsonl", "--json", "-o", "out.tsv"],
        ["filter", "a.csv", "--rejected", "out.parquet"],
    ],
)
def test_a_name_that_promises_another_format_is_refused(command, folder):
    (folder / command[-1]).write_bytes(b"older")
    assert "promises another format" in error_line(wordclf(*command))
    assert (folder / command[-1]).read_bytes() == b"older"
    assert not (folder / "kept.jsonl").exists()


def test_two_outputs_cannot_be_one_file(folder):
    assert "same file" in error_line(wordclf(*KEEP_ALL, "a.csv", "-o", "b", "--rejected", "./b"))


@pytest.mark.parametrize("options", [[], ["--unknown"]])
def test_results_are_written_as_the_name_says(options, folder):
    command = ["scan", "--field", "text", "a.csv", *options]
    for name in "out.tsv", "out.jsonl.gz", "out.parquet":
        assert wordclf(*command, "-o", name).returncode == 0
    assert (folder / "out.tsv").read_bytes() == wordclf(*command).stdout
    printed = wordclf(*command, "--json")
    assert gzip.decompress((folder / "out.jsonl.gz").read_bytes()) == printed.stdout
    assert pq.read_table("out.parquet").to_pylist() == records(printed)


def test_no_rows_still_make_a_file(folder):
    pq.write_table(pa.table({"text": pa.array([], pa.string()), "n": pa.array([], pa.int8())}), "b")
    assert wordclf(*CLASSIFY, "b", "-o", "out.parquet").returncode == 0
    assert pq.read_table("out.parquet").column_names == ["text", "n", "verdict", "score", "reason"]
    assert wordclf(*KEEP_ALL, "--rejected", "out.gz").returncode == 0
    assert gzip.decompress((folder / "out.gz").read_bytes()) == b""


def test_a_folder_of_parquet_is_read_as_a_dataset(folder):
    table = pa.table({"text": [*"abcd"], "lang": ["en", "a/b", None, "en"], "year": [1, 1, 2, 3]})
    pq.write_to_dataset(table, "data", ["lang", "year"], basename_template="{i}")
    pq.write_metadata(table.schema, "data/_metadata")
    pq.write_to_dataset(table, "data/_temporary")
    expected = pyarrow.dataset.dataset("data", partitioning="hive").to_table()
    assert wordclf(*KEEP_ALL, "data", "-o", "out.parquet").returncode == 0
    assert pq.read_table("out.parquet").sort_by("text") == expected.sort_by("text")
    assert records(wordclf(*KEEP_ALL, "data/")) == expected.to_pylist()
    assert len(records(wordclf("scan", "--field", "lang", "--json", "data"))) == 4


def test_other_folders_keep_names_that_start_with_an_underscore(folder):
    (folder / "notes").mkdir()
    for name in "_one", "two":
        (folder / "notes" / name).write_text(name.strip("_"))
    assert wordclf("filter", "notes").stdout == b"one\ntwo\n"


def test_parquet_files_join_only_if_no_value_must_change(folder):
    pq.write_table(pa.table({"n": [1], "text": ["one"]}), "1")
    pq.write_table(pa.table({"text": ["two"], "n": [None]}), "2")
    pq.write_table(pa.table({"text": ["three"], "n": ["3"]}), "3")
    done = wordclf(*KEEP_ALL, "1", "2", "3", "a.csv", "a.parquet", "-o", "out.parquet")
    differs, is_text, _ = errors(done)
    assert "3 cannot be added to out.parquet" in differs
    assert "a.csv would be written as CSV" in is_text
    found = pq.read_table("out.parquet").to_pydict()
    assert found == {"n": [1, None, None, None], "text": ["one", "two", "cat", "xkqzvbwp"]}


@pytest.mark.parametrize("year", [2020, 9999])
def test_the_times_of_spark_keep_their_values(year, folder):
    table = pa.table({"text": ["a", "b"], "at": [None, datetime.datetime(year, 12, 31)]})
    pq.write_table(table, "b", use_deprecated_int96_timestamps=True, store_schema=False)
    assert records(wordclf(*KEEP_ALL, "b"))[1]["at"] == f"{year}-12-31T00:00:00"


def test_a_bad_byte_in_parquet_costs_no_row(folder):
    pq.write_table(pa.table({"text": pa.array([b"caf\xe9", b"cat"]).view(pa.string())}), "b")
    assert [row["text"] for row in records(wordclf(*KEEP_ALL, "b"))] == ["caf\udce9", "cat"]


def test_a_column_that_is_named_twice_cannot_be_judged(folder):
    pq.write_table(pa.table([["a"], ["b"]], ["text", "text"]), "b")
    assert "more than one column named 'text'" in error_line(wordclf(*CLASSIFY, "b"))


@pytest.mark.parametrize("command", [KEEP_ALL, CLASSIFY, ["scan"], ["classify"]])
@pytest.mark.parametrize(
    ("value", "message"),
    [([{"text": "a"}], "is a JSON array"), ({"text": "a"}, "is a JSON object")],
)
def test_json_over_several_lines_is_named(command, value, message):
    done = wordclf(*command, stdin=b"\n" + json.dumps(value, indent=2).encode())
    assert message in error_line(done)
    assert not done.stdout


@pytest.mark.parametrize("command", [KEEP_ALL, CLASSIFY])
def test_json_lines_may_start_with_a_broken_one(command):
    done = wordclf(*command, stdin=b'# a note\n{"text": "cat"}\n')
    assert "line 1: not valid JSON" in errors(done)[0]
    assert [row["text"] for row in records(done)] == ["cat"]


@pytest.mark.parametrize(
    "command",
    [
        ["scan", "--field", "a", "--column", "b"],
        ["filter", "--model", "en", "--model", "en"],
        ["train", "a", "-o", "b", "--output", "c"],
    ],
)
def test_an_option_that_takes_one_value_is_not_given_twice(command):
    assert "is given twice" in error_line(wordclf(*command))


@posix_only
@pytest.mark.parametrize("stop", ["SIGINT", "SIGTERM", "SIGHUP"])
@pytest.mark.parametrize("suffix", [".gz", ".xz", ".parquet"])
def test_a_signal_leaves_a_whole_archive(stop, suffix, folder):
    texts = [f"xqzk {n * n}" for n in range(50_000)]
    lines = "".join(f'{{"text": "{text}"}}\n' for text in texts).encode()
    (folder / "b").write_bytes(lines)
    if suffix == ".parquet":
        pq.write_table(pa.table({"text": texts}), "b")
    rest = folder / f"rest{suffix}"
    with started(*KEEP_ALL[:-1], "1", *["b"] * 5000, "--rejected", rest) as process:
        while process.poll() is None and not (rest.exists() and rest.stat().st_size > 1000):
            time.sleep(0.01)
        for _ in range(2):  # as `timeout` sends it
            process.send_signal(getattr(signal, stop))
        assert process.wait(60) in (128 + getattr(signal, stop), -getattr(signal, stop))
    if suffix == ".parquet":
        assert pq.read_table(rest)["text"][:99].to_pylist() == texts[:99]
    else:
        found = compression_for(suffix).decompress(rest.read_bytes())
        assert found.endswith(b"\n")
        assert lines.startswith(found[: len(lines)])


def test_row_groups_may_have_dictionaries_of_their_own(folder):
    schema = pa.schema({"text": pa.dictionary(pa.int8(), pa.string())})
    with pq.ParquetWriter("b", schema) as writer:
        for group in range(3):
            writer.write_table(
                pa.table({"text": [f"{group} {n}" for n in range(100)]}).cast(schema)
            )
    assert wordclf(*KEEP_ALL, "b", "-o", "out.parquet").returncode == 0
    assert pq.read_table("out.parquet").to_pylist() == pq.read_table("b").to_pylist()


def test_a_named_encoding_overrules_the_one_that_markup_declares():
    page = f'<html><meta charset="cp1252">{" " * 70_000}<p>café'.encode()
    done = wordclf("scan", "--lines", "--min-known", "0", "--encoding", "utf-8", stdin=page)
    assert done.stdout.decode() == "café\n"
