"""Naming languages, and scanning a corpus of many, beside other language identifiers.

The texts are GTK's translated messages. If WORDCLF_TEST_SETS names a folder with the public test
sets, they are its web sentences and its clean pages instead.
"""

import os
import random
import subprocess
import sys
from functools import cache
from pathlib import Path

import numpy as np
import pyarrow as pa
import pytest
from corpora import DATA, MissingPackageError, public_pages, public_sentences
from detectors import PEERS
from floors import Ratio

import wordclf_fast as wf

sys.path.insert(0, str(DATA / "detection"))
from sentences import in_catalogues, sentences_in

LOCALES = Path("/usr/share/locale")
TWENTY = "ar de en es fi fr he hi hu id is ja ko pl ru ta tr uk vi zh"
FORMS = {
    "list": list,
    "packed": wf.pack,
    "pyarrow views": lambda texts: pa.array(texts, pa.string_view()),
    "NumPy": np.array,
}
FIRST_SECONDS, PEAK_MIB = 3, 500

RATIOS = [
    Ratio("detect sentences, list", ["CLD2 sentences"], floor=8, aim=10),
    Ratio("detect sentences, packed", ["CLD2 sentences"], floor=10, aim=10),
    Ratio("detect sentences, pyarrow views", ["CLD2 sentences"], floor=10, aim=10),
    Ratio("detect sentences, NumPy", ["CLD2 sentences"], floor=5, aim=10),
    Ratio("detect sentences, list", ["fastText sentences", "heliport sentences"], floor=15, aim=10),
    Ratio("detect sentences, by 10", ["CLD2 sentences"], floor=6, aim=5),
    Ratio("detect sentences, by 1", ["CLD2 sentences"], floor=1.5, aim=1),
    Ratio("detect pages", ["CLD2 pages"], floor=17, aim=10),
    Ratio("detect and scan pages", ["CLD2 pages"], floor=2.5, aim=10),
    Ratio("detect and scan pages", ["fastText pages", "heliport pages"], floor=6, aim=10),
    Ratio("detect and scan sentences", ["CLD2 sentences"], floor=2, aim=5),
    Ratio("detect, two workers", ["detect sentences, packed"], floor=1, aim=1.7),
]


@cache
def corpus(size):
    """Sentences or pages, with the languages in a random order."""
    folder = os.environ.get("WORDCLF_TEST_SETS")
    if folder and size == "pages":
        groups = [own for name, own in public_pages(folder).items() if name.startswith("prose-")]
    elif folder:
        groups = public_sentences(folder).values()
    else:
        paths = sorted(LOCALES.glob("*/LC_MESSAGES/gtk20*.mo"))
        if not paths:
            raise MissingPackageError(LOCALES / "de/LC_MESSAGES/gtk20.mo", "libgtk2.0-common")
        found = sentences_in(in_catalogues(paths), 600, 50)
        groups = found.values()
        if size == "pages":
            chosen = [found[code] for code in TWENTY.split()]
            groups = [[" ".join(own[at::20]) for at in range(20)] for own in chosen]
    texts = [text for group in groups for text in group]
    return random.Random(0).sample(texts, len(texts))


def share_named(codes):
    return np.mean(np.asarray(codes) != "und")


@pytest.mark.parametrize("size", ["sentences", "pages"])
@pytest.mark.parametrize("peer", PEERS)
def test_peer(race, peer, size):
    texts = corpus(size)
    assert share_named(race(f"{peer} {size}", PEERS[peer], texts.copy, len(texts))) > 0.8


@pytest.mark.parametrize("form", FORMS)
def test_detect_sentences(race, form):
    texts, detect = FORMS[form](corpus("sentences")), wf.Multilingual().detect
    assert (
        share_named(race(f"detect sentences, {form}", detect, lambda: texts, len(texts), 9)) > 0.5
    )


@pytest.mark.parametrize("size", [1, 10])
def test_small_batches(race, size):
    texts, detect = corpus("sentences"), wf.Multilingual().detect
    batches = [texts[at : at + size] for at in range(0, len(texts), size)]
    name = f"detect sentences, by {size}"
    codes = race(name, lambda some: list(map(detect, some)), batches.copy, len(texts), 5)
    assert share_named(np.concatenate(codes)) > 0.5


def test_two_workers(race):
    texts = wf.pack(corpus("sentences") * 20)

    def detect(texts):
        return wf.Multilingual().detect(texts, workers=2)

    assert share_named(race("detect, two workers", detect, lambda: texts, len(texts), 5)) > 0.5


def test_detect_pages(race):
    texts = corpus("pages")
    codes = race("detect pages", wf.Multilingual().detect, texts.copy, len(texts), 9)
    assert share_named(codes) > 0.9


@pytest.mark.parametrize("size", ["sentences", "pages"])
def test_scan(race, size):
    texts = corpus(size)
    scan = race(f"detect and scan {size}", wf.Multilingual().scan, texts.copy, len(texts), 9)
    assert np.median(scan.quality[scan.language != "und"]) > 0.7


def test_first_call_and_peak_memory():
    code = """
import sys, time
start = time.perf_counter()
import wordclf_fast as wf
wf.Multilingual().detect(["Hello"])
seconds = time.perf_counter() - start
scan = wf.Multilingual().scan(sys.stdin.buffer.read().split(b"\\0"))
peak = [line for line in open("/proc/self/status") if "VmHWM" in line][0].split()[1]
print(seconds, len(set(scan.language)), int(peak) >> 10)
"""
    pages = "\0".join(corpus("pages")).encode()
    printed = subprocess.check_output([sys.executable, "-c", code], input=pages)
    seconds, languages, peak = map(float, printed.split())
    print(f"first detect: {seconds:.2f} s; peak with {languages:.0f} languages: {peak:.0f} MiB")
    assert languages >= 20
    assert seconds < FIRST_SECONDS
    assert peak < PEAK_MIB
