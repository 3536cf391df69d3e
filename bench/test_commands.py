"""Whole processes, start-up included."""

import json
import os
import subprocess
import sys

import peers
import pytest
from corpora import prose, word_list, write_lines
from floors import Ratio

import wordclf_fast as wf

LINES, UNKNOWN_LINES, CORPUS_BYTES = 20_000_000, 1_000_000, 100_000_000
WORDCLF = [sys.executable, "-m", "wordclf_fast"]
RATIOS = [
    Ratio("wordclf filter", ["grep"], floor=48, aim=15),
    Ratio("wordclf scan quotations", ["json script quotations"], floor=10, aim=15),
    Ratio("wordclf scan pages", ["json script pages"], floor=9, aim=15),
    Ratio("wordclf scan --unknown", ["Counter script"], floor=1, aim=1),
    Ratio("first answer", ["import numpy"], floor=0.45, aim=1 / 1.5),
]

# The obvious scripts. Each is given a word list and a corpus.
WITH_A_SET = """
import collections, json, re, sys
known = set(open(sys.argv[1], encoding="utf-8").read().split())
tokens_of = re.compile("[a-z']+").findall
"""
SCORE_RECORDS = r"""
for number, line in enumerate(open(sys.argv[2], "rb"), 1):
    tokens = tokens_of(json.loads(line)["text"].lower())
    share = sum([token in known for token in tokens]) / max(len(tokens), 1)
    sys.stdout.write(f"{share:.4f}\t{len(tokens)}\t{sys.argv[2]}:{number}\n")
"""
LIST_UNKNOWN = r"""
lines = open(sys.argv[2], encoding="utf-8")
counts = collections.Counter(t for line in lines for t in tokens_of(line.lower()) if t not in known)
rows = sorted(counts.items(), key=lambda row: (-row[1], row[0]))
sys.stdout.writelines(f"{count}\t{token}\n" for token, count in rows)
"""


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lines")
    cases = wf.contest_cases(word_list("en"), LINES, 20270104)
    write_lines(folder / "lines", cases.words)
    write_lines(folder / "some lines", cases.words[:UNKNOWN_LINES])
    write_lines(folder / "list", peers.lower_case("en"))
    return folder, cases.labels.sum()


@pytest.fixture
def race_command(race, tmp_path):
    """Time a command, and return what it printed."""

    def open_output():
        (tmp_path / "out").unlink(missing_ok=True)
        return (tmp_path / "out").open("wb")  # grep stops early if it sees /dev/null

    def time(name, command, items):
        def run(output):
            with output:
                subprocess.run(command, stdout=output, env=environment, check=True)

        environment = {**os.environ, "LC_ALL": "C", "PYTHONUNBUFFERED": ""}
        race(name, run, open_output, items, 7 if name.startswith("wordclf") else 2)
        return (tmp_path / "out").read_bytes()

    return time


@pytest.mark.parametrize("name", ["grep", "wordclf filter"])
def test_filter(race_command, files, name):
    folder, words = files
    command = ["grep", "-Fxf", folder / "list"] if name == "grep" else [*WORDCLF, "filter"]
    printed = race_command(name, [*command, folder / "lines"], LINES)
    assert words <= printed.count(b"\n") <= 1.0001 * words


@pytest.fixture(scope="module", params=["quotations", "pages"])
def corpus(request, tmp_path_factory):
    """JSON Lines. A quotation has about 30 tokens, and a page 15 quotations."""
    step = 1 if request.param == "quotations" else 15
    lines = [
        json.dumps({"id": at, "text": "\n\n".join(prose()[at : at + step]), "meta": {"year": 1999}})
        for at in range(0, len(prose()), step)
    ]
    lines *= round(CORPUS_BYTES / sum(map(len, lines)))
    path = tmp_path_factory.mktemp("corpus") / "corpus.jsonl"
    write_lines(path, lines)
    return request.param, path, len(lines)


@pytest.mark.parametrize("name", ["json script", "wordclf scan"])
def test_scan_records(race_command, files, corpus, name):
    kind, path, records = corpus
    script = [sys.executable, "-c", WITH_A_SET + SCORE_RECORDS, files[0] / "list"]
    command = script if name == "json script" else [*WORDCLF, "scan", "--field", "text"]
    printed = race_command(f"{name} {kind}", [*command, path], records)
    assert sum(float(line[:6]) for line in printed.splitlines()) > 0.9 * records


@pytest.mark.parametrize("name", ["Counter script", "wordclf scan --unknown"])
def test_scan_unknown(race_command, files, name):
    folder, _ = files
    script = [sys.executable, "-c", WITH_A_SET + LIST_UNKNOWN, folder / "list"]
    command = script if name == "Counter script" else [*WORDCLF, "scan", "--lines", "--unknown"]
    printed = race_command(name, [*command, folder / "some lines"], UNKNOWN_LINES)
    assert 0.4 < sum(map(int, printed.split()[::2])) / UNKNOWN_LINES < 0.6


@pytest.mark.parametrize(
    ("name", "code"),
    [
        ("import numpy", "import numpy; print(True)"),
        ("first answer", "import wordclf_fast as wf; print(wf.is_word('colour'))"),
    ],
)
def test_start_up(race, name, code):
    assert (
        race(name, subprocess.check_output, lambda: [sys.executable, "-c", code], 1, 15)
        == b"True\n"
    )
