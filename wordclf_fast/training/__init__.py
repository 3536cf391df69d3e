"""Fit a model to a word list."""

from __future__ import annotations

import operator
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from wordclf_fast.classifier import Classifier
from wordclf_fast.engine.inputs import Words, pack
from wordclf_fast.engine.keys import distinct, hashes, keys_of, word_list
from wordclf_fast.model.model import Model
from wordclf_fast.model.recipe import Recipe
from wordclf_fast.training import commonness
from wordclf_fast.training.bloom import LOWEST_ERROR_RATE, fit_bloom
from wordclf_fast.training.budget.fit import fit_to_budget
from wordclf_fast.training.budget.sample import Progress
from wordclf_fast.training.language import fit_language
from wordclf_fast.training.text_rules import rules_for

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
    ``language`` is a code such as "fr", which picks the rules for elision, compounds and the like.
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

    rules = None if language is None else rules_for(language)

    words = pack(words)
    keys, repeats = distinct(word_list(words))
    short = None if common is None else commonness.short_words(keys_of(common))
    tiers = None
    if counts is not None:
        zipf = commonness.zipf_values(keys, words, counts)
        most_words = commonness.MOST_TIERED
        if budget is not None:
            most_words = min(most_words, commonness.words_in(int(budget * _BUDGET_FOR_TIERS)))
        elif short is None:
            short = commonness.common_short_words(keys, zipf)
        tiers = commonness.fit_tiers(keys, zipf, short, most_words)
    del words  # the copy of a long list is large
    model = Model(fit_language(keys), common=short, tiers=tiers, rules=rules)
    if budget is not None:
        model = replace(model, recipe=recipe or Recipe())
        rng = np.random.default_rng(seed)
        report = progress or (lambda step, done: None)
        return fit_to_budget(model, keys, repeats, operator.index(budget), nonwords, rng, report)
    return Classifier(replace(model, bloom=fit_bloom(hashes(keys), error_rate or 1e-4)))
