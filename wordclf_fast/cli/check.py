"""wordclf check"""

import argparse

import wordclf_fast as wf
from wordclf_fast.cli.shared import add_options, print_json, printable


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("words", nargs="+", metavar="WORD")
    parser.add_argument("--explain", action="store_true", help="show each stage's result")
    add_options(parser, "--model", "--json")


def run(options: argparse.Namespace) -> int:
    clf = wf.load(options.model)
    if options.json or options.explain:
        for found in map(clf.explain, options.words):
            if options.json:
                parts = [part._asdict() for part in found.parts]
                named = {"verdict": found.verdict.name, "reason_code": found.reason_code.name}
                print_json({**vars(found), **named, "parts": parts})
            else:
                print(found, end="\n\n")
    else:
        verdicts = wf.Verdict.names(clf.classify(options.words))
        for word, verdict in zip(options.words, verdicts, strict=True):
            print(f"{printable(word)}\t{verdict}")
    return 0
