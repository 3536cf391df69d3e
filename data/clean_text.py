"""Clean prose in each ready language, from the translated messages of Debian's packages.

The packages are mediawiki, wordpress-l10n, freeciv-data, wesnoth-1.16-data with its campaigns
httt, utbs, trow, nr, dm, low, ei and sotbe, and iso-codes. They may be installed, or unpacked
with `dpkg-deb -x` under the folder that DEBIAN_ROOT names.
"""

import gettext
import json
import os
import random
import re
from collections.abc import Callable, Iterator
from io import BytesIO
from pathlib import Path

import wordclf_fast as wf

SHARE = Path(os.environ.get("DEBIAN_ROOT", "/"), "usr/share")
# The names that the packages give a language, where they are not just its code.
LOCALES = {
    "fil": "tl",
    "nb": "nb nb_NO",
    "pt": "pt pt_BR pt_PT pt-br",
    "sh": "sh-latn sr@latin",
    "sr": "sr sr_RS sr-ec",
    "zh": "zh_CN zh_TW zh-hans zh-hant",
}
SHORTEST_MESSAGE = 70  # bytes; a shorter one is a label more often than a sentence
NAME_SHARE = 0.02  # of tokens
NAME = re.compile(r"[^\0-\x7f]{2,12}")
NO_PROSE = re.compile(r"""[][{}<>|\\/_=+*#$@%&^~`]|''|[a-z][A-Z]|\w[.:]\w| [.,]""")


def locales(code: str) -> list[str]:
    return LOCALES.get(code, f"{code} {code}_??").split()


def catalogue(path: Path) -> dict[str, str]:
    """The translation of each English message."""
    try:
        return gettext.GNUTranslations(BytesIO(path.read_bytes()))._catalog
    except (ValueError, IndexError):  # a few have a header that Python cannot read
        return {}


def interface_messages(locale: str) -> Iterator[tuple[str, str]]:
    """Each message of MediaWiki and WordPress, and the English one that it stands for."""
    for path in sorted(SHARE.glob(f"mediawiki/**/i18n/{locale}.json")):
        english = json.loads(path.with_stem("en").read_bytes())
        for name, message in json.loads(path.read_bytes()).items():
            if name != "@metadata":
                yield message, english.get(name, "")
    for prefix in "", "admin-":
        yield from messages_in(f"wordpress/wp-content/languages/{prefix}{locale}.mo")


def stories(locale: str) -> Iterator[tuple[str, str]]:
    """The same for two games, whose texts tell of people and places."""
    yield from messages_in(f"games/wesnoth/*/locale/{locale}/*/*.mo")
    yield from messages_in(f"locale/{locale}/*/freeciv-*.mo")


def messages_in(pattern: str) -> Iterator[tuple[str, str]]:
    for path in sorted(SHARE.glob(pattern)):
        yield from ((text, english) for english, text in catalogue(path).items() if english)


def prose_of(source: Callable[[str], Iterator[tuple[str, str]]], code: str) -> list[str]:
    kept = {
        " ".join(message.split())
        for locale in locales(code)
        for message, english in source(locale)
        if len(message.encode()) >= SHORTEST_MESSAGE
        and (code == "en" or message != english)
        and not NO_PROSE.search(message)
    }
    return sorted(kept)


def rare_names(code: str, clf: wf.Classifier) -> list[str]:
    """Unlisted names of countries, regions and languages, if they are written without capitals."""
    patterns = (f"locale/{locale}/*/iso_[36]*-[123].mo" for locale in locales(code))
    names = {word for each in patterns for name, _ in messages_in(each) for word in name.split()}
    caseless = {name for name in names if name.lower() == name.upper() and NAME.fullmatch(name)}
    if 4 * len(caseless) < len(names):
        return []
    return [name for name in sorted(caseless) if name not in clf]


def sentences(code: str, clf: wf.Classifier) -> list[str]:
    """The messages that are running prose, in a fixed random order. ``clf`` reads the language.

    News has names, and an interface has none. That matters where no capital shows a name to be
    one, so in such a script an interface's messages are given some.
    """
    rng, names = random.Random(0), rare_names(code, clf)
    messages = prose_of(interface_messages, code)
    kept = [
        f"{rng.choice(names)} {message}" if names and rng.random() < NAME_SHARE * size else message
        for message, size in zip(messages, clf.scan(messages).tokens, strict=True)
    ]
    kept += prose_of(stories, code)
    return rng.sample(kept, len(kept))


def pages(code: str, clf: wf.Classifier, size: int) -> list[str]:
    """The prose, cut between sentences into pieces of a little over ``size`` bytes."""
    made = [""]
    for sentence in sentences(code, clf):
        if len(made[-1].encode()) >= size:
            made.append("")
        made[-1] += sentence + " "
    return made[:-1]
