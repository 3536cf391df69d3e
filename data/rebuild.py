"""Rebuild the bundled models from the lists in this folder: python data/rebuild.py [NAME...]"""

import lzma
import re
import sys
from dataclasses import replace
from pathlib import Path

import wordclf_fast as wf
from wordclf_fast.cli.shared import show_progress
from wordclf_fast.training.mash import COMMON_ZIPF, with_mash

DATA = Path(__file__).parent

# A typical count in 10^9 words of text, for the words that enter SCOWL at each size. They fall as
# Zipf's law has it, and add up to about 10^9.
COUNTS = {10: 190_000, 20: 8000, 35: 1400, 40: 500, 50: 300, 55: 300, 60: 300}
RECENT_SIZE = 40
SHORT_SIZE = 50
# With the recent words, `en` still accepts under 1 in 10,000 of the strings that SCOWL lacks.
ERROR_RATE = 8e-5


def read(name: str) -> list[str]:
    data = (DATA / name).read_bytes()
    return (lzma.decompress(data) if name.endswith(".xz") else data).decode().splitlines()


def scowl(variety: str) -> list[str]:
    return read(f"{variety}-english-insane.txt.xz")


def english() -> dict[str, int]:
    """The words of `en`, in lower case, with their counts."""
    listed = [word.lower() for word in scowl("american") + scowl("british")]
    sizes = {
        **dict.fromkeys(read("common-short.txt"), SHORT_SIZE),
        **dict.fromkeys(recent := read("recent-words.txt"), RECENT_SIZE),
        **{word: int(size) for word, size in map(str.split, read("scowl-sizes.txt.xz"))},
    }
    return {
        word: COUNTS[sizes[word]] if word in sizes else 0
        for word in listed + recent
        if not re.fullmatch(r"(.)\1{3,}", word)
    }


def with_its_mash(trained: wf.Classifier) -> wf.Classifier:
    common = [word for word, count in english().items() if count >= 10**COMMON_ZIPF]
    return wf.Classifier(with_mash(trained.model, wf.pack(common)))


def build(name: str) -> wf.Classifier:
    if name == "en":
        counts, common = english(), read("common-short.txt")
        trained = wf.train(
            list(counts),
            error_rate=ERROR_RATE,
            counts=[*counts.values()],
            common=common,
            language="en",
        )
        return wf.Classifier(replace(trained.model, scale=None))  # the rest are scaled to this
    if name == "en-64k":
        with show_progress() as progress:
            return wf.train(scowl("american"), budget=65536, progress=progress)
    raise SystemExit(f"there is no bundled model named {name}")


if __name__ == "__main__":
    for name in sys.argv[1:] or ["en"]:
        with_its_mash(build(name)).save(DATA.parent / "wordclf_fast" / "models" / f"{name}.wclf")
