"""The junk score's tables: those that ship with the package, and those that a user has fitted."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wordclf_fast._native import constants as c
from wordclf_fast._native.tables import JunkTable, ScorerTable
from wordclf_fast._native.unicode import script_name, script_number
from wordclf_fast.model.frame import too_new
from wordclf_fast.model.stages.base import ALREADY_MAPPED, require
from wordclf_fast.model.stages.junk_letters import GROUPS, letter_groups, unicode_scripts
from wordclf_fast.model.stages.language import Language

OTHER = "OTHER"
"""Stands for all of a model's scripts that have no tables of their own."""

_WEIGHT_COUNTS = {c.FEATURE_SET: c.WEIGHTS}  # for each feature set that the kernel computes
_UNIGRAM_SHARE = 0.1  # of plain letter frequencies, mixed in since names have pairs that lists lack


@dataclass(frozen=True, repr=False)
class Junk:
    """A threshold, and the weights of the one script that it was fitted on.

    ``features`` names the feature set that the weights and the threshold were fitted for.
    """

    below: float
    script: str
    weights: bytes
    features: str = "ngrams-1"  # of files that name none, whichever set the shipped tables use

    def __post_init__(self) -> None:
        if self.features not in _WEIGHT_COUNTS:
            raise too_new(f"junk features named {self.features!r}")
        known = self.script in GROUPS or self.script == OTHER
        require(known and len(self.weights) == _WEIGHT_COUNTS[self.features], "the junk score")


class Scorer(NamedTuple):
    scripts: Sequence[str]
    groups: Sequence[str]
    weights: bytes
    features: str = c.FEATURE_SET


@cache
def shipped_weights(script: str) -> bytes:
    folder = os.path.dirname(os.path.dirname(os.path.dirname(__file__)))
    with open(os.path.join(folder, "models", f"junk-{script.lower()}.weights"), "rb") as file:
        return file.read()


def other_scripts(language: Language) -> list[str]:
    return [name for name in language.scripts.split() if name not in GROUPS]


def scorers_of(language: Language, fitted: Junk | None) -> dict[str, Scorer]:
    """One for each of the model's scripts, Latin first. A list with no letters gets Latin's."""
    own = [script for script in GROUPS if script in language.scripts.split()]
    scorers = {
        name: Scorer(unicode_scripts(name), letter_groups(name), shipped_weights(name))
        for name in own
    }
    if other_scripts(language):
        scorers[OTHER] = _scorer_from_bigrams(language)
    if fitted and fitted.script in scorers:
        scorers[fitted.script] = scorers[fitted.script]._replace(
            weights=fitted.weights, features=fitted.features
        )
    return scorers or {"LATIN": Scorer([], [], shipped_weights("LATIN"))}


def _scorer_from_bigrams(language: Language) -> Scorer:
    """The list's own bigrams fill the pair table. Its commonest letters get the symbols."""
    transitions = language.transitions
    shares = np.linalg.matrix_power(transitions, 8).mean(axis=0)  # of each symbol, in the long run
    scripts = other_scripts(language)
    own = [char for char in language.alphabet if script_name(char) in scripts]
    ranked = sorted(language.symbols_of("".join(own)), key=lambda symbol: -shares[symbol])
    common = ranked[: c.SYMBOLS - c.FIRST_GROUP]
    noise = [shares[c.BOUNDARY], *[shares[common].mean() for _ in common]]
    old, new = [c.BOUNDARY, *common], [c.EDGE, *range(c.FIRST_GROUP, c.FIRST_GROUP + len(common))]
    blend = (1 - _UNIGRAM_SHARE) * transitions + _UNIGRAM_SHARE * shares
    weights = np.frombuffer(shipped_weights(OTHER), np.int8).copy()
    pairs = weights[c.PAIRS_AT : c.TRIPLES_AT].reshape(c.SYMBOLS, -1)
    log_odds = np.log(blend[np.ix_(old, old)] / noise)
    pairs[np.ix_(new, new)] = as_weights(log_odds)
    # A letter with no symbol of its own, as most Korean syllables are, counts as an ordinary one.
    usual = np.average(log_odds, weights=shares[old, None] * blend[np.ix_(old, old)])
    pairs[c.RARE_LETTER] = pairs[:, c.RARE_LETTER] = as_weights(np.asarray(usual))
    groups = [language.alphabet[symbol - c.FIRST_LETTER] for symbol in common]
    return Scorer(scripts, groups, weights.tobytes())


def as_weights(nats: NDArray[Any]) -> NDArray[np.int8]:
    steps: NDArray[np.int8] = np.rint(nats * c.WEIGHT_STEPS).clip(-128, 127).astype(np.int8)
    return steps


def junk_table(scorers: Sequence[Scorer]) -> JunkTable:
    numbers = bytearray(c.SCRIPTS)
    for number, scorer in enumerate(scorers, 1):
        for name in scorer.scripts:
            numbers[script_number(name)] = number
    return JunkTable(scorers=[*map(_scorer_table, scorers)], scorer_of_script=numbers)


def _scorer_table(scorer: Scorer) -> ScorerTable:
    ascii = bytearray([c.EDGE] * 128)
    ascii[ord("'")] = c.QUOTE
    ascii[ord("-")] = ascii[ord("_")] = c.JOINER
    ascii[ord("0") : ord("9") + 1] = [c.NUMERAL | c.NUMBER] * 10
    wide: dict[int, int] = {}
    for symbol, group in enumerate(scorer.groups, c.FIRST_GROUP):
        if group.isascii():
            ascii[ord(group)], ascii[ord(group.upper())] = symbol | c.SMALL, symbol | c.CAPITAL
        else:
            wide |= {
                ord(char): symbol
                for small in group
                for char in (small, small.title())
                if len(char) == 1
            }
    symbol_at = bytearray(max(wide, default=0) + 1)
    for point, symbol in wide.items():
        symbol_at[point] = symbol
    ngrams, patterns = _merged(scorer.weights)
    return ScorerTable(
        features=scorer.features,
        latin="LATIN" in scorer.scripts,
        ascii=bytes(ascii) + ALREADY_MAPPED,
        symbol_at=symbol_at,
        weights=scorer.weights,
        ngrams=ngrams,
        patterns=patterns,
    )


@lru_cache(8)
def _merged(weights: bytes) -> tuple[NDArray[np.int8], NDArray[np.int8]]:
    """Pairs added into triples, and casings into repeats: two lookups a letter in place of four."""
    table = np.frombuffer(weights, np.int8).astype(np.int16)
    ngrams = table[c.TRIPLES_AT : c.CASINGS_AT].reshape(c.SYMBOLS, -1) + table[: c.TRIPLES_AT]
    patterns = table[c.CASINGS_AT : c.REPEATS_AT, None] + table[c.REPEATS_AT : c.SIZES_AT]
    return ngrams.clip(-128, 127).astype(np.int8), patterns.clip(-128, 127).astype(np.int8)
