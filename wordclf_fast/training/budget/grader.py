"""Fit the grader, whose cost for a string is the number of planes that it must pass.

It starts as a logistic model of words against non-words. But what matters is not whether a string
is a word: a word on a heavy stem can afford a depth that a lone word cannot. So it is then refined
on each string's *utility* at each depth: for a word, what the whole filter gains by it, bits paid
for; for a non-word, the chance that it gets through.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from wordclf_fast._native.constants import FIXED_WEIGHTS, NO_COST
from wordclf_fast._native.features import Design
from wordclf_fast._native.numbering import Numbering
from wordclf_fast.engine.keys import symbols
from wordclf_fast.model.model import Model
from wordclf_fast.model.recipe import Recipe
from wordclf_fast.model.stages.ribbon import REJECT, Grader
from wordclf_fast.training.budget.minimise import minimise
from wordclf_fast.training.budget.pricing import Floats, plan_planes, plane_values
from wordclf_fast.training.budget.sample import Sample, trace
from wordclf_fast.training.budget.stems import Settlement
from wordclf_fast.training.language import bigrams

_NONWORDS_PER_WORD = 4  # time and memory grow with this
_CHUNK = 1 << 14
Loss = Callable[[Floats], tuple[float, Floats]]


class GraderFit:
    def __init__(self, model: Model, sample: Sample, recipe: Recipe, stems: Numbering) -> None:
        assert model.grader
        self.blank, self.penalty = model.grader, recipe.score_penalty
        self.pairs = model.language.symbol_count**2
        strings, self.weights = sample.mixed(_NONWORDS_PER_WORD)
        self.words = len(sample.words)
        blank = replace(self.blank, weights=bytes(FIXED_WEIGHTS + recipe.ending_weights))
        hashes, features = trace(replace(model, grader=blank), strings, "key_hash", "features")
        self.stems = stems.find(hashes)
        coded = symbols(model.engine(), strings)
        self.design = Design(
            bigrams(coded, model.language.symbol_count),
            coded.offsets,
            features + np.uint16(self.pairs),
            self.pairs + len(blank.weights),
        )
        self.mass = self.design.transposed_times(abs(self.weights))
        self.coefficients = np.zeros(self.design.columns)
        self._descend(self._logistic_loss(), self.penalty, 20)

    def grader(self) -> Grader:
        eighths = np.clip(np.rint(8 * self.coefficients), -127, 127)
        return replace(
            self.blank,
            bigrams=(eighths[: self.pairs] + NO_COST).astype(np.uint8).tobytes(),
            weights=eighths[self.pairs :].astype(np.int8).tobytes(),
        )

    def refine(self, settled: Settlement) -> None:
        """``settled`` must be that of the current grader."""
        self.blank = replace(self.blank, bias=settled.grader.bias)
        base = (self.blank.bias - 3.5) / 8
        utility = self._utility(settled.gains, settled.price, settled.word_weights) / settled.price
        grid = utility.shape[1]
        first, flat = np.arange(len(utility)) * grid, utility.ravel()

        def loss(costs: Floats) -> tuple[float, Floats]:
            """A quadratic B-spline through the utilities, which start at depth -1."""
            place = np.clip(costs + base + 1, 0.51, grid - 1.51)
            nearest = np.rint(place)
            at, offset = first + nearest.astype(np.intp), place - nearest
            before, here, after = flat[at - 1], flat[at], flat[at + 1]
            slope, bend = (after - before) / 2, before - 2 * here + after
            value = here + bend / 8 + offset * (slope + offset * bend / 2)
            return -float(value.sum()), -(slope + bend * offset)

        self._descend(loss, self.penalty / 2, 15)

    def _logistic_loss(self) -> Loss:
        """Words that share a stem share its bits, so they count for less."""
        weights, signs = abs(self.weights), np.sign(self.weights)
        words, stems = weights[: self.words], self.stems[: self.words]
        shared = words * np.bincount(stems, words)[stems] ** -0.7
        words[:] = shared * words.sum() / shared.sum()

        def loss(costs: Floats) -> tuple[float, Floats]:
            odds = np.exp2(np.clip(signs * costs, -40, 40))
            slopes = np.log(2) * signs * weights * odds / (1 + odds)
            return float((weights * np.log1p(odds)).sum()), slopes

        return loss

    def _utility(
        self, gains: Floats, price: float, word_weights: NDArray[np.int64]
    ) -> NDArray[np.float32]:
        """[string][depth + 1], from depth -1 to three past the last plane."""
        planes = len(gains) - 1
        utility = np.zeros((len(self.weights), planes + 5), np.float32)
        eighths = np.rint(8 * self.coefficients)
        costs = self.design.times(eighths)[: self.words] + self.grader().bias
        depths = np.frombuffer(self.blank.depths, np.uint8)
        depths = depths[np.clip(costs // 4, 0, len(depths) - 1).astype(int)]
        for start in range(0, self.words, _CHUNK):
            rows = slice(start, min(start + _CHUNK, self.words))
            weights = word_weights[rows]
            others = gains[:, self.stems[rows]] - weights * (depths[rows] == np.c_[: planes + 1])
            without = plane_values(others, price)[0]
            for depth in range(planes + 1):
                joined = others + weights * (np.c_[: planes + 1] == depth)
                # Only differences between depths matter, and they may be tiny beside the word.
                utility[rows, depth + 1] = plane_values(joined, price)[0] - without - weights
            utility[rows, planes + 2 :] = -weights[:, None]
        reach = np.vstack([plan_planes(gains, price).reach.T, 0.5 ** np.arange(planes + 1)])
        passes = reach.astype(np.float32)[self.stems[self.words :]]
        utility[self.words :, 1 : planes + 2] = passes * self.weights[-1]
        utility[:, 0] = utility[:, 1]
        if self.blank.depths[-1] != REJECT:
            utility[:, planes + 2 :] = utility[:, planes + 1, None]
        return utility

    def _descend(self, loss: Loss, penalty: float, steps: int) -> None:
        scale = (
            0.1 * self.mass + penalty + 3
        ) ** -0.5  # so that rare and common features move alike

        def objective(scaled: Floats) -> tuple[float, Floats]:
            coefficients = scaled * scale
            value, slopes = loss(self.design.times(coefficients))
            gradient = self.design.transposed_times(slopes) + penalty * coefficients
            return value + penalty * (coefficients**2).sum() / 2, gradient * scale

        self.coefficients = minimise(objective, self.coefficients / scale, steps) * scale
