"""Our speed against release 0.1's: python bench/gains.py [--release PYTHON] [BUILD...]

The release is installed into build/ unless its Python is given. Each side runs in a process of its
own, on the same strings, and they take turns. It exits with 1 if a gain is under its floor.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from functools import cache
from pathlib import Path

import numpy as np
from corpora import identifiers, word_list
from floors import outcome

import wordclf_fast as wf

ROOT = Path(__file__).parent.parent
RELEASE = "d33d451"
SEED = 20270106

# By build: the model, the call and the input; then the gain's floor, and its aim.
GAINS = {
    "avx512": [
        ("en predict packed", 0.9, 1.15),
        ("en predict pyarrow", 0.9, 1.15),
        ("en predict polars", 0.9, 1.2),
        ("en predict list", 0.95, 1.1),
        ("en classify packed", 0.8, 1.6),
        ("en classify identifiers", 0.75, 1),
        ("en-64k predict packed", 0.85, 1.3),
    ],
    "avx2": [
        ("en predict packed", 0.9, 1.2),
        ("en classify packed", 0.8, 1.5),
        ("en-64k predict packed", 0.85, 1.3),
    ],
    "baseline": [("en predict packed", 0.95, 1.1), ("en classify packed", 0.7, 1.25)],
}


def serve(path):
    """Time each cell that standard input names, and print its nanoseconds a string."""
    import polars as pl
    import pyarrow as pa

    arrays = np.load(path)
    packed = wf.Packed(arrays["data"], arrays["offsets"])

    @cache
    def words(kind):
        if kind == "packed":
            return packed
        if kind == "identifiers":
            return wf.pack(identifiers() * 10)
        return {"pyarrow": pa.array, "polars": pl.Series, "list": list}[kind](packed.tolist())

    for line in sys.stdin:
        model, call, kind = line.split()
        method, batch = getattr(wf.load(model), call), words(kind)
        started = time.perf_counter()
        method(batch)
        print(1e9 * (time.perf_counter() - started) / len(batch), flush=True)


def installed_release(commit):
    python = ROOT / "build" / f"release-{commit}" / "bin" / "python"
    if not python.exists():
        subprocess.run([sys.executable, "-m", "venv", python.parent.parent], check=True)
        wanted = [f"git+{ROOT.as_uri()}@{commit}", "polars", "pyarrow"]
        subprocess.run([python, "-m", "pip", "install", "-q", *wanted], check=True)
    return python


def race(pythons, build, path, rounds):
    """Yield each cell with its floor and aim, and each side's best time."""
    clean = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    sides = [
        subprocess.Popen(
            [python, __file__, "--serve", path],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
            env={**environment, "WORDCLF_BUILD": build},
        )
        for python, environment in zip(pythons, (clean, os.environ), strict=True)
    ]

    def timed(side, cell):
        print(cell, file=side.stdin, flush=True)
        return float(side.stdout.readline())

    for cell, floor, aim in GAINS[build]:
        times = [[timed(side, cell) for side in sides] for _ in range(rounds)]
        yield cell, floor, aim, *np.min(times, axis=0)
    for side in sides:
        side.communicate()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("builds", nargs="*", default=[*GAINS][[*GAINS].index(wf.BUILD) :])
    parser.add_argument("--release", help="a Python that has release 0.1, polars and pyarrow")
    parser.add_argument("--count", type=int, default=10_000_000)
    parser.add_argument("--rounds", type=int, default=15)
    parser.add_argument("--serve", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.serve:
        return serve(options.serve)

    pythons, missed = [options.release or installed_release(RELEASE), sys.executable], False
    words = wf.contest_cases(word_list("en"), options.count, SEED).words
    with tempfile.TemporaryDirectory() as folder:
        np.savez(path := Path(folder) / "words.npz", data=words.data, offsets=words.offsets)
        for build in options.builds:
            for cell, floor, aim, before, now in race(pythons, build, path, options.rounds):
                gain = before / now
                missed |= gain < floor
                times = f"{before:6.2f} ns -> {now:6.2f} ns {gain:5.2f}x"
                print(f"{build:9}{cell:24}{times}  {outcome(gain, floor, aim)}", flush=True)
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
