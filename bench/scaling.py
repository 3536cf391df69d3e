"""Time and peak memory at two sizes, ten times apart: python bench/scaling.py [TEXT]

TEXT picks the jobs whose names hold it. It exits with 1 if time grows over 12-fold, or memory
passes its bound.
"""

import json
import re
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from corpora import LANGUAGES, drawn_texts, prose, word_list, write_lines, write_workbook

import wordclf_fast as wf
from wordclf_fast.readers.compression import compression_for

MIB = 1 << 20
# Linux counts a parent's peak in its child's, so a small process must stand in between.
PEAK_OF = (
    "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True); "
    "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss, file=sys.stderr)"
)


def memory_status(name):
    return int(re.search(rf"{name}:\s+(\d+)", Path("/proc/self/status").read_text())[1]) << 10


def size_of(result):
    if isinstance(result, str):
        return sys.getsizeof(result)
    columns = result.to_dict().values() if hasattr(result, "to_dict") else [result]
    return sum(column.nbytes for column in columns)


def measure_call(call, argument):
    """The best time, and the peak memory beyond the output."""
    times, extra = [], 0
    for _ in range(3):
        Path("/proc/self/clear_refs").write_text("5")
        before, started = memory_status("VmRSS"), time.perf_counter()
        result = call(argument)
        times.append(time.perf_counter() - started)
        extra = max(extra, memory_status("VmHWM") - before - size_of(result))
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
    done = subprocess.run(
        command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, cwd=path.parent, check=True
    )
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
    yield "reasons, list", clf.reasons, strings
    yield (
        "classify, numbers among strings",
        clf.classify,
        lambda scale: [7, "cat"] * 500_000 * scale,
    )

    auto, pages = wf.Multilingual(), drawn_texts(LANGUAGES, 4000, 400)
    auto.scan(pages)  # builds the models
    yield "Multilingual.detect, pages", auto.detect, lambda scale: pages * scale
    yield "Multilingual.scan, pages", auto.scan, lambda scale: pages * scale
    yield "Multilingual.scan, 100 MB of prose", auto.scan, document(text)
    chinese = "".join(drawn_texts(["zh"], 1000, 400)).replace(" ", "")
    yield (
        "scan, 90 MB of Chinese",
        wf.load("zh").scan,
        lambda scale: [(chinese * 5)[: 3 * 10**6] * scale],
    )
    yield (
        "highlight, 10 MB of prose",
        lambda one: str(clf.highlight(one)),
        lambda scale: text[: 10**6] * scale,
    )


def bound_of(call):
    """``highlight`` holds the place of every token. The others take a block at a time."""
    return (128 if call.startswith("highlight") else 32) * MIB


def write_input(path, kind, words, scale):
    def records():
        return [json.dumps({"text": text}) for text in prose()] * 10 * scale

    def zstandard():
        with compression_for(".zst").open(path, "wt", encoding="utf-8") as file:
            file.writelines(f"{record}\n" for record in records())

    lines, names = partial(write_lines, path), words[: scale * 200_000]
    {
        "words": lambda: lines(words[: scale * 2_000_000]),
        "text": lambda: lines(prose() * 10 * scale),
        "records": lambda: lines(records()),
        "zstandard": zstandard,
        "parquet": lambda: pq.write_table(pa.table({"text": prose() * 10 * scale}), path),
        "mixed": lambda: lines(drawn_texts(LANGUAGES, 4000, 400) * scale),
        "table": lambda: lines(["a,b", *map("{0},{0}".format, names)]),
        "workbook": lambda: write_workbook(path, words[: scale * 10_000]),
        "cases": lambda: lines(f"{word},{row % 2}" for row, word in enumerate(names)),
    }[kind]()


# Each with its kind of input, and its bound in MiB.
COMMANDS = [
    ("filter", "words", 150),
    ("scan", "text", 150),
    ("scan --unknown", "text", 150),
    ("scan --lines --min-known 0.9", "text", 150),
    ("scan --field text", "records", 150),
    ("scan --field text --json", "records", 150),
    ("scan --field text --min-known 0.9", "records", 150),
    ("scan --field text --annotate -o out.jsonl.zst", "zstandard", 150),
    ("scan --field text --annotate -o out.parquet", "parquet", 200),
    ("scan --lines --model auto --keep-language de", "mixed", 500),
    ("classify --column a --column b --only JUNK --rejected rest.csv", "table", 150),
    ("classify --column text -o out.xlsx", "workbook", 150),
    ("classify --column text --only WORD -o out.xlsx", "workbook", 150),
    ("classify --column text -o out.csv", "workbook", 150),
    ("report --field text -o out.html", "records", 200),
    ("report --column a -o out.html", "table", 200),
    ("evaluate --junk", "cases", 600),  # it holds its input
]


def report(name, results, most_memory):
    (small, _), (large, memory) = results
    passed = large <= 12 * small and memory <= most_memory
    sizes = " and ".join(f"{peak / MIB:.0f}" for _, peak in results)
    print(
        f"{name:72}{large:8.3f} s{large / small:6.1f}x  {sizes} MiB{'' if passed else '  OVER'}",
        flush=True,
    )
    return passed


def main(text=""):
    words = wf.contest_cases(word_list("en"), 20_000_000, 20270106).words
    passed = [
        report(name, [measure_call(call, make(scale)) for scale in (1, 10)], bound_of(name))
        for name, call, make in calls(words)
        if text in name
    ]
    with tempfile.TemporaryDirectory() as folder:
        for command, kind, bound in COMMANDS:
            if text in (name := f"wordclf {command}"):
                paths = {scale: Path(folder, f"{kind}{scale}") for scale in (1, 10)}
                for scale, path in paths.items():
                    if not path.exists():
                        write_input(path, kind, words, scale)
                results = [measure_command(command.split(), path) for path in paths.values()]
                passed.append(report(name, results, bound * MIB))
    return not all(passed)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
