"""The compiled writer of rows, against Python's formatting."""

import numpy as np
import pytest

from wordclf_fast._native import row_text


@pytest.mark.parametrize("decimals", [0, 2, 4])
def test_numbers_are_rounded_as_python_rounds_them(decimals):
    wide = np.random.default_rng(0).standard_cauchy(5000).astype(np.float32)
    shares = [np.arange(count + 1) / count for count in (7, 32, 160, 20_000)]
    values = np.concatenate([wide, *shares, [0.004, -0.996, 3e38, 999999.9, 99_999_999_999_999]])
    text = row_text.join([(b"", values, decimals), b"\n"], np.ones(len(values), bool))
    assert bytes(text).decode().split() == [f"{value:.{decimals}f}" for value in values]


def test_chosen_rows_are_joined_and_bare_ones_keep_only_their_ends():
    rng = np.random.default_rng(1)
    text = rng.bytes(300)
    starts, ends = np.sort(rng.integers(0, 301, (2, 500), np.int32), 0)
    chosen, bare, missing = rng.random((3, 500)) < 0.5
    columns = [(text, starts, ends), (b"null", np.where(missing, np.nan, 7), 0), b";"]
    assert row_text.join(columns, chosen, bare) == b"".join(
        text[starts[row] : ends[row]] + (b"null" if missing[row] else b"7") * int(~bare[row]) + b";"
        for row in np.flatnonzero(chosen)
    )


def test_a_slice_outside_its_text_is_an_error():
    with pytest.raises(IndexError):
        row_text.join([(b"ab", np.int32([1]), np.int32([3]))], np.ones(1, bool))
