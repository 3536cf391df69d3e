"""Fit the default design: a scorer that sets each string's depth, then the planes."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wordclf_fast import _banding
from wordclf_fast._numbering import Numbering
from wordclf_fast.classifier import Classifier
from wordclf_fast.model import Model
from wordclf_fast.recipe import Recipe
from wordclf_fast.stages.base import FIRST_GRADE
from wordclf_fast.stages.ribbon import MOST_PLANES, REJECT, Ribbon, Scorer
from wordclf_fast.stages.words import Listed
from wordclf_fast.training.economy import Floats, best_terms, plan_planes, plane_price
from wordclf_fast.training.sample import Progress, Sample, trace
from wordclf_fast.training.scorer import ScorerFit

_COMPLETE_BITS = np.log2(100)  # a word: enough to hold them all at 1% false positives
_MOST_BITS = 20  # a stem; more would change nothing that can be measured
_SMALLEST_FOR_SCORER = 6000  # bytes, for 30 symbols; it grows with the bigram table
_MOST_SEARCH = 1 << 34  # equations times paths
_COST_UNIT = 32  # of the solver, per nat


def ribbon_filler(
    model: Model, sample: Sample, recipe: Recipe, room: int, progress: Progress
) -> tuple[Model, Callable[[int], Model]]:
    progress("gathering stems", 0.62)
    stems = _Stems(replace(model, scorer=Scorer(0, b"", b"", b"\0")), sample, recipe, 8 * room)
    complete = 8 * (room + len(model.encode())) >= _COMPLETE_BITS * len(sample.words)
    planes = min(round(stems.depth) + 3, MOST_PLANES, max(room // 32, 1))
    by_grade = [grade // 2 for grade in range(2 * planes + 2)] + [planes if complete else REJECT]
    scorer = Scorer(8 * min(max(round(stems.depth), 1), planes) + 4, b"", b"", bytes(by_grade))
    model = replace(model, scorer=scorer)

    if recipe.score_passes and room >= _SMALLEST_FOR_SCORER * len(model.language.log_odds) / 900:
        fit = ScorerFit(model, sample, recipe, stems.numbering, stems.depth)
        for done in range(recipe.score_passes):
            progress("fitting the scorer", 0.65 + 0.15 * done / recipe.score_passes)
            if done:
                gains = stems.gains(model, planes)
                fit.refine(gains, plane_price(gains, stems.affordable(room - 1000)))
            model = replace(model, scorer=fit.scorer())
    gains = stems.gains(model, planes)

    def fill(size: int) -> Model:
        bits = stems.affordable(size - 4 * planes)
        solved = _solve(stems.hashes, gains, bits, recipe, complete, progress)
        sizes = np.array([len(plane) for plane in solved], "<u4")
        filled = replace(model, ribbon=Ribbon(sizes.tobytes(), b"".join(solved)))
        if complete and (missed := ~Classifier(filled).predict(sample.words)).any():
            filled = replace(filled, listed=Listed.of(sample.words[missed]))
        return filled

    return model, fill


class _Stems:
    """The stems that may be worth an equation: those of words, and those of common non-words."""

    def __init__(self, model: Model, sample: Sample, recipe: Recipe, bits: int) -> None:
        self.sample, self.load = sample, recipe.plane_load
        (of_words,) = trace(model, sample.words, "key_hash")
        (of_nonwords,) = trace(model, sample.nonwords, "key_hash")
        every = Numbering(len(of_words) + len(of_nonwords))
        word_stems, nonword_stems = every.add(of_words), every.add(of_nonwords)
        self.with_words = int(word_stems.max()) + 1
        hits = np.bincount(nonword_stems, minlength=len(every))
        weights = np.bincount(word_stems, sample.counts) - sample.nonword_weight * hits[: self.with_words]
        strangers = -sample.nonword_weight * hits[self.with_words :].sum()
        terms = best_terms(weights[weights > 0], strangers + weights[weights <= 0].sum(), bits)
        self.depth = min(-float(np.log2(terms.chance)), _MOST_BITS)

        # One sighting says little of a non-word's next ones, so it is not counted.
        kept = (hits - 1) * sample.nonword_weight > recipe.least_weight * terms.price
        kept &= hits >= 3
        kept[: self.with_words] = True
        hashes = np.empty(len(every), np.uint64)
        hashes[word_stems], hashes[nonword_stems] = of_words, of_nonwords
        self.hashes = hashes[kept]
        self.numbering = Numbering(len(self.hashes))
        self.numbering.add(self.hashes)
        self.nonwords = sample.nonwords[kept[nonword_stems]]
        self.word_stems = word_stems
        self.nonword_stems = self.numbering.find(of_nonwords[kept[nonword_stems]])
        self.discount = np.ones(len(self.hashes))
        self.discount[self.with_words :] -= 1 / hits[kept][self.with_words :]

    def affordable(self, size: int) -> float:
        """How many bits' worth of equations to put in ``size`` bytes."""
        return min(8 * size * self.load, _MOST_BITS * self.with_words + 1000)

    def gains(self, model: Model, planes: int) -> Floats:
        """[depth][stem]: the weight of the stem's strings that need just so many planes."""
        assert model.scorer
        depths = np.full(256, planes + 1)
        graded = np.minimum(np.frombuffer(model.scorer.depths, np.uint8), planes + 1)
        depths[FIRST_GRADE : FIRST_GRADE + 2 * len(graded)] = np.repeat(graded, 2)

        def tally(strings: Any, stems: NDArray[np.int32], weights: Any) -> NDArray[Any]:
            cells = depths[trace(model, strings, "evidence")[0]] * len(self.hashes) + stems
            counted = np.bincount(cells, weights, (planes + 2) * len(self.hashes))
            return counted.reshape(planes + 2, -1)[:-1]

        words = tally(self.sample.words, self.word_stems, self.sample.counts)
        nonwords = tally(self.nonwords, self.nonword_stems, None)
        gains: Floats = words - nonwords * self.discount * self.sample.nonword_weight
        return gains


def _solve(
    hashes: NDArray[np.uint64],
    gains: Floats,
    bits: float,
    recipe: Recipe,
    complete: bool,
    progress: Progress,
) -> list[bytes]:
    """Plane by plane, since a stem that fails one needs no place in the next."""
    price = plane_price(gains, bits)
    values, _, wanted = plan_planes(gains, price)
    spare = max(bits / recipe.plane_load / 8 - 8 * len(wanted), 0)
    sizes = 8 + (spare * (wanted + 1e-9) / (wanted + 1e-9).sum()).astype(int)
    beam = int(min(recipe.beam, max(_MOST_SEARCH // (bits + 1) // (1 + complete * 15), 1)))
    planes, alive = [], np.ones(len(hashes), bool)
    for plane, size in enumerate(8 * sizes):
        progress("solving the planes", 0.8 + 0.2 * sizes[:plane].sum() / sizes.sum())
        costs = np.clip(values[plane + 1] / price, -8, _banding.HEAVIEST / _COST_UNIT)
        rows = np.flatnonzero(alive & (abs(costs) >= min(recipe.least_weight, 1)))
        rows = rows[np.argsort(_banding.starts(hashes[rows], plane, size), kind="stable")]
        weights = np.sign(costs[rows]) * np.ceil(abs(costs[rows]) * _COST_UNIT)
        planes.append(_banding.solve(hashes[rows], weights.astype(np.int32), plane, size, beam))
        alive &= _banding.passing(hashes, plane, planes[-1])
    return planes
