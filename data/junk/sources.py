"""Real words, names and identifiers, from openly licensed packages. data/README.md credits them."""

import csv
import gettext
import inspect
import json
import lzma
import os
import pkgutil
import re
import sysconfig
from collections.abc import Iterable, Iterator
from functools import cache
from importlib import import_module, metadata
from itertools import chain
from pathlib import Path
from typing import Any

import mimesis
import numpy
import pycountry
import scipy
import wordfreq
from anyascii import anyascii

from wordclf_fast._native.unicode import is_letter, is_mark, script_name

SHARE = Path(os.environ.get("DEBIAN_ROOT", "/"), "usr/share")
# Outside Latin, the last of each script's languages is drawn on the most.
LANGUAGES = {
    "LATIN": "ca cs da de en es fi fil fr hu id is it lt lv ms nb nl pl pt ro sh sk sl sv tr vi",
    "CYRILLIC": "bg mk ru uk",
    "GREEK": "el",
    "ARABIC": "ur fa ar",
    "HEBREW": "he",
    "DEVANAGARI": "hi",
    "HANGUL": "ko",
    "KANA": "ja",
}
# Scripts whose plain transliteration is how their names are spelled abroad.
ROMANISED = "bg el ja ko ru uk zh"
WORDS_A_LANGUAGE = 60_000  # past this, a list has much debris
ENGLISH_WORDS = 200_000  # but the tail of this one is names from everywhere

_KANA = {"HIRAGANA", "KATAKANA"}
_LOOP = re.compile(r"(.)\1\1|(..+)\2\2")  # the lists hold laughter and other held keys
_INTERJECTIONS = 15_000  # up to this rank, those are ordinary: hmmm, sooo
_MARKUP = re.compile(r"[][{}<>|$]")
_FEWEST_MESSAGES = 500  # so that no message is drawn very often
_FAKER_FIELDS = re.compile("names|cities|states|provinces|regions|districts|towns|counties|streets")


def scripts_of(text: str) -> set[str]:
    return {_script_name(char) for char in text} - {""}


def script_of(text: str) -> str:
    """The one script of a text's letters, or the empty string."""
    scripts = scripts_of(text)
    return scripts.pop() if len(scripts) == 1 else ""


@cache
def _script_name(char: str) -> str:
    return script_name(char) if is_letter(char) else ""


def _is_in(script: str, text: str) -> bool:
    """Japanese is read by the tables for kana, with its kanji as gaps."""
    if script == "KANA":
        return bool(_KANA & (scripts := scripts_of(text))) and scripts <= {*_KANA, "CJK"}
    return script_of(text) == script


def _is_word(text: str) -> bool:
    return text.replace("'", "").isalpha() or all(char.isalpha() or is_mark(char) for char in text)


@cache
def common_words(language: str) -> list[str]:
    """Commonest first."""
    words = wordfreq.top_n_list(language, ENGLISH_WORDS if language == "en" else WORDS_A_LANGUAGE)
    return [
        word
        for rank, word in enumerate(words)
        if _is_word(word) and (rank < _INTERJECTIONS or not _LOOP.search(word))
    ]


@cache
def word_lists(script: str) -> list[list[str]]:
    if script == "THAI":
        lists = [[line.split("\t")[0] for line in _thai("tnc_freq")[:WORDS_A_LANGUAGE]]]
    else:
        lists = [common_words(language) for language in LANGUAGES[script].split()]
    if script == "KANA":  # children's books and some chat do without kanji
        readings = dict(_japanese("*"))
        lists.insert(0, [hiragana(readings[word]) for word in lists[0] if word in readings])
    return [[word for word in words if _is_in(script, word)] for words in lists]


def _thai(name: str) -> list[str]:
    path = metadata.distribution("pythainlp").locate_file(f"pythainlp/corpus/{name}.txt")
    return path.read_text("utf-8-sig").splitlines()


def _japanese(name: str) -> list[tuple[str, str]]:
    """The words in those files of IPAdic, each with its reading in katakana."""
    paths = sorted(_installed("mecab/dic/ipadic").glob(f"{name}.csv"))
    rows = (row for path in paths for row in csv.reader(path.read_text("euc-jp").splitlines()))
    return [(row[0], row[11]) for row in rows]


def hiragana(katakana: str) -> str:
    return re.sub("[ァ-ヶ]", lambda found: chr(ord(found[0]) - ord("ア") + ord("あ")), katakana)


def _installed(folder: str) -> Path:
    if not (SHARE / folder).is_dir():
        raise SystemExit(f"{SHARE / folder} is missing: data/README.md names Debian's packages")
    return SHARE / folder


@cache
def messages(script: str) -> list[list[str]]:
    """MediaWiki's messages without markup, a list for each language that uses the script."""
    lists = []
    for path in sorted(_installed("mediawiki/languages/i18n").glob("*.json")):
        texts = [text for text in json.loads(path.read_bytes()).values() if isinstance(text, str)]
        if sum(_is_in(script, text) for text in texts[:300]) > 100:
            lists.append([t for t in texts if _is_in(script, t) and not _MARKUP.search(t)])
    return [texts for texts in lists if len(texts) >= _FEWEST_MESSAGES]


@cache
def romanised_lists() -> list[list[str]]:
    foreign = ([w for w in common_words(code) if not w.isascii()] for code in ROMANISED.split())
    return [[anyascii(word).lower() for word in words] for words in foreign]


@cache
def english_list() -> list[str]:
    path = Path(__file__).parent.parent / "american-english-insane.txt.xz"
    return [w for w in lzma.decompress(path.read_bytes()).decode().split() if not _LOOP.search(w)]


@cache
def english_surnames() -> list[str]:
    locales = ("en", "en_US", "en_GB", "en_IE", "en_NZ")
    people = (import_module(f"faker.providers.person.{name}").Provider for name in locales)
    return sorted({name for provider in people for name in provider.last_names})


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


def _own_name_lists(script: str) -> Iterator[Iterable[str]]:
    """Names that only one script has a source for."""
    if script == "THAI":
        yield from map(_thai, ["family_names_th", "person_names_female_th", "person_names_male_th"])
        yield _thai("wikipedia_titles_th")
    elif script == "KANA":
        for name in "Noun.name", "Noun.place", "Noun.org":
            written, read = zip(*_japanese(name), strict=True)
            yield from (written, read, map(hiragana, read))
    if script != "LATIN":
        for folder in sorted(Path(pycountry.LOCALES_DIR).iterdir()):
            paths = folder.glob("*/iso[36]*.mo")
            yield (name for path in paths for name in _translations(path))


def _translations(path: Path) -> Iterable[str]:
    with path.open("rb") as file:
        return gettext.GNUTranslations(file)._catalog.values()


@cache
def latin_names() -> list[str]:
    """Single names, with no list counting for more than a few thousand."""
    lists = (names[:: 1 + len(names) // 8000] for names in name_lists("LATIN"))
    return sorted({part for names in lists for name in names for part in name.split() if part[2:]})


@cache
def name_lists(script: str) -> list[list[str]]:
    """People and places, a list for each source and locale."""
    lists = []
    for names in chain(_raw_name_lists(), _own_name_lists(script)):
        found = {name: script_of(name) for name in sorted(set(names)) if "{" not in name}
        own = [name for name in found if _is_in(script, name)]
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
