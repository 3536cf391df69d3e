"""Time and peak memory at two sizes, ten times apart: python bench/scaling.py

Exits with 1 if time grows over 12-fold, or memory passes its bound.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from corpora import prose, word_list, write_lines

import wordclf_fast as wf

MIB = 1 << 20
# Linux counts a parent's peak in its child's, so a small process must stand in between.
PEAK_OF = (
    "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True); "
    "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss, file=sys.stderr)"
)


def memory_status(name):
    return int(re.search(rf"{name}:\s+(\d+)", Path("/proc/self/status").read_text())[1]) << 10


def measure_call(call, argument):
    """The best time, and the peak memory beyond the output."""
    times, extra = [], 0
    for _ in range(3):
        Path("/proc/self/clear_refs").write_text("5")
        before, started = memory_status("VmRSS"), time.perf_counter()
        result = call(argument)
        times.append(time.perf_counter() - started)
        extra = max(extra, memory_status("VmHWM") - before - getattr(result, "nbytes", 0))
        del result
    return min(times), extra


def measure_command(arguments, path):
    command = [
        sys.executable,
        "-c",
        PEAK_OF,
        sys.executable,
        "-m",
        "wordclf_fast",
        *arguments,
        path,
    ]
    started = time.perf_counter()
    with open(os.devnull, "wb") as nowhere:
        done = subprocess.run(command, stdout=nowhere, stderr=subprocess.PIPE, check=True)
    return time.perf_counter() - started, int(done.stderr.split()[-1]) << 10


def calls(words):
    clf, text = wf.load(), " ".join(prose())

    def strings(scale):
        return words[: scale * 1_000_000].tolist()

    def document(unit):
        return lambda scale: [(unit * (10**7 // len(unit) + 1))[: 10**7] * scale]

    yield "predict, list", clf.predict, strings
    yield "predict, list, 2 workers", lambda some: clf.predict(some, workers=2), strings
    yield "classify, object array", clf.classify, lambda scale: np.array(strings(scale), object)
    yield "probability, U array", clf.probability, lambda scale: np.array(strings(scale), "U24")
    yield "plausibility, StringDType", clf.plausibility, lambda scale: np.array(strings(scale), "T")
    yield "scan, 100 MB of prose", clf.scan, document(text)
    yield "scan, 100 MB with no space", clf.scan, document(re.sub(r"\s", "", text))
    yield "scan, 100 MB of one letter", clf.scan, document("a")
    yield "classify, 100 MB string", clf.classify, document("a")


def commands(words, folder):
    for scale in 1, 10:
        write_lines(folder / f"words{scale}", words[: scale * 2_000_000])
        write_lines(folder / f"text{scale}", prose() * 10 * scale)
        records = [json.dumps({"text": text}) for text in prose()]
        write_lines(folder / f"records{scale}", records * 10 * scale)
    yield "filter", "words"
    yield "scan", "text"
    yield "scan --unknown", "text"
    yield "scan --lines --min-known 0.9", "text"
    yield "scan --field text", "records"
    yield "scan --field text --json", "records"
    yield "scan --field text --min-known 0.9", "records"


def report(name, results, most_memory):
    (small, _), (large, memory) = results
    passed = large <= 12 * small and memory <= most_memory
    sizes = " and ".join(f"{peak / MIB:.0f}" for _, peak in results)
    print(
        f"{name:42}{large:8.3f} s{large / small:6.1f}x  {sizes} MiB{'' if passed else '  OVER'}",
        flush=True,
    )
    return passed


def main():
    words = wf.contest_cases(word_list("en"), 20_000_000, 20270106).words
    passed = [
        report(name, [measure_call(call, make(scale)) for scale in (1, 10)], 32 * MIB)
        for name, call, make in calls(words)
    ]
    with tempfile.TemporaryDirectory() as folder:
        for command, kind in commands(words, Path(folder)):
            results = [
                measure_command(command.split(), f"{folder}/{kind}{scale}") for scale in (1, 10)
            ]
            passed.append(report(f"wordclf {command}", results, 150 * MIB))
    return not all(passed)


if __name__ == "__main__":
    sys.exit(main())
