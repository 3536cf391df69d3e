"""What the stages share."""

import numpy as np
from numpy.typing import NDArray

from wordclf_fast._native.constants import EVEN_ODDS, STEPS_PER_NAT

ALREADY_MAPPED = bytes(reversed(range(128)))
"""The upper half of a table for the kernel's map_ascii, which turns a byte 255 - n into n."""

_HUGE_PAGE = 1 << 21


def require(condition: object, what: str) -> None:
    if not condition:
        raise ValueError(f"{what} is invalid")


def aligned_zeros(size: int) -> NDArray[np.uint8]:
    """Memory that starts on a cache line or, if there is much of it, on a huge page."""
    unit = _HUGE_PAGE if size >= _HUGE_PAGE // 2 else 64
    memory = np.zeros(size + 2 * unit, np.uint8)  # NumPy asks for huge pages from 4 MiB up
    start = -memory.__array_interface__["data"][0] % unit
    return memory[start : start + size]


def aligned(table: bytes) -> NDArray[np.uint8]:
    copy = aligned_zeros(len(table))
    copy[:] = np.frombuffer(table, np.uint8)
    return copy


def log_odds_bytes(odds: NDArray[np.float64]) -> NDArray[np.uint8]:
    steps: NDArray[np.float64] = np.rint(np.log(odds) * STEPS_PER_NAT + EVEN_ODDS)
    return steps.clip(0, 255).astype(np.uint8)
