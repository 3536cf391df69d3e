"""Places count bytes in a document that was given as bytes, and characters in any other."""

import threading

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pytest
from conftest import polars_series

import wordclf_fast as wf
from wordclf_fast.scanning.tokens import Columns

TEXTS = ["café noir", "non-binary", None, "naïve élève"]
BYTES = [text and text.encode() for text in TEXTS]
MIXED = [TEXTS[0], BYTES[0], None, BYTES[3], TEXTS[3]]


def enum(texts):
    polars = pytest.importorskip("polars")
    return polars.Series(texts, dtype=polars.Enum(sorted({*texts} - {None})))


EITHER = {
    "list": list,
    "generator": iter,
    "object array": lambda rows: np.array(rows, object),
    "pandas category": lambda rows: pd.Series(rows, dtype="category"),
    "polars object": lambda rows: polars_series(rows, "Object"),
}
TYPED = {
    "arrow": pa.array,
    "arrow dictionary": lambda rows: pa.array(rows).dictionary_encode(),
    "arrow runs": lambda rows: pc.run_end_encode(pa.array(rows)),
    "arrow small chunks": lambda rows: pa.chunked_array(
        [rows[:1], rows[1:4], rows[4:]], pa.array(rows).type
    ),
    "pandas arrow": lambda rows: pd.Series(pd.arrays.ArrowExtensionArray(pa.array(rows))),
    "polars": polars_series,
}
CASES = [
    *(pytest.param(make, TEXTS, id=f"{name} of str") for name, make in (EITHER | TYPED).items()),
    *(pytest.param(make, BYTES, id=f"{name} of bytes") for name, make in (EITHER | TYPED).items()),
    *(pytest.param(make, MIXED, id=f"{name} of both") for name, make in EITHER.items()),
    pytest.param(enum, TEXTS, id="polars enum"),
    pytest.param(wf.pack, TEXTS, id="packed"),
    pytest.param(np.array, BYTES[:2], id="numpy bytes"),
    pytest.param(lambda rows: pa.array(rows, pa.binary(10)), BYTES[:2], id="arrow fixed size"),
]


@pytest.mark.parametrize(("make", "rows"), CASES)
@pytest.mark.parametrize("copies", [1, 100])
@pytest.mark.parametrize("workers", [1, 2])
def test_places_are_in_the_units_of_the_document(en, make, rows, copies, workers, monkeypatch):
    monkeypatch.setattr("wordclf_fast.engine.batch.WORTH_THREADS", 0)
    rows = rows * copies
    found = en.tokens(make(rows), workers=workers)
    expected = [(row, *span) for row, text in enumerate(rows) for span in en.spans(text)]
    assert list(zip(*found.to_dict().values(), strict=True)) == expected
    second = rows[0][found.start[1] : found.end[1]]
    assert second in ("noir", b"noir")


def test_workers_share_the_documents_of_a_list(en, monkeypatch):
    threads, fill, both = set(), Columns.fill, threading.Barrier(2, timeout=60)

    def noted(*arguments):
        if threading.get_ident() not in threads:
            threads.add(threading.get_ident())
            both.wait()
        return fill(*arguments)

    texts = [text and text * 50 for text in MIXED] * 4000  # over a MiB a task, so several copies
    expected = en.tokens(texts).to_dict()
    monkeypatch.setattr(Columns, "fill", noted)
    np.testing.assert_equal(en.tokens(texts, workers=2).to_dict(), expected)
    assert len(threads) == 2
