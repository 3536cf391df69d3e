"""Seeded fuzzers. For a long run: python tests/fuzz.py ROUNDS [TARGET...]

Each takes a random generator and tries one input. Only the documented errors may come out.
"""

import json
import random
import struct
import sys
import zlib
from contextlib import suppress
from functools import cache
from itertools import pairwise
from pathlib import Path

import nanoarrow
import numpy as np
import xxhash
from hard_text import adds_up, hard_text, readers
from reference_tokens import disagreement
from strings import ODD

import wordclf_fast as wf

STORED = Path(__file__).parent / "data" / "stored"
PROBES = ["apple", "Unhappily", "", "x", "don't-Straße ґ", "zq" * 40]
VALUES = [
    0,
    1,
    -1,
    8,
    16,
    63,
    64,
    255,
    256,
    1 << 31,
    1 << 70,
    0.5,
    1e308,
    float("nan"),
    True,
    None,
    "",
    "é\ud800",
    [],
    {},
]
PIECES = [char.encode() for char in ODD] + [
    b" ",
    b"-\n",
    b"word",
    b"C++",
    b"\xff",
    b"\xe2\x80",
    b"a" * 70,
]


@cache
def classifiers():
    return [wf.load(path).with_words(["C++", "é—"]) for path in sorted(STORED.glob("*.wclf"))]


@cache
def model_pieces():
    pieces = []
    for path in sorted(STORED.glob("*.wclf")):
        data = wf.load(path).to_bytes()
        (size,) = struct.unpack_from("<I", data, 12)
        header, _, small = zlib.decompress(data[16 : 16 + size], -15).partition(b"\n")
        pieces.append((header, small, data[16 + size : -8]))
    return pieces


def damage(rng, data, span=None):
    data = bytearray(data)
    for _ in range(rng.choice([1, 1, 2, 20]) if data else 0):
        data[rng.randrange(min(span or len(data), len(data)))] = rng.choice(
            [0, 1, 127, 255, rng.randrange(256)]
        )
    return bytes(data[: rng.randrange(len(data) + 1)] if rng.random() < 0.03 else data)


def sealed(data):
    return data + struct.pack("<Q", xxhash.xxh3_64_intdigest(data))


def model_file(header, small, large):
    head = zlib.compress(header + b"\n" + small, 0)[2:-4]
    return sealed(b"WORDCLF\0\2\0\0\0" + struct.pack("<I", len(head)) + head + large)


def model_loader(rng):
    text, small, large = rng.choice(model_pieces())
    header, choice = json.loads(text), rng.randrange(8)
    stage = header[name := rng.choice(list(header))]
    at, other = rng.choices([*stage] or ["beam"], k=2)
    if choice == 0:
        stage[at] = rng.choice(VALUES)
    elif choice == 1 and type(stage.get(at)) is type(stage.get(other)) is list:
        stage[at][0] += (shift := rng.choice([1, 2, 4, 32]))  # move a table's border
        stage[other][0] -= shift
    elif choice == 1:
        stage.pop(at, None)
    elif choice == 2:
        header[rng.choice(["key", "bloom", "votes", "listed", "other"])] = header.pop(name)
    elif choice < 6:
        small = damage(rng, small)
    else:
        large = damage(rng, large, rng.choice([64, None]))
    data = model_file(json.dumps(header).encode(), small, large)
    if rng.random() < 0.1:
        data = rng.choice([data, rng.choice(sorted(STORED.glob("*.wclf"))).read_bytes()])
        data = sealed(data[:12] + damage(rng, data[12:-8]))
    try:
        clf = wf.Classifier.from_bytes(data)
    except wf.ModelError:
        return False
    assert (clf.classify(PROBES) == 1).tolist() == clf.predict(PROBES).tolist()
    assert not np.isnan(clf.probability(PROBES)).any()
    assert clf.scan(PROBES).tokens[0] == 1
    return True


@cache
def learner_file():
    return (STORED / "v1.learner").read_bytes()[:-8]


def learner_loader(rng):
    data = learner_file()
    try:
        learner = wf.StreamLearner._from_bytes(
            sealed(data[:12] + damage(rng, data[12:], rng.choice([32, 32, 32, None])))
        )
    except wf.ModelError:
        return False
    assert (learner.probability(PROBES) <= 1).all()
    return True


def some_bytes(rng):
    return b"".join(rng.choices(PIECES, k=rng.choice([0, 1, 3, 10, 40])))


def some_offsets(rng, size, dtype):
    offsets = np.array(sorted(rng.randint(0, size) for _ in range(rng.randint(1, 9))), dtype)
    return offsets, rng.choice([-1, 0, size, size + 1, np.iinfo(dtype).max, np.iinfo(dtype).min])


def packed(rng):
    data, clf = some_bytes(rng), rng.choice(classifiers())
    offsets, wild = some_offsets(rng, len(data), rng.choice([np.int32, np.int64]))
    words = wf.Packed(data, offsets)
    assert (
        clf.classify(words).tolist()
        == clf.classify([data[a:b] for a, b in pairwise(offsets)]).tolist()
    )
    offsets[rng.randrange(len(offsets))] = wild
    with suppress(ValueError):
        rng.choice([clf.plausibility, clf.scan])(words)
        return True
    return False


def arrow(rng):
    data, clf, layout = some_bytes(rng), rng.choice(classifiers()), rng.randrange(3)
    offsets, wild = some_offsets(rng, len(data), np.int32)
    count = len(offsets) - 1
    validity = rng.choice([None, rng.randbytes(2)])
    skip = rng.randint(0, count)
    settings = {"offset": skip, "validation_level": "none"}
    if layout == 0:  # the last offset is the data's size by definition, so it must stay true
        offsets[: rng.randrange(count + 1)][-1:] = wild
        column = nanoarrow.c_array_from_buffers(
            nanoarrow.string(), count - skip, [validity, offsets, data], **settings
        )
    else:
        import pyarrow as pa

        if layout == 1:
            views = np.array(
                [[rng.randrange(24), 0, 0, rng.randint(0, len(data))] for _ in range(count + 1)],
                np.int32,
            )
            views[rng.randint(0, count), rng.randrange(4)] = wild
            column = pa.array([b"x" * 13] * (count + 1) + [data], pa.binary_view())
            np.frombuffer(column.buffers()[1], np.int32)[: views.size] = views.ravel()
        else:
            codes = pa.array([wild, None, *offsets.tolist()], pa.int32())
            column = pa.DictionaryArray.from_arrays(
                codes, pa.array([data[:7]] * (len(data) + 1)), safe=False
            )
        column = column[skip:]
    try:
        assert len(rng.choice([clf.classify, clf.scan])(column)) == len(column)
    except (ValueError, RuntimeError):  # nanoarrow raises the latter
        return False
    return True


def tokeniser(rng):
    text, clf = some_bytes(rng) * (3000 if rng.random() < 0.001 else 1), rng.choice(classifiers())
    spans = clf.spans(text)
    edges = [0, *(edge for span in spans for edge in span[:2]), len(text)]
    assert edges == sorted(edges)
    assert clf.scan([text]).tokens[0] == len(spans)
    return bool(spans)


def text_rules(rng):
    text, clf = hard_text(rng, rng.choice([3, 8, 25])), rng.choice(readers())
    assert not disagreement(clf, text), text
    assert adds_up(clf, text.encode(), rng.randrange(len(text.encode()) + 1)), text
    return bool(clf.scan([text]).words[0])


TARGETS = {
    target.__name__: target
    for target in (model_loader, learner_loader, packed, arrow, tokeniser, text_rules)
}


def fuzz(name, rounds, seed):
    """Return how many inputs got all the way through."""
    rng = random.Random(seed)
    return sum(TARGETS[name](rng) for _ in range(rounds))


if __name__ == "__main__":
    for name in sys.argv[2:] or TARGETS:
        print(
            f"{name}: {sys.argv[1]} inputs, {fuzz(name, int(sys.argv[1]), 1)} accepted", flush=True
        )
