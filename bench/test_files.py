"""Whole commands on two cores, against the least that their work could take.

That is the time of a script which only reads and writes the same file with the same library, plus
the time of the kernel on the same texts in memory. The script's time counts 1.5 times.
"""

import json
import subprocess
import sys
import time

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from corpora import LANGUAGES, drawn_texts, word_list, write_workbook
from floors import Ratio

import wordclf_fast as wf
from wordclf_fast.readers.compression import compression_for

PAGES, NAMES, SHEET_ROWS, ROUNDS = 40_000, 2_000_000, 20_000, 3
ALLOWANCE = 1.5
zstd = compression_for(".zst")

# Each script is given the input and the output. All start Python and import NumPy, as we must.
COPY_ZSTANDARD = f"""
import shutil, sys, numpy, {zstd.__name__} as zstd
with zstd.open(sys.argv[1]) as source, zstd.open(sys.argv[2], "wb") as target:
    shutil.copyfileobj(source, target, 1 << 19)
"""
COPY_PARQUET = """
import sys, numpy, pyarrow.parquet as pq
source = pq.ParquetFile(sys.argv[1])
with pq.ParquetWriter(sys.argv[2], source.schema_arrow) as target:
    for group in range(source.num_row_groups):
        target.write_table(source.read_row_group(group))
"""
COPY_WORKBOOK = "import sys, numpy, openpyxl; openpyxl.load_workbook(sys.argv[1]).save(sys.argv[2])"
COPIERS = {"zst": COPY_ZSTANDARD, "parquet": COPY_PARQUET, "xlsx": COPY_WORKBOOK}

# By name: the command, its input, and the model.
SCAN, CLASSIFY = "scan --field text --annotate", "classify --column text"
CASES = {
    "scan Zstandard": (SCAN, "pages.jsonl.zst", "en"),
    "scan Parquet": (SCAN, "pages.parquet", "en"),
    "scan auto Zstandard": (SCAN, "mixed.jsonl.zst", "auto"),
    "scan auto Parquet": (SCAN, "mixed.parquet", "auto"),
    "classify Zstandard": (CLASSIFY, "names.jsonl.zst", "en"),
    "classify Parquet": (CLASSIFY, "names.parquet", "en"),
    "classify workbook": (CLASSIFY, "sheet.xlsx", "en"),
}
RATIOS = [Ratio(name, [f"{name} allowed"], floor=0.9, aim=1) for name in CASES]

# It prints how long the calls take in a new process, with the loading of their models.
KERNEL = """
import sys, time, pyarrow.parquet as pq, wordclf_fast as wf
texts, started = pq.read_table(sys.argv[1])["text"], time.perf_counter()
model = wf.Multilingual() if sys.argv[3] == "auto" else wf.load(sys.argv[3])
getattr(model, sys.argv[2])(texts, workers=2)
print(time.perf_counter() - started)
"""


def names(count):
    return wf.contest_cases(word_list("en"), count, 7).words.tolist()


TEXTS = {
    "pages": lambda: drawn_texts(["en"], PAGES, 400),
    "mixed": lambda: drawn_texts(LANGUAGES, PAGES, 400),
    "names": lambda: names(NAMES),
    "sheet": lambda: names(SHEET_ROWS),
}


def write_corpus(folder, stem):
    texts = TEXTS[stem]()
    table = pa.table({"id": range(len(texts)), "text": texts})
    pq.write_table(table, folder / f"{stem}.parquet", row_group_size=len(texts) // 10)
    if stem == "sheet":
        write_workbook(folder / "sheet.xlsx", texts)
        return
    with zstd.open(folder / f"{stem}.jsonl.zst", "wt", encoding="utf-8") as file:
        file.writelines(json.dumps(row, ensure_ascii=False) + "\n" for row in table.to_pylist())


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("files")


def run(folder, *arguments):
    return subprocess.check_output([sys.executable, *arguments], cwd=folder)


def seconds(folder, *arguments):
    started = time.perf_counter()
    run(folder, *arguments)
    return time.perf_counter() - started


def rows_in(path):
    if path.suffix == ".xlsx":
        return openpyxl.load_workbook(path, read_only=True).active.max_row - 1
    if path.suffix == ".parquet":
        return pq.read_metadata(path).num_rows
    with zstd.open(path) as file:
        return sum(1 for _ in file)


@pytest.mark.parametrize("name", CASES)
def test_command(race, record_time, folder, name):
    command, source, model = CASES[name]
    stem, _, suffixes = source.partition(".")
    if not (folder / source).exists():
        write_corpus(folder, stem)
    output, rows = f"out.{suffixes}", rows_in(folder / f"{stem}.parquet")

    copy = "-c", COPIERS[source.rpartition(".")[2]], source, output
    library = min(seconds(folder, *copy) for _ in range(ROUNDS))
    calls = "-c", KERNEL, f"{stem}.parquet", command.split()[0], model
    kernel = min(float(run(folder, *calls)) for _ in range(ROUNDS))
    record_time(f"{name} library", library, rows)
    record_time(f"{name} kernel", kernel, rows)
    record_time(f"{name} allowed", ALLOWANCE * library + kernel, rows)

    (folder / output).unlink()
    ours = "-m", "wordclf_fast", *command.split(), source, "--model", model, "--workers=2"
    race(name, lambda _: run(folder, *ours, "-o", output), list, rows, ROUNDS)
    assert rows_in(folder / output) == rows
