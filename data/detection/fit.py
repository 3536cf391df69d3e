"""Fit the detector's constants: python data/detection/fit.py FOLDER

data/README.md says what the folder holds. A text's score for each language is linear in the
constants, so this is a multinomial logistic regression, with "und" as one of its classes. Every
other sentence is held out, to check that some thirty constants have not learned the sample.
"""

import json
import random
import sys
from pathlib import Path

import numpy as np
from scipy import sparse
from scipy.optimize import minimize
from scipy.special import softmax
from sentences import as_found, in_catalogues, in_declarations, sentences_in

import wordclf_fast as wf
from wordclf_fast._native import detector
from wordclf_fast.engine.packed import source_of
from wordclf_fast.languages import LANGUAGES
from wordclf_fast.multilingual.detection import FITTED, Constants, table_of, word_weights
from wordclf_fast.multilingual.evidence import LEAST_ZIPF, READY_CODES, ready_evidence
from wordclf_fast.multilingual.twins import stand_in

SENTENCES = 1000, 200  # of each ready language, and of each other
OTHERS_WEIGHT = 0.07  # ready languages write some 93% of the web
MISLABELLED = 0.02  # catalogues hold untranslated messages, and those must not decide the fit
SHRINKAGE = 1e-5  # keeps a constant finite where its cases never overlap, as for syllables
ROUNDS = 3  # by then, the words that have a weight hardly change
FAMILIES = ("sh", "id", *(LANGUAGES.keys() - {"bs", "hr", "sr", "ms"}))  # twins count as one
ONES = [1] * detector.LENGTHS
START = Constants(ONES, ONES, 1, 1, ONES, 1, 1)


def flattened(constants: Constants) -> np.ndarray:
    return np.hstack(constants).astype(float)


def unflattened(values: np.ndarray) -> Constants:
    items = iter(values.round(2).tolist())
    return Constants(*([next(items) for _ in v] if type(v) is list else next(items) for v in START))


def by_column(hashes: np.ndarray, lists: list[tuple[np.ndarray, np.ndarray]]) -> np.ndarray:
    """Each hash's value in each language's sorted list, or NaN."""
    values = np.full((len(hashes), len(lists)), np.nan, np.float32)
    for column, (listed, listed_values) in enumerate(lists):
        if len(listed):
            places = np.searchsorted(listed, hashes).clip(max=len(listed) - 1)
            found = listed[places] == hashes
            values[found, column] = listed_values[places[found]]
    return values


def features_of(texts: list[str], languages: list, last: Constants) -> np.ndarray:
    """[text, language, constant]: what each constant adds to a language's lead over "und".

    The table holds no weight under 0, so the words that ``last`` would give one count as unlisted.
    """
    words, ends = detector.list_words(table_of(languages, last), source_of(wf.pack(texts)))
    starts = np.append(0, ends[:-1])
    first = starts[starts < ends]
    words["times"][first] = detector.PLAIN * (words["times"][first] > 0)
    _, examples, numbers = np.unique(words["hash"], return_index=True, return_inverse=True)
    distinct = words[examples]
    times = words["times"] / np.float32(detector.PLAIN)
    distinct[numbers[times > 0]] = words[times > 0]  # a word in code gets no second look
    uses = sparse.csr_array((times, numbers, np.append(0, ends)), (len(texts), len(distinct)))
    zipfs = by_column(distinct["hash"], [(one.hashes, one.zipfs) for one in languages])
    weights = word_weights(zipfs, distinct["length"][:, None], last)
    zipfs[weights <= 0] = np.nan
    counts = by_column(distinct["ending"], [(one.endings, one.ending_counts) for one in languages])
    has_length = [distinct["length"][:, None] == length for length in range(detector.LENGTHS)]
    by_word = [
        *(~np.isnan(zipfs) & has for has in has_length),
        *(np.nan_to_num(zipfs - LEAST_ZIPF) * has for has in has_length),
        ~np.isnan(counts),
        np.nan_to_num(np.log10(counts)),
        *(-1 * has for has in has_length),
        -1.0 * distinct["strange"][:, None],
    ]
    features = np.ones((len(texts), len(languages), len(by_word) + 1), np.float32)
    for constant, values in enumerate(by_word):
        features[..., constant] = uses @ values.astype(np.float32)
    return features


def chances_of(features: np.ndarray, values: np.ndarray) -> np.ndarray:
    leads = (features.reshape(-1, len(values)) @ values.astype(np.float32)).reshape(
        len(features), -1
    )
    return softmax(np.pad(leads, ((0, 0), (1, 0))).astype(float), axis=1)


def fit(features: np.ndarray, is_right: np.ndarray, start: np.ndarray) -> np.ndarray:
    is_other = is_right[:, 0]
    weights = np.where(is_other, OTHERS_WEIGHT / is_other.sum(), 1 / (~is_other).sum())

    def loss(values: np.ndarray) -> tuple[float, np.ndarray]:
        chances = chances_of(features, values)
        right = (chances * is_right).sum(1)
        slopes = chances * (right[:, None] - is_right) * (weights / (right + MISLABELLED))[:, None]
        slope = slopes[:, 1:].astype(np.float32).ravel() @ features.reshape(-1, len(values))
        total = -weights @ np.log(right + MISLABELLED) + SHRINKAGE * values @ values
        return 1000 * total, 1000 * (slope + 2 * SHRINKAGE * values)

    return minimize(loss, start, jac=True, method="L-BFGS-B").x


def main(folder: str) -> None:
    catalogues = in_catalogues(sorted(Path(folder).rglob("*.mo")))
    found = sentences_in([*catalogues, *in_declarations(Path(folder))], *SENTENCES)
    codes, texts = zip(*as_found(found, random.Random(0)), strict=True)
    names = np.array([stand_in(column, FAMILIES) for column in ("und", *READY_CODES)])
    is_right = np.array([stand_in(code, FAMILIES) for code in codes])[:, None] == names
    languages, values = list(ready_evidence()), flattened(START)
    for _ in range(ROUNDS):
        features = features_of(list(texts), languages, unflattened(values))
        values = fit(np.ascontiguousarray(features[::2]), is_right[::2], values)
    named = is_right[np.arange(len(texts)), chances_of(features, values).argmax(1)]
    for half, rows in ("fitted", slice(0, None, 2)), ("held out", slice(1, None, 2)):
        right, is_other = named[rows], is_right[rows, 0]
        print(f"{half}: {right[~is_other].mean():.2%} right, {right[is_other].mean():.2%} und")
    Path(FITTED).write_text(json.dumps(unflattened(values)._asdict()) + "\n", "utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
