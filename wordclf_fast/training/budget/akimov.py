"""Fit Akimov's design: thresholds on the bigram sums, then a filter whose bits are voted on."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wordclf_fast._native.constants import SUMS, THRESHOLD_SIZES
from wordclf_fast.engine.packed import Packed
from wordclf_fast.model.model import Model
from wordclf_fast.model.recipe import Recipe
from wordclf_fast.model.stages.akimov import StemRules, Votes
from wordclf_fast.model.stages.base import log_odds_bytes
from wordclf_fast.training.budget.sample import Progress, Sample, trace

_MOST_BITS = 1000  # for each word: one hash then accepts 1 non-word in 1,000


def votes_filler(
    model: Model, sample: Sample, recipe: Recipe, room: int, progress: Progress
) -> tuple[Model, Callable[[int], Model]]:
    progress("fitting thresholds", 0.7)
    rare_odds = np.array(max(recipe.rare_bigram, 1e-9) * (model.language.symbol_count - 1))
    stem_rules = StemRules(
        recipe.longest,
        recipe.vowel_run,
        recipe.consonant_run,
        recipe.tripled_after,
        recipe.vowels,
        "'" * recipe.reject_apostrophes,
        recipe.edge_bigrams,
        int(log_odds_bytes(rare_odds)),
        bytes(2 * SUMS * THRESHOLD_SIZES),
    )
    if recipe.sum_strictness:
        thresholds = _thresholds(
            replace(model, stem_rules=stem_rules, votes=Votes(b"\0")), sample, recipe
        )
        stem_rules = replace(stem_rules, thresholds=thresholds.astype("<i2").tobytes())
    model = replace(model, stem_rules=stem_rules)

    def ballots(strings: Packed) -> tuple[NDArray[np.uint64], NDArray[np.bool_]]:
        hashes, faults = trace(replace(model, votes=Votes(b"\0")), strings, "key_hash", "faults")
        return hashes[faults == 0] >> np.uint64(32), faults == 0

    progress("counting votes", 0.85)
    (words, voting), (nonwords, _) = ballots(sample.words), ballots(sample.nonwords)

    def fill(size: int) -> Model:
        bits = 8 * max(min(size, _MOST_BITS * len(sample.words) // 8, 1 << 24), 1)

        def tally(hashes: NDArray[np.uint64], weights: Any) -> NDArray[Any]:
            return np.bincount(
                (hashes * np.uint64(bits) >> np.uint64(32)).astype(int), weights, bits
            )

        against = tally(nonwords, None) * (recipe.nonword_vote * sample.nonword_weight)
        carried = tally(words, sample.counts[voting]) > against
        return replace(model, votes=Votes(np.packbits(carried, bitorder="little").tobytes()))

    return model, fill


def _thresholds(model: Model, sample: Sample, recipe: Recipe) -> NDArray[np.int64]:
    """For each size, raise each sum's threshold in turn while that gains more than it loses.

    Only some non-words would pass the filter anyway, so ``sum_strictness`` is their weight.
    """
    strings, weights = sample.mixed(5)
    weights[weights < 0] *= recipe.sum_strictness
    sums, sizes, faults = trace(model, strings, "sums", "stem_size", "faults")
    sizes, sums = np.minimum(sizes, THRESHOLD_SIZES - 1), np.minimum(sums, 32_766)
    thresholds = np.zeros((SUMS, THRESHOLD_SIZES), np.int64)
    for size in range(THRESHOLD_SIZES):
        rows = (sizes == size) & (faults == 0)
        own_sums, own_weights = sums[rows], weights[rows]
        for which in [2, 1, 0] * 2:
            thresholds[which, size] = 0
            passing = (own_sums >= thresholds[:, size]).all(axis=1)
            lost = np.bincount(own_sums[passing, which] + 1, own_weights[passing], 1).cumsum()
            thresholds[which, size] = lost.argmin()
    return thresholds
