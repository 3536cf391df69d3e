"""A ready language's `load` against release 0.2's: python bench/load_gains.py [--release PYTHON]

Each load runs in a new process, and includes the imports that it needs. The two sides take
turns. It exits with 1 if a gain is under its floor.
"""

import subprocess
import sys
import tempfile
from functools import partial

from releases import environment_for, in_seconds, misses_floor, parser_for, release_python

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
    parser = parser_for(__doc__, rounds=7)
    parser.add_argument("languages", nargs="*", default=LARGEST_LISTS)
    options = parser.parse_args()
    pythons, missed = [release_python(options), sys.executable], False
    with tempfile.TemporaryDirectory() as folder:
        for code in options.languages:
            sides = [partial(seconds, python, code, folder) for python in pythons]
            missed |= misses_floor(f"{code:6}", sides, options.rounds, in_seconds, FLOOR, AIM)
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
