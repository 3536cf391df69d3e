"""Examples that join every fit, so that it keeps what the shipped tables knew."""

from __future__ import annotations

import string
from functools import lru_cache
from itertools import cycle
from random import Random

import numpy as np

from wordclf_fast._native import constants as c
from wordclf_fast.engine.inputs import pack
from wordclf_fast.engine.packed import Packed
from wordclf_fast.junk.descent import in_nats
from wordclf_fast.junk.keyboards import KEYBOARDS
from wordclf_fast.junk.noise import generated_junk
from wordclf_fast.model.stages.junk import Scorer

_RANDOM_SIZES = range(7, 19)
_WORD_END = 0.2  # the mean chance that a word ends after a letter
_WORDS_IN_PHRASE = (1, 1, 1, 1, 2, 2, 2, 3, 4, 6)
_CASES = 3 * [str.lower, str.capitalize, str.title] + [str.upper]
_LINE = 32  # characters drawn in a row


def built_in_junk(script: str, scorer: Scorer, count: int, random_share: float) -> Packed:
    """Junk from the script's keyboards, and a share of plain random letters."""
    rng, letters = Random(0), [group[0] for group in scorer.groups]
    sizes = rng.choices(_RANDOM_SIZES, k=round(random_share * count))
    typed = _typed_junk(script if script in KEYBOARDS else "LATIN", count)[len(sizes) :]
    if script not in KEYBOARDS:  # its letters take the places of the Latin ones
        swaps = dict(zip(string.ascii_lowercase, cycle(letters)))
        table = str.maketrans(swaps | {old.upper(): new.upper() for old, new in swaps.items()})
        typed = [text.translate(table) for text in typed]
    return pack(typed + ["".join(rng.choices(letters, k=size)) for size in sizes])


@lru_cache(4)  # generating takes longer than a small fit, and model selection makes many
def _typed_junk(script: str, count: int) -> list[str]:
    return generated_junk(script, count, seed=0)


def ordinary_strings(scorer: Scorer, count: int) -> Packed:
    """Made-up names and phrases, such as "Torgugo" and "Kov hors".

    They stand for all the real text that a user's examples leave out. Since they are drawn from the
    tables themselves, no word list has to ship for any script.
    """
    rng, words = Random(0), _made_up_words(scorer, count // 2)
    phrases = (" ".join(rng.choices(words, k=rng.choice(_WORDS_IN_PHRASE))) for _ in range(count))
    return pack([rng.choice(_CASES)(phrase) for phrase in phrases])


def _made_up_words(scorer: Scorer, lines: int) -> list[str]:
    """A Markov chain, in which a letter is the likelier the more it adds to the score."""
    characters = np.array([" ", *(group[0] for group in scorer.groups)])
    symbols = [c.EDGE, *range(c.FIRST_GROUP, c.FIRST_GROUP + len(scorer.groups))]
    pairs, triples, _ = np.split(in_nats(scorer.weights), [c.TRIPLES_AT, c.CASINGS_AT])
    log_odds = (triples.reshape(c.SYMBOLS, -1) + pairs).reshape(3 * [c.SYMBOLS])
    chances = np.exp(log_odds[np.ix_(symbols, symbols, symbols)].astype(float))
    chances[:, :, 0] *= _WORD_END / (chances[:, :, 0] / chances.sum(axis=2)).mean()
    chances[:, 0] = chances[0, 0]  # a word's start does not depend on the word before
    bounds = np.cumsum(chances / chances.sum(axis=2, keepdims=True), axis=2)[:, :, :-1]
    rng, drawn = np.random.default_rng(0), np.zeros((_LINE, lines), np.intp)
    for at in range(2, _LINE):
        drawn[at] = (bounds[drawn[at - 2], drawn[at - 1]] < rng.random((lines, 1))).sum(axis=1)
    # Each line's last word is cut short.
    return [word for line in characters[drawn.T].tolist() for word in "".join(line).split()[:-1]]
