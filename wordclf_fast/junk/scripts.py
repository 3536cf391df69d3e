"""Which script's tables read each example."""

from __future__ import annotations

import math
from collections import Counter

import numpy as np
from numpy.typing import NDArray

from wordclf_fast._native import constants as c
from wordclf_fast._native.unicode import is_letter, script_name
from wordclf_fast.engine import batch
from wordclf_fast.engine.packed import Packed
from wordclf_fast.junk.descent import codes_of
from wordclf_fast.model.model import Model
from wordclf_fast.model.stages.junk import OTHER, Scorer, other_scripts, scorers_of

_NO_LETTERS, _NO_TABLES = -1, -2


class NoTablesError(ValueError):
    """The real examples are in a script that the model does not score, so all of them pass."""


def _readers_of(model: Model, strings: Packed) -> NDArray[np.intp]:
    """For each string, the place in ``scorers_of`` of the scorer that has most of its letters."""
    readers, most = np.full(len(strings), _NO_LETTERS), np.zeros(len(strings), np.uint32)
    for place, scorer in enumerate(scorers_of(model.language, None).values()):
        letters = _letter_counts(scorer, strings)
        readers[letters > most] = place
        np.maximum(most, letters, out=most)
    verdicts = batch.run(model.engine(), batch.CLASSIFY, strings, 1, math.inf)
    readers[verdicts == c.OTHER_SCRIPT] = _NO_TABLES
    return readers


def _letter_counts(scorer: Scorer, strings: Packed) -> NDArray[np.uint32]:
    codes = codes_of(scorer, strings)
    letters = (codes.data >= c.SMALL) & (codes.data < c.NUMBER)
    return np.add.reduceat(letters, codes.offsets[:-1], dtype=np.uint32)


def in_main_script(model: Model, real: Packed, junk: Packed) -> tuple[str, Packed, Packed]:
    """The script that most of the real examples are in, and the examples that are in it."""
    scripts, readers = [*scorers_of(model.language, None)], _readers_of(model, real)
    places, counts = np.unique(readers[readers != _NO_LETTERS], return_counts=True)
    if not len(places):
        raise ValueError("no real example has a letter, and a string without one is not scored")
    if (main := places[counts.argmax()]) == _NO_TABLES:
        sample = "".join(text[:100] for text in real[readers == main][:100].tolist())
        found = Counter(script_name(char) for char in sample if is_letter(char))
        raise NoTablesError(
            f"the real examples are mostly in the {found.most_common(1)[0][0]} script, for which "
            "this model has no junk tables, so nothing was fitted: start from a model of their "
            "language"
        )
    return scripts[main], real[readers == main], junk[_readers_of(model, junk) == main]


def readable_name(model: Model, script: str) -> str:
    return " and ".join(other_scripts(model.language)) if script == OTHER else script
