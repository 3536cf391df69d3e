"""JSON and JSON Lines files of words or labelled cases."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from wordclf_fast.readers.dotted import DottedPath

LONGEST_JSON_LINE = 1 << 30
JSON_START = re.compile(r'\s*(\[\s*["{\[]|\{\s*"[^\n]*"\s*:|(\[\s*\]|\{\s*\})\s*\Z)')
JSON_SUFFIXES = (".jsonl", ".ndjson", ".json")
_ONE_JSON_VALUE = re.compile(
    rb"(?:\xef\xbb\xbf)?\s*"
    rb'(?:(?P<array>\[\s*\{\s*"|\[[ \t]*[\r\n]\s*(?:["{[]|\Z))|\{[ \t]*[\r\n]\s*"[^\n]*"\s*:)'
)
_NEXT_VALUE = re.compile(r"\S")


class Item(NamedTuple):
    """A value at the top of the file, or in a list there.

    An object is a tuple of its pairs, since a word may come twice as a key.
    """

    value: Any
    name: str
    line: int
    number: int | None  # from 1, in its list

    def error(self, problem: str) -> ValueError:
        """An error that says where the item is."""
        within = f"item {self.number} of the list at " if self.number else ""
        return ValueError(f"{self.name}, {within}line {self.line}: {problem}")

    def field(self, path: str, option: str) -> Any:
        """The value at a dotted path."""
        try:
            return DottedPath(path).follow(self.value or (), _members)[-1]
        except ValueError as error:
            raise self.error(f"{error}; check {option}") from None


def _members(value: Any) -> Any:
    if type(value) is list:
        return ((str(index), item) for index, item in enumerate(value))
    return value if value is None or type(value) is tuple else ()


def refuse_whole_json(start: bytes, name: str) -> None:
    """Raise if a file that starts so is one JSON value, which cannot be read a line at a time."""
    if found := _ONE_JSON_VALUE.match(start):
        what, items = ("array", ".[]") if found["array"] else ("object over several lines", ".")
        raise ValueError(f"{name} is a JSON {what}, not one record a line: try jq -c '{items}'")


def read_items(text: str, name: str) -> Iterator[Item]:
    """The items of one JSON value, or of many."""
    import json

    decoder = json.JSONDecoder(object_pairs_hook=tuple)
    line, start, end = 1, 0, 0
    while found := _NEXT_VALUE.search(text, end):
        line, start = line + text.count("\n", start, found.start()), found.start()
        try:
            value, end = decoder.raw_decode(text, start)
        except (ValueError, RecursionError) as error:
            at, problem = getattr(error, "lineno", line), getattr(error, "msg", error)
            raise ValueError(f"{name}, line {at}: not valid JSON ({problem})") from None
        if isinstance(value, list):
            yield from (Item(item, name, line, number) for number, item in enumerate(value, 1))
        else:
            yield Item(value, name, line, None)
