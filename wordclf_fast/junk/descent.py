"""Fit one script's weights to real and junk strings."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wordclf_fast._native import constants as c
from wordclf_fast._native import kernel
from wordclf_fast._native.junk_fit import Examples
from wordclf_fast._native.tables import Tables
from wordclf_fast.engine.keys import symbols
from wordclf_fast.engine.packed import Packed
from wordclf_fast.model.stages.junk import Scorer, as_weights, junk_table

Floats = NDArray[np.float32]

_ALL_SMALL = 0b01010101  # the casing within a run of small letters


class Rates(NamedTuple):
    """AdaGrad's first step, in nats, for the weights of each table. 0 leaves a table as it is."""

    pairs: float
    triples: float
    patterns: float  # casings and repeats
    sizes: float
    parts: float  # offsets, floors, caps and the weight for several parts

    def scaled(self, factor: float) -> Rates:
        return Rates(*(factor * rate for rate in self))

    def by_weight(self) -> Floats:
        starts = [c.PAIRS_AT, c.TRIPLES_AT, c.CASINGS_AT, c.SIZES_AT, c.OFFSETS_AT, c.WEIGHTS]
        return np.repeat(np.array(self, np.float32), np.diff(starts))


def codes_of(scorer: Scorer, strings: Packed) -> Packed:
    """The strings as the kernel reads them for this scorer."""
    return symbols(kernel.Engine(Tables(junk=junk_table([scorer]))), strings, c.CODE_FORM)


def in_nats(weights: bytes) -> Floats:
    return np.frombuffer(weights, np.int8).astype(np.float32) / np.float32(c.WEIGHT_STEPS)


def descend(
    examples: Examples,
    start: Floats,
    importance: Floats,
    passes: Iterable[tuple[Rates, NDArray[np.int64]]],
) -> bytes:
    """Each pass takes the listed rows in turn. Junk has a negative importance."""
    nats = start.copy()
    squares = np.ones_like(nats)  # not 0, or a weight's first step would be large for any slope
    for rates, rows in passes:
        examples.descend(nats, squares, rates.by_weight(), rows, importance)
    return _rounded(nats)


def _rounded(nats: Floats) -> bytes:
    """Most letters have the same casing and repeat, whose rounding errors would add up.

    Each letter has one weight from every table, so those errors can be moved into the pairs, and
    the pairs' own into the triples.
    """
    pairs, triples, casings, repeats, _ = np.split(
        nats, [c.TRIPLES_AT, c.CASINGS_AT, c.REPEATS_AT, c.SIZES_AT]
    )
    for table, usual in (casings, _ALL_SMALL), (repeats, 0):
        error = table[usual] - as_weights(table[usual]) / c.WEIGHT_STEPS
        table -= error
        pairs += error
    triples += np.tile(pairs - as_weights(pairs) / c.WEIGHT_STEPS, c.SYMBOLS)
    return as_weights(nats).tobytes()
