"""Weigh the languages' evidence, and make a detector for those that are served."""

from __future__ import annotations

import json
import math
import os
from collections.abc import Iterable, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wordclf_fast._native import detector
from wordclf_fast.languages.once import BuiltOnce
from wordclf_fast.multilingual.evidence import COLUMN_CODES, LEAST_ZIPF, Evidence, all_evidence
from wordclf_fast.multilingual.table import Table, hash_table, keys_of

FITTED = os.path.join(os.path.dirname(__file__), "..", "models", "detection.json")
"""Written by data/detection/fit.py."""

STEPS_PER_NAT = 4
"""Of a weight. A plain word adds twice its weight to a score."""

# Priors that no sample can give, as log-odds. They settle only texts of a word or two.
_ENGLISH_ODDS = math.log(10)  # about ten times as much is written in it as in the next language
_SERVED_ODDS = math.log(10)  # whoever names some languages expects them more than the rest


class Constants(NamedTuple):
    """In nats. A language scores its listed words and endings, and "und" every word's cost."""

    listed: list[float]  # by length: the weight of a word at LEAST_ZIPF
    per_zipf: list[float]  # by length
    ending: float  # the weight of an ending that one listed word has
    per_tenfold: float  # and for ten times as many
    costs: list[float]  # by length
    strange: float
    prior: float  # of any one language against "und"


@cache
def fitted_constants() -> Constants:
    with open(FITTED, "rb") as file:
        return Constants(**json.load(file))


def word_weights(
    zipfs: NDArray[np.float64], lengths: NDArray[np.uint8], fitted: Constants
) -> NDArray[np.float64]:
    listed, per_zipf = np.array(fitted.listed)[lengths], np.array(fitted.per_zipf)[lengths]
    weights: NDArray[np.float64] = listed + per_zipf * (zipfs - LEAST_ZIPF)
    return weights


def table_of(languages: Iterable[Evidence], fitted: Constants) -> Table:
    keys = []
    alphabet = np.zeros(detector.ALPHABET_POINTS, bool)
    for column, found in enumerate(languages, 1):
        words = word_weights(found.zipfs, found.lengths, fitted)
        endings = fitted.ending + fitted.per_tenfold * np.log10(found.ending_counts)
        keys.append(keys_of(column, found.hashes, STEPS_PER_NAT * words))
        keys.append(keys_of(column, found.endings, STEPS_PER_NAT * endings))
        alphabet[found.letters] = True
    costs = [round(STEPS_PER_NAT * cost) for cost in fitted.costs]
    return Table(*hash_table(keys), alphabet, costs, round(STEPS_PER_NAT * fitted.strange))


@BuiltOnce
def ready_table(_: None) -> Table:
    """It holds every ready language, served or not, so that English is never taken for German."""
    return table_of(all_evidence(), fitted_constants())


def detector_of(is_served: Sequence[bool]) -> detector.Detector:
    """``is_served`` is by column."""
    served = np.zeros(detector.COLUMNS, bool)
    served[: len(is_served)] = is_served
    odds = fitted_constants().prior - _SERVED_ODDS * ~served
    odds[COLUMN_CODES.index("en")] += _ENGLISH_ODDS
    priors = np.rint(detector.PLAIN * STEPS_PER_NAT * odds.clip(0)).astype(int)
    return detector.Detector(ready_table(None), priors.tolist(), served.tolist())
