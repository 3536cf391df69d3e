"""The compiled reader of JSON Lines, against Python's own parser."""

import json
import random

import numpy as np
import pytest

from wordclf_fast._native import json_lines
from wordclf_fast.readers.corpora.documents import line_bounds
from wordclf_fast.readers.records import field_of

KEYS = ["a", "b", "é", "a.b", "b.é", "a.b.é", "", "ab"]
LETTERS = ["plain text " * 4, *'é😀"\\/\n\t\0\x7f\ud800\udc00 a']
DAMAGE = [*(bytes([byte]) for byte in b'{}[]",:\\u0-.eE \t\0\xc3\xff'), b"", b"NaN", b"null"]


def random_value(rng, depth):
    kind = rng.random() * depth
    if kind < 0.7 and depth < 5:
        return {rng.choice(KEYS): random_value(rng, depth + 1) for _ in range(rng.randrange(5))}
    if kind < 0.8:
        return [random_value(rng, depth + 1) for _ in range(rng.randrange(3))]
    if rng.random() < 0.3:
        return rng.choice([None, True, False, 0, -12, 1.5e-9, float("nan"), -float("inf")])
    return "".join(rng.choices(LETTERS, k=rng.randrange(9)))


def random_record(rng):
    spacing = rng.choice([(",", ":"), (" ,\t", " : ")])
    text = json.dumps(random_value(rng, 0), ensure_ascii=rng.random() < 0.5, separators=spacing)
    record = text.replace('"ab"', '"a"').encode("utf-8", "surrogatepass")
    at = rng.randrange(len(record))
    if rng.random() < 0.5:
        record = record[:at] + rng.choice(DAMAGE) + record[at + rng.randrange(2) :]
    return record


def reference(record, path):
    """The field's UTF-8, or None if the record is to be declined."""
    try:
        value = json.loads(record.decode())
    except ValueError:
        return None
    while path:
        keys = value if isinstance(value, dict) else []
        if not (fitting := [key for key in keys if f"{path}.".startswith(f"{key}.")]):
            return None
        key = max(fitting, key=len)
        value, path = value[key], path[len(key) + 1 :]
    return (value or "").encode("utf-8", "surrogatepass") if isinstance(value, str | None) else None


def extracted(data, path):
    bounds = line_bounds(data)
    texts = np.empty(len(data) + json_lines.SLACK, np.uint8)
    offsets, states = np.empty_like(bounds), np.empty(len(bounds) - 1, np.uint8)
    json_lines.extract(data, bounds, path.encode(), texts, offsets, states)
    return [
        texts[offsets[row] : offsets[row + 1]].tobytes() if state == json_lines.State.TEXT else None
        for row, state in enumerate(states)
    ]


@pytest.mark.parametrize("path", ["a", "é", "a.b", "a.b.é"])
def test_it_agrees_with_python(path):
    rng = random.Random(path)
    lines = [random_record(rng) for _ in range(8000)]
    expected = [reference(line, path) for line in lines]
    assert sum(map(bool, expected)) > 100
    assert extracted(b"\n".join(lines), path) == expected


def test_no_start_of_a_record_is_accepted():
    record = json.dumps({"a": "x" * 70 + "😀\n", "b": [1.5e9, True, None]}).encode()
    assert [extracted(record[:end], "a") for end in range(1, len(record))] == [[None]] * (
        len(record) - 1
    )


def test_deep_nesting_is_an_error_and_no_crash():
    record = b'{"a": "x", "b": ' + b"[" * 1_000_000
    assert extracted(record, "a") == [None]
    with pytest.raises(ValueError, match="not valid JSON"):
        field_of(record, "a")


@pytest.mark.parametrize(
    ("record", "path"),
    [
        ({"a": {"b": "no"}, "a.b": "yes"}, "a.b"),
        ({"a": {"b.c": "yes"}}, "a.b.c"),
        ({" Text": "yes"}, "text"),
        ({"Text": "no", "text": "yes"}, "text"),
        ({"turns": [{"text": "no"}, {"text": "yes"}]}, "turns.1.text"),
    ],
)
def test_paths(record, path):
    assert field_of(json.dumps(record).encode(), path) == "yes"
