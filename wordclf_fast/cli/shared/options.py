"""Options that several commands have in common, and the files that they name."""

from __future__ import annotations

import argparse
import os
import re
from typing import Any

import wordclf_fast as wf

DEFAULT_MEMORY = 128 << 20
_UNITS = {"": 1, "k": 1000, "m": 1000**2, "g": 1000**3, "ki": 1 << 10, "mi": 1 << 20, "gi": 1 << 30}

_OPTIONS: dict[str, dict[str, Any]] = {
    "--model": {
        "default": "en",
        "metavar": "NAME|PATH",
        "help": "en (default), en-64k, a saved model, a Hunspell .dic, or a language, alone or "
        "joined as in en+fr: {languages}. For scan and report, auto or auto:de,fr gives each "
        "document its own language's model",
    },
    "--json": {"action": "store_true", "help": "print JSON, one record a line"},
    "--encoding": {"default": "utf-8", "help": "of the files that are read (default: utf-8)"},
    "--column": {
        "help": "of words in a table: its name, or its number from 1 if there is no header"
    },
    "--delimiter": {
        "type": lambda text: "\t" if text in (r"\t", "tab") else text,
        "metavar": "CHARACTER",
        "help": "between a table's cells, if that is unclear or unusual",
    },
    "--lines": {"action": "store_true", "help": "take whole lines, even if they look like a table"},
    "--workers": {"type": int, "default": -1, "help": "threads (default: one a core)"},
    "--output": {
        "type": lambda path: None if path == "-" else path,
        "metavar": "FILE",
        "help": "write there, in the format and compression that its name says",
    },
    "--rejected": {"metavar": "FILE", "help": "write there what is not printed"},
    "--seed": {"type": int, "default": 0, "help": "for generated cases (default: 0)"},
    "--recipe": {"metavar": "FILE", "help": "a recipe's JSON file, or the name akimov"},
    "--plot": {"metavar": "FILE", "help": "draw the results, as PNG, SVG or PDF"},
    "--learn": {"action": "store_true", "help": "learn from repeats; needs a model such as en-64k"},
}


def add_options(parser: argparse._ActionsContainer, *names: str) -> None:
    from wordclf_fast.languages import LANGUAGES  # it needs NumPy, which `main` sets up first

    for name in names:
        option = parser.add_argument(*["-o"] * (name == "--output"), name, **_OPTIONS[name])
        option.help = _OPTIONS[name]["help"].format(languages=" ".join(LANGUAGES))
    if "--delimiter" in names:  # the command reads tables
        parser.add_argument(
            "--sheet",
            metavar="NAME|NUMBER",
            help="of a workbook (default: the first that has the columns)",
        )
    if "--learn" in names:
        parser.add_argument(
            "--memory",
            type=size,
            default=DEFAULT_MEMORY,
            metavar="SIZE",
            help="for --learn (default: 128MiB)",
        )


def is_automatic(model: str) -> bool:
    """Whether it asks for each document's own language. As with languages, a file's name wins."""
    return model.partition(":")[0].lower() == "auto" and not os.path.isfile(model)


def size(text: str) -> int:
    match = re.fullmatch(r"(\d+(?:\.\d+)?) ?([kmg]i?|)b?", text.strip().lower())
    if not match:
        raise argparse.ArgumentTypeError(f"{text!r} is not a size such as 65536, 64KiB or 1.5MB")
    return int(float(match[1]) * _UNITS[match[2]])


def read_recipe(name: str | None) -> wf.Recipe | None:
    if name is None:
        return None
    if name == "akimov":
        return wf.Recipe.akimov()
    with open(name, "rb") as file:
        try:
            return wf.Recipe.from_json(file.read())
        except ValueError as error:
            raise ValueError(f"{name} is not a valid recipe: {error}") from None
