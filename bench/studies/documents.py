"""How well `scan` ranks real OCR: python bench/studies/documents.py ranks OCR.jsonl.gz

Each record has `set`, `language`, `ocr`, its transcript `truth`, and the error rate `cer`.
"""

import gzip
import json
import sys

import pandas as pd

import wordclf_fast as wf


def scored(path):
    with gzip.open(path, "rt", encoding="utf-8") as file:
        pages = pd.DataFrame(map(json.loads, file)).astype({"cer": float})
    for language, rows in pages.groupby("language"):
        clf = wf.load(language)
        for column, prefix in (("ocr", ""), ("truth", "true_")):
            scan = clf.scan(rows[column])
            pages.loc[rows.index, f"{prefix}known_share"] = scan.known_share
            pages.loc[rows.index, f"{prefix}quality"] = scan.quality.astype(float)
    return pages


def ranks(path):
    table = {
        name: {
            "pages": len(pages),
            "quality": pages.quality.rank().corr(-pages.cer.rank()),
            "known_share": pages.known_share.rank().corr(-pages.cer.rank()),
            "transcripts' known_share": pages.true_known_share.median(),
            "transcripts' quality": pages.true_quality.median(),
            "transcript wins": (pages.true_quality > pages.quality)[pages.cer > 0].mean(),
        }
        for name, pages in scored(path).groupby("set")
    }
    table = pd.DataFrame(table).T
    english = table[table.index.str.endswith("-en")].mean()
    table.loc["mean"], table.loc["English mean"] = table.mean(), english
    print(table.round(3).to_string())


if __name__ == "__main__":
    {"ranks": ranks}[sys.argv[1]](*sys.argv[2:])
