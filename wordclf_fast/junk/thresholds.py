"""What each threshold of the junk score would flag."""

from __future__ import annotations

import math

import numpy as np
from numpy.typing import NDArray

from wordclf_fast._native import constants as c
from wordclf_fast._native import kernel
from wordclf_fast.engine import batch
from wordclf_fast.engine.packed import Packed
from wordclf_fast.junk.descent import Floats


def deciding_scores(engine: kernel.Engine, strings: Packed) -> Floats:
    """Each string's score, or infinity for one that no threshold makes junk, such as a word."""
    at_risk = batch.run(engine, batch.CLASSIFY, strings, 1, math.inf) == c.JUNK
    return np.where(at_risk, batch.run(engine, batch.PLAUSIBILITY, strings), np.float32(np.inf))


def count_flagged(scores: Floats, thresholds: NDArray[np.floating]) -> NDArray[np.intp]:
    return np.searchsorted(np.sort(scores), thresholds)
