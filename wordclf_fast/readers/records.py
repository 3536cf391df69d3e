"""JSON records, and the dotted paths that name their fields."""

from __future__ import annotations

from collections.abc import Collection


def first_key(path: str, keys: Collection[str]) -> tuple[str, str | None] | None:
    """The key that a dotted path starts with, and the rest of the path, if there is more.

    The longest key wins. Case and outer spaces are ignored where no key fits exactly.
    """
    parts = path.split(".")
    splits = [(".".join(parts[:n]), ".".join(parts[n:]) or None) for n in range(len(parts), 0, -1)]
    for start, rest in splits:
        if start in keys:
            return start, rest
    for start, rest in splits:
        alike = [key for key in keys if key.strip().casefold() == start.casefold()]
        if len(alike) == 1:
            return alike[0], rest
    return None
