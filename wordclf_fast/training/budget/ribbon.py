"""Fit the default design: a grader that sets each string's depth, then the planes."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from wordclf_fast._native import ribbon_solver
from wordclf_fast.classifier import Classifier
from wordclf_fast.model.model import Model
from wordclf_fast.model.recipe import Recipe
from wordclf_fast.model.stages.ribbon import REJECT, Grader, Ribbon
from wordclf_fast.model.stages.words import Listed
from wordclf_fast.training.budget.grader import GraderFit
from wordclf_fast.training.budget.pricing import plan_planes
from wordclf_fast.training.budget.sample import Progress, Sample
from wordclf_fast.training.budget.stems import Settlement, Stems

_COMPLETE_BITS = np.log2(100)  # for each word: enough to hold them all at 1% false positives
_COMPLETE_BEAM = 64  # few equations are broken, so there is little to search for
_MOST_SEARCH = 1 << 33  # equations times paths
_COST_UNIT = 32  # of the solver, per nat


def ribbon_filler(
    model: Model, sample: Sample, recipe: Recipe, room: int, progress: Progress
) -> tuple[Model, Callable[[int], Model]]:
    progress("gathering stems", 0.62)
    complete = 8 * room >= _COMPLETE_BITS * len(sample.words)
    stems = Stems(replace(model, grader=Grader(0, b"", b"", b"\0")), sample, recipe, room, complete)
    depths = [grade // 2 for grade in range(2 * stems.planes + 2)]
    depths.append(stems.planes if complete else REJECT)
    model = replace(model, grader=Grader(round(8 * stems.depth) + 4, b"", b"", bytes(depths)))

    # The grader takes about a byte a bigram, and saves about a bit a stem.
    grader_size = model.language.symbol_count**2
    if recipe.score_passes and room >= 2 * grader_size and stems.with_words >= 6 * grader_size:
        recipe = replace(recipe, ending_weights=min(recipe.ending_weights, room // 24 + 1))
        fit = GraderFit(model, sample, recipe, stems.numbering)
        for done in range(1, recipe.score_passes):
            progress("fitting the grader", 0.65 + 0.15 * done / recipe.score_passes)
            fit.refine(stems.settle(replace(model, grader=fit.grader()), room - 1000))
        model = replace(model, grader=fit.grader())

    def fill(size: int) -> Model:
        settled = stems.settle(model, size)
        grader = _trimmed(settled.grader)
        planes = max((depth for depth in grader.depths if depth != REJECT), default=0)
        settled = settled._replace(gains=settled.gains[: planes + 1])
        solved = _solve(stems.hashes, settled, recipe, complete, progress)
        sizes = np.array([len(plane) for plane in solved], "<u4")
        filled = replace(model, grader=grader, ribbon=Ribbon(sizes.tobytes(), b"".join(solved)))
        if complete and (missed := ~Classifier(filled).predict(sample.words)).any():
            filled = replace(filled, listed=Listed.of(sample.words[missed]))
        return filled

    assert model.grader
    return replace(model, grader=_trimmed(model.grader)), fill


def _trimmed(grader: Grader) -> Grader:
    """Without weights, every string has the same grade, and only that one need be stored."""
    if grader.weights:
        return grader
    grade = min(max(grader.bias >> 2, 0), len(grader.depths) - 1)
    return Grader(0, b"", b"", grader.depths[grade : grade + 1])


def _solve(
    hashes: NDArray[np.uint64],
    settled: Settlement,
    recipe: Recipe,
    complete: bool,
    progress: Progress,
) -> list[bytes]:
    """Plane by plane, since a stem that fails one needs no place in the next."""
    price = settled.price
    values, _, wanted = plan_planes(settled.gains, price)
    spare = max(settled.bits / recipe.plane_load / 8 - 8 * len(wanted), 0)
    sizes = 8 + (spare * (wanted + 1e-9) / (wanted + 1e-9).sum()).astype(int)
    beam = int(
        min(recipe.beam, _COMPLETE_BEAM if complete else _MOST_SEARCH // (settled.bits + 1) + 1)
    )
    planes, alive = [], np.ones(len(hashes), bool)
    for plane, size in enumerate(8 * sizes):
        progress("solving the planes", 0.8 + 0.2 * sizes[:plane].sum() / sizes.sum())
        costs = np.clip(values[plane + 1] / price, -8, ribbon_solver.HEAVIEST / _COST_UNIT)
        rows = np.flatnonzero(alive & (abs(costs) >= min(recipe.least_weight, 1)))
        rows = rows[np.argsort(ribbon_solver.starts(hashes[rows], plane, size), kind="stable")]
        weights = np.sign(costs[rows]) * np.ceil(abs(costs[rows]) * _COST_UNIT)
        planes.append(
            ribbon_solver.solve(hashes[rows], weights.astype(np.int32), plane, size, beam)
        )
        alive &= ribbon_solver.passing(hashes, plane, planes[-1])
    return planes
