"""Time calls against those of an earlier release, which is installed beside this checkout.

Each side runs this file in a process of its own, on the same strings, and they take turns.
"""

import json
import os
import subprocess
import sys
import time
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import numpy as np

import wordclf_fast as wf

ROOT = Path(__file__).parent.parent
RELEASES = {"0.1": "d33d451", "0.2": "3de0a23"}


def installed_release(version):
    """The Python of an environment in build/ that has the release."""
    python = ROOT / "build" / f"release-{version}" / "bin" / "python"
    if not python.exists():
        subprocess.run([sys.executable, "-m", "venv", python.parent.parent], check=True)
        wanted = [f"git+{ROOT.as_uri()}@{RELEASES[version]}", "polars", "pyarrow", "wordfreq"]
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
def timer(python, build):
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


def best_in_turn(timings, rounds):
    """The least that each function returns."""
    return np.min([[timing() for timing in timings] for _ in range(rounds)], axis=0)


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
