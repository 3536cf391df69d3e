"""The stages of the default model on a budget, and the calibration of any such model."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from wordclf_fast._native import kernel
from wordclf_fast.model.stages.base import require
from wordclf_fast.model.stages.language import Language

FIXED_WEIGHTS = 25 + 14 * 8  # as src/scorer.pxd lays them out
MOST_PLANES = 24
REJECT = 255


@dataclass(frozen=True)
class Scorer:
    """A string's cost, in eighths of a plane, and the depth that each half plane of cost asks."""

    bias: int
    bigrams: bytes  # offset by 128; empty if all are 0
    weights: bytes  # signed; empty if all are 0
    depths: bytes

    def __post_init__(self) -> None:
        require(abs(self.bias) < 1 << 16 and 0 < len(self.depths) <= 64, "the scorer")
        require(
            not self.weights or FIXED_WEIGHTS < len(self.weights) < 1 << 15, "the scorer's size"
        )

    def bind(self, engine: kernel.Engine, language: Language) -> None:
        bigrams = self.bigrams or b"\x80" * len(language.log_odds)
        weights = self.weights or bytes(FIXED_WEIGHTS + 1)
        engine._bind_scorer(language.widen(bigrams), weights, self.bias, self.depths)


@dataclass(frozen=True)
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

    def bind(self, engine: kernel.Engine, language: Language) -> None:
        engine._bind_ribbon([plane + bytes(8) for plane in self.planes])


@dataclass(frozen=True)
class Calibration:
    """For each evidence code from the first grade's on, two logarithms as int16."""

    log_ratios: bytes  # of P(code | word) / P(code | non-word)
    log_shares: bytes  # of P(code | word)

    PER_NAT = 256
    NEVER = -32768  # no word has this code

    def __post_init__(self) -> None:
        require(0 < len(self.log_shares) == len(self.log_ratios) <= 256, "the calibration")
        require(len(self.log_ratios) % 4 == 0, "the calibration")

    @property
    def ratios(self) -> NDArray[np.float64]:
        logs = np.frombuffer(self.log_ratios, "<i2")
        return np.where(logs == self.NEVER, 0, np.exp(logs / self.PER_NAT))

    @property
    def shares(self) -> NDArray[np.float64]:
        shares: NDArray[np.float64] = np.exp(np.frombuffer(self.log_shares, "<i2") / self.PER_NAT)
        return shares / float(shares.sum())
