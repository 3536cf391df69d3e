"""The stems that may be worth an equation, and the depth that a budget lets them have."""

from __future__ import annotations

from dataclasses import replace
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wordclf_fast._native.constants import MOST_PLANES
from wordclf_fast._native.numbering import Numbering
from wordclf_fast.model.model import Model
from wordclf_fast.model.recipe import Recipe
from wordclf_fast.model.stages.ribbon import Grader
from wordclf_fast.training.budget.pricing import Floats, best_terms, clearing_price, plan_planes
from wordclf_fast.training.budget.sample import Sample, trace

_MOST_BITS = 20  # for each stem; more would change nothing that can be measured
_PRICELESS = 1000  # the weight of a word that must not be missed
_PRICED_STEMS = 30_000  # a sample this large sets the price to about 1%


class Settlement(NamedTuple):
    """A grader whose bias suits the budget, and what follows from it."""

    grader: Grader
    gains: Floats  # [depth][stem]: the weight of the stem's strings that need just so many planes
    word_weights: NDArray[np.int64]
    bits: float
    price: float


class Stems:
    """Those of words, then those of common non-words."""

    def __init__(
        self, model: Model, sample: Sample, recipe: Recipe, room: int, complete: bool
    ) -> None:
        self.sample, self.load = sample, recipe.plane_load
        self.word_weights = sample.counts * (_PRICELESS if complete else 1)
        (of_words,) = trace(model, sample.words, "key_hash")
        (of_nonwords,) = trace(model, sample.nonwords, "key_hash")
        every = Numbering(len(of_words) + len(of_nonwords))
        self.word_stems, nonword_stems = every.add(of_words), every.add(of_nonwords)
        self.with_words = int(self.word_stems.max()) + 1
        hits = np.bincount(nonword_stems, minlength=len(every))
        weights = -sample.nonword_weight * hits.astype(float)
        weights[: self.with_words] += np.bincount(self.word_stems, sample.counts)
        terms = best_terms(weights[weights > 0], weights[weights <= 0].sum(), 8 * room)
        self.depth = min(-float(np.log2(terms.chance)), _MOST_BITS)
        self.planes = min(round(self.depth) + 3, MOST_PLANES, max(room // 48, 1))

        # One sighting says little of a non-word's next ones, so it is not counted.
        kept = (hits >= 3) & (
            (hits - 1) * sample.nonword_weight > recipe.least_weight * terms.price
        )
        kept[: self.with_words] = True
        hashes = np.empty(len(every), np.uint64)
        hashes[self.word_stems], hashes[nonword_stems] = of_words, of_nonwords
        self.hashes = hashes[kept]
        self.numbering = Numbering(len(self.hashes))
        self.numbering.add(self.hashes)
        on_kept = kept[nonword_stems]
        self.nonwords = sample.nonwords[on_kept]
        self.nonword_stems = self.numbering.find(of_nonwords[on_kept])
        self.nonword_weights = np.full(len(self.hashes), sample.nonword_weight)
        self.nonword_weights[self.with_words :] *= 1 - 1 / hits[kept][self.with_words :]
        self.strangers = sample.nonwords[np.flatnonzero(~on_kept[:200_000])]
        self.stranger_weight = sample.total - self.nonword_weights[self.nonword_stems].sum()
        if not len(self.strangers):
            self.strangers = sample.nonwords[:200_000]

    def settle(self, model: Model, size: int) -> Settlement:
        """Deeper planes let fewer strangers through, but leave room for fewer stems."""
        grader = model.grader
        assert grader
        bits = max(
            min(8 * (size - 4 * self.planes) * self.load, _MOST_BITS * self.with_words + 1000), 0
        )
        words, nonwords, strangers = (
            trace(model, strings, "cost")[0]
            for strings in (self.sample.words, self.nonwords, self.strangers)
        )
        by_grade = np.minimum(np.frombuffer(grader.depths, np.uint8), self.planes + 1).astype(
            np.intp
        )

        def depths(costs: NDArray[np.int32], shift: int) -> NDArray[np.intp]:
            return np.asarray(by_grade.take((costs + shift) >> 2, mode="clip"))

        def gains(shift: int, stride: int) -> Floats:
            """For every stride-th stem. They come in no order, so that is a fair sample."""

            def tally(costs: NDArray[np.int32], stems: NDArray[np.int32], weights: Any) -> Floats:
                rows, width = stems % stride == 0, -(-len(self.hashes) // stride)
                cells = depths(costs[rows], shift) * width + stems[rows] // stride
                counted = np.bincount(
                    cells, None if weights is None else weights[rows], (self.planes + 2) * width
                )
                return counted.reshape(self.planes + 2, -1)[:-1].astype(float)

            against: Floats = (
                tally(nonwords, self.nonword_stems, None) * self.nonword_weights[::stride]
            )
            return tally(words, self.word_stems, self.word_weights) - against

        stride = len(self.hashes) // _PRICED_STEMS + 1

        @cache
        def outcome(shift: int) -> tuple[float, float]:
            some, needed = gains(shift, stride), depths(strangers, shift)
            price = clearing_price(lambda at: stride * plan_planes(some, at).bits.sum(), bits)
            leaked = self.stranger_weight * np.mean(0.5**needed * (needed <= self.planes))
            accepted = stride * (plan_planes(some, price).reach * some).sum() - leaked
            # Even if every stem fits, space has a price: the non-words that it could reject.
            return accepted, max(price, leaked / self.with_words)

        shift = 0
        for step in 8, 4, 2, 1:
            while (
                best := max(shift, shift - step, shift + step, key=lambda at: outcome(at)[0])
            ) != shift:
                shift = best
        settled = replace(grader, bias=grader.bias + shift)
        return Settlement(settled, gains(shift, 1), self.word_weights, bits, outcome(shift)[1])
