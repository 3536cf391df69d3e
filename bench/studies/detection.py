"""The figures on naming languages in docs/languages.md: python bench/studies/detection.py FOLDER

The folder holds sentences.tsv.gz, pages.jsonl.gz and ocr.jsonl.gz. A page is ten sentences.
bs, hr and sr count as one language, and so do id and ms. For a language that is not ready, the
right answer is "und", or from a peer any code but a ready language's.
"""

import random
import sys
from collections import Counter
from pathlib import Path

import numpy as np

import wordclf_fast as wf

ROOT = Path(__file__).parents[2]
sys.path[:0] = [str(ROOT / "bench"), str(ROOT / "data" / "detection")]
from corpora import in_pages, public_pages, public_records, public_sentences  # noqa: E402
from detectors import OUR_CODES, PEERS  # noqa: E402
from sentences import in_catalogues, sentences_in  # noqa: E402

SERVED = wf.Multilingual().languages
TWINS = {"bs": "hr", "sh": "hr", "sr": "hr", "ms": "id"}
RELATIVES = ("gl", "ast", "an", "oc", "crh")  # those that the public sentences lack
detect = wf.Multilingual().detect


def family(code):
    code = OUR_CODES.get(code, code)
    return TWINS.get(code, code if code in SERVED else "und")


def shares_right(name_languages, texts):
    return {
        code: np.mean([family(named) == family(code) for named in name_languages(own)])
        for code, own in texts.items()
    }


def overall(shares):
    ready = [share for code, share in shares.items() if code in SERVED]
    others = [share for code, share in shares.items() if code not in SERVED]
    return f"{np.mean(ready):.2%} | {np.mean(others):.1%}"


def with_quotation(page, quotations, share, rng):
    """A share of the result is English, at the start or in the middle."""
    start, at = rng.randrange(len(quotations) // 2), rng.choice([0, len(page) // 2])
    quotation = quotations[start : start + round(len(page) * share / (1 - share))]
    return f"{page[:at]}\n{quotation}\n{page[at:]}"


def print_relatives():
    """On the translated messages of the programs that are installed."""
    paths = [path for code in RELATIVES for path in Path("/usr/share/locale", code).rglob("*.mo")]
    sentences = sentences_in(in_catalogues(paths), 0, 1000)
    by_sentence, by_page = (shares_right(detect, it) for it in (sentences, in_pages(sentences)))
    print("\n| relative | count | sentences | pages |")
    for code, own in sentences.items():
        print(f"| {code} | {len(own)} | {by_sentence[code]:.0%} | {by_page[code]:.0%} |")


def main(folder):
    sentences = public_sentences(folder)
    pages = in_pages(sentences)
    print("| | sentences: ready | others | pages: ready | others |")
    for name, peer in {"Multilingual": detect, **PEERS}.items():
        figures = (overall(shares_right(peer, texts)) for texts in (sentences, pages))
        print(f"| {name} | {' | '.join(figures)} |")

    print("\n| code | sentences | pages | commonest other answer |")
    by_sentence, by_page = shares_right(detect, sentences), shares_right(detect, pages)
    for code, own in sentences.items():
        wrong = Counter(str(named) for named in detect(own) if family(named) != family(code))
        commonest = " ".join(named for named, _ in wrong.most_common(1))
        print(f"| {code} | {by_sentence[code]:.0%} | {by_page[code]:.0%} | {commonest} |")

    print_relatives()

    print("\nTwins, by sentence and by page:")
    for code in "bs", "hr", "sr", "id", "ms":
        print(code, *(dict(Counter(detect(texts[code]).tolist())) for texts in (sentences, pages)))

    print("\nReady | others:")
    rng, english = random.Random(0), " ".join(sentences["en"])
    for share in 0.2, 0.33:
        quoting = {
            code: [with_quotation(page, english, share, rng) for page in own]
            for code, own in pages.items()
        }
        print(f"pages that are {share:.0%} English:", overall(shares_right(detect, quoting)))
    for size in 10, 20, 40:
        starts = {code: [text[:size] for text in own] for code, own in sentences.items()}
        print(f"the first {size} characters:", overall(shares_right(detect, starts)))

    print("\nOther pages:")
    for name, own in public_pages(folder).items():
        print(name, dict(Counter(detect(own).tolist())))
    records = list(public_records(Path(folder, "ocr.jsonl.gz")))
    is_right = detect(row["ocr"] for row in records) == [row["language"] for row in records]
    rates = np.array([float(row["cer"]) for row in records])
    for low, high in (0, 0.05), (0.05, 0.15), (0.15, 1):
        chosen = is_right[(low <= rates) & (rates < high)]
        print(f"OCR with {low:.0%} to {high:.0%} errors: {chosen.sum()} of {len(chosen)} right")


if __name__ == "__main__":
    main(*sys.argv[1:])
