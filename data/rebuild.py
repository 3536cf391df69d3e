"""Rebuild the bundled models from the lists in this folder: python data/rebuild.py [NAME...]"""

import lzma
import sys
from pathlib import Path

import wordclf_fast as wf
from wordclf_fast.cli.shared import show_progress

DATA = Path(__file__).parent


def scowl(variety: str) -> list[str]:
    return (
        lzma.decompress((DATA / f"{variety}-english-insane.txt.xz").read_bytes()).decode().split()
    )


def build(name: str) -> wf.Classifier:
    if name == "en":
        common = wf.read_words(DATA / "common-short.txt")
        return wf.train(scowl("american") + scowl("british"), common=common)
    if name == "en-64k":
        with show_progress() as progress:
            return wf.train(scowl("american"), budget=65536, progress=progress)
    raise SystemExit(f"there is no bundled model named {name}")


if __name__ == "__main__":
    for name in sys.argv[1:] or ["en", "en-64k"]:
        build(name).save(DATA.parent / "wordclf_fast" / "models" / f"{name}.wclf")
