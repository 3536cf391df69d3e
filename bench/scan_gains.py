"""`scan` against release 0.2's, on real pages: python bench/scan_gains.py FOLDER [BUILD...]

The folder holds the public test sets: pages.jsonl.gz, ocr.jsonl.gz and sentences.tsv.gz. Tune on
the even pages, with --even, and report the odd ones. It exits with 1 if a gain is under its floor.
"""

import random
import re
import subprocess
import sys
import textwrap
from functools import partial
from pathlib import Path

import wordfreq
from corpora import in_pages, public_pages, public_sentences, write_lines
from releases import (
    environment_for,
    misses_floor,
    parser_for,
    release_python,
    save_strings,
    timers_by_build,
)

import wordclf_fast as wf

SIZE = 2_000_000  # bytes to time at once

# The sets, then their gain's floor and its aim.
GAINS = [
    ("markdown", 2.2, 2.5),
    ("latex", 1.3, 2.5),
    ("pdf-arxiv pdf-debref-en pdf-r-intro", 0.7, 2.5),
    ("prose-ar prose-hi prose-ta", 1.4, 2.5),
    ("sentences-el prose-fi impresso-de", 1, 2.5),
    ("prose-tr", 0.7, 2.5),
    ("prose-zh prose-ja", 1, 3),
    ("prose-ko", 0.75, 3),
    ("prose-en prose-fr prose-ru lines-en", 0.75, 1.3),
]
NEW_LANGUAGES = ["zh", "ja"]


def language_of(name):
    return "en" if name.startswith(("markdown", "latex", "pdf")) else name[-2:]


def read_sets(folder):
    """There are no Greek pages, so web sentences are joined. Lines are as wide as a terminal."""
    sets = public_pages(folder) | public_pages(folder, "ocr.jsonl.gz", "ocr")
    sets["sentences-el"] = in_pages(public_sentences(folder))["el"]
    sets["lines-en"] = [line for page in sets["prose-en"] for line in textwrap.wrap(page)]
    return sets


def repeated(pages):
    """The sets are small, so each comes many times, in a new order."""
    turns, shuffler = SIZE // len("".join(pages).encode()) + 1, random.Random(0)
    return [page for _ in range(turns) for page in shuffler.sample(pages, len(pages))]


def release_model(release, language, folder):
    """The release lacks some languages. It gets their lists, and takes each run for one token."""
    if language not in NEW_LANGUAGES:
        return language
    words, model = Path(folder, f"{language}.txt"), Path(folder, f"{language}.wcf")
    write_lines(words, wordfreq.iter_wordlist(language))
    command = [release, "-m", "wordclf_fast", "train", words, "-o", model]
    subprocess.run(
        command, cwd=folder, env=environment_for(release), check=True, capture_output=True
    )
    return str(model)


def as_speed(size, seconds):
    return f"{size / seconds / 1e6:5.0f} MB/s"


def main():
    parser = parser_for(__doc__, rounds=15)
    parser.add_argument("folder")
    parser.add_argument("builds", nargs="*", default=[wf.BUILD])
    parser.add_argument("--only", default="", help="the sets whose names match this pattern")
    parser.add_argument("--even", action="store_true")
    options = parser.parse_args()
    release, sets, missed = release_python(options), read_sets(options.folder), False
    cells = [(name, floor, aim) for names, floor, aim in GAINS for name in names.split()]
    for build, folder, theirs, ours in timers_by_build(release, options.builds):
        for name, floor, aim in (cell for cell in cells if re.search(options.only, cell[0])):
            pages, language = repeated(sets[name][not options.even :: 2]), language_of(name)
            cell = "scan", save_strings(folder / name, pages), "packed"
            sides = [
                partial(theirs, release_model(release, language, folder), *cell),
                partial(ours, language, *cell),
            ]
            show = partial(as_speed, len("".join(pages).encode()))
            missed |= misses_floor(f"{build:9}{name:15}", sides, options.rounds, show, floor, aim)
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
