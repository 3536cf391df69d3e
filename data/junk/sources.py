"""Real words, names and identifiers, from openly licensed packages. data/README.md credits them."""

import inspect
import json
import lzma
import pkgutil
import re
import sysconfig
from collections.abc import Iterable, Iterator
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

import mimesis
import numpy
import pycountry
import scipy
import wordfreq
from anyascii import anyascii

from wordclf_fast._native.unicode import is_letter, script_name

LANGUAGES = {
    "LATIN": "ca cs da de en es fi fil fr hu id is it lt lv ms nb nl pl pt ro sh sk sl sv tr vi",
    "CYRILLIC": "bg mk ru uk",
    "GREEK": "el",
}
# Scripts whose plain transliteration is how their names are spelled abroad.
ROMANISED = "bg el ja ko ru uk zh"
WORDS_A_LANGUAGE = 60_000  # past this, a list has much debris
ENGLISH_WORDS = 200_000  # but the tail of this one is names from everywhere

_LOOP = re.compile(r"(.)\1\1|(..+)\2\2")  # the lists hold laughter and other held keys
_INTERJECTIONS = 15_000  # up to this rank, those are ordinary: hmmm, sooo
_FAKER_FIELDS = re.compile("names|cities|states|provinces|regions|districts|towns|counties|streets")


def script_of(text: str) -> str:
    """The one script of a text's letters, or the empty string."""
    scripts = {_script_name(char) for char in text} - {""}
    return scripts.pop() if len(scripts) == 1 else ""


@cache
def _script_name(char: str) -> str:
    return script_name(char) if is_letter(char) else ""


@cache
def common_words(language: str) -> list[str]:
    """Commonest first."""
    words = wordfreq.top_n_list(language, ENGLISH_WORDS if language == "en" else WORDS_A_LANGUAGE)
    return [
        word
        for rank, word in enumerate(words)
        if word.replace("'", "").isalpha() and (rank < _INTERJECTIONS or not _LOOP.search(word))
    ]


@cache
def word_lists(script: str) -> list[list[str]]:
    lists = [common_words(language) for language in LANGUAGES[script].split()]
    return [[word for word in words if script_of(word) == script] for words in lists]


@cache
def romanised_lists() -> list[list[str]]:
    foreign = ([w for w in common_words(code) if not w.isascii()] for code in ROMANISED.split())
    return [[anyascii(word).lower() for word in words] for words in foreign]


@cache
def english_list() -> list[str]:
    path = Path(__file__).parent.parent / "american-english-insane.txt.xz"
    return [w for w in lzma.decompress(path.read_bytes()).decode().split() if not _LOOP.search(w)]


def _strings_in(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict):
        nested = any(isinstance(item, (list, dict)) for item in value.values())
        yield from _strings_in(list(value.values() if nested else value))
    elif isinstance(value, (list, tuple, set)):
        for item in value:
            yield from _strings_in(item)


def _raw_name_lists() -> Iterator[Iterable[str]]:
    for provider in "person", "address":
        package = import_module(f"faker.providers.{provider}")
        for locale in pkgutil.iter_modules(package.__path__):
            provider = import_module(f"{package.__name__}.{locale.name}").Provider
            fields = [v for k, v in vars(provider).items() if _FAKER_FIELDS.search(k)]
            yield _strings_in(fields)
    for path in sorted(Path(inspect.getfile(mimesis)).parent.glob("datasets/*/*.json")):
        if path.stem in ("person", "address"):
            data = json.loads(path.read_bytes())
            yield _strings_in([data.get(key) for key in ("names", "surnames", "city", "street")])
    places = [place.name for place in pycountry.subdivisions]
    yield from (places[start::4] for start in range(4))
    yield (language.name for language in pycountry.languages)  # mostly the names of peoples
    yield (word for word in english_list() if word.istitle() and "'" not in word)


@cache
def name_lists(script: str) -> list[list[str]]:
    """People and places, a list for each source and locale."""
    lists = []
    for names in _raw_name_lists():
        found = {name: script_of(name) for name in sorted(set(names)) if "{" not in name}
        own = [name for name in found if found[name] == script]
        if script == "LATIN":
            spelled = ("CYRILLIC", "GREEK", "CJK", "HANGUL", "GEORGIAN", "ARMENIAN", "KATAKANA")
            own += [anyascii(name).title() for name in found if found[name] in spelled]
        lists += [own] * (len(own) >= 20)
    return lists


@cache
def identifiers() -> list[str]:
    """Names in the sources of Python, NumPy and SciPy, without their tests, which hold junk."""
    folders = [sysconfig.get_path(name) for name in ("stdlib", "include")]
    found: set[str] = set()
    pattern = re.compile(r"(?:def |class |define |self\.|\.)([A-Za-z_]\w{3,40})\b", re.ASCII)
    for folder in map(Path, [*folders, *numpy.__path__, *scipy.__path__]):
        for path in [*folder.rglob("*.py"), *folder.rglob("*.h")]:
            if not re.search("test|site-packages", str(path.relative_to(folder))):
                found.update(pattern.findall(path.read_text("latin-1")))
    return sorted(name for name in found if not _LOOP.search(name))


@cache
def identifier_words() -> list[str]:
    """Their short words, as often as they occur. Many are abbreviations."""
    return [
        word
        for name in identifiers()
        for word in re.findall(r"(?<![a-z])[a-z]{2,5}(?![a-z])", name.lower())
    ]
