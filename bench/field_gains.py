"""`classify` against release 0.2's: python bench/field_gains.py FOLDER [BUILD...]

The folder holds the public test sets fields.tsv.gz and more-fields.tsv.gz. It exits with 1 if a
gain is under its floor.
"""

import argparse
import csv
import gzip
import random
import sys
import tempfile
from collections import defaultdict
from functools import partial
from pathlib import Path

from corpora import identifiers, word_list
from floors import outcome
from releases import best_in_turn, installed_release, save_strings, timer

import wordclf_fast as wf

STRINGS = 300_000  # to time at once

# The sets, then their gain's floor and its aim.
GAINS = [
    ("surnames places answers sms skus identifiers", 0.65, 0.85),
    ("contest", 0.55, 0.85),
    ("survey-junk", 0.28, 0.85),
    ("names-russian names-chinese chat-korean", 1, 2),
]


def read_sets(folder):
    sets = defaultdict(list)
    for name in "fields.tsv.gz", "more-fields.tsv.gz":
        with gzip.open(Path(folder, name), "rt", encoding="utf-8", newline="") as file:
            for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE):
                sets[row["set"]].append(row["text"])
    contest = wf.contest_cases(word_list("en"), STRINGS, 0).words.tolist()
    return sets | {"contest": contest, "identifiers": identifiers()}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder")
    parser.add_argument("builds", nargs="*", default=[wf.BUILD])
    parser.add_argument("--release", help="a Python that has release 0.2, polars and pyarrow")
    parser.add_argument("--rounds", type=int, default=15)
    options = parser.parse_args()
    release, sets = options.release or installed_release("0.2"), read_sets(options.folder)
    cells = [(name, floor, aim) for names, floor, aim in GAINS for name in names.split()]
    missed = False
    for build in options.builds:
        with (
            tempfile.TemporaryDirectory() as folder,
            timer(release, build) as theirs,
            timer(sys.executable, build) as ours,
        ):
            for name, floor, aim in cells:
                path = save_strings(
                    Path(folder, name), random.Random(0).choices(sets[name], k=STRINGS)
                )
                sides = [partial(side, "en", "classify", path, "packed") for side in (theirs, ours)]
                before, now = 1e9 * best_in_turn(sides, options.rounds) / STRINGS
                missed |= before / now < floor
                times = f"{before:6.1f} ns -> {now:6.1f} ns {before / now:5.2f}x"
                print(f"{build:9}{name:15}{times}  {outcome(before / now, floor, aim)}", flush=True)
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
