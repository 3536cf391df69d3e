"""Verdicts on real text: python bench/text_accuracy.py [IDENTIFIERS.tsv]

The table of identifiers has the columns set, string and real.
"""

import csv
import random
import string
import sys
from collections import defaultdict
from importlib import import_module

import faker.config
import numpy as np
from corpora import debian_file, manual, prose

import wordclf_fast as wf
from wordclf_fast._native.unicode import is_letter, script_name

FRENCH = "/usr/share/debian-reference/debian-reference.fr.txt.gz"


def known_share(documents):
    return wf.load().scan(["\n\n".join(documents)]).known_share[0]


def junk_share(strings):
    return (wf.load().classify(strings) == wf.Verdict.JUNK).mean()


def corrupted(text, share):
    rng = random.Random(0)
    return "".join(
        rng.choice(string.ascii_lowercase) if char.isalpha() and rng.random() < share else char
        for char in text
    )


def surnames_by_locale():
    for locale in faker.config.AVAILABLE_LOCALES:
        try:
            provider = import_module(f"faker.providers.person.{locale}").Provider
        except ModuleNotFoundError:
            continue
        names = getattr(provider, "last_names", ())
        if isinstance(names, property):
            continue
        latin = [
            name
            for name in names
            if all(script_name(char) == "LATIN" for char in name if is_letter(char))
        ]
        if len(latin) >= 20:
            yield latin


def main(identifiers=None):
    print(f"known_share, English quotations {known_share(prose()):.3f}")
    print(f"known_share, Python's help topics {known_share(manual()):.3f}")
    for share in 0.02, 0.05, 0.1, 0.2, 0.4:
        damaged = [corrupted(text, share) for text in prose()]
        print(f"known_share, {share:.0%} of letters replaced {known_share(damaged):.3f}")
    for name, documents in [
        ("German", prose("de/anekdoten de/gedichte de/sprichworte")),
        ("Spanish", prose("es/arte.fortunes es/ciencia.fortunes es/vida.fortunes")),
        ("French", [debian_file(FRENCH, "debian-reference-fr")]),
        ("l i k e t h i s", ["l i k e t h i s"]),
        ("rn ll ii tl iu ee", ["rn ll ii tl iu ee"]),
    ]:
        print(f"known_share, {name} {known_share(documents):.3f}")
    shares = [junk_share(names) for names in surnames_by_locale()]
    print(f"JUNK, surnames: mean over {len(shares)} locales {np.mean(shares):.2%}")
    if identifiers:
        groups = defaultdict(list)
        with open(identifiers, encoding="utf-8", newline="") as file:
            for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE):
                groups[row["set"], "real" if row["real"] == "1" else "junk"].append(row["string"])
        for (name, label), strings in groups.items():
            print(f"JUNK, {name}, {label} ({len(strings)}) {junk_share(strings):.2%}")


if __name__ == "__main__":
    main(*sys.argv[1:])
