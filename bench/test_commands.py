"""Whole processes, start-up included."""

import os
import subprocess
import sys

import peers
import pytest
from corpora import word_list, write_lines

import wordclf_fast as wf

LINES = 20_000_000


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lines")
    cases = wf.contest_cases(word_list("en"), LINES, 20270104)
    write_lines(folder / "lines", cases.words)
    write_lines(folder / "list", peers.lower_case("en"))
    return folder, cases.labels.sum()


@pytest.mark.parametrize("name", ["grep", "wordclf filter"])
def test_filter(race, files, name):
    folder, words = files
    ours = [sys.executable, "-m", "wordclf_fast", "filter"]
    command = [*(["grep", "-Fxf", folder / "list"] if name == "grep" else ours), folder / "lines"]

    def open_output():
        (folder / "kept").unlink(missing_ok=True)
        return (folder / "kept").open("wb")  # grep stops early if it sees /dev/null

    def run(output):
        with output:
            subprocess.run(command, stdout=output, env={**os.environ, "LC_ALL": "C"}, check=True)

    race(name, run, open_output, LINES, 2 if name == "grep" else 7)
    assert words <= (folder / "kept").read_bytes().count(b"\n") <= 1.0001 * words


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
