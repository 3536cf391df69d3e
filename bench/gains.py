"""`predict` against release 0.2's: python bench/gains.py [BUILD...]

It exits with 1 if a gain is under its floor.
"""

import sys
from functools import partial

from corpora import word_list
from releases import (
    for_each_of,
    misses_floor,
    parser_for,
    release_python,
    save_strings,
    timers_by_build,
)

import wordclf_fast as wf

SEED = 20270106

# The model and the input, then the gain's floor and its aim.
GAINS = [
    *(("en", kind, 0.85, 1.3) for kind in ("packed", "pyarrow", "polars", "list")),
    ("en-64k", "packed", 0.85, 1.5),
]


def main():
    parser = parser_for(__doc__, rounds=15)
    parser.add_argument("builds", nargs="*", default=[wf.BUILD])
    parser.add_argument("--count", type=int, default=10_000_000)
    options = parser.parse_args()
    words = wf.contest_cases(word_list("en"), options.count, SEED).words
    missed, show = False, for_each_of(len(words))
    for build, folder, *timers in timers_by_build(release_python(options), options.builds):
        path = save_strings(folder / "words", words)
        for model, kind, floor, aim in GAINS:
            sides = [partial(timer, model, "predict", path, kind) for timer in timers]
            name = f"{build:9}{model:7}{kind:8}"
            missed |= misses_floor(name, sides, options.rounds, show, floor, aim)
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
