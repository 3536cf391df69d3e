"""Fit a recipe's stages in turn, and keep the file within its budget."""

from __future__ import annotations

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from wordclf_fast._native.constants import FIRST_GRADE, SUFFIX
from wordclf_fast.classifier import Classifier
from wordclf_fast.engine.inputs import Words
from wordclf_fast.engine.packed import Packed
from wordclf_fast.model.file import encode
from wordclf_fast.model.model import Model
from wordclf_fast.model.stages.affixes import Key, Rule
from wordclf_fast.model.stages.ribbon import Calibration
from wordclf_fast.training.budget.akimov import votes_filler
from wordclf_fast.training.budget.ribbon import ribbon_filler
from wordclf_fast.training.budget.rules import learn_rules
from wordclf_fast.training.budget.sample import Progress, Sample, draw_sample, trace
from wordclf_fast.training.language import with_bigrams

# Room for the smallest filter, its calibration and their fields in the header.
_SMALLEST_FILTER = {"ribbon": 400, "votes": 520}
_HEADER_ROOM = 96
# With this many bits a word, stems would let through more unseen non-words than they save.
_BITS_FOR_WHOLE_WORDS = 9


def fit_to_budget(
    model: Model,
    words: Packed,
    counts: NDArray[np.int64],
    budget: int,
    nonwords: Words | None,
    rng: np.random.Generator,
    progress: Progress,
) -> Classifier:
    recipe = model.recipe
    assert recipe
    if recipe.filter == "votes":
        model = replace(model, language=with_bigrams(model.language, words))
    possessive = model.language.symbols_of("s") + model.language.symbols_of("'")
    rules = [Rule(SUFFIX, bytes(possessive), 3, 2)] * (
        recipe.strip_possessive and len(possessive) == 2
    )
    model = replace(model, key=Key.of(rules, recipe.prefix_letters))
    minimum = len(encode(model)) + _SMALLEST_FILTER[recipe.filter]
    if budget < minimum:
        raise ValueError(
            f"a budget of {budget} bytes is too small: the minimum for this list is {minimum} bytes"
        )

    progress("drawing non-words", 0.0)
    sample = draw_sample(words, counts, nonwords, recipe.nonwords_per_word, rng)
    if 8 * (budget - minimum) < _BITS_FOR_WHOLE_WORDS * len(words):
        rules = learn_rules(model.language, sample, rules, recipe, budget - minimum, progress)
    model = replace(model, key=Key.of(rules, recipe.prefix_letters))
    make_filler = ribbon_filler if recipe.filter == "ribbon" else votes_filler
    model, fill = make_filler(model, sample, recipe, budget - len(encode(model)), progress)

    # `fill` makes the filter in about the given number of bytes, and returns the model with it.
    room = budget - len(encode(model)) - 4 * _code_count(model) - _HEADER_ROOM
    while True:
        clf = Classifier(_calibrated(fill(room), sample))
        excess = len(clf.to_bytes()) - budget
        if excess <= 0:
            progress("done", 1.0)
            return clf
        if room <= 0:
            raise ValueError(f"this recipe does not fit in {budget} bytes")
        room -= min(excess + excess // 2 + 4, room // 8 + 16)


def _calibrated(model: Model, sample: Sample) -> Model:
    """Count each evidence code among the words, and among non-words that no stage has seen."""

    def shares(strings: Packed, weights: NDArray[np.int64] | None) -> NDArray[np.float64]:
        counted = np.bincount(trace(model, strings, "evidence")[0], weights, minlength=256)
        return np.asarray(counted / counted.sum())[FIRST_GRADE : FIRST_GRADE + _code_count(model)]

    words = shares(sample.words, sample.counts)
    nonwords = shares(sample.held_out, None) + 0.5 * (words + 1e-9) / len(sample.held_out)
    with np.errstate(divide="ignore"):
        logs = np.rint(np.log([words / nonwords, words]) * Calibration.LOG_SCALE)
    # At even odds, `probability` must side with `predict`.
    logs[0, 1::2] = np.maximum(logs[0, 1::2], 1)
    logs[0, 0::2] = np.minimum(logs[0, 0::2], -1)
    ratios, word_shares = np.maximum(logs, Calibration.NEVER).astype("<i2")
    return replace(model, calibration=Calibration(ratios.tobytes(), word_shares.tobytes()))


def _code_count(model: Model) -> int:
    return 2 * (len(model.grader.depths) if model.grader else 2)
