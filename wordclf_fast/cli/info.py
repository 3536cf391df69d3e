"""wordclf info"""

import argparse
from typing import Any

import wordclf_fast as wf
from wordclf_fast._native import BUILDS
from wordclf_fast.cli.shared import add_options, print_json, printable
from wordclf_fast.languages import LANGUAGES
from wordclf_fast.model.frame import VERSION


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", nargs="?", metavar="MODEL", help="the same as --model")
    add_options(parser, "--model", "--json")


def run(options: argparse.Namespace) -> int:
    name = options.name or options.model
    clf = wf.load(name)
    model = clf.model
    facts: dict[str, Any] = {
        "version": wf.__version__,
        "build": wf.BUILD,
        "available_builds": list(BUILDS),
        "languages": list(LANGUAGES),
        "model": name,
        "format_version": VERSION,
        "bytes": len(clf.to_bytes()),
        "words": model.language.word_count,
        "language": model.rules and model.rules.language,
        "alphabet": model.language.alphabet,
        "scripts": model.language.scripts.split(),
        "junk_below": clf.junk_below,
        "error_rate": model.bloom and model.bloom.error_rate,
        "affix_rules": model.key and len(model.key.lengths),
        "exact_words": model.listed and len(model.listed.sizes),
        "common_words": model.common and len(model.common.sizes),
        "table_bytes": {
            name: size
            for name, stage in model.stages().items()
            if (
                size := sum(
                    len(value) for value in vars(stage).values() if isinstance(value, bytes)
                )
            )
        },
        "recipe": clf.recipe and clf.recipe.to_dict(),
    }
    if options.json:
        print_json(facts)
    else:
        _print_facts(facts, "")
    return 0


def _print_facts(facts: dict[str, Any], indent: str) -> None:
    for name, value in facts.items():
        if isinstance(value, dict):
            print(name)
            _print_facts(value, "  ")
        elif value is not None:
            shown = " ".join(value) if isinstance(value, list) else str(value)
            print(f"{indent + name:22}{printable(shown)}")
