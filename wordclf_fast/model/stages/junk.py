"""The junk score's tables: those that ship with the package, and those that a user has fitted."""

from __future__ import annotations

import math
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

_BARE_SCRIPTS = ("LATIN", "CYRILLIC", "GREEK")  # those with tables, in the bare feature set
_KEPT_TABLES = 16  # every shipped one, and a few that were fitted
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
        if self.features not in (c.FEATURE_SET, c.BARE_FEATURE_SET):
            raise too_new(f"junk features named {self.features!r}")
        known = self.script in GROUPS or self.script == OTHER
        require(known and len(self.weights) == c.WEIGHTS, "the junk score")

    @property
    def is_bare(self) -> bool:
        """Whether it was fitted without the rules for fields and the screening of other scripts.

        Its model then does without both, so that it keeps the rates that it was fitted for.
        """
        return self.features == c.BARE_FEATURE_SET


class Scorer(NamedTuple):
    scripts: Sequence[str]
    groups: Sequence[str]
    weights: bytes
    features: str = c.FEATURE_SET
    own: bool = True  # whether it is of one of the model's scripts
    shift: int = 0  # in steps, added to a field's score


@cache
def shipped_weights(script: str) -> bytes:
    folder = os.path.dirname(os.path.dirname(os.path.dirname(__file__)))
    with open(os.path.join(folder, "models", f"junk-{script.lower()}.weights"), "rb") as file:
        return file.read()


def _tabled(fitted: Junk | None) -> Sequence[str]:
    return _BARE_SCRIPTS if fitted and fitted.is_bare else list(GROUPS)


def own_scripts(language: Language, fitted: Junk | None = None) -> list[str]:
    """The model's scripts that have tables of their own, Latin first."""
    names = set(language.scripts.split())
    return [script for script in _tabled(fitted) if not names.isdisjoint(unicode_scripts(script))]


def other_scripts(language: Language, fitted: Junk | None = None) -> list[str]:
    """The rest, which share tables that are made from the list's bigrams."""
    tabled = {name for script in _tabled(fitted) for name in unicode_scripts(script)}
    return [name for name in language.scripts.split() if name not in tabled]


def threshold_of(language: Language, fitted: Junk | None) -> float:
    """The model's junk threshold. The shipped tables are fitted for 0, which is even odds."""
    if fitted and (fitted.is_bare or fitted.script in (OTHER, *own_scripts(language))):
        return fitted.below
    return 0.0


def in_steps(nats: float) -> int:
    """The lowest of the kernel's scores that is not under this threshold."""
    return math.ceil(min(max(nats, c.RULED_OUT), -c.RULED_OUT) * c.WEIGHT_STEPS)


def scorers_of(language: Language, fitted: Junk | None) -> dict[str, Scorer]:
    """The model's own scorers, and then those that only screen fields in other scripts.

    A fitted threshold is for its script alone. Each scorer is shifted so that the model's one
    threshold stands for its own.
    """
    scorers = {name: _shipped(name) for name in own_scripts(language, fitted)}
    if scripts := other_scripts(language, fitted):
        scorers[OTHER] = _scorer_from_bigrams(language, scripts)
    if not scorers:  # a list with no letters
        scorers[OTHER] = Scorer([], [], shipped_weights("LATIN"))
    if not (fitted and fitted.is_bare):
        scorers |= {
            name: _shipped(name)._replace(own=False) for name in GROUPS if name not in scorers
        }
        even = in_steps(threshold_of(language, fitted))
        for name, scorer in scorers.items():
            below = fitted.below if fitted and fitted.script == name else 0
            scorers[name] = scorer._replace(shift=even - in_steps(below))
    if fitted and fitted.script in scorers:
        scorers[fitted.script] = scorers[fitted.script]._replace(
            weights=fitted.weights, features=fitted.features
        )
    return scorers


def _shipped(script: str) -> Scorer:
    return Scorer(unicode_scripts(script), letter_groups(script), shipped_weights(script))


def _scorer_from_bigrams(language: Language, scripts: list[str]) -> Scorer:
    """The list's own bigrams fill the pair table. Its commonest letters get the symbols."""
    transitions = language.transitions
    shares = np.linalg.matrix_power(transitions, 8).mean(axis=0)  # of each symbol, in the long run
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
    """The first scorer counts as the model's own, so that any one can be tried alone."""
    numbers = bytearray(c.SCRIPTS)
    for number, scorer in enumerate(scorers, 1):
        for name in scorer.scripts:
            numbers[script_number(name)] = number
    return JunkTable(
        scorers=[*map(_scorer_table, scorers)],
        own=max(sum(scorer.own for scorer in scorers), 1),
        scorer_of_script=numbers,
        readings=np.zeros(c.READINGS, np.uint32),
    )


def _scorer_table(scorer: Scorer) -> ScorerTable:
    ascii, symbol_at = _symbols(tuple(scorer.groups))
    ngrams, patterns = _merged(scorer.weights)
    return ScorerTable(
        features=scorer.features,
        latin="LATIN" in scorer.scripts,
        ascii=ascii,
        symbol_at=symbol_at,
        weights=scorer.weights,
        ngrams=ngrams,
        patterns=patterns,
        shift=scorer.shift,
    )


@lru_cache(_KEPT_TABLES)
def _symbols(groups: tuple[str, ...]) -> tuple[bytes, bytes]:
    """Each ASCII character's code, and the symbol of each other letter by its code point."""
    ascii = bytearray([c.EDGE] * 128)
    ascii[ord("'")] = c.QUOTE
    ascii[ord("-")] = ascii[ord("_")] = c.JOINER
    ascii[ord("0") : ord("9") + 1] = [c.NUMERAL | c.NUMBER] * 10
    wide, symbols = [], []
    for symbol, group in enumerate(groups, c.FIRST_GROUP):
        if group.isascii():
            ascii[ord(group)], ascii[ord(group.upper())] = symbol | c.SMALL, symbol | c.CAPITAL
            continue
        if group.upper() != group:
            group += "".join(capital for small in group if len(capital := small.title()) == 1)
        wide.append(group)
        symbols.append(symbol)
    points = np.frombuffer("".join(wide).encode("utf-32-le"), "<u4")
    symbol_at = np.zeros(points.max(initial=0) + 1, np.uint8)
    symbol_at[points] = np.repeat(symbols, [len(group) for group in wide])
    return bytes(ascii) + ALREADY_MAPPED, symbol_at.tobytes()


@lru_cache(_KEPT_TABLES)
def _merged(weights: bytes) -> tuple[NDArray[np.int8], NDArray[np.int8]]:
    """Pairs added into triples, and casings into repeats: two lookups a letter in place of four."""
    table = np.frombuffer(weights, np.int8).astype(np.int16)
    ngrams = table[c.TRIPLES_AT : c.CASINGS_AT].reshape(c.SYMBOLS, -1) + table[: c.TRIPLES_AT]
    patterns = table[c.CASINGS_AT : c.REPEATS_AT, None] + table[c.REPEATS_AT : c.SIZES_AT]
    return ngrams.clip(-128, 127).astype(np.int8), patterns.clip(-128, 127).astype(np.int8)
