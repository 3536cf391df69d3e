"""How many wrong characters to expect in a token. All models share one table, and scale it."""

from __future__ import annotations

import json
import os
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from wordclf_fast._native import constants as c
from wordclf_fast._native.tables import CostTable
from wordclf_fast.model.stages.base import require
from wordclf_fast.model.stages.foreign import foreign_words_table
from wordclf_fast.model.stages.markup import markup_table

FITTED = os.path.join(os.path.dirname(__file__), "..", "..", "models", "quality.json")
"""Written by data/fit_quality.py, and from FAMILIAR on by data/fit_scales.py."""


@dataclass(frozen=True, repr=False)
class Scale:
    """Brings the errors that a model finds in words to the scale of `en`."""

    gain: float = 1.0  # a factor
    allowance: float = 0.0  # then taken off for each character, since clean text has unlisted words

    def __post_init__(self) -> None:
        require(0 < self.gain <= 10 and abs(self.allowance) <= 1, "the scale of quality")


def is_scaled(kinds: NDArray[np.integer[Any]]) -> NDArray[np.bool_]:
    """The other kinds cost the same under any list: their shape or language gives them away."""
    return (kinds < c.INITIALS) | (kinds >= c.UNLISTED) & (kinds < c.QUOTED) | (kinds >= c.FAMILIAR)


def cost_table(
    errors: ArrayLike, stray_sign: float, lone_sign: float, scale: Scale | None = None
) -> CostTable:
    """``errors`` is by kind, then by length from 1. Longer tokens go on at the last one's rate."""
    by_length, kinds = np.asarray(errors, float).T, np.arange(c.KINDS)
    spaces = kinds < c.SEGMENT  # any other token stands for the space after it too
    lengths = np.arange(c.LENGTHS)[:, None]
    fitted = lengths.clip(1, len(by_length))
    characters = lengths + spaces
    expected = by_length[fitted[:, 0] - 1] * characters / (fitted + spaces)
    if scale:
        scaled = scale.gain * expected - scale.allowance * characters
        expected = np.where(is_scaled(kinds), scaled, expected)
    steps = np.rint(expected * c.ERROR_STEPS).astype(np.int64)
    return CostTable(
        by_token=np.ascontiguousarray((characters.astype(np.int64) << 32) + steps),
        stray_sign=round(stray_sign * c.ERROR_STEPS),
        lone_sign=round(lone_sign * c.ERROR_STEPS),
        foreign_words=foreign_words_table(),
        markup_names=markup_table(),
    )


@lru_cache(16)
def fitted_costs(scale: Scale | None) -> CostTable:
    with open(FITTED, "rb") as file:
        return cost_table(**json.load(file), scale=scale)
