"""Every record comes out exactly once, kept or rejected, with its values unchanged."""

import csv
import decimal
import io
import json
import random

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import wordclf_fast as wf
from wordclf_fast.cli import main
from wordclf_fast.readers import streams

COUNT = 300
VIEW = pa.string_view() if int(pa.__version__.split(".")[0]) > 21 else pa.string()  # in Parquet
WORDS = ["the", "quick", "brown", "café", "xkqzvbwp", "zzxqk", "12"]
MARKS = [*'",;\t|\n\\{}', "\r\n", '""', "😀", "\u2028", '"score":', "=1+1"]
JSON_VALUES = [
    *("NaN", "-Infinity", "1e999", "1.10", "-0.0", "9" * 5000, "null", "[]", "{ }"),
    *('"\\ud800"', '"\\u0000}"', '{"score": 1, "wordclf": {}}', "[" * 200 + "]" * 200),
]
COMMANDS = {
    "scan": ["scan", "--field", "text", "--min-known", "0.6"],
    "annotate": ["scan", "--field", "text", "--min-known", "0.6", "--annotate"],
    "classify": ["classify", "--column", "text", "--only", "WORD,PLAUSIBLE"],
}

pytestmark = [
    pytest.mark.parametrize("command", COMMANDS),
    pytest.mark.parametrize("seed", range(3)),
]


@pytest.fixture
def rng(seed, monkeypatch):
    monkeypatch.setattr(streams, "BLOCK", [700, 5000, streams.BLOCK][seed])
    monkeypatch.setattr("wordclf_fast.readers.batches.parquet.MOST_ROWS", [7, 100, 8192][seed])
    monkeypatch.setattr("wordclf_fast.records.driver._SMALL_FILE", 0)
    return random.Random(seed)


def hard_text(rng):
    chosen = rng.choices(WORDS, k=rng.randrange(4)) + rng.choices(MARKS, k=rng.randrange(3))
    return rng.choice(["", " "]).join(rng.sample(chosen, len(chosen)))


def passes(command, texts):
    if command == "classify":
        return np.isin(wf.load().classify(texts), [wf.Verdict.WORD, wf.Verdict.PLAUSIBLE])
    return wf.load().scan(texts).known_share >= 0.6


def split(command, path, suffix, status=0):
    """The paths of the kept and the rejected records."""
    kept, rejected = (path.with_name(name + suffix) for name in ("kept", "rejected"))
    outputs = ["-o", str(kept), "--rejected", str(rejected), "--workers", "4"]
    assert main([*COMMANDS[command], str(path), *outputs]) == status
    return kept, rejected


def test_json_lines(command, rng, tmp_path):
    texts = [rng.choice([hard_text(rng)] * 9 + [None]) for _ in range(COUNT)]
    lines = []
    for row, text in enumerate(texts):
        fields = [f'"id": {row}', f'"v":{rng.choice(JSON_VALUES)}']
        value = json.dumps(text, ensure_ascii=rng.random() < 0.5)
        fields.insert(rng.randrange(3), f'"{rng.choice(["text", "text", "Text"])}" : {value}')
        lines.append(("{" + ", ".join(fields) + rng.choice(["}\n", " } \r\n"])).encode())
    is_broken = np.array([row % 17 == 5 for row in range(COUNT)])
    for row in np.flatnonzero(is_broken):
        lines[row] = rng.choice([b"{oops\n", b"[1]\n", b'{"text": 5}\n', b'{"text": "\xe9"}\n'])
    (path := tmp_path / "in.jsonl").write_bytes(b"".join(lines))
    is_kept = passes(command, texts) & ~is_broken
    added = {"scan": set(), "annotate": {"wordclf"}, "classify": {"verdict", "score", "reason"}}[
        command
    ]
    for output, chosen in zip(split(command, path, ".jsonl", 2), (is_kept, ~is_kept), strict=True):
        found = output.read_bytes().splitlines(keepends=True)
        for line, row in zip(found, np.flatnonzero(chosen), strict=True):
            if is_broken[row] or not added:
                assert line == lines[row]
            else:
                start, brace, end = lines[row].rpartition(b"}")
                middle = line.removeprefix(start + b",").removesuffix(brace + end)
                assert json.loads(b"{%b}" % middle).keys() == added


@pytest.mark.parametrize(("suffix", "delimiter"), [(".csv", ","), (".csv", ";"), (".tsv", "\t")])
def test_tables(command, rng, suffix, delimiter, tmp_path):
    rows = [[str(row), hard_text(rng), hard_text(rng)] for row in range(COUNT)]
    header, table = ["id", "text", "note"], io.StringIO(newline="")
    ending = rng.choice(["\n", "\r\n"])
    csv.writer(table, delimiter=delimiter, lineterminator=ending).writerows([header, *rows])
    (path := tmp_path / f"in{suffix}").write_bytes(table.getvalue().encode())
    is_kept = passes(command, [text.strip(" ") for _, text, _ in rows])
    for output, chosen in zip(split(command, path, suffix), (is_kept, ~is_kept), strict=True):
        text = io.StringIO(output.read_bytes().decode(), newline="")
        found = list(csv.reader(text, delimiter=delimiter))
        assert [row[:3] for row in found] == [header, *(rows[at] for at in np.flatnonzero(chosen))]
        assert len(set(map(len, found))) == 1
        assert (len(found[0]) > 3) == (command != "scan")


def hard_table(rng):
    def column(data_type, *values):
        return pa.array(rng.choices([*values, None], k=COUNT), data_type)

    most = (1 << 63) - 1
    columns = [
        ("id", pa.array(range(COUNT))),
        ("text", column(pa.large_string(), *(hard_text(rng) for _ in range(99)))),
        ("id", column(pa.uint64(), 2 * most + 1)),
        ("float", column(pa.float32(), 0.5, float("nan"), -float("inf"))),
        ("day", column(pa.date32(), 0, (1 << 31) - 1)),
        ("moment", column(pa.timestamp("ns", "Europe/Oslo"), 1, most)),
        ("clock", column(pa.time64("ns"), 1)),
        ("span", column(pa.duration("ns"), -1)),
        ("price", column(pa.decimal128(30, 2), decimal.Decimal("1" * 25 + ".10"))),
        ("raw", column(pa.binary(), b"\xff\0")),
        ("label", column(pa.string(), "a", "b").dictionary_encode()),
        ("view", column(VIEW, "a", "b" * 20)),
        ("nested", column(pa.struct({"at": pa.list_(pa.timestamp("ns"))}), {"at": [1, None]}, {})),
        ("pairs", column(pa.map_(pa.string(), pa.float64()), [("a", float("nan"))], [])),
    ]
    return pa.table([array for _, array in columns], [name for name, _ in columns])


def test_parquet_to_parquet(command, rng, tmp_path):
    pq.write_table(hard_table(rng), path := tmp_path / "in.parquet", row_group_size=110)
    table = pq.ParquetFile(path).read()
    is_kept = passes(command, table["text"])
    for output, chosen in zip(split(command, path, ".parquet"), (is_kept, ~is_kept), strict=True):
        found = pq.ParquetFile(output).read()
        expected = pa.concat_tables(table.slice(row, 1) for row in np.flatnonzero(chosen))
        assert list(found.schema)[: table.num_columns] == list(table.schema)
        for column, wanted in zip(found.columns, expected.columns, strict=False):
            if "float" in str(wanted.type) or "double" in str(wanted.type):  # NaN equals nothing
                assert str(column.to_pylist()) == str(wanted.to_pylist())
            else:
                assert column.equals(wanted) or column.to_pylist() == wanted.to_pylist()
        if command == "classify":
            verdicts = wf.Verdict.names(wf.load().classify(expected["text"]))
            assert found["verdict"].to_pylist() == list(verdicts)
        elif command == "annotate":
            quality = [scores["quality"] for scores in found["wordclf"].to_pylist()]
            assert quality == wf.load().scan(expected["text"]).quality.tolist()


AS_JSON = {
    "id_2": {"18446744073709551615"},
    "float": {"0.5", "NaN", "-Infinity"},
    "day": {'"1970-01-01"', '"5881580-07-11"'},
    "moment": {'"1970-01-01T00:00:00.000000001Z"', '"2262-04-11T23:47:16.854775807Z"'},
    "clock": {'"00:00:00.000000001"'},
    "span": {'"-PT0.000000001S"'},
    "price": {f'"{"1" * 25}.10"'},
    "raw": {'"/wA="'},
    "label": {'"a"', '"b"'},
    "view": {'"a"', f'"{"b" * 20}"'},
    "nested": {'{"at": ["1970-01-01T00:00:00.000000001", null]}', '{"at": null}'},
    "pairs": {'[["a", NaN]]', "[]"},
}


def test_parquet_to_json(command, rng, tmp_path):
    pq.write_table(table := hard_table(rng), path := tmp_path / "in.parquet", row_group_size=110)
    outputs = split(command, path, ".jsonl")
    kept, rejected = (list(map(json.loads, out.read_bytes().splitlines())) for out in outputs)
    assert [row["id"] for row in kept] == np.flatnonzero(passes(command, table["text"])).tolist()
    rows = sorted(kept + rejected, key=lambda row: row["id"])
    assert [row["text"] for row in rows] == table["text"].to_pylist()
    for (name, forms), column in zip(AS_JSON.items(), table.columns[2:], strict=True):
        assert {json.dumps(row[name]) for row in rows} == {*forms, "null"}
        assert [row[name] is None for row in rows] == column.is_null().to_pylist()
