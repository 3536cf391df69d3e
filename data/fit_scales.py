"""Put every language on one scale of quality: python data/fit_scales.py

Clean pages from clean_text.py are scanned as they are, and with some of their letters replaced.

1. The kinds of token that only a short list or a segmenter gives get their costs, in quality.json.
2. Each ready language's errors on both sets of pages go into scales.json.
3. So do lines that predict those two figures from a list's counts, for users' own lists.

Run it after fit_quality.py. It needs wordfreq, and Debian's hunspell-th.
"""

import json
import random
import re
from collections import defaultdict
from functools import cache
from pathlib import Path
from typing import NamedTuple

import clean_text
import numpy as np
from fit_quality import FITTED_LENGTHS, save_costs
from ocr_noise import replace_letters

import wordclf_fast as wf
from wordclf_fast._native import constants as c
from wordclf_fast.languages import LANGUAGES
from wordclf_fast.languages.frequencies import word_frequencies
from wordclf_fast.model.stages import quality
from wordclf_fast.scanning.tokens import places_of
from wordclf_fast.training import coverage

THAI = Path("/usr/share/hunspell/th_TH.dic")
PAGE_BYTES = 2000
MOST_PAGES = 150  # of each language
WRONG_LETTERS = 0.05  # the damage that the threshold for OCR is meant to catch
ERRORS_A_WORD = 1.3  # in a wrong word, as fit_quality.py finds for a plausible one
PRIOR_TOKENS = 10  # so that a kind with few tokens costs little
SHORTENED = {"spaced": ["cs", "de", "es", "fi", "he", "ru"], "segmented": ["ja", "zh"]}
LIST_ENDS = (2.0, 3.0, 3.5)  # the Zipf values at which those lists are cut short
MOST_GAIN = 3  # a list without counts tells little, and more would mostly enlarge its mistakes
UNLISTED_RATE = 0.5  # a character that no word covers is as bad as one of another script

KINDS = np.arange(c.KINDS)
DOUBTS = np.where(KINDS >= c.SEGMENT, (KINDS - c.SEGMENT) // 2, -1)
CHARACTERS = np.arange(1, FITTED_LENGTHS + 1) + (KINDS < c.SEGMENT)[:, None]


class Pages(NamedTuple):
    """Tokens by page, kind and length, without those that cost the same under every model."""

    clean: np.ndarray
    damaged: np.ndarray

    def figures(self, errors: np.ndarray) -> tuple[float, float]:
        """The errors a character on a typical clean page, and how they grow with damage."""
        clean, damaged = (
            (pages * errors).sum(axis=(1, 2)) / (pages * CHARACTERS).sum(axis=(1, 2))
            for pages in self
        )
        return np.median(clean), np.median(damaged - clean) / WRONG_LETTERS


def count_tokens(clf: wf.Classifier, texts: list[str]) -> np.ndarray:
    counts, (starts, ends, _, kinds) = places_of(clf.engine, texts, clf.junk_below)
    cells = (
        np.repeat(np.arange(len(texts)), counts),
        kinds,
        (ends - starts).clip(1, FITTED_LENGTHS) - 1,
    )
    tokens = np.zeros((len(texts), c.KINDS, FITTED_LENGTHS), np.float32)
    np.add.at(tokens, cells, quality.is_scaled(kinds))
    return tokens


@cache
def texts(code: str) -> tuple[list[str], list[str]]:
    clf, rng = wf.load(code if code in LANGUAGES else THAI), random.Random(1)
    pages = clean_text.pages(code, clf, PAGE_BYTES)[:MOST_PAGES]
    return pages, [replace_letters(page, WRONG_LETTERS, rng) for page in pages]


def observe(clf: wf.Classifier, code: str) -> Pages:
    pages, damaged = texts(code)
    return Pages(count_tokens(clf, pages), count_tokens(clf, damaged))


def blame(observed: list[Pages]) -> np.ndarray:
    """By kind and length, the square of the share of tokens that the damage made.

    The share alone would rank as well. Its square leaves less to allow for in clean text, and so
    depends less on the text's subject.
    """
    clean, damaged = (
        sum(pages.sum(axis=0) for pages in each) for each in zip(*observed, strict=True)
    )
    return ((damaged - clean).clip(0) / (damaged + PRIOR_TOKENS)) ** 2


def fit_segments(
    errors: np.ndarray, kinds: np.ndarray, models: dict[str, wf.Classifier], english: Pages
) -> None:
    """Fill in some kinds' costs, already on the scale of English, for a model that has no scale."""
    observed = [observe(clf, code) for code, clf in models.items()]
    errors[kinds] = blame(observed)[kinds]
    clean, slope = np.mean([pages.figures(errors) for pages in observed], axis=0)
    english_clean, english_slope = english.figures(errors)
    gain = min(english_slope / slope, MOST_GAIN)
    errors[kinds] = (gain * errors - (gain * clean - english_clean) * CHARACTERS)[kinds]


def fit_costs(observed: dict[str, Pages]) -> np.ndarray:
    errors = np.array(json.loads(Path(quality.FITTED).read_bytes())["errors"])
    familiar = (KINDS >= c.FAMILIAR) & (KINDS < c.SEGMENT)
    errors[familiar] = ERRORS_A_WORD * blame(list(observed.values()))[familiar]
    errors[DOUBTS >= 0] = 0
    errors[DOUBTS == c.UNLISTED_DOUBT] = UNLISTED_RATE * CHARACTERS[-1]
    rated = {code: wf.load(code) for code, language in LANGUAGES.items() if language.segmented}
    unrated = {code: wf.train(word_frequencies(code, 2.0)[0]) for code in rated}
    for kinds, models in (
        ((DOUBTS >= 0) & (DOUBTS < c.UNRATED_DOUBT), rated),
        (DOUBTS == c.UNRATED_DOUBT, unrated),
        (DOUBTS == c.UNRATED_LETTERS_DOUBT, {"th": wf.load(THAI)}),
    ):
        fit_segments(errors, kinds, models, observed["en"])
    return errors.round(3)


def fit_line(writing: str, errors: np.ndarray) -> dict[str, object]:
    """From lists as a user would train them: every ready one whole, and some cut short."""
    segmented = writing == "segmented"
    lists = [(code, end) for code in SHORTENED[writing] for end in LIST_ENDS]
    lists += [(code, 0) for code, each in LANGUAGES.items() if each.segmented == segmented]
    points = []
    for code, end in lists:
        words, zipf = word_frequencies(code, end)
        told = coverage.coverage_of(words, zipf)
        clf = wf.train(words, counts=10**zipf, language=code) if end else wf.load(code)
        clean, slope = observe(clf, code).figures(errors)
        points.append((told.tail, clean, slope / (1 if segmented else told.letters)))
    tails, cleans, slopes = np.array(points).T
    line = {"longest_tail": tails.max().round(3)}
    for name, values in ("clean", cleans), ("slope", slopes):
        line[name] = np.polyfit(tails, values, 1).round(4).tolist()
        missed = np.abs(np.polyval(line[name], tails) - values)
        print(f"{writing} {name}: mean {values.mean():.4f}, missed by {missed.mean():.4f}")
    return line


def main() -> None:
    observed = {code: observe(wf.load(code), code) for code in LANGUAGES}
    errors = fit_costs(observed)
    save_costs(errors=errors.tolist())
    by_list = defaultdict(list)  # languages that share a list must share a scale
    for code, pages in observed.items():
        by_list[LANGUAGES[code].shared_list or code].append(pages.figures(errors))
    ready = {
        code: np.mean(by_list[language.shared_list or code], axis=0).round(4).tolist()
        for code, language in LANGUAGES.items()
    }
    lines = {writing: fit_line(writing, errors) for writing in SHORTENED}
    text = json.dumps(lines | {"ready": ready})
    Path(coverage.FITTED).write_text(re.sub(r'(?<=[]}],) ("\w+": [{[])', r"\n\1", text) + "\n")


if __name__ == "__main__":
    main()
