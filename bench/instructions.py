"""Count the kernel's instructions on a CPU that is only emulated, and so cannot be timed:

    python bench/instructions.py CHECKOUT

CHECKOUT is a copy of the sources in which .ci/aarch64 has run. The C library is not counted.
"""

import json
import subprocess
import sys
from collections import Counter
from pathlib import Path
from shutil import which

from corpora import prose, word_list

import wordclf_fast as wf

GUEST = r"""
import json, os, sys, wordclf_fast as wf
en, small = wf.load(), wf.load("en-64k")
words, pages = map(wf.pack, json.load(sys.stdin))
print(*(line.split()[0] for line in open("/proc/self/maps") if "kernel_" in line))
for name, call, items in [
    ("predict", en.predict, words),
    ("classify", en.classify, words),
    ("en-64k", small.predict, words),
    ("scan", en.scan, pages),
]:
    os.write(2, f"call {name}\n".encode())
    call(items)
"""


def main(checkout):
    words = wf.contest_cases(word_list("en"), 10_000, 20270107).words.tolist()
    pages = ["\n\n".join(prose()[at : at + 15]) for at in range(0, 300, 15)]
    system = checkout / "build" / "system"

    def run(*options):
        return subprocess.run(
            [
                which("qemu-aarch64"),
                "-L",
                system,
                *options,
                system / "usr/bin/python3",
                "-c",
                GUEST,
            ],
            input=json.dumps([words, pages]),
            env={"PYTHONPATH": str(checkout / "build" / "site"), "PYTHONHASHSEED": "0"},
            cwd=checkout,
            capture_output=True,
            text=True,
            check=True,
        )

    run()  # once the bytecode is cached, memory is laid out alike each time
    maps = run().stdout
    ranges = ",".join(f"0x{span.replace('-', '..0x')}" for span in maps.split())
    traced = run("-singlestep", "-d", "exec,nochain", "-dfilter", ranges)
    assert traced.stdout == maps
    counts, call = Counter(), None
    for line in traced.stderr.splitlines():
        call = line[5:] if line.startswith("call ") else call
        counts[call] += line.startswith("Trace")
    tokens = wf.load().scan(pages).tokens.sum()
    for call in filter(None, counts):
        print(f"{call:10}{counts[call] / (tokens if call == 'scan' else len(words)):7.1f}")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
