"""JSON records, and the dotted paths that name their fields."""

from __future__ import annotations

from codecs import BOM_UTF8
from collections.abc import Collection, Iterable
from contextlib import suppress
from functools import cache
from typing import Any

_MALFORMED = "JSON is malformed: "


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


def field_of(record: bytes, path: str) -> str | None:
    """The string or null at a dotted path in one record. A number in the path indexes an array."""
    import msgspec

    try:
        value = msgspec.json.decode(record.removeprefix(BOM_UTF8))
    except (msgspec.DecodeError, RecursionError) as error:
        raise ValueError(f"not valid JSON ({str(error).removeprefix(_MALFORMED)})") from None
    if not isinstance(value, dict):
        kind = "a JSON array, not an object" if isinstance(value, list) else "not a JSON object"
        raise ValueError(f"the record is {kind}")
    rest: str | None = path
    while rest is not None:
        if isinstance(value, list):
            value = {str(position): item for position, item in enumerate(value)}
        keys = list(value) if isinstance(value, dict) else []
        if not (found := first_key(rest, keys)):
            others = f", only {[path.removesuffix(rest) + key[:40] for key in keys[:10]]}"
            raise ValueError(f"the record has no field {path!r}{others * bool(keys)}")
        value, rest = value[found[0]], found[1]
    if value is not None and not isinstance(value, str):
        raise ValueError(f"the field {path!r} is not a string")
    return value


def with_field(record: bytes, key: bytes, value: bytes) -> bytes:
    """A valid record with one more field, last, or a new value for it. Both are given as JSON."""
    start, _, end = record.rpartition(b"}")
    if key in start:
        import msgspec

        with suppress(msgspec.DecodeError):
            fields = msgspec.json.decode(record.removeprefix(BOM_UTF8), type=dict[str, msgspec.Raw])
            if fields.pop(msgspec.json.decode(key), None) is not None:
                start = msgspec.json.encode(fields)[:-1]
    return b"%b%b%b:%b}%b" % (start, b"," * (start != b"{"), key, value, end)


def json_rows(columns: dict[str, Iterable[Any]]) -> bytes:
    """JSON Lines, with a record for each row of the shortest column."""
    import msgspec

    return msgspec.json.Encoder().encode_lines(map(_record_type(*columns), *columns.values()))


@cache
def _record_type(*keys: str) -> type:
    import msgspec

    return msgspec.defstruct("Record", keys, gc=False)
