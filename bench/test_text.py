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


@pytest.fixture(scope="module", params=["quotations", "pages"])
def documents(request):
    """A quotation has about 30 tokens, and a page 15 quotations."""
    step = 1 if request.param == "quotations" else 15
    texts = wf.pack(
        ["\n\n".join(prose()[at : at + step]) for at in range(0, len(prose()), step)] * 10
    )
    return request.param, texts, wf.load().scan(texts).tokens.sum()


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


def test_findall_and_set(race, documents):
    kind, texts, tokens = documents
    known = peers.lower_case("en")
    counts = race(
        f"findall {kind}", lambda some: peers.count_known(some, known), texts.tolist, tokens
    )
    assert sum(counts) > 0.9 * tokens


def test_scan(race, documents):
    kind, texts, tokens = documents
    assert race(f"scan {kind}", wf.load().scan, texts.tolist, tokens, 9).words.sum() > 0.9 * tokens
