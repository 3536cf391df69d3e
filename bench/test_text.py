"""Identifiers and running text."""

import gc
import re
import string
from functools import partial
from pathlib import Path

import numpy as np
import peers
import pytest
import wordfreq
from corpora import debian_file, identifiers, prose
from floors import Ratio
from gibberish_detector import detector, trainer

import wordclf_fast as wf

FRENCH = "/usr/share/debian-reference/debian-reference.fr.txt.gz"
UKRAINIAN = "/usr/share/man/uk"
MARKUP = re.compile(r"^\.|[|\\$#]|--")
RUNS = {
    "a": "a",
    "spaces": " ",
    "slashes": "/",
    "U+FFFD": "\ufffd",
    "NUL": "\0",
    "(cid:1)": "(cid:1)",
    "GLYPH<": "GLYPH<",
    "broken lines": "x-\n",
    "spaced letters": "e ",
}
RATIOS = [
    Ratio("classify identifiers", ["gibberish-detector"], floor=60, aim=50),
    Ratio("scan quotations", ["findall quotations"], floor=10, aim=30),
    Ratio("scan pages", ["findall pages"], floor=13, aim=30),
    Ratio("scan French pages", ["findall French pages"], floor=5.8, aim=15),
    Ratio("scan Ukrainian pages", ["findall Ukrainian pages"], floor=9, aim=15),
    Ratio("tokens pages", ["findall pages"], floor=11, aim=12),
    # These set a large input against a small one, item for item.
    Ratio("spans long", ["spans short"], floor=0.7, aim=0.5),
    *(Ratio(f"100 MB of {run}", [f"10 MB of {run}"], floor=0.5, aim=0.5) for run in RUNS),
]


@pytest.fixture(scope="module")
def names():
    """Too many for a branch predictor to learn."""
    return wf.pack(identifiers())


def pages_of(paragraphs, step):
    return ["\n\n".join(paragraphs[at : at + step]) for at in range(0, len(paragraphs), step)]


def running_text(lines):
    """The lines of a manual that are sentences, and not tables, commands or markup."""
    return [line.strip() for line in lines if len(line) > 50 and not MARKUP.search(line)]


def french():
    return running_text(debian_file(FRENCH, "debian-reference-fr").splitlines())


def ukrainian():
    paths = sorted(map(str, Path(UKRAINIAN).glob("man*/*.gz"))) or [UKRAINIAN]
    lines = (line for path in paths for line in debian_file(path, "manpages-uk").splitlines())
    return running_text(line for line in dict.fromkeys(lines) if not line.isascii())


# A quotation has about 30 tokens, and a page 450.
KINDS = {
    "quotations": ("en", prose),
    "pages": ("en", lambda: pages_of(prose(), 15)),
    "French pages": ("fr", lambda: pages_of(french(), 40)),
    "Ukrainian pages": ("uk", lambda: pages_of(ukrainian(), 40)),
}


@pytest.fixture(scope="module", params=KINDS)
def documents(request):
    language, read = KINDS[request.param]
    clf, texts = wf.load(language), read()
    texts = wf.pack(texts * (1 + 10_000_000 // sum(map(len, texts))))
    return request.param, clf, texts, clf.scan(texts).tokens.sum()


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
    kind, _, texts, tokens = documents
    language = KINDS[kind][0]
    if language == "en":
        count = partial(peers.count_known, known=peers.lower_case("en"))
    else:
        count = partial(count_known, known=set(wordfreq.get_frequency_dict(language)))
    assert sum(race(f"findall {kind}", count, texts.tolist, tokens)) > 0.8 * tokens


def count_known(documents, known):
    return [
        sum([word in known for word in peers.TOKEN.findall(text.lower())]) for text in documents
    ]


def test_scan(race, documents):
    kind, clf, texts, tokens = documents
    least = 0.75 if kind == "French pages" else 0.85  # that manual has much English in it
    assert race(f"scan {kind}", clf.scan, texts.tolist, tokens, 9).words.sum() > least * tokens


def test_tokens(race, documents):
    kind, clf, texts, tokens = documents
    assert len(race(f"tokens {kind}", clf.tokens, texts.tolist, tokens, 9)) == tokens


@pytest.mark.parametrize(("name", "tokens"), [("short", 200_000), ("long", 2_000_000)])
def test_spans(race, name, tokens):
    def spans(text):
        gc.enable()  # it is what could make this grow too fast
        return wf.load().spans(text)

    assert (
        len(race(f"spans {name}", spans, lambda: "some words " * (tokens // 2), tokens)) == tokens
    )


@pytest.mark.parametrize("size", [10_000_000, 100_000_000])
@pytest.mark.parametrize("unit", RUNS)
def test_one_thing_repeated(race, unit, size):
    text = RUNS[unit].encode() * (size // len(RUNS[unit].encode()))
    scan = race(f"{size // 10**6} MB of {unit}", wf.load().scan, lambda: [text], size, 1)
    assert scan.quality[0] < 0.9
