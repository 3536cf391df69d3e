"""Time calls against those of release 0.2, which is installed beside this checkout.

Each side runs this file in a process of its own, on the same strings, and they take turns.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import numpy as np
from floors import outcome

import wordclf_fast as wf

ROOT = Path(__file__).parent.parent
RELEASE = "3de0a23"


def parser_for(description, rounds):
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument(
        "--release",
        help="a Python with release 0.2, polars, pyarrow and wordfreq; by default one is made",
    )
    parser.add_argument("--rounds", type=int, default=rounds)
    return parser


def release_python(options):
    """The one that was given, or that of an environment in build/."""
    if options.release:
        return options.release
    python = ROOT / "build" / "release-0.2" / "bin" / "python"
    if not python.exists():
        subprocess.run([sys.executable, "-m", "venv", python.parent.parent], check=True)
        wanted = [f"git+{ROOT.as_uri()}@{RELEASE}", "polars", "pyarrow", "wordfreq"]
        subprocess.run([python, "-m", "pip", "install", "-q", *wanted], check=True)
    return python


def environment_for(python):
    """A release must not find this checkout on its path."""
    hidden = () if python == sys.executable else ("PYTHONPATH",)
    return {name: value for name, value in os.environ.items() if name not in hidden}


def save_strings(path, strings):
    packed = wf.pack(strings)
    np.savez(path, data=packed.data, offsets=packed.offsets)
    return f"{path}.npz"


@contextmanager
def _timer(python, build):
    """Give a function from a model, a call, a file of strings and an input type to the seconds."""
    with subprocess.Popen(
        [python, __file__],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
        env=environment_for(python) | {"WORDCLF_BUILD": build},
    ) as side:

        def seconds(*cell):
            print(json.dumps(cell), file=side.stdin, flush=True)
            return float(side.stdout.readline())

        yield seconds


def timers_by_build(release, builds):
    """For each build: its name, a temporary folder, the release's timer and ours."""
    for build in builds:
        with (
            tempfile.TemporaryDirectory() as folder,
            _timer(release, build) as theirs,
            _timer(sys.executable, build) as ours,
        ):
            yield build, Path(folder), theirs, ours


def misses_floor(name, timings, rounds, show, floor, aim):
    """Print the release's best time, ours, and the gain. ``show`` writes a time as text.

    The gain is the median of the rounds' own. A shared machine changes speed from one second to
    the next, so the best times may come from spells that only one side had.
    """
    seconds = np.array([[timing() for timing in timings] for _ in range(rounds)])
    before, now = seconds.min(axis=0)
    gain = np.median(seconds[:, 0] / seconds[:, 1])
    print(f"{name}{show(before)} -> {show(now)} {gain:5.2f}x  {outcome(gain, floor, aim)}")
    sys.stdout.flush()
    return bool(gain < floor)


def in_seconds(seconds):
    return f"{seconds:5.2f} s"


def for_each_of(count):
    return lambda seconds: f"{1e9 * seconds / count:6.1f} ns"


@cache
def _strings(path, kind):
    import polars as pl
    import pyarrow as pa

    arrays = np.load(path)
    packed = wf.Packed(arrays["data"], arrays["offsets"])
    if kind == "packed":
        return packed
    return {"pyarrow": pa.array, "polars": pl.Series, "list": list}[kind](packed.tolist())


def _serve():
    load = cache(wf.load)
    for model, call, path, kind in map(json.loads, sys.stdin):
        method, strings = getattr(load(model), call), _strings(path, kind)
        started = time.perf_counter()
        method(strings)
        print(time.perf_counter() - started, flush=True)


if __name__ == "__main__":
    _serve()
