"""Fit the constants of Scan.quality: python data/fit_quality.py

Clean prose is damaged as OCR would damage it, a few lines at a time. Least squares then finds how
many edits to expect for a token of each kind and length, and for each stray mark. The prose is
from the Debian packages in PROSE, and the models other than `en` need wordfreq.
"""

import gzip
import json
import random
import re
from dataclasses import replace
from pathlib import Path

import numpy as np
from ocr_noise import Scanner

import wordclf_fast as wf
from wordclf_fast._native import constants
from wordclf_fast._native.unicode import normalise
from wordclf_fast.engine import batch
from wordclf_fast.model.stages import quality
from wordclf_fast.scanning.tokens import places_of

FORTUNES = Path("/usr/share/games/fortunes")
PROSE = {
    "en": "literature wisdom people politics science work songs-poems cookie law news",  # fortunes
    "de": "de/zitate de/anekdoten de/wusstensie de/witze",  # fortunes-de
    "it": "it/italia it/leggi it/adams",  # fortunes-it
    "ru": "ru/citates ru/life ru/book ru/knowledge ru/war",  # fortunes-ru
    "fr": "/usr/share/debian-reference/debian-reference.fr.txt.gz",  # debian-reference-fr
}
PASSAGE = 300  # characters
PASSAGES = 12_000  # of each model
RATES = (0.002, 0.08)  # of faults a character, spread evenly in the logarithm
FITTED_LENGTHS = 14
SMOOTHING = 300  # in passages' worth of evidence: against a bend from one length to the next

# The noise never makes these kinds, so they are set, in errors a character. Text that is unreadable
# or in another script is as bad as any. An address cannot be checked, and is likely right.
SET_RATES = {
    constants.BROKEN: 0.5,
    constants.SHREDDED: 0.5,
    constants.FOREIGN: 0.5,
    constants.ADDRESS: 0.03,
}


def passages(language: str) -> list[str]:
    """Running prose only: no tables, code or pictures."""
    paths = [FORTUNES / name for name in PROSE[language].split()]
    text = "\n\n".join(
        (gzip.decompress if path.suffix == ".gz" else bytes)(path.read_bytes()).decode()
        for path in paths
    )
    paragraphs = (" ".join(part.split()) for part in re.split(r"\n%?\n", text))
    joined = " ".join(part for part in paragraphs if not re.search(r"[][{}<>|\\/_=+*#$@\b]", part))
    return re.findall(rf"\S.{{{PASSAGE}}}\S*", joined)


def observe(clf: wf.Classifier, texts: list[str]) -> np.ndarray:
    """For each text, its tokens by kind and length, then its stray marks."""
    counts, (starts, ends, _, kinds) = places_of(clf.engine, texts, clf.junk_below)
    rows = np.repeat(np.arange(len(texts)), counts)
    places = zip(rows.tolist(), starts.tolist(), ends.tolist(), strict=True)
    lengths = np.array([len(normalise(texts[row][start:end])) for row, start, end in places])
    fitted = lengths.clip(1, FITTED_LENGTHS)
    table = np.zeros((len(texts), constants.KINDS, FITTED_LENGTHS))
    np.add.at(table, (rows, kinds, fitted - 1), (lengths + 1) / (fitted + 1))
    counter = clf.model.engine(quality.cost_tables(np.zeros((constants.KINDS, 1)), stray=1))
    errors = batch.run(counter, batch.SCAN, texts, 1, clf.junk_below)[:, constants.ERRORS]
    return np.column_stack([table.reshape(len(texts), -1), errors / constants.ERROR_STEPS])


def solve(gram: np.ndarray, moments: np.ndarray) -> np.ndarray:
    """Least squares with no negative value, by coordinate descent."""
    bends = np.kron(np.eye(constants.KINDS), np.diff(np.eye(FITTED_LENGTHS), 2, axis=0))
    gram = gram + np.eye(len(gram))
    gram[:-1, :-1] += SMOOTHING * bends.T @ bends
    values = np.zeros(len(moments))
    for _ in range(2000):
        for i, row in enumerate(gram):
            values[i] = max(0, values[i] + (moments[i] - row @ values) / row[i])
    return values


def fit() -> dict[str, object]:
    rng = random.Random(1)
    models = [(language, wf.load(language)) for language in PROSE]
    unrated = [(code, wf.Classifier(replace(clf.model, tiers=None))) for code, clf in models[:2]]
    gram = moments = 0
    for language, clf in [models[0], *models, *unrated]:  # English counts twice
        clean = rng.choices(passages(language), k=PASSAGES)
        rates = np.exp([rng.uniform(*np.log(RATES)) for _ in clean])
        read = [Scanner(rng, rate).read(text) for text, rate in zip(clean, rates, strict=True)]
        seen = observe(clf, [text for text, _ in read])
        gram += seen.T @ seen
        moments += seen.T @ [edits for _, edits in read]
    values = solve(gram, moments)
    errors = values[:-1].reshape(constants.KINDS, FITTED_LENGTHS)
    for kind, rate in SET_RATES.items():
        errors[kind] = rate * np.arange(2, FITTED_LENGTHS + 2)
    return {"stray": round(values[-1], 3), "errors": errors.round(3).tolist()}


if __name__ == "__main__":
    Path(quality.FITTED).write_text(json.dumps(fit()).replace(" [", "\n[") + "\n")
