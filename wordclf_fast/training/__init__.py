"""Fit a model to a word list."""

from __future__ import annotations

import operator
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from wordclf_fast.classifier import Classifier
from wordclf_fast.engine.inputs import Words
from wordclf_fast.engine.keys import keys_of
from wordclf_fast.languages.rules import rules_for
from wordclf_fast.model.model import Model
from wordclf_fast.model.recipe import Recipe
from wordclf_fast.training import commonness, coverage
from wordclf_fast.training.bloom import LOWEST_ERROR_RATE, fit_bloom
from wordclf_fast.training.language import fit_language
from wordclf_fast.training.segmenting import fit_segmenter
from wordclf_fast.training.vocabulary import Vocabulary, read_vocabulary

if TYPE_CHECKING:
    from wordclf_fast.training.budget.sample import Progress

_ERROR_RATE = 1e-4
_BUDGET_FOR_TIERS = 1 / 16  # they do nothing for `predict`, which is what a budget is spent on


def train(
    words: Words,
    *,
    error_rate: float | None = None,
    budget: int | None = None,
    nonwords: Words | None = None,
    seed: int = 0,
    recipe: Recipe | None = None,
    counts: ArrayLike | None = None,
    common: Words | None = None,
    language: str | None = None,
    progress: Progress | None = None,
) -> Classifier:
    """Fit a model that misses no word, or the most accurate one whose file fits ``budget`` bytes.

    Without a budget, the model accepts at most a share ``error_rate`` (1e-4 by default) of other
    strings. With one, it learns from ``nonwords``, or from ones generated with ``seed``, as
    ``recipe`` says. ``progress`` is called with the name of each step and the share done.

    The rest concerns running text. ``counts`` says how often each word occurs, on any scale.
    ``common`` lists the words of up to three letters that count; by default ``counts`` decides.
    ``language`` is a code such as "fr", which picks the rules for elision, compounds and the like;
    some of those hold for single words too.
    """
    if budget is not None and error_rate is not None:
        raise ValueError("give an error rate or a budget, not both")
    if budget is None and (nonwords is not None or recipe is not None):
        raise ValueError("nonwords and a recipe apply only to a model with a budget")
    if error_rate is not None and not LOWEST_ERROR_RATE <= error_rate < 1:
        raise ValueError(
            f"the error rate must be from {LOWEST_ERROR_RATE} to under 1, not {error_rate}"
        )
    if recipe is not None and not isinstance(recipe, Recipe):
        raise TypeError(f"recipe must be a Recipe, not {type(recipe).__name__}")
    if budget is None:
        return Classifier(fit_model(words, error_rate or _ERROR_RATE, counts, common, language))

    from wordclf_fast.training.budget.fit import fit_to_budget  # a ready language needs none of it

    model, keys, zipf = _read_list(words, counts, common, language)
    model = replace(model, recipe=recipe or Recipe())
    if zipf is not None:
        room = commonness.words_in(int(budget * _BUDGET_FOR_TIERS))
        model = replace(model, tiers=commonness.fit_tiers(keys, zipf, model.common, room))
    rng = np.random.default_rng(seed)
    report = progress or (lambda step, done: None)
    size = operator.index(budget)
    return fit_to_budget(model, keys[:], keys.repeats, size, nonwords, rng, report)


def fit_model(
    words: Words,
    error_rate: float = _ERROR_RATE,
    counts: ArrayLike | None = None,
    common: Words | None = None,
    language: str | None = None,
) -> Model:
    """The stages of a model that has no budget."""
    model, keys, zipf = _read_list(words, counts, common, language)
    segmenter, segmented = fit_segmenter(model.language, keys, zipf)
    model = replace(model, bloom=fit_bloom(keys.hashes, error_rate), segmenter=segmenter)
    if zipf is None:
        return model
    if told := coverage.coverage_of(keys, zipf):
        model = replace(model, scale=coverage.estimate_scale(told, 2 * len(segmented) > len(keys)))
    if segmenter:  # it rates its own words
        spaced = np.delete(np.arange(len(keys)), segmented)
        keys, zipf = keys.only(spaced), zipf[spaced]
    short = model.common or commonness.common_short_words(keys[:], zipf)
    sequences = coverage.fit_sequences(keys, zipf) if coverage.is_short(zipf) else None
    tiers = commonness.fit_tiers(keys, zipf, short)
    return replace(model, common=short, tiers=tiers, sequences=sequences)


class _WordList(NamedTuple):
    model: Model  # with the stages that need no counts
    keys: Vocabulary
    zipf: NDArray[np.float64] | None


def _read_list(
    words: Words, counts: ArrayLike | None, common: Words | None, language: str | None
) -> _WordList:
    rules = None if language is None else rules_for(language)
    keys, zipf = read_vocabulary(words, counts)
    short = None if common is None else commonness.short_words(keys_of(common))
    return _WordList(Model(fit_language(keys), common=short, rules=rules), keys, zipf)
