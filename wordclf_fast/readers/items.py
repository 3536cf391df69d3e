"""JSON and JSON Lines files of words or labelled cases."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from wordclf_fast.readers.records import first_key

LONGEST_JSON_LINE = 1 << 30
JSON_START = re.compile(r'\s*(\[\s*["{\[]|\{\s*"[^\n]*"\s*:|(\[\s*\]|\{\s*\})\s*\Z)')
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
        value = self.value
        rest: str | None = path
        while rest is not None:
            record = dict(value) if type(value) is tuple else {}
            if not (found := first_key(rest, record)):
                raise self.error(f"no field {rest!r} among {list(record)[:20]}; check {option}")
            key, rest = found
            value = record[key]
        return value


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
