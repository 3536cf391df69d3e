"""Fit the junk score and its threshold to a user's own strings.

A fit sees four sorts of example: the user's real strings and junk, and built-in ordinary strings
and junk. The built-in ones hold the score in place wherever the user's say nothing. The schedule
and the threshold are chosen by scores from folds that did not see the string.
bench/studies/adapting.py shows what each constant here gains.
"""

from __future__ import annotations

import math
import warnings
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wordclf_fast._native import constants as c
from wordclf_fast._native.junk_fit import Examples
from wordclf_fast.engine.inputs import Words, pack
from wordclf_fast.engine.keys import hashes, normal_forms, without_blanks
from wordclf_fast.engine.packed import Packed, concatenate
from wordclf_fast.junk.built_in import built_in_junk, ordinary_strings
from wordclf_fast.junk.descent import Floats, Rates, codes_of, descend, in_nats
from wordclf_fast.junk.scripts import NoTablesError, in_main_script
from wordclf_fast.junk.thresholds import count_flagged, deciding_scores
from wordclf_fast.model.model import Model
from wordclf_fast.model.stages.junk import Junk, Scorer, scorers_of, threshold_of


class Schedule(NamedTuple):
    """A fit first moves the small tables, which every example bears on, and then all of them."""

    start: float  # the share of each shipped weight to start from
    rate: float  # of the triples; the pairs get half


# The shipped tables are overconfident on junk unlike their own, so that is better learned from a
# share of each weight. Junk made of a few stock strings needs the high rate, and varied junk is
# overfitted by it.
SCHEDULES = [Schedule(0.35, 0.15), Schedule(0.5, 0.8)]
CAUTIOUS = Schedule(1.0, 0.15)  # is tried before those, if the user gives little junk or none
_TIE = 0.01  # a later schedule must catch this much more junk to be chosen
SMALL_TABLES = Rates(pairs=0, triples=0, patterns=0.5, sizes=0.3, parts=0.5)
BUILT_IN = 5000  # strings of each sort
# Typed junk has few of the rarer triples, which a fit to much junk would then forget. So, the more
# junk the user gives, the more of the built-in junk is random letters, up to this share.
RANDOM_SHARE = 0.8
ORDINARY_WEIGHT = 1.0  # of all ordinary strings together, against all the user's real ones
JUNK_WEIGHT = 0.25  # the same for each sort of junk; it is low as false alarms are the worse fault
# Shares of the user's junk are taken as if it had this many more strings, like the built-in junk.
# So one odd string among twenty cannot move the threshold far.
FEW = 200
_MOST_FITTED = 50_000  # strings of each sort; all the rest still help to set the threshold
_STEPS = 150_000  # in each stage; fewer examples get more passes, up to _MOST_PASSES
_MOST_PASSES = 6
_FOLDS = 5  # each fold's fit sees four fifths of the examples, and so is near the final one


class Fit(NamedTuple):
    stage: Junk
    by_fold: list[Junk]  # each with weights that did not see one fold
    generated: Packed  # the built-in junk

    def held_out_flags(self, model: Model, strings: Packed) -> NDArray[np.bool_]:
        """Whether each string is junk under weights that were not fitted on it."""
        by_fold = [replace(stage, below=self.stage.below) for stage in self.by_fold]
        return _held_out_scores(model, by_fold, strings) < threshold_of(model.language, self.stage)


def fit_to_examples(
    model: Model, real: Words, junk: Words | None, false_alarms: float
) -> Junk | None:
    """The result does not depend on an earlier fit, or on words that were added or denied."""
    try:
        return cross_validated_fit(model, real, junk, false_alarms).stage
    except NoTablesError as error:  # the shipped tables already keep to any rate
        warnings.warn(str(error), stacklevel=3)
        return None


def cross_validated_fit(
    model: Model, real: Words, junk: Words | None, false_alarms: float | None
) -> Fit:
    """With None for ``false_alarms``, any number of real examples will do, and they all pass."""
    model = replace(model, junk=None, listed=None, denied=None)
    # Blank and missing rows are never flagged, and teach nothing.
    real, junk = without_blanks(pack(real)), without_blanks(pack([] if junk is None else junk))
    if false_alarms is not None:
        _check_rate(false_alarms, len(real))
    _refuse_overlap(real, junk)
    script, real, junk = in_main_script(model, real, junk)
    scorer = scorers_of(model.language, None)[script]
    ordinary = ordinary_strings(scorer, BUILT_IN)
    ordinary = ordinary[deciding_scores(model.engine(), ordinary) >= 0]
    generated = built_in_junk(
        script, scorer, BUILT_IN, RANDOM_SHARE * len(junk) / (len(junk) + FEW)
    )
    sorts = [real, junk, ordinary, generated]
    strings, starts = concatenate(sorts), np.cumsum([len(each) for each in sorts[:-1]])
    fitter, trials = _Fitter(script, scorer, [*map(_fair_sample, sorts)]), []
    for schedule in [CAUTIOUS] * (len(junk) < FEW) + SCHEDULES:
        by_fold = [fitter.fit(schedule, left_out=fold) for fold in range(_FOLDS)]
        of_real, *others = np.split(_held_out_scores(model, by_fold, strings), starts)
        ceiling = 0.0 if false_alarms is None else _ceiling(of_real, false_alarms)
        trials.append((*_best_threshold(ceiling, *others), schedule, by_fold))
        if ceiling >= 0 and not len(junk):  # the real strings pass, and no more was asked
            break
    good_enough = max(merit for _, merit, _, _ in trials) - _TIE
    below, _, schedule, by_fold = next(trial for trial in trials if trial[1] >= good_enough)
    stage = fitter.fit(schedule)
    if false_alarms is None:
        below = min(below, _ceiling(deciding_scores(replace(model, junk=stage).engine(), real), 0))
    return Fit(replace(stage, below=below), by_fold, generated)


def ceiling_rank(false_alarms: float, count: int) -> int:
    """Of n scores, the k-th lowest has a share k / (n + 1) of unseen ones under it. This is k."""
    return math.floor(false_alarms * (count + 1) + 1e-9)


def _check_rate(false_alarms: float, count: int) -> None:
    if not 0 < false_alarms < 1:
        raise ValueError(f"false_alarms must be above 0 and below 1, not {false_alarms}")
    if ceiling_rank(false_alarms, count) < 1:
        raise ValueError(
            f"{count} real examples are too few for false_alarms={false_alarms}: give at least "
            f"{math.ceil(1 / false_alarms - 1 - 1e-9)} that are not blank, or ask for a higher rate"
        )


def _refuse_overlap(real: Packed, junk: Packed) -> None:
    """Refuse a string given as both real and junk. Case matters, since it alone can make junk."""
    real_keys, junk_keys = _keys(real), _keys(junk)
    shared = real[np.isin(real_keys, junk_keys)], junk[np.isin(junk_keys, real_keys)]
    first, second = ({text.strip() for text in side.tolist()} for side in shared)
    if both := sorted(first & second):
        shown = ", ".join(repr(text[:30]) for text in both[:3])
        more = f" and {len(both) - 3} more" * (len(both) > 3)
        raise ValueError(f"{shown}{more} cannot be both real and junk: remove each from one side")


def _keys(strings: Packed) -> NDArray[np.uint64]:
    """A key settles its string's fold, so that the repeats of a string stay together."""
    return hashes(normal_forms(strings)[0])


def _fair_sample(strings: Packed) -> Packed:
    """In the order of their keys, so that the user's order does not matter."""
    step = len(strings) // _MOST_FITTED + 1
    return strings[np.argsort(_keys(strings), kind="stable")[::step]]


class _Fitter:
    """Fits weights to the four sorts of example: real, junk, ordinary and generated."""

    def __init__(self, script: str, scorer: Scorer, sorts: list[Packed]) -> None:
        sizes, strings = [len(each) for each in sorts], concatenate(sorts)
        codes = codes_of(scorer, strings)
        self.script, self.scorer = script, scorer
        self.examples = Examples(codes.data, codes.offsets)
        self.importance = np.repeat(_importances(*sizes), sizes)
        self.folds = _keys(strings) % _FOLDS

    def fit(self, schedule: Schedule, left_out: int = _FOLDS) -> Junk:
        rows, rng = np.flatnonzero(self.folds != left_out), np.random.default_rng(0)
        count = min(math.ceil(_STEPS / len(self.folds)), _MOST_PASSES)
        rates = [SMALL_TABLES.scaled(1 - done / count) for done in range(count)]
        rates += count * [Rates(schedule.rate / 2, schedule.rate, 0.1, 0.1, 0.1)]
        start = schedule.start * in_nats(self.scorer.weights)
        passes = ((it, rng.permutation(rows)) for it in rates)
        weights = descend(self.examples, start, self.importance, passes)
        return Junk(0.0, self.script, weights, self.scorer.features)


def _importances(real: int, junk: int, ordinary: int, generated: int) -> Floats:
    """Of one string of each sort, from their numbers. Junk's is negative."""
    real = max(real, FEW)
    each = [
        1 / real,
        -JUNK_WEIGHT / (junk + FEW),
        ORDINARY_WEIGHT / ordinary,
        -JUNK_WEIGHT / generated,
    ]
    return np.array(each, np.float32) * np.float32(math.sqrt(real * (junk + FEW)))


def _held_out_scores(model: Model, by_fold: list[Junk], strings: Packed) -> Floats:
    scores, folds = np.empty(len(strings), np.float32), _keys(strings) % _FOLDS
    for fold, stage in enumerate(by_fold):
        engine = replace(model, junk=stage).engine()
        scores[folds == fold] = deciding_scores(engine, strings[folds == fold])
    return scores


def _ceiling(real: Floats, false_alarms: float) -> float:
    """The highest threshold that keeps to the rate, from the scores of real strings."""
    # A string that is ruled out is junk at any threshold, so it is not counted as a false alarm.
    lowest = np.sort(real[real > c.RULED_OUT])[: max(ceiling_rank(false_alarms, len(real)), 1)]
    return float(lowest[-1]) if len(lowest) else 0.0


def _best_threshold(
    ceiling: float, junk: Floats, ordinary: Floats, generated: Floats
) -> tuple[float, float]:
    """The threshold for these scores, and a figure of merit by which to compare fits.

    It is 0, as shipped, unless the ceiling is lower. It rises from there only to catch a larger
    share of the user's junk than it flags of the ordinary strings.
    """
    least = min(ceiling, 0.0)
    just_over_junk = junk[(least <= junk) & (junk < ceiling)] + 1 / c.WEIGHT_STEPS
    choices = np.unique(np.append(just_over_junk, [least]))
    caught = count_flagged(junk, choices) / (len(junk) + FEW)
    gains = caught - count_flagged(ordinary, choices) / len(ordinary)
    below = float(choices[gains.argmax()])
    return below, gains.max() + (generated < below).mean() * FEW / (len(junk) + FEW)
