"""Fit the constants of Scan.quality: python data/fit_quality.py

Clean prose is damaged as OCR would damage it, a few lines at a time. Least squares then finds how
many edits to expect for a token of each kind and length, and for each stray mark. The prose is
from the Debian packages in PROSE, with names from Faker. The other models need wordfreq.
"""

import gzip
import json
import random
import re
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
from clean_text import SHARE
from faker import Faker
from ocr_noise import Scanner

import wordclf_fast as wf
from wordclf_fast._native import constants
from wordclf_fast.engine import batch
from wordclf_fast.model.stages import quality
from wordclf_fast.scanning.tokens import places_of

FORTUNES = SHARE / "games/fortunes"
# All are in Latin letters. The other scripts' junk tables are more cautious, so their bands of the
# score would blur the costs. Each language's scale makes up for the difference.
PROSE = {
    "en": "literature wisdom people politics science work songs-poems cookie law news",  # fortunes
    "de": "de/zitate de/anekdoten de/wusstensie de/witze",  # fortunes-de
    "it": "it/italia it/leggi it/adams",  # fortunes-it
    "fr": "../../debian-reference/debian-reference.fr.txt.gz",  # debian-reference-fr
}
PASSAGE = 300  # characters
PASSAGES = 32_000  # of each model; the rare kinds of token need so many
RATES = (0.002, 0.08)  # of faults a character, spread evenly in the logarithm
FITTED_LENGTHS = 14
KINDS = constants.FAMILIAR  # fit_scales.py fits the rest, which these models do not give
CELLS = KINDS * FITTED_LENGTHS
SMOOTHING = 300  # in tokens' worth of evidence: against a step from one length to the next
LEAST_EDITS = 0.5  # in a wrong token, since one space makes two of them
NAME_SHARES = (0, 0.01, 0.03, 0.08)
LOCALES = ("en_GB", "en_IE", "fr_FR", "fr_CH", "de_DE", "de_CH", "it_IT", "nl_NL", "es_ES", "sv_SE")

# The noise never makes these kinds, so they are set, in errors a character. Text that is unreadable
# or in another script is as bad as any. An address cannot be checked, and is likely right.
# A quoted word costs what an unknown one does on average, and a quoted name half of that.
SET_RATES = {
    constants.BROKEN: 0.5,
    constants.SPACED_OUT: 0.5,
    constants.FOREIGN: 0.5,
    constants.ADDRESS: 0.03,
    constants.QUOTED: 0.2,
    constants.QUOTED_NAME: 0.1,
}


def passages(language: str) -> list[str]:
    """Running prose only: no tables, code or pictures."""
    paths = [FORTUNES / name for name in PROSE[language].split()]
    text = "\n\n".join(
        (gzip.decompress if path.suffix == ".gz" else bytes)(path.read_bytes()).decode()
        for path in paths
    )
    paragraphs = (" ".join(paragraph.split()) for paragraph in re.split(r"\n%?\n", text))
    joined = " ".join(
        paragraph for paragraph in paragraphs if not re.search(r"[][{}<>|\\/_=+*#$@\b]", paragraph)
    )
    return re.findall(rf"\S.{{{PASSAGE}}}\S*", joined)


def with_names(passage: str, rng: random.Random) -> str:
    """News and records hold far more names than quotations do."""
    share = rng.choice(NAME_SHARES)
    return " ".join(rng.choice(names()) if rng.random() < share else w for w in passage.split())


@cache
def names() -> list[str]:
    Faker.seed(1)
    makers = [getattr(Faker(locale), name) for locale in LOCALES for name in ("last_name", "city")]
    return [make() for make in makers for _ in range(1000)]


def observe(
    clf: wf.Classifier, texts: list[str], clean: list[str]
) -> tuple[np.ndarray, np.ndarray]:
    """Each text's tokens by kind and length, then its marks; and the edits sure to be theirs."""
    counts, (starts, ends, _, kinds) = places_of(clf.engine, texts, clf.junk_below)
    rows = np.repeat(np.arange(len(texts)), counts).tolist()
    tokens = [texts[row][start:end] for row, start, end in zip(rows, starts, ends, strict=True)]
    right = [set(re.findall(r"\w+", text)) for text in clean]
    wrong = [
        not right[row].issuperset(re.findall(r"\w+", token))
        for row, token in zip(rows, tokens, strict=True)
    ]
    lengths = np.array([len(token) for token in tokens])
    fitted = lengths.clip(1, FITTED_LENGTHS)
    cells = kinds.astype(int) * FITTED_LENGTHS + fitted - 1
    seen = np.zeros((len(texts), CELLS + 2))
    np.add.at(seen, (rows, cells), (lengths + 1) / (fitted + 1))
    seen[:, CELLS:] = marks(clf, texts)
    new_marks = (seen[:, CELLS:] - marks(clf, clean)).sum(axis=0)
    return seen, np.append(LEAST_EDITS * np.bincount(cells, wrong, CELLS), new_marks)


def marks(clf: wf.Classifier, texts: list[str]) -> np.ndarray:
    """How many stray signs each text has, and how many lone ones, as marks.pxd defines them."""
    free = np.zeros((constants.KINDS, 1))
    counters = (clf.model.engine(quality.cost_table(free, *costs)) for costs in np.eye(2))
    rows = [batch.run(counter, batch.SCAN, texts, 1, clf.junk_below) for counter in counters]
    return np.array(rows)[:, :, constants.ERRORS].T / constants.ERROR_STEPS


def solve(gram: np.ndarray, moments: np.ndarray, floors: np.ndarray) -> np.ndarray:
    """Smoothed least squares with no value under its floor, by coordinate descent."""
    steps = np.kron(np.eye(KINDS), np.diff(np.eye(FITTED_LENGTHS), axis=0))
    gram = gram + np.eye(len(gram))
    gram[:CELLS, :CELLS] += SMOOTHING * steps.T @ steps
    values = floors.copy()
    for _ in range(1000):
        for i, row in enumerate(gram):
            values[i] = max(floors[i], values[i] + (moments[i] - row @ values) / row[i])
    return values


def fit() -> dict[str, object]:
    rng = random.Random(1)
    models = [(language, wf.load(language)) for language in PROSE]
    unrated = [(code, wf.Classifier(replace(clf.model, tiers=None))) for code, clf in models[:2]]
    gram = moments = totals = sure = 0
    for language, clf in [models[0], *models, *unrated]:  # English counts twice
        clean = rng.choices(passages(language), k=PASSAGES)
        clean = [with_names(text, rng) for text in clean]
        rates = np.exp([rng.uniform(*np.log(RATES)) for _ in clean])
        read = [Scanner(rng, rate).read(text) for text, rate in zip(clean, rates, strict=True)]
        seen, more_sure = observe(clf, [text for text, _ in read], clean)
        gram += seen.T @ seen
        moments += seen.T @ [edits for _, edits in read]
        totals, sure = totals + seen.sum(axis=0), sure + more_sure
    values = solve(gram, moments, floors=sure / (totals + 1))
    errors = values[:CELLS].reshape(KINDS, FITTED_LENGTHS)
    for kind, rate in SET_RATES.items():
        errors[kind] = rate * np.arange(2, FITTED_LENGTHS + 2)
    stray, lone = values[CELLS:].round(3)
    others = json.loads(Path(quality.FITTED).read_bytes())["errors"][KINDS:]
    return {"stray_sign": stray, "lone_sign": lone, "errors": errors.round(3).tolist() + others}


def save_costs(**changed: object) -> None:
    path = Path(quality.FITTED)
    costs = json.loads(path.read_bytes()) | changed
    path.write_text(json.dumps(costs).replace(" [", "\n[") + "\n")


if __name__ == "__main__":
    save_costs(**fit())
