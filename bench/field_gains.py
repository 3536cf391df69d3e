"""`classify` against release 0.2's: python bench/field_gains.py FOLDER [BUILD...]

The folder holds the public test sets fields.tsv.gz and more-fields.tsv.gz. It exits with 1 if a
gain is under its floor.
"""

import random
import sys
from functools import partial
from pathlib import Path

from corpora import identifiers, public_fields, word_list
from releases import (
    for_each_of,
    misses_floor,
    parser_for,
    release_python,
    save_strings,
    timers_by_build,
)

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
    sets = public_fields(Path(folder, name) for name in ("fields.tsv.gz", "more-fields.tsv.gz"))
    contest = wf.contest_cases(word_list("en"), STRINGS, 0).words.tolist()
    return sets | {"contest": contest, "identifiers": identifiers()}


def main():
    parser = parser_for(__doc__, rounds=15)
    parser.add_argument("folder")
    parser.add_argument("builds", nargs="*", default=[wf.BUILD])
    options = parser.parse_args()
    sets, missed, show = read_sets(options.folder), False, for_each_of(STRINGS)
    cells = [(name, floor, aim) for names, floor, aim in GAINS for name in names.split()]
    for build, folder, *timers in timers_by_build(release_python(options), options.builds):
        for name, floor, aim in cells:
            path = save_strings(folder / name, random.Random(0).choices(sets[name], k=STRINGS))
            sides = [partial(timer, "en", "classify", path, "packed") for timer in timers]
            missed |= misses_floor(f"{build:9}{name:15}", sides, options.rounds, show, floor, aim)
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
