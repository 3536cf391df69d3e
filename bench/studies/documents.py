"""The figures of docs/documents.md.

    python bench/studies/documents.py ranks OCR.jsonl.gz   # and what thresholds keep of it
    python bench/studies/documents.py kinds                # what they keep of other text
    python bench/studies/documents.py pages PAGES.jsonl.gz # and of real pages, clean and damaged

Each record has `set` and `language`. A page has its `text`. A record of OCR has `ocr`, its
transcript `truth`, and the error rate `cer`.
"""

import base64
import random
import sys
from pathlib import Path

import pandas as pd

import wordclf_fast as wf

sys.path.insert(0, str(Path(__file__).parent.parent))
sys.path.insert(0, str(Path(__file__).parents[2] / "data"))
from corpora import manual, prose, public_records
from ocr_noise import replace_letters

THRESHOLDS = (0.95, 0.9, 0.85, 0.8, 0.7, 0.6, 0.5)
LEAST = {"markdown": 0.7, "latex": 0.7, "pdf": 0.8, "prose-vi": 0.9}  # by the start of a set's name
PAGE = 1500  # characters


def records(path):
    return pd.DataFrame(public_records(path))


def scored(path):
    pages = records(path).astype({"cer": float})
    for language, rows in pages.groupby("language"):
        clf = wf.load(language)
        for column, prefix in (("ocr", ""), ("truth", "true_")):
            scan = clf.scan(rows[column])
            pages.loc[rows.index, f"{prefix}known_share"] = scan.known_share
            pages.loc[rows.index, f"{prefix}quality"] = scan.quality.astype(float)
    return pages


def ranks(path):
    scores = scored(path)
    table = {
        name: {
            "pages": len(pages),
            "quality": pages.quality.rank().corr(-pages.cer.rank()),
            "known_share": pages.known_share.rank().corr(-pages.cer.rank()),
            "transcripts' known_share": pages.true_known_share.median(),
            "transcripts' quality": pages.true_quality.median(),
            "transcript wins": (pages.true_quality > pages.quality)[pages.cer > 0].mean(),
        }
        for name, pages in scores.groupby("set")
    }
    table = pd.DataFrame(table).T
    english = table[table.index.str.endswith("-en")].mean()
    table.loc["mean"], table.loc["English mean"] = table.mean(), english
    print(table.round(3).to_string())
    bands = scores.groupby(pd.cut(scores.cer, [-1, 0.01, 0.02, 0.05, 1]), observed=True)
    for column in ("quality", "known_share"):
        print_kept({"transcripts": scores[f"true_{column}"], **dict(iter(bands[column]))}, column)


def print_kept(groups, column):
    kept = {
        name: {"pages": len(scores)}
        | {least: 100 * (scores >= least).mean() for least in THRESHOLDS}
        for name, scores in groups.items()
    }
    print(f"\nper cent kept, by least {column}\n{pd.DataFrame(kept).T.round().to_string()}")


def pages(texts):
    text = "\n\n".join(texts)
    return [text[at : at + PAGE] for at in range(0, len(text) - PAGE, PAGE)][:300]


def kinds():
    rng, clean = random.Random(1), pages(prose())
    damages = {
        "quotations": str,
        "ligatures lost": lambda text: text.replace("fi", "(cid:12)").replace("fl", "(cid:13)"),
        "a fifth unmapped": lambda text: (
            "".join(f"(cid:{ord(c)})" for c in text[:300]) + text[300:]
        ),
        "wrong font map": lambda text: "".join(chr(ord(c) + c.isalpha()) for c in text),
        "spaces lost": lambda text: text.replace(" ", ""),
        "letters spaced": " ".join,
        "base64": lambda text: base64.encodebytes(rng.randbytes(len(text))).decode(),
    }
    groups = {name: list(map(damage, clean)) for name, damage in damages.items()}
    groups["Python's manual"] = pages(manual())
    groups["German"] = pages(prose("de/zitate"))
    for column in ("quality", "known_share"):
        print_kept(
            {name: getattr(wf.load().scan(texts), column) for name, texts in groups.items()}, column
        )


def real_pages(path):
    """The even pages of each set guided the rules for markup, so the odd ones are given apart."""
    rng, table, mojibake = random.Random(1), {}, {}
    for (name, language), rows in records(path).groupby(["set", "language"]):
        if least := next((least for start, least in LEAST.items() if name.startswith(start)), 0):
            scan = (clf := wf.load(language)).scan(rows.text)
            damaged = clf.scan([replace_letters(text, 0.1, rng) for text in [*rows.text] * 4])
            table[name] = {
                "pages": len(rows),
                "least": least,
                "kept": 100 * (scan.quality >= least).mean(),
                "of the odd pages": 100 * (scan.quality >= least)[1::2].mean(),
                "damaged": 100 * (damaged.quality >= least).mean(),
                "median prose_share": float(pd.Series(scan.prose_share).median()),
            }
        if name.startswith("prose") and language in wf.Multilingual().languages:
            garbled = [text.encode().decode("cp1252", "replace") for text in rows.text]
            scan = wf.load(language).scan(garbled)
            is_caught = (scan.quality < 0.7) & (scan.reason == wf.Reason.ENCODING)
            mojibake[language] = round(100 * is_caught.mean())
    print(pd.DataFrame(table).T.round(2).to_string())
    print(f"\nper cent under 0.7 for ENCODING, once read as Windows-1252: {mojibake}")


if __name__ == "__main__":
    {"ranks": ranks, "kinds": kinds, "pages": real_pages}[sys.argv[1]](*sys.argv[2:])
