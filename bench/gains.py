"""Our speed against release 0.1's: python bench/gains.py [--release PYTHON] [BUILD...]

The release is installed into build/ unless its Python is given. It exits with 1 if a gain is under
its floor.
"""

import argparse
import sys
import tempfile
from functools import partial
from pathlib import Path

from corpora import word_list
from floors import outcome
from releases import best_in_turn, installed_release, save_strings, timer

import wordclf_fast as wf

SEED = 20270106

# By build: the model, the call and the input; then the gain's floor, and its aim.
GAINS = {
    "avx512": [
        ("en predict packed", 0.9, 1.15),
        ("en predict pyarrow", 0.9, 1.15),
        ("en predict polars", 0.9, 1.2),
        ("en predict list", 0.95, 1.1),
        ("en-64k predict packed", 0.85, 1.3),
    ],
    "avx2": [
        ("en predict packed", 0.9, 1.2),
        ("en-64k predict packed", 0.85, 1.3),
    ],
    "baseline": [("en predict packed", 0.95, 1.1)],
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("builds", nargs="*", default=[*GAINS][[*GAINS].index(wf.BUILD) :])
    parser.add_argument("--release", help="a Python that has release 0.1, polars and pyarrow")
    parser.add_argument("--count", type=int, default=10_000_000)
    parser.add_argument("--rounds", type=int, default=15)
    options = parser.parse_args()
    release, missed = options.release or installed_release("0.1"), False
    words = wf.contest_cases(word_list("en"), options.count, SEED).words
    with tempfile.TemporaryDirectory() as folder:
        path = save_strings(Path(folder, "words"), words)
        for build in options.builds:
            with timer(release, build) as theirs, timer(sys.executable, build) as ours:
                for cell, floor, aim in GAINS[build]:
                    model, call, kind = cell.split()
                    sides = [partial(side, model, call, path, kind) for side in (theirs, ours)]
                    before, now = 1e9 * best_in_turn(sides, options.rounds) / len(words)
                    gain = before / now
                    missed |= gain < floor
                    times = f"{before:6.2f} ns -> {now:6.2f} ns {gain:5.2f}x"
                    print(f"{build:9}{cell:24}{times}  {outcome(gain, floor, aim)}", flush=True)
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
