"""Fit the junk score and its threshold to a user's own strings."""

from __future__ import annotations

import math
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from wordclf_fast._native import constants as c
from wordclf_fast._native.junk_fit import Examples
from wordclf_fast.engine import batch
from wordclf_fast.engine.inputs import Words, pack
from wordclf_fast.engine.keys import hashes, normal_forms
from wordclf_fast.engine.packed import Packed, concatenate, from_sizes
from wordclf_fast.junk.descent import Floats, Rates, codes_of, descend, in_nats
from wordclf_fast.model.model import Model
from wordclf_fast.model.stages.junk import Junk, Scorer, scorers_of

# The shipped tables are overconfident on data unlike their own, so a fit starts from half of each
# weight. It first moves only the small tables, whose weights every example bears on, and then the
# n-grams too. Cross-validation picks their rate: junk made of a few stock strings needs the high
# one, and varied junk is overfitted by it. bench/studies/adapting.py shows what each choice gains.
START_SHARE = 0.5
SMALL_TABLES = Rates(pairs=0, triples=0, patterns=0.5, sizes=0.3, parts=0.5)
ALL_TABLES = [Rates(rate / 2, rate, patterns=0.1, sizes=0.1, parts=0.1) for rate in (0.15, 0.8)]
_REAL_WEIGHT = 4  # times junk's, since the lowest real scores set the threshold
_MOST_GENERATED = 10_000  # strings of generated junk, which together weigh as much as the user's
_STEPS = 150_000  # in each stage; fewer examples get more passes, up to _MOST_PASSES
_MOST_PASSES = 6
_FOLDS = 5  # each fold's fit sees four fifths of the examples, and so is near the final one


def fit_to_examples(model: Model, real: Words, junk: Words | None, false_alarms: float) -> Junk:
    """The result does not depend on an earlier fit, or on words that were added or denied."""
    if not 0 < false_alarms < 1:
        raise ValueError(f"false_alarms must be above 0 and below 1, not {false_alarms}")
    model = replace(model, junk=None, listed=None, denied=None)
    real = _filled(real)
    # Of n scores, the k-th lowest has a share k / (n + 1) of unseen ones under it.
    rank = math.floor(false_alarms * (len(real) + 1) + 1e-9)
    if rank < 1:
        raise ValueError(
            f"{len(real)} real examples are too few for false_alarms={false_alarms}: give at least "
            f"{math.ceil(1 / false_alarms - 1 - 1e-9)} that are not blank, or ask for a higher rate"
        )
    script, scorer = _main_scorer(model, real)
    if junk is None:
        weights, scores = scorer.weights, _scores(model, real)
    else:
        weights, scores = _refit(model, script, scorer, real, _filled(junk), rank)
    return Junk(_threshold(model, real, scores, rank), script, weights, scorer.features)


def _filled(strings: Words) -> Packed:
    """Blank and missing rows are never flagged, and teach nothing."""
    packed = pack(strings)
    normal, states = normal_forms(packed)
    return packed[np.flatnonzero((np.diff(normal.offsets) > 0) & (states & c.ABSENT == 0))]


def _main_scorer(model: Model, real: Packed) -> tuple[str, Scorer]:
    scorers = scorers_of(model.language, None)
    letters = {name: _is_letter(codes_of(it, real).data).sum() for name, it in scorers.items()}
    script = max(scorers, key=letters.__getitem__)
    if not letters[script]:
        raise ValueError(
            f"no real example has a letter of the model's scripts ({model.language.scripts})"
        )
    return script, scorers[script]


def _is_letter(codes: NDArray[np.uint8]) -> NDArray[np.bool_]:
    return (codes >= c.SMALL) & (codes < c.NUMBER)


def _scores(model: Model, strings: Packed) -> Floats:
    return batch.run(model.engine(), batch.PLAUSIBILITY, strings)


def _refit(
    model: Model, script: str, scorer: Scorer, real: Packed, junk: Packed, rank: int
) -> tuple[bytes, Floats]:
    """The new weights, and each real string's score from a fit that did not see it."""
    strings = concatenate([real, junk])
    keys = hashes(normal_forms(strings)[0])
    _refuse_overlap(strings, len(real), keys)
    codes = codes_of(scorer, strings)
    readable = np.logical_or.reduceat(_is_letter(codes.data), codes.offsets[:-1])
    is_real = np.arange(len(strings)) < len(real)
    if not (junk_count := int((readable & ~is_real).sum())):
        raise ValueError(
            "no junk example has a letter of the script that the real ones are in: "
            "give some, or leave junk out to fit only the threshold"
        )
    # Real and junk examples get a fixed ratio of total weight, however many there are of each.
    balance = math.sqrt((readable & is_real).sum() / junk_count)
    importance = np.where(is_real, 1 / balance, -balance / _REAL_WEIGHT).astype(np.float32)
    extra = _generated_noise(len(scorer.groups), min(2 * len(strings), _MOST_GENERATED))
    weight = -balance / _REAL_WEIGHT * junk_count / len(extra)
    importance = np.append(importance, np.full(len(extra), weight, np.float32))
    codes = concatenate([codes, extra])
    examples, start = Examples(codes.data, codes.offsets), START_SHARE * in_nats(scorer.weights)
    count = min(math.ceil(_STEPS / len(strings)), _MOST_PASSES)
    order = np.argsort(keys, kind="stable")  # so that the order of the examples does not matter
    folds = keys % _FOLDS  # the repeats of a string stay together

    def fit(rates: Rates, chosen: NDArray[np.bool_]) -> bytes:
        rows = np.append(order[chosen[order]], np.arange(len(strings), len(codes)))
        rng = np.random.default_rng(0)
        stages = [SMALL_TABLES.scaled(1 - done / count) for done in range(count)] + [rates] * count
        return descend(examples, start, importance, ((it, rng.permutation(rows)) for it in stages))

    def held_out_scores(rates: Rates) -> Floats:
        scores = np.empty(len(strings), np.float32)
        for fold in range(_FOLDS):
            others = Junk(0.0, script, fit(rates, readable & (folds != fold)), scorer.features)
            scores[folds == fold] = _scores(replace(model, junk=others), strings[folds == fold])
        return scores

    def caught(trial: tuple[Rates, Floats]) -> int:
        return int((trial[1][~is_real] < np.sort(trial[1][is_real])[rank - 1]).sum())

    rates, scores = max(((rates, held_out_scores(rates)) for rates in ALL_TABLES), key=caught)
    return fit(rates, readable), scores[is_real]


def _generated_noise(letters: int, count: int) -> Packed:
    """The codes of plain noise, which a fit would forget if the user's junk is unlike it."""
    rng = np.random.default_rng(0)
    sizes = rng.integers(8, 20, count)
    keys = np.repeat(rng.choice([3, letters, letters], count), sizes)  # a few keys, or all of them
    first = np.repeat(rng.integers(letters, size=count), sizes)
    symbols = (first + rng.integers(keys)) % letters
    capitals = rng.random(len(keys)) < np.repeat(rng.choice([0, 0, 0, 0.5], count), sizes)
    codes = (c.FIRST_GROUP + symbols | np.where(capitals, c.CAPITAL, c.SMALL)).astype(np.uint8)
    codes[np.cumsum(sizes) - 1] = c.EDGE
    return from_sizes(codes, sizes)


def _refuse_overlap(strings: Packed, real_count: int, keys: NDArray[np.uint64]) -> None:
    """Refuse a string given as both real and junk. Case matters, since it alone can make junk."""
    real, junk = keys[:real_count], keys[real_count:]
    shared = strings[:real_count][np.isin(real, junk)], strings[real_count:][np.isin(junk, real)]
    first, second = ({text.strip() for text in side.tolist()} for side in shared)
    if both := sorted(first & second):
        shown = ", ".join(repr(text[:30]) for text in both[:3])
        more = f" and {len(both) - 3} more" * (len(both) > 3)
        raise ValueError(f"{shown}{more} cannot be both real and junk: remove each from one side")


def _threshold(model: Model, real: Packed, scores: Floats, rank: int) -> float:
    """Words, and strings of other scripts, are never flagged, so they count as passing.

    If the other strings are too few to set the threshold by, the words' scores are used too.
    """
    verdicts = batch.run(model.engine(), batch.CLASSIFY, real, 1, math.inf)
    at_risk = verdicts == c.JUNK
    if at_risk.sum() < 2 * rank:
        at_risk |= verdicts == c.WORD
    # A string that is ruled out is junk at any threshold, so it is not counted as a false alarm.
    lowest = np.sort(scores[at_risk & (scores > c.RULED_OUT)])[:rank]
    return float(lowest[-1]) if len(lowest) else 0.0
