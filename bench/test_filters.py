"""Filtering documents, beside the Gopher rules that datatrove's pipelines use."""

import numpy as np
import pytest
from corpora import prose
from datatrove.data import Document
from datatrove.pipeline.filters import GopherQualityFilter
from floors import Ratio

import wordclf_fast as wf

LEAST_QUALITY = 0.7
RATIOS = [Ratio("filter by quality", ["datatrove Gopher"], floor=650, aim=100)]


@pytest.fixture(scope="module")
def pages():
    """Of 15 quotations each."""
    return wf.pack("\n\n".join(prose()[at : at + 15]) for at in range(0, len(prose()), 15))


def test_gopher(race, pages):
    """Its rules look at no dictionary. Most of its time is spaCy's, which cuts the words."""
    rules = GopherQualityFilter()

    def keep(texts):
        return [rules.filter(Document(text, "id")) is True for text in texts]

    assert np.mean(race("datatrove Gopher", keep, pages.tolist, len(pages), 2)) > 0.3


def test_quality(race, pages):
    def keep(texts):
        return wf.load().scan(texts).quality >= LEAST_QUALITY

    assert race("filter by quality", keep, pages.tolist, len(pages), 9).mean() > 0.9
