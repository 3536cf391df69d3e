"""The commands that stream stay under 200 MiB, whatever they are given."""

import json
import subprocess
import sys

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from corpora import word_list

import wordclf_fast as wf

# It is small, since a child's peak starts at its parent's size. It feeds 200 MiB of any unit.
RUNNER = """
import resource, subprocess, sys
unit, pipes = sys.argv[1].encode(), {"stdin": subprocess.PIPE, "stdout": subprocess.DEVNULL}
process = subprocess.Popen([sys.executable, "-m", "wordclf_fast", *sys.argv[2:]], **pipes)
process.stdin.writelines([unit * ((1 << 20) // len(unit))] * 200 if unit else [])
process.communicate()
print(process.returncode, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def check_peak(command, unit="", folder=None):
    arguments = [sys.executable, "-c", RUNNER, unit, *command.split(), "--workers", "8"]
    status, kibibytes = map(int, subprocess.check_output(arguments, cwd=folder).split())
    print(f"peak: {kibibytes >> 10} MiB")
    assert (status, kibibytes < 200 << 10) == (0, True)


@pytest.mark.parametrize(
    ("unit", "command"),
    [
        ("word\u3000", "scan"),
        ("a", "scan --lines --min-known 0"),
        ("a\n", "scan --lines --min-known 1"),
        ("\f", "scan --pages --min-known 1"),
        ('{"text": "a"}\n', "scan --field text --min-known 1"),
    ],
)
def test_a_long_stream(unit, command):
    check_peak(command, unit)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("long")
    text = " ".join(wf.contest_cases(word_list("en"), 2_500_000, 1).words)[:28_000_000]
    (folder / "one.jsonl").write_text(json.dumps({"text": text[:24_000_000]}), "utf-8")
    (folder / "many.jsonl").write_text(f"{json.dumps({'text': text})}\n" * 12, "utf-8")
    repeated, distinct = [text[:200_000]] * 3000, [text[at : at + 20_000] for at in range(20_000)]
    for name, rows in ("repeated", repeated), ("distinct", distinct):
        pq.write_table(pa.table({"text": [""] * 50_000 + rows}), folder / f"{name}.parquet")
    return folder


@pytest.mark.parametrize(
    "command",
    [
        "scan --unknown one.jsonl",
        "scan many.jsonl",
        "scan --annotate many.jsonl",
        "classify many.jsonl",
        "scan repeated.parquet",
        "scan --annotate repeated.parquet -o out.parquet",
        "scan --annotate distinct.parquet",
        "scan --annotate distinct.parquet -o out.parquet",
    ],
)
def test_long_records(command, folder):
    check_peak(f"{command} --column text", folder=folder)
