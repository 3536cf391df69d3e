"""What a stem is worth, and how many bits to spend on it.

A stem's *weight* is its words less its non-words: what accepting it gains. A stranger passes a
filter with chance p. Making a stem pass with chance q instead takes KL(q, p) nats of table, at
best. If a nat costs `price`, the best q for weight w has odds p / (1 - p) * exp(w / price), and the
stem is then worth price * log(1 - p + p * exp(w / price)). So heavy stems are stored for certain,
light ones only where it comes cheap, and common non-words are kept out. The price is whatever
spends the budget.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

_LOWEST_PRICE = 1e-6


def worth(weight: Floats, price: float, chance: float = 0.5) -> Floats:
    low, high = np.log1p(-chance), np.log(chance) + weight / price
    value: Floats = price * (
        np.maximum(low, high) + np.log1p(np.exp(-np.minimum(abs(high - low), 50)))
    )
    return value


def purchase(weight: Floats, price: float, chance: float = 0.5) -> tuple[Floats, Floats]:
    """The best chance of passing, and its cost in bits."""
    logit = np.clip(weight / price + np.log(chance / (1 - chance)), -30, 30)
    passes = 1 / (1 + np.exp(-logit))
    nats = passes * logit - np.log1p(np.exp(logit)) - passes * np.log(chance / (1 - chance))
    return passes, (nats - np.log1p(-chance)) / np.log(2)


def clearing_price(bits_at: Callable[[float], float], bits: float) -> float:
    low, high = _LOWEST_PRICE, 1e4
    for _ in range(12):
        middle = (low * high) ** 0.5
        low, high = (middle, high) if bits_at(middle) > bits else (low, middle)
    return high


class Terms(NamedTuple):
    price: float
    chance: float


def best_terms(weights: Floats, strangers: float, bits: float) -> Terms:
    """The most accurate terms if all strings have the same chance. ``strangers`` is a weight."""
    rounded, counts = np.unique(np.rint(weights * 16) / 16, return_counts=True)

    def outcome(chance: float) -> tuple[float, Terms]:
        price = clearing_price(lambda at: (counts * purchase(rounded, at, chance)[1]).sum(), bits)
        gain = (counts * rounded * purchase(rounded, price, chance)[0]).sum() + chance * strangers
        return gain, Terms(price, chance)

    price, chance = max(map(outcome, 2 ** -np.arange(0.5, 20.1, 0.125)))[1]
    # Even if every stem fits, space has a price: the non-words that it could reject.
    return Terms(max(price, -strangers * chance / max(len(weights), 1), _LOWEST_PRICE), chance)


def plane_values(gains: Floats, price: float) -> Floats:
    """values[j] is what a stem gains by passing j planes; gains[j] by strings of depth j."""
    values = gains.copy()
    for plane in range(len(gains) - 1, 0, -1):
        values[plane - 1] += worth(values[plane], price)
    return values


class Plan(NamedTuple):
    values: Floats
    reach: Floats  # [j][stem]: the chance of passing j planes
    bits: Floats  # by plane


def plan_planes(gains: Floats, price: float) -> Plan:
    values = plane_values(gains, price)
    reach, bits = np.ones_like(gains), np.zeros(len(gains) - 1)
    for plane in range(len(bits)):
        passes, cost = purchase(values[plane + 1], price)
        bits[plane] = (reach[plane] * cost).sum()
        reach[plane + 1] = reach[plane] * passes
    return Plan(values, reach, bits)
