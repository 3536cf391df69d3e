"""Identifiers and running text."""

import string

import numpy as np
import peers
import pytest
from corpora import identifiers, prose
from gibberish_detector import detector, trainer

import wordclf_fast as wf


@pytest.fixture(scope="module")
def names():
    """Too many for a branch predictor to learn."""
    return wf.pack(identifiers())


@pytest.fixture(scope="module")
def documents():
    return wf.pack(prose() * 10)


def test_gibberish_detector(race, names):
    judge = detector.Detector(trainer.train_on_content("\n".join(prose()), string.ascii_letters), 4)
    answers = race(
        "gibberish-detector",
        lambda some: list(map(judge.is_gibberish, some)),
        names.tolist,
        len(names),
    )
    assert 0 < np.mean(answers) < 0.9


def test_classify_identifiers(race, names):
    verdicts = race("classify identifiers", wf.load().classify, names.tolist, len(names), 9)
    assert (verdicts == wf.Verdict.JUNK).mean() < 0.03


@pytest.mark.parametrize(
    ("name", "count"),
    [
        ("findall and set", peers.count_known),
        ("lower, findall and set", peers.count_known_lowering_first),
    ],
)
def test_findall_and_set(race, documents, name, count):
    known, tokens = peers.lower_case("en"), wf.load().scan(documents).tokens.sum()
    counts = race(name, lambda texts: count(texts, known), documents.tolist, tokens)
    assert sum(counts) > 0.9 * tokens


def test_scan_prose(race, documents):
    tokens = wf.load().scan(documents).tokens.sum()
    assert (
        race("scan prose", wf.load().scan, documents.tolist, tokens, 9).words.sum() > 0.9 * tokens
    )
