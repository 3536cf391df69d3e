"""The stages of the default model on a budget, and the calibration of any such model."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from wordclf_fast._native.constants import FIXED_WEIGHTS, MOST_PLANES, NO_COST
from wordclf_fast._native.tables import GraderTable
from wordclf_fast.model.stages.base import ALREADY_MAPPED, require
from wordclf_fast.model.stages.language import Language

REJECT = 255  # a depth past the last plane


@dataclass(frozen=True, repr=False)
class Grader:
    """A string's cost, in eighths of a plane, and the depth that each half plane of cost asks."""

    bias: int
    bigrams: bytes  # offset by NO_COST; empty if all are 0
    weights: bytes  # signed; empty if all are 0
    depths: bytes

    def __post_init__(self) -> None:
        require(abs(self.bias) < 1 << 16 and 0 < len(self.depths) <= 64, "the grader")
        require(
            not self.weights or FIXED_WEIGHTS < len(self.weights) < 1 << 15, "the grader's size"
        )

    def kernel_table(self, language: Language) -> GraderTable:
        bigrams = self.bigrams or bytes([NO_COST]) * language.symbol_count**2
        weights = self.weights or bytes(FIXED_WEIGHTS + 1)
        depths = self.depths.ljust(128, b"\0") + ALREADY_MAPPED
        return GraderTable(
            bigrams=language.widen(bigrams),
            weights=weights,
            bias=self.bias,
            grades=len(self.depths),
            depths=depths,
        )


@dataclass(frozen=True, repr=False)
class Ribbon:
    sizes: bytes  # of each plane in bytes, as uint32
    bits: bytes

    def __post_init__(self) -> None:
        sizes = np.frombuffer(self.sizes, "<u4")
        in_range = len(sizes) <= MOST_PLANES and (sizes >= 8).all() and (sizes < 1 << 28).all()
        require(in_range and sizes.sum() == len(self.bits), "the ribbon filter")

    @property
    def planes(self) -> list[bytes]:
        ends = np.cumsum(np.frombuffer(self.sizes, "<u4")).tolist()
        return [self.bits[start:end] for start, end in zip([0, *ends], ends, strict=False)]

    def kernel_table(self) -> list[bytes]:
        return [plane + bytes(8) for plane in self.planes]


@dataclass(frozen=True, repr=False)
class Calibration:
    """For each evidence code from the first grade's on, two logarithms as int16."""

    log_ratios: bytes  # of P(code | word) / P(code | non-word)
    log_shares: bytes  # of P(code | word)

    LOG_SCALE = 256  # so that int16 spans 128 nats each way
    NEVER = -32768  # no word has this code

    def __post_init__(self) -> None:
        require(0 < len(self.log_shares) == len(self.log_ratios) <= 256, "the calibration")
        require(len(self.log_ratios) % 4 == 0, "the calibration")

    @property
    def ratios(self) -> NDArray[np.float64]:
        logs = np.frombuffer(self.log_ratios, "<i2")
        return np.where(logs == self.NEVER, 0, np.exp(logs / self.LOG_SCALE))

    @property
    def shares(self) -> NDArray[np.float64]:
        shares: NDArray[np.float64] = np.exp(np.frombuffer(self.log_shares, "<i2") / self.LOG_SCALE)
        return shares / float(shares.sum())
