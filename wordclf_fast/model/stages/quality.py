"""How many wrong characters to expect in a token. All models share this table."""

from __future__ import annotations

import json
import os
from functools import cache

import numpy as np
from numpy.typing import ArrayLike

from wordclf_fast._native.constants import ERROR_STEPS, KINDS, LENGTHS
from wordclf_fast._native.tables import CostTable

FITTED = os.path.join(os.path.dirname(__file__), "..", "..", "models", "quality.json")
"""Written by data/fit_quality.py."""


def cost_table(errors: ArrayLike, stray_sign: float, lone_sign: float) -> CostTable:
    """``errors`` is by kind, then by length from 1. Longer tokens go on at the last one's rate."""
    by_length = np.asarray(errors, float).T
    characters = np.arange(1, LENGTHS + 1)[:, None]  # with a space
    known = np.arange(LENGTHS).clip(1, len(by_length))
    steps = np.rint(by_length[known - 1] * characters / (known[:, None] + 1) * ERROR_STEPS)
    costs = characters.astype(np.uint64) << 32 | steps.astype(np.uint64)
    return CostTable(
        by_token=np.ascontiguousarray(costs).reshape(LENGTHS, KINDS),
        stray_sign=round(stray_sign * ERROR_STEPS),
        lone_sign=round(lone_sign * ERROR_STEPS),
    )


@cache
def fitted_costs() -> CostTable:
    with open(FITTED, "rb") as file:
        return cost_table(**json.load(file))
