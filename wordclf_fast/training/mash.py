"""The keyboard mash that a public word list happens to hold, such as "qwerty"."""

from __future__ import annotations

from dataclasses import replace
from functools import cache

import numpy as np

from wordclf_fast.engine import batch
from wordclf_fast.engine.keys import hashes, keys_of
from wordclf_fast.engine.packed import Packed
from wordclf_fast.junk.keyboards import KEYBOARDS
from wordclf_fast.model.model import Model
from wordclf_fast.model.stages.junk import own_scripts
from wordclf_fast.model.stages.words import Mash
from wordclf_fast.training.vocabulary import is_among

COMMON_ZIPF = 3.5  # from here a word is meant, wherever its keys lie; "qwerty" is under 3.2
_SHORTEST_ROLL = 3  # keys; most pairs of neighbours are words or initials
_MOST_TURNS = 3
_HELD_KEYS = range(3, 21)  # two are initials, and no list has longer runs
_HUM = "mmm"  # is meant, though too rare in print to be a common word


@cache
def _typed_mash(script: str) -> list[str]:
    """Rolls along a row of keys, in both directions and repeated; and keys that were held down."""
    found = []
    for keyboard in KEYBOARDS[script]:
        rows = ["".join(keyboard.letters(row)) for row in range(len(keyboard.rows))]
        rolls = {
            keys[start:end]
            for row in rows
            for keys in (row, row[::-1])
            for start in range(len(row))
            for end in range(start + _SHORTEST_ROLL, len(row) + 1)
        }
        found += [roll * turns for roll in rolls for turns in range(1, _MOST_TURNS + 1)]
        found += [key * count for key in keyboard.letters() for count in _HELD_KEYS]
    return [text for text in found if text != _HUM]


def with_mash(model: Model, common: Packed) -> Model:
    """Mark what the model accepts of that, apart from the ``common`` words and its short ones.

    As a whole field, each is then junk if the junk score says so.
    """
    typed = keys_of(
        [text for script in own_scripts(model.language) for text in _typed_mash(script)]
    )
    accepted = typed[batch.run(model.engine(), batch.PREDICT, typed)]
    spared = [
        hashes(words) for words in (common, model.common.keys if model.common else common[:0])
    ]
    mash = accepted[~is_among(hashes(accepted), np.concatenate(spared))]
    return replace(model, mash=Mash.of(mash) if len(mash) else None)
