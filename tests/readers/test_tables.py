"""The compiled row splitter, against the csv module."""

import csv
import io
import random

import pytest

from wordclf_fast._native import table_rows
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
        for batch in table.rows(may_be_counts=False)
        for row, cell in enumerate(batch.column(table.positions[0]).tolist())
        if not batch.is_blank[row]
    ]


@pytest.mark.parametrize("delimiter", ",;\t|")
@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
def test_reads_what_csv_writes_wherever_the_pieces_end(delimiter, quoting):
    rng = random.Random(f"{delimiter}{quoting}")
    for _ in range(100):
        cells = [
            [str(row), *("".join(rng.choices(PARTS[:-1], k=rng.randrange(5))) for _ in "bc")]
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
        batches = Table(in_pieces(data, rng), "t", ["b"]).rows(may_be_counts=True)
        assert b"".join(b.piece[b.bounds[0] : b.bounds[-1]] for b in batches) == data[4:]


def test_a_broken_row_costs_only_itself():
    data = b'a,b\n1,"open\n2,ok\n3,"x" y\n4,"two\nlines"\n5,\xff\n6,a,b\n7,"never\n8,ok'
    expected = [(2, None), (3, "ok"), (4, None), (5, "two\nlines"), (7, None), (8, None), (9, None)]
    assert read([data], "b") == [*expected, (10, "ok")]


@pytest.mark.parametrize("delimiter", [b",", b"\t"])
def test_a_quoted_cell_past_the_limit_ends_the_table_and_makes_no_rows(delimiter):
    taken, lines = [], []
    filler = b"2%b%b\n" % (delimiter, b"x" * (1 << 19))
    start = b'a,b\n0,ok\n1,"open\n'.replace(b",", delimiter)
    pieces = (taken.append(0) or piece for piece in [start, *[filler] * 40, b'"\n'])
    batches = Table(pieces, "t", ["b"]).rows(may_be_counts=False)
    with pytest.raises(ValueError, match=r"t, line 3: a quoted cell .* 4 MiB"):
        lines += (line for batch in batches for line in batch.lines)
    assert lines == [2]
    assert len(taken) <= 2 + table_rows.LONGEST_ROW // len(filler)


@pytest.mark.parametrize(
    ("rows", "cells"),
    [
        ('1\t"a\n2\tb"\n', ["a\n2\tb"]),
        ('1\t"a\n2\tb\n3\t"c" d\n', ['"a', "b", '"c" d']),
        ('0\tsay "x"\n1\t"a\n2\tb"\n', ['say "x"', '"a', 'b"']),
        ('0\tsay "x"\n1\t"a\nb"\n', ['say "x"', "a\nb"]),
    ],
)
def test_a_quote_among_tabs_is_markup_unless_the_table_shows_otherwise(rows, cells):
    assert [cell for _, cell in read([f"a\tb\n{rows}".encode()], "b")] == cells
