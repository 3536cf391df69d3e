"""The word lists and texts that the benchmarks and studies run on."""

import csv
import gzip
import json
import lzma
import os
import pydoc_data.topics
import random
import re
import sysconfig
from functools import cache
from pathlib import Path

# Commands are timed as they run once installed, with their bytecode cached.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)

DATA = Path(__file__).parent.parent / "data"
DEBIAN = {"german": ("ngerman", "wngerman"), "ukrainian": ("ukrainian", "wukrainian")}
LANGUAGES = ["de", "en", "es", "fr", "ru"]  # of a mixed corpus


class MissingPackageError(FileNotFoundError):
    """A benchmark that raises this is skipped."""

    def __init__(self, path, package):
        super().__init__(f"{path} is missing: apt install {package}")
        self.package = package


@cache
def word_list(name):
    """american, british, en (what that model takes of both), german or ukrainian."""
    if name == "en":
        both = word_list("american") + word_list("british")
        return [word for word in both if len(word) < 4 or len(set(word.lower())) > 1]
    if name in DEBIAN:
        return debian_file(f"/usr/share/dict/{DEBIAN[name][0]}", DEBIAN[name][1]).split()
    return lzma.decompress((DATA / f"{name}-english-insane.txt.xz").read_bytes()).decode().split()


def debian_file(path, package):
    if not Path(path).exists():
        raise MissingPackageError(path, package)
    with (gzip.open if path.endswith(".gz") else open)(path, "rt", encoding="utf-8") as file:
        return file.read()


@cache
def prose(name="literature wisdom people politics science work songs-poems cookie"):
    """Quotations from Debian's fortunes packages, one document each."""
    folder = "/usr/share/games/fortunes"
    package = f"fortunes-{name.partition('/')[0]}" if "/" in name else "fortunes"
    files = (debian_file(f"{folder}/{part}", package) for part in name.split())
    return [document for text in files for document in text.split("\n%\n")]


def manual():
    """English of another kind: the topics of Python's own help."""
    return list(pydoc_data.topics.topics.values())


@cache
def identifiers():
    """The names that Python's standard library, with its tests, defines."""
    folder = Path(sysconfig.get_path("stdlib"))
    sources = sorted(path for path in folder.rglob("*.py") if "site-packages" not in path.parts)
    pattern = re.compile(r"(?:def |class |self\.)([A-Za-z_]\w{3,})")
    found = (name for path in sources for name in pattern.findall(path.read_text("latin-1")))
    return list(dict.fromkeys(found))


def public_rows(path):
    """The rows of a public test set: a gzipped TSV with a header and no quoting."""
    with gzip.open(path, "rt", encoding="utf-8", newline="") as file:
        yield from csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)


def public_fields(paths):
    """By set, from files whose columns include `set` and `text`."""
    sets = {}
    for path in paths:
        for row in public_rows(path):
            sets.setdefault(row["set"], []).append(row["text"])
    return sets


def public_records(path):
    with gzip.open(path, "rt", encoding="utf-8") as file:
        yield from map(json.loads, file)


def public_pages(folder, name="pages.jsonl.gz", field="text"):
    """By set, from a file whose records have `set` and the field."""
    pages = {}
    for record in public_records(Path(folder, name)):
        pages.setdefault(record["set"], []).append(record[field])
    return pages


def public_sentences(folder):
    """By our code, from sentences.tsv.gz, whose columns are `language` and `text`."""
    sentences = {}
    for row in public_rows(Path(folder, "sentences.tsv.gz")):
        code = "fil" if row["language"] == "tl" else row["language"]
        sentences.setdefault(code, []).append(row["text"])
    return sentences


def in_pages(sentences):
    """Each language's sentences, joined ten at a time. Those that are left over make no page."""
    return {
        code: [" ".join(own[end - 10 : end]) for end in range(10, len(own) + 1, 10)]
        for code, own in sentences.items()
    }


def drawn_texts(languages, count, length):
    """Texts of so many words, drawn by their frequency. They compress about as real ones do."""
    import wordfreq

    rng, found = random.Random(0), []
    for language in languages:
        shares = wordfreq.get_frequency_dict(language, "small")
        words = rng.choices(list(shares), list(shares.values()), k=min(count * length, 1_000_000))
        starts = rng.choices(range(len(words) - length), k=count // len(languages))
        found += [" ".join(words[start : start + length]) for start in starts]
    rng.shuffle(found)
    return found


def write_workbook(path, texts):
    """One sheet, with the texts in the column "text" between two columns of numbers."""
    import openpyxl

    book = openpyxl.Workbook()
    for row in [("id", "text", "amount"), *((n, text, n / 8) for n, text in enumerate(texts))]:
        book.active.append(row)
    book.save(path)


def write_lines(path, strings):
    with open(path, "w", encoding="utf-8") as file:
        file.writelines(f"{text}\n" for text in strings)
