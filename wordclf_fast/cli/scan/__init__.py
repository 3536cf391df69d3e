"""wordclf scan"""

from __future__ import annotations

import argparse

import wordclf_fast as wf
from wordclf_fast.cli.scan.scanner import Scanner
from wordclf_fast.cli.scan.scores import Passer, ScorePrinter
from wordclf_fast.cli.scan.unknown import UnknownLister
from wordclf_fast.cli.shared import Run, add_options
from wordclf_fast.engine.batch import thread_count


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="*", metavar="FILE", help="default: standard input")
    unit = parser.add_mutually_exclusive_group()
    unit.add_argument(
        "--field",
        "--column",
        metavar="PATH",
        help="score this field of each JSON Lines record or Parquet row, as text or page.text",
    )
    unit.add_argument("--lines", action="store_true", help="score each line, not each file")
    unit.add_argument("--pages", action="store_true", help="score each page, up to a form feed")
    for name, score in ("known", "known share"), ("quality", "quality"):
        parser.add_argument(
            f"--min-{name}",
            type=_share,
            metavar="SHARE",
            help=f"print the documents whose {score} is this or more",
        )
    parser.add_argument(
        "--annotate", action="store_true", help='print each record with its scores, as "wordclf"'
    )
    parser.add_argument(
        "--unknown", action="store_true", help="list the unknown tokens by frequency"
    )
    add_options(parser, "--rejected", "--workers", "--model", "--json", "--encoding")


def _share(text: str) -> float:
    if not 0 <= float(text) <= 1:
        raise argparse.ArgumentTypeError(f"{text} is not a share from 0 to 1")
    return float(text)


def run(options: argparse.Namespace) -> int:
    passes = options.annotate or (options.min_known, options.min_quality) != (None, None)
    if options.unknown and passes:
        raise ValueError("--unknown cannot go with --min-known, --min-quality or --annotate")
    if options.rejected and not passes:
        raise ValueError("--rejected needs --min-known, --min-quality or --annotate")
    if options.annotate and options.field is None:
        raise ValueError("--annotate needs --field; for the scores of plain text, give --json")
    kind: type[Scanner] = UnknownLister if options.unknown else Passer if passes else ScorePrinter
    clf, threads = wf.load(options.model), thread_count(options.workers)
    with Run(options, "documents") as corpus:
        kind(corpus, clf, options).scan(threads)
    return corpus.status
