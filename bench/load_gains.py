"""A ready language's `load` against release 0.2's: python bench/load_gains.py [--release PYTHON]

Each load runs in a new process, and includes the imports that it needs. The two sides take
turns, and each one's best time counts. It exits with 1 if a gain is under its floor.
"""

import argparse
import subprocess
import sys
import tempfile
from functools import partial

from floors import outcome
from releases import best_in_turn, environment_for, installed_release

FLOOR, AIM = 2, 4
LARGEST_LISTS = ["ru", "fi", "de", "cs", "ar"]
PROGRAM = """
import sys, time
from wordclf_fast import load
started = time.perf_counter()
load(sys.argv[1])
print(time.perf_counter() - started)
"""


def seconds(python, code, folder):
    environment = environment_for(python) | {"PYTHONDONTWRITEBYTECODE": ""}
    command = [python, "-c", PROGRAM, code]
    return float(subprocess.check_output(command, cwd=folder, env=environment))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("languages", nargs="*", default=LARGEST_LISTS)
    parser.add_argument("--release", help="a Python that has release 0.2 and wordfreq")
    parser.add_argument("--rounds", type=int, default=7)
    options = parser.parse_args()
    pythons = [options.release or installed_release("0.2"), sys.executable]
    missed = False
    with tempfile.TemporaryDirectory() as folder:
        for code in options.languages:
            timings = [partial(seconds, python, code, folder) for python in pythons]
            before, now = best_in_turn(timings, options.rounds)
            missed |= before / now < FLOOR
            times = f"{before:5.2f} s -> {now:5.2f} s {before / now:5.2f}x"
            print(f"{code:6}{times}  {outcome(before / now, FLOOR, AIM)}", flush=True)
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
