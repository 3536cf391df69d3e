"""The compiled reader of JSON Lines, against Python's own parser."""

import json
import random

import pytest

from wordclf_fast._native import json_lines
from wordclf_fast._native.json_lines import State
from wordclf_fast.readers.dotted import DottedPath
from wordclf_fast.readers.files import line_bounds

KEYS = ["a", "b", "é", "a.b", "b.é", "a.b.é", "", "ab", "1"]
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


def members_of(value):
    if isinstance(value, list):
        return [(str(index), item) for index, item in enumerate(value)]
    return value.items() if isinstance(value, dict) else None if value is None else []


def reference(record, path):
    """The field's UTF-8, or else the record's state."""
    try:
        value = json.loads(record.decode())
    except ValueError:
        return State.INVALID
    if not isinstance(value, dict):
        return State.INVALID
    while path and value is not None:
        members = dict(members_of(value))
        if not (fitting := [key for key in members if f"{path}.".startswith(f"{key}.")]):
            return State.NO_FIELD
        key = max(fitting, key=len)
        value, path = members[key], path[len(key) + 1 :]
    if isinstance(value, str):
        return value.encode("utf-8", "surrogatepass")
    return State.NULL_VALUE if value is None else State.OTHER_VALUE


def extracted(data, path):
    texts, offsets, states, _ = json_lines.extract(
        data, line_bounds(data), DottedPath(path).choices
    )
    return [
        texts[offsets[row] : offsets[row + 1]].tobytes() if state == State.TEXT else State(state)
        for row, state in enumerate(states)
    ]


@pytest.mark.parametrize("path", ["a", "é", "a.b", "a.b.é", "a.1"])
def test_it_agrees_with_python(path):
    rng = random.Random(path)
    lines = [random_record(rng) for _ in range(8000)]
    expected = [reference(line, path) for line in lines]
    assert sum(type(text) is bytes for text in expected) > 20
    assert extracted(b"\n".join(lines), path) == expected


def test_members_agree_with_python():
    rng = random.Random(1)
    for record in (random_record(rng) for _ in range(2000)):
        if reference(record, "a") != State.INVALID:
            members = json_lines.members(record, record.index(b"{"))
            whole = b"{%b}" % b",".join(record[start:end] for _, start, _, end, _ in members)
            values = {key: json.loads(record[value:end]) for key, _, value, end, _ in members}
            assert repr(values) == repr(json.loads(whole)) == repr(json.loads(record))


def test_no_start_of_a_record_is_accepted():
    record = json.dumps({"a": "x" * 70 + "😀\n", "b": [1.5e9, True, None]}).encode()
    assert {extracted(record[:end], "a")[0] for end in range(1, len(record))} == {State.INVALID}


def test_deep_nesting_is_an_error_and_no_crash():
    assert extracted(b'{"a": "x", "b": ' + b"[" * 1_000_000, "a") == [State.INVALID]
    assert extracted(b'{"a": "x", "b": ' + b"[" * 900 + b"]" * 900 + b"}", "a") == [b"x"]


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
    assert DottedPath(path).follow(record, members_of)[-1] == "yes"
