"""Options and output that several commands have in common."""

from __future__ import annotations

import argparse
import json
import os
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import wordclf_fast as wf

if TYPE_CHECKING:
    from tqdm import tqdm

ERROR = 2
_UNITS = {"": 1, "k": 1000, "m": 1000**2, "g": 1000**3, "ki": 1 << 10, "mi": 1 << 20, "gi": 1 << 30}

_OPTIONS: dict[str, dict[str, Any]] = {
    "--model": {"default": "en", "metavar": "NAME|PATH", "help": "en (default), en-64k or a file"},
    "--json": {"action": "store_true", "help": "print JSON, one record a line"},
    "--encoding": {"default": "utf-8", "help": "of the files that are read (default: utf-8)"},
    "--column": {
        "help": "of words in a table: its name, or its number from 1 if there is no header"
    },
    "--seed": {"type": int, "default": 0, "help": "for generated cases (default: 0)"},
    "--recipe": {"metavar": "FILE", "help": "a recipe's JSON file, or the name akimov"},
    "--plot": {"metavar": "FILE", "help": "draw the results, as PNG, SVG or PDF"},
    "--learn": {"action": "store_true", "help": "learn from repeats; needs a model such as en-64k"},
}


def add_options(parser: argparse.ArgumentParser, *names: str) -> None:
    for name in names:
        parser.add_argument(name, **_OPTIONS[name])
    if "--learn" in names:
        parser.add_argument(
            "--memory",
            type=size,
            default="128MiB",
            metavar="SIZE",
            help="for --learn (default: 128MiB)",
        )


def size(text: str) -> int:
    match = re.fullmatch(r"(\d+(?:\.\d+)?) ?([kmg]i?|)b?", text.strip().lower())
    if not match:
        raise argparse.ArgumentTypeError(f"{text!r} is not a size such as 65536, 64KiB or 1.5MB")
    return int(float(match[1]) * _UNITS[match[2]])


def read_lists(paths: Sequence[str], options: argparse.Namespace) -> wf.Packed:
    from wordclf_fast.engine.packed import concatenate

    return concatenate(
        [wf.read_words(path, encoding=options.encoding, column=options.column) for path in paths]
    )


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


def check_output(path: str | None, *inputs: str | None) -> None:
    """Refuse, before any long work, an output that cannot be written or would replace an input."""
    if path is None:
        return
    if os.path.isdir(path) or not os.access(os.path.dirname(os.path.abspath(path)), os.W_OK):
        raise ValueError(
            f"cannot write {path}: it is a folder, or its folder is missing or read-only"
        )
    if any(name and os.path.realpath(name) == os.path.realpath(path) for name in inputs):
        raise ValueError(f"{path} is also an input, and would be overwritten")


def progress_bar(**settings: Any) -> tqdm[Any] | None:
    if not sys.stderr.isatty():
        return None
    from tqdm import tqdm

    return tqdm(leave=False, **settings)


@contextmanager
def show_progress() -> Iterator[Callable[[str, float], None]]:
    """A bar on a terminal. Elsewhere, a line for each step."""
    bar = progress_bar(total=1, bar_format="{l_bar}{bar}| {elapsed}")
    steps: set[str] = set()

    def show(step: str, done: float) -> None:
        if bar is not None:
            bar.n = done
            bar.set_description(step)
        elif step not in steps:
            steps.add(step)
            print(f"{done:4.0%} {step}", file=sys.stderr)

    try:
        yield show
    finally:
        if bar is not None:
            bar.close()


def report(error: BaseException | str) -> None:
    message = str(error) or type(error).__name__
    if isinstance(error, OSError) and error.filename is not None:
        message = f"{error.filename}: {error.strerror}"
    print(f"wordclf: {printable(message)}", file=sys.stderr)


def printable(text: str) -> str:
    """Escape what would break a line of output or steer a terminal."""
    return (
        text
        if text.isprintable()
        else "".join(c if c.isprintable() else repr(c)[1:-1] for c in text)
    )


def print_json(record: dict[str, Any]) -> None:
    print(json.dumps({key: None if value != value else value for key, value in record.items()}))
