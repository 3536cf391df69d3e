"""The compiled row splitter, against the csv module."""

import csv
import io
import random

import numpy as np
import pytest

from wordclf_fast._native import rows
from wordclf_fast.readers.tables import Table

PARTS = ["a", "bc", "é", ",", ";", "|", '"', "\n", "\r\n", "\r", "\t", "x y", "\0"]


def in_pieces(data, rng):
    piece = b""
    for line in data.splitlines(keepends=True):
        piece += line
        if rng.random() < 0.4:
            yield piece
            piece = b""
    yield piece


def read(pieces, column):
    """Each row's line, with its cell or None if it is broken."""
    table = Table(pieces, "t", [column])
    return [
        (batch.lines[row], None if row in batch.problems else cell)
        for batch in table
        for row, cell in enumerate(batch.column(table.positions[0]).tolist())
        if not batch.is_blank[row]
    ]


@pytest.mark.parametrize("delimiter", ",;\t|")
@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
def test_reads_what_csv_writes_wherever_the_pieces_end(delimiter, quoting):
    rng = random.Random(f"{delimiter}{quoting}")
    for _ in range(100):
        # A cell with both tabs and line breaks can look like the rows of a frequency list.
        left_out = rng.choice(["\t", "\r\n"]) if delimiter == "\t" else ""
        parts = [part for part in PARTS[:-1] if part not in left_out]
        cells = [
            [str(row), *("".join(rng.choices(parts, k=rng.randrange(5))) for _ in "bc")]
            for row in range(8)
        ]
        text = io.StringIO(newline="")
        csv.writer(text, delimiter=delimiter, quoting=quoting).writerows([list("abc"), *cells])
        data = text.getvalue().encode()[: rng.choice([None, -2])]
        for position, name in enumerate("abc"):
            found = [cell for _, cell in read(in_pieces(data, rng), name)]
            assert found == [row[position] for row in cells]


@pytest.mark.parametrize("delimiter", ",\t")
def test_any_bytes_give_the_same_rows_wherever_the_pieces_end(delimiter):
    rng = random.Random(1)
    for _ in range(500):
        data = f"a{delimiter}b\n{''.join(rng.choices(PARTS, k=40))}".encode()
        assert read(in_pieces(data, rng), "b") == read([data], "b")
        split = rows.Rows(data, 0, delimiter, 2, b"", True)
        count = len(split)
        scores = np.full(count, np.nan, np.float32)
        joined = split.join(np.ones(count, bool), np.zeros(count, np.uint8), [b"@"], scores, b"")
        assert joined.translate(None, b"@,\t") == data.translate(None, b",\t")


def test_a_broken_row_costs_only_itself():
    data = b'a,b\n1,"open\n2,ok\n3,"x" y\n4,"two\nlines"\n5,\xff\n6,a,b\n7,"never\n8,ok'
    expected = [(2, None), (3, "ok"), (4, None), (5, "two\nlines"), (7, None), (8, None), (9, None)]
    assert read([data], "b") == [*expected, (10, "ok")]


def test_an_open_quote_holds_back_no_more_than_the_longest_row():
    taken = []
    filler = b"2," + b"x" * (1 << 19) + b"\n"
    pieces = (taken.append(0) or piece for piece in [b'a,b\n1,"open\n', *[filler] * 40])
    assert next(iter(Table(pieces, "t", ["b"]))).problems.keys() == {0}
    assert len(taken) <= 2 + rows.LONGEST_ROW // len(filler)


def test_scores_are_written_with_two_decimals():
    scores = np.random.default_rng(0).standard_cauchy(5000).astype(np.float32)
    scores[:6] = 0, 0.004, -0.996, 3e38, -np.inf, 999999.9
    count = len(scores)
    split = rows.Rows(b"a\n" * count, 0, "", 1, b"", True)
    joined = split.join(np.ones(count, bool), np.zeros(count, np.uint8), [b"V"], scores, b"\n")
    assert joined.decode().splitlines() == [f"a\tV\t{score:.2f}" for score in scores.tolist()]
