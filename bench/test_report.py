"""``wordclf report`` against ``wordclf scan``, as whole processes, on a million documents."""

import json
import random
import subprocess
import sys

import pytest
from corpora import DATA, manual, write_lines
from floors import Ratio

sys.path.insert(0, str(DATA))
from ocr_noise import Scanner

DOCUMENTS, DISTINCT = 1_000_000, 20_000
MOST_PAGE_BYTES = 3_000_000
WORDCLF = [sys.executable, "-m", "wordclf_fast"]
WORDS = {"short": 10, "long": 60}  # in a document
RATIOS = [Ratio(f"report {size}", [f"scan {size}"], floor=1 / 1.5, aim=1 / 1.5) for size in WORDS]


@pytest.fixture(scope="module", params=WORDS)
def corpus(request, tmp_path_factory):
    """JSON Lines of Python's own help, misread at every rate, so that each bin has its samples."""
    rng, words, records = random.Random(0), " ".join(manual()).split(), []
    for number in range(DISTINCT):
        start = rng.randrange(len(words) - WORDS[request.param])
        clean = " ".join(words[start : start + WORDS[request.param]])
        text, _ = Scanner(rng, 10 ** rng.triangular(-4, 0, -4)).read(clean)
        records.append(json.dumps({"id": number, "text": text}))
    path = tmp_path_factory.mktemp("corpus") / "corpus.jsonl"
    write_lines(path, records * (DOCUMENTS // DISTINCT))
    yield request.param, path
    path.unlink()


@pytest.mark.parametrize("command", ["scan", "report"])
def test_a_million_documents(race, corpus, command, tmp_path):
    size, path = corpus
    output = tmp_path / ("report.html" if command == "report" else "scores.tsv")
    arguments = [*WORDCLF, command, path, "--field", "text", "-o", output]
    race(f"{command} {size}", subprocess.check_call, lambda: arguments, DOCUMENTS, rounds=5)
    written = output.read_bytes()
    if command == "scan":
        assert written.count(b"\n") == DOCUMENTS
    else:
        print(f"\nThe page about {size} documents has {len(written):,} bytes.")
        assert f"of {DOCUMENTS:,} documents".encode() in written
        assert len(written) < MOST_PAGE_BYTES
