"""A corpus and a table with something at every score, and text that would break a careless page."""

import csv
import json
import random
import string

MARKUP = "</script><img onerror=\"document.title='run'\" src=x><!-- &amp; {{ 7 * 7 }}"
SENTENCE = "The ferry left the harbour before dawn, and the keeper wrote the hour in his book."
AWKWARD = [
    MARKUP,
    'xkqzv, "wprtk"',
    "zzkqx\nvbnmq\r\nkkjx",
    "# qwrtzp",
    "=XKQZ(vbwp)",
    "'jkhgfd\\n\t;|",
    '["sdfgh"]',
]


def damaged(text, share, rng):
    return "".join(
        rng.choice(string.ascii_lowercase) if c.isalpha() and rng.random() < share else c
        for c in text
    )


def documents(count):
    rng = random.Random(0)
    return [damaged(SENTENCE * rng.randint(1, 3), rng.random() ** 3, rng) for _ in range(count)]


def values(count):
    rng = random.Random(1)
    names = ["Anna Kowalczyk", "Leeds", "nurse", "Dmytro", "Chidi Okafor", "", "1999", "Иван"]
    return [damaged(rng.choice(names), rng.random() ** 2, rng) for _ in range(count)]


def write_corpus(path, texts):
    path.write_text("".join(json.dumps({"text": text}) + "\n" for text in texts), "utf-8")


def write_table(path, columns):
    with path.open("w", encoding="utf-8", newline="") as file:
        rows = enumerate(zip(*columns.values(), strict=True))
        csv.writer(file).writerows([["id", *columns], *([number, *row] for number, row in rows)])
