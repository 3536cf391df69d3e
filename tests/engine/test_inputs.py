import datetime
import pickle
from collections import deque
from decimal import Decimal
from itertools import pairwise

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pytest
from conftest import polars_series
from strings import varied

import wordclf_fast as wf
from wordclf_fast.engine import batch

pytestmark = pytest.mark.kernel


def encoded(strings):
    return [None if text is None else text.encode() for text in strings]


def sliced(make):
    return lambda strings: make(["skipped", None, "x" * 20, *strings, "end"])[3:-1]


def in_chunks(array):
    ends = np.cumsum(np.resize([0, 1, 1, 2, 0, 64, 65, 1, 700], 300)).tolist()
    return pa.chunked_array([array[start:end] for start, end in pairwise(ends)], array.type)


class Text(str):
    pass


NULLABLE = {
    "tuple": tuple,
    "generator": lambda strings: (text for text in strings),
    "deque": deque,
    "bytes": encoded,
    "subclass": lambda strings: [text and Text(text) for text in strings],
    "packed": wf.pack,
    "object array": lambda strings: np.array(strings, object),
    "reversed array": lambda strings: np.array(strings[::-1], object)[::-1],
    "masked array": lambda strings: np.ma.array(
        [text or "" for text in strings], mask=[text is None for text in strings], dtype=str
    ),
    "StringDType": lambda strings: np.array(strings, np.dtypes.StringDType(na_object=None)),
    "pandas": lambda strings: pd.Series(strings, dtype="string[pyarrow]"),
    "pandas python": lambda strings: pd.Series(strings, dtype="string[python]"),
    "pandas object": lambda strings: pd.Series(strings, dtype=object),
    "pandas index": pd.Index,
    "pandas category": lambda strings: pd.Series(strings, dtype="category"),
    "arrow": sliced(lambda strings: pa.array(strings, pa.string())),
    "arrow large": sliced(lambda strings: pa.array(strings, pa.large_string())),
    "arrow binary": lambda strings: pa.array(encoded(strings), pa.binary()),
    "arrow view": sliced(lambda strings: pa.array(strings, pa.string_view())),
    "arrow chunks": lambda strings: pa.chunked_array([strings[:7], [], strings[7:]], pa.string()),
    "arrow dictionary": sliced(lambda strings: pa.array(strings).dictionary_encode()),
    "arrow null in dictionary": lambda strings: pa.array(strings, pa.string()).dictionary_encode(
        "encode"
    ),
    "arrow runs": sliced(lambda strings: pc.run_end_encode(pa.array(strings, pa.string()))),
    "arrow small chunks": lambda strings: in_chunks(pa.array(strings, pa.string_view())),
    "arrow shared dictionary": lambda strings: in_chunks(
        pa.array(strings, pa.string()).dictionary_encode()
    ),
    "arrow own dictionaries": lambda strings: pa.chunked_array(
        pa.array(strings[row : row + 70], pa.string()).dictionary_encode()
        for row in range(0, len(strings) + 1, 70)
    ),
    "few of many categories": lambda strings: pd.Series(
        [*strings, *map(str, range(30_000))], dtype="category"
    )[: len(strings)],
    "polars": sliced(polars_series),
    "polars object": lambda strings: polars_series(strings, "Object"),
    "polars categorical": lambda strings: polars_series(strings, "Categorical"),
}
FIXED = {
    "U": lambda strings: np.array(strings, str),
    "U strided": lambda strings: np.repeat(np.array(strings, str), 2)[::2],
    "U swapped": lambda strings: np.array(strings, ">U300"),
    "S": lambda strings: np.array(encoded(strings), bytes),
    "S reversed": lambda strings: np.array(encoded(strings[::-1]), bytes)[::-1],
}


@pytest.fixture(scope="module")
def strings(family_words):
    return [text.replace("\0", "")[:300] for text in varied(family_words, 20_000, 1)]


def assert_same_answers(clf, make, strings):
    for method in clf.predict, clf.classify, clf.plausibility, clf.probability:
        np.testing.assert_array_equal(method(make(strings)), method(strings), strict=True)
    np.testing.assert_array_equal(clf.classify(make(strings), workers=2), clf.classify(strings))
    np.testing.assert_equal(
        clf.scan(make(strings), workers=2).to_dict(), clf.scan(strings).to_dict()
    )
    detect = wf.Multilingual().detect
    np.testing.assert_array_equal(detect(make(strings), workers=2), detect(strings), strict=True)
    assert wf.pack(make(strings)).tolist() == strings


@pytest.mark.parametrize("form", NULLABLE)
@pytest.mark.parametrize("size", [0, 1, 20_000])
def test_every_input_type_gives_the_answers_of_a_list(en, strings, form, size):
    with_gaps = [None if row % 11 == 5 else text for row, text in enumerate(strings[:size])]
    assert_same_answers(en, NULLABLE[form], with_gaps)


@pytest.mark.parametrize("form", FIXED)
@pytest.mark.parametrize("longest", [1, 7, 40, 300])
def test_fixed_width_arrays_give_the_answers_of_a_list(en, strings, form, longest):
    assert_same_answers(en, FIXED[form], [text[:longest] for text in strings[:3000]])


def test_latin1_strings_are_read_as_their_utf8(en):
    rng = np.random.default_rng(0)
    texts = [rng.bytes(size % 40).decode("latin-1") for size in range(2000)]
    found = [
        batch.run(en.engine, batch.HASH, given)
        for given in (texts, [text.encode() for text in texts])
    ]
    np.testing.assert_array_equal(*found)


def test_a_polars_object_that_is_no_string_is_named(en):
    with pytest.raises(TypeError, match="row 1 has type dict"):
        en.predict(polars_series(["cat", {}], "Object"))


NUMBERS_AND_DATES = [
    *(12, -1.5, 11111111, 10**40, True, float("inf"), Decimal("0.10")),
    *(np.int8(7), np.float32(0.1), np.True_, np.datetime64("2024-01-31")),
    *(datetime.date(2024, 1, 31), datetime.time(9, 30), datetime.timedelta(2)),
    *(datetime.datetime(2024, 1, 31, 9), pd.Timestamp("2024-01-31"), pd.Timedelta(days=2)),
]


@pytest.mark.parametrize("make", [list, tuple, iter, lambda items: pd.Series(items, dtype=object)])
def test_a_number_or_a_date_among_strings_is_its_text(en, strings, make):
    missing = [None, np.datetime64("NaT", "s"), Decimal("NaN")]
    mixed = [*strings[:600], *NUMBERS_AND_DATES * 30]
    order = np.random.default_rng(0).permutation(len(mixed))
    given = [mixed[row] for row in order] + missing
    texts = [str(mixed[row]) for row in order] + [None] * len(missing)
    assert wf.pack(make(given)).tolist() == wf.pack(texts).tolist()
    for method in en.predict, en.classify, en.plausibility:
        np.testing.assert_array_equal(method(make(given)), method(texts))
    for workers in 1, 2:
        assert (
            en.scan(make(given), workers=workers).tokens.tolist() == en.scan(texts).tokens.tolist()
        )
        assert en.tokens(make(given), workers=workers).end.tolist() == en.tokens(texts).end.tolist()


@pytest.mark.parametrize(
    ("column", "texts"),
    [
        (pd.Series([90210, 7]), ["90210", "7"]),
        (pd.Series([1.5, None]), ["1.5", None]),
        (pd.Series(["2024-01-31", None], dtype="M8[ns]"), ["2024-01-31 00:00:00", None]),
        (pd.Series(["cat", 7, None], dtype="category"), ["cat", "7", None]),
    ],
)
def test_a_column_that_happens_to_have_no_strings(column, texts):
    assert wf.pack(column).tolist() == texts


@pytest.mark.parametrize("method", ["predict", "scan"])
def test_a_number_may_empty_its_list_as_it_is_written(en, method):
    class Emptying(int):
        def __str__(self):
            items.clear()
            return "7"

    items = [Emptying(), *map(str, range(1000))]
    with pytest.raises(RuntimeError, match="changed size"):
        getattr(en, method)(items)


@pytest.mark.parametrize("make", [list, wf.pack, polars_series, iter])
def test_workers_change_nothing(en64, strings, make):
    many = strings * 15
    for workers in 3, -1:
        np.testing.assert_array_equal(
            en64.classify(make(many), workers=workers), en64.classify(many)
        )


def test_missing_values(en):
    values = [None, float("nan"), np.float32("nan"), pd.NA, pd.NaT, "nan"]
    assert en.predict(values).tolist() == [False] * 5 + [True]
    assert en.classify(values).tolist() == [wf.Verdict.MISSING] * 5 + [wf.Verdict.WORD]
    for method in en.plausibility, en.probability:
        assert np.isnan(method(values)).tolist() == [True] * 5 + [False]
    assert None not in en


@pytest.mark.parametrize(
    ("make", "absent"), [(pa.array, None), (polars_series, None), (pd.Series, np.nan)]
)
def test_a_column_of_nothing_but_missing_values(en, make, absent):
    assert en.classify(make([absent] * 3)).tolist() == [wf.Verdict.MISSING] * 3


@pytest.mark.parametrize("form", [np.float16, np.float32, np.float64, np.longdouble])
def test_nan_of_any_float_type_is_missing(en, form):
    nans = np.full(2, np.nan, form)
    for column in nans, list(nans), *([pa.array(nans)] if form is not np.longdouble else []):
        assert en.classify(column).tolist() == [wf.Verdict.MISSING] * 2


def test_fixed_size_binary(en):
    column = pa.array([b"skip", b"cats", None, b"xqzk", b"dog\0"], pa.binary(4))[1:]
    assert_same_answers(en, lambda _: column, ["cats", None, "xqzk", "dog"])


@pytest.mark.parametrize("ends", [pa.int16(), pa.int32(), pa.int64()])
@pytest.mark.parametrize("encode", [False, True])
def test_runs(en, ends, encode):
    values = pa.array(["skip", "cat", None, "xqzk", "cat"])
    values = (values.dictionary_encode() if encode else values)[1:]
    column = pa.RunEndEncodedArray.from_arrays(pa.array([3, 4, 20_000, 20_002], ends), values)[2:-1]
    assert_same_answers(en, lambda _: column, ["cat", None, *["xqzk"] * 19_996, "cat"])


@pytest.mark.parametrize("form", ["int8", "uint8", "int16", "uint16", "uint32", "uint64"])
def test_dictionary_codes_of_any_width(form):
    highest = min(np.iinfo(form).max, 40_000)
    values = pa.array(map(str, range(highest + 1)))
    column = pa.DictionaryArray.from_arrays(pa.array([highest, None, 0], form), values)
    assert wf.pack(column).tolist() == [str(highest), None, "0"]
    with pytest.raises(ValueError, match="outside its dictionary"):
        wf.pack(pa.DictionaryArray.from_arrays(column.indices, values[:9], safe=False))


def test_arrow_memory_is_given_back(en):
    before = pa.total_allocated_bytes()
    column = pa.array(["cat", None, "x" * 99] * 500)
    for form in column, in_chunks(column), in_chunks(column.dictionary_encode()):
        assert en.predict(form).sum() == 500
    del column, form
    assert pa.total_allocated_bytes() <= before


@pytest.mark.parametrize("marker", [None, "n/a"])
def test_string_dtype_with_long_strings_and_any_marker(marker):
    strings = ["", marker, "é" * 400_000, "cat", "x" * 70] * 3
    array = np.array(strings[::-1], np.dtypes.StringDType(na_object=marker))[::-1]
    assert wf.pack(array).tolist() == strings


def test_sets_and_dictionary_keys(en):
    assert en.predict({"cat"}).tolist() == en.predict({"cat": 1}.keys()).tolist() == [True]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("word", r"not one string: pass \[word\]"),
        (b"word", "not one string"),
        (5, "collection of strings, not int"),
        (["a", ["b"]], "row 1 has type list"),
        (np.array([["a"]]), "one-dimensional"),
        (pd.DataFrame({"a": ["x"]}), "one column"),
        (pa.table({"a": ["x"]}), "one column"),
        (pa.array([1]), "not an Arrow int64"),
        (pa.array([1]).dictionary_encode(), "not an Arrow int64"),
        (pa.array([np.nan, 1.0]), "not an Arrow float64"),
        (pa.array([["a"]]), "not an Arrow list"),
        (["a", np.array([1])], "row 1 has type ndarray"),
    ],
)
def test_wrong_types_say_what_to_pass(en, words, message):
    with pytest.raises(TypeError, match=message):
        en.predict(words)


def test_wrong_types_from_polars_say_what_to_pass(en):
    with pytest.raises(TypeError, match="one column"):
        en.predict(polars_series(["x"]).to_frame())
    with pytest.raises(TypeError, match="not an Arrow int8"):
        en.predict(polars_series([None, 1], "Int8"))


@pytest.mark.parametrize("workers", [1, 2])
@pytest.mark.parametrize("make", [list, iter])
def test_a_wrong_type_names_its_row_within_the_whole_input(en, make, workers):
    with pytest.raises(TypeError, match="row 200000 has type dict"):
        en.predict(make(["a"] * 200_000 + [{}]), workers=workers)


@pytest.mark.parametrize("workers", [0, -2])
def test_wrong_workers(en, workers):
    with pytest.raises(ValueError, match="workers"):
        en.predict(["a"], workers=workers)


def test_packed_wraps_without_copying_and_selects():
    data, offsets = np.frombuffer(b"..catdog", np.uint8), np.array([2, 5, 5, 8])
    packed = wf.Packed(data, offsets)
    assert np.shares_memory(packed.data, data)
    assert np.shares_memory(packed.offsets, offsets)
    assert list(packed) == pickle.loads(pickle.dumps(packed)).tolist() == ["cat", "", "dog"]
    assert (packed[-1], packed[::-2].tolist()) == ("dog", ["dog", "cat"])
    assert packed[np.array([True, False, False])].tolist() == ["cat"]
    with pytest.raises(IndexError):
        packed[3]


@pytest.mark.parametrize("offsets", [[], [-1, 2], [0, 4], [0, 3, 2], [[0, 1]]])
def test_invalid_offsets_are_refused(offsets):
    with pytest.raises(ValueError, match="offsets"):
        wf.Packed(b"abc", offsets)


def test_offsets_are_checked_again_when_read(en):
    packed = wf.pack(["cat"] * 1000)
    packed.offsets[700] = 1 << 40
    for method in en.predict, en.scan:
        with pytest.raises(ValueError, match="invalid offsets at row 699"):
            method(packed)


def test_views_are_read_whatever_lies_around_their_strings(en, family_words):
    strings = [text[:40] for text in varied(family_words, 3000, 5) if text.isprintable()]
    column = pa.array(strings, pa.string_view())
    views = np.frombuffer(column.buffers()[1], np.uint8).reshape(-1, 16).copy()
    unused = np.arange(16) >= 4 + views[:, :1]
    views[unused] = np.random.default_rng(0).choice([0x20, 0xA9, 0xC3], unused.sum())
    for rows in (
        np.arange(len(strings)),
        np.arange(len(strings)) // 5,
        np.arange(len(strings))[::-7],
    ):
        buffers = [None, pa.py_buffer(views[rows]), *column.buffers()[2:]]
        chosen = pa.Array.from_buffers(column.type, len(rows), buffers)
        for method in en.classify, en.plausibility:
            assert method(chosen).tolist() == method([strings[row] for row in rows]).tolist()


@pytest.mark.parametrize("size", [256, 257, 30_000])
def test_views_may_all_share_one_string(en, size):
    text = "\ufdfa" * (size // 3) + "a" * (size % 3)
    column = pa.array([text, "padding" * 10_000], pa.string_view())
    views = pa.py_buffer(column.buffers()[1].to_pybytes()[:16] * 300)
    shared = pa.Array.from_buffers(column.type, 300, [None, views, *column.buffers()[2:]])
    assert en.classify(shared).tolist() == en.classify([text]).tolist() * 300


def test_views_of_short_strings_in_one_buffer_or_several(en, family_words):
    strings = [
        None if row % 11 == 0 else word * (1 + row % 97 // 90 * 7)
        for row, word in enumerate(family_words)
    ]
    column = polars_series(strings)
    for rows in np.arange(3, len(strings)), np.random.default_rng(0).permutation(len(strings)):
        assert (
            en.classify(column[rows]).tolist()
            == en.classify([strings[row] for row in rows]).tolist()
        )
