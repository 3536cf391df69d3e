"""Whole commands against release 0.2's: python bench/command_gains.py [--release PYTHON] [TEXT]

The two take turns. TEXT picks the commands that hold it. It exits with 1 if a gain is under its
floor.
"""

import csv
import gzip
import json
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
from corpora import prose, word_list, write_lines
from gains import SEED
from releases import environment_for, in_seconds, misses_floor, parser_for, release_python

import wordclf_fast as wf

FLOOR, AIM = 0.6, 1
COMMANDS = [
    "filter word.txt",
    "filter words.txt",
    "scan word.txt",
    "scan pages.txt",
    "scan files",
    "scan --lines pages.txt",
    "scan --lines --min-known 0.9 pages.txt",
    "scan --unknown pages.txt",
    "scan --field text pages.jsonl",
    "scan --field text pages.jsonl.gz",
    "scan --field text --annotate pages.jsonl",
    "scan --field text quotations.jsonl",
    "scan --field text --json quotations.jsonl",
    "scan --field text pages.parquet",
    "scan --field text --min-quality 0.9 quotations.parquet",
    "classify --column text names.csv",
    "classify --column text names.jsonl",
    "classify --column text names.parquet",
]


def write_inputs(folder):
    """About 100 MB each of pages and quotations, a million names, and 10 million words."""
    words = wf.contest_cases(word_list("en"), 10_000_000, SEED).words
    pages = ["\n\n".join(prose()[at : at + 15]) for at in range(len(prose()))]
    corpora = {"pages": pages, "quotations": prose()}
    corpora = {name: texts * round(1e8 / sum(map(len, texts))) for name, texts in corpora.items()}
    for name, texts in (corpora | {"names": words[:1_000_000].tolist()}).items():
        table = pa.table({"id": range(len(texts)), "text": texts})
        pq.write_table(table, folder / f"{name}.parquet")
        write_lines(folder / f"{name}.jsonl", map(json.dumps, table.to_pylist()))
    with open(folder / "names.csv", "w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("id", "text"), *enumerate(words[:1_000_000])])
    (folder / "pages.jsonl.gz").write_bytes(gzip.compress((folder / "pages.jsonl").read_bytes(), 1))
    for name, lines in ("word", ["colour"]), ("words", words), ("pages", corpora["pages"]):
        write_lines(folder / f"{name}.txt", lines)
    (folder / "files").mkdir()
    for number, page in enumerate(pages[:3000]):
        write_lines(folder / "files" / f"{number}.txt", [page])


def seconds(python, command, folder):
    environment = environment_for(python)
    started, arguments = time.perf_counter(), [python, "-m", "wordclf_fast", *command.split()]
    silent = dict.fromkeys(["stdout", "stderr"], subprocess.DEVNULL)
    # The release sometimes aborts as it exits, after reading Parquet.
    subprocess.run(arguments, cwd=folder, env=environment, check=python == sys.executable, **silent)
    return time.perf_counter() - started


def main():
    parser = parser_for(__doc__, rounds=9)
    parser.add_argument("text", nargs="?", default="")
    options = parser.parse_args()
    pythons, missed = [release_python(options), sys.executable], False
    with tempfile.TemporaryDirectory() as folder:
        write_inputs(Path(folder))
        for command in (command for command in COMMANDS if options.text in command):
            sides = [partial(seconds, python, command, folder) for python in pythons]
            missed |= misses_floor(f"{command:56}", sides, options.rounds, in_seconds, FLOOR, AIM)
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
