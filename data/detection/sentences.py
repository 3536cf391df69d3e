"""Sentences in ready languages and in others, from message catalogues and the UDHR."""

import gettext
import html
import io
import random
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from wordclf_fast._native import detector
from wordclf_fast.languages import LANGUAGES

SAME_AS = {"tl": "fil", "zlm": "ms", "cnr": "sr"}
# Left out: variants and scripts that a ready language's name would mislabel, and the languages
# that share nearly all their common words with a ready one.
LEFT_OUT = re.compile(r"en@|racv|grc|.*(valencia|Hani|Tglg|polyton)|zlm-Arab|bs-Cyrl|(af|nn)$")
WITHOUT_SPACES = ("ja", "zh")
FIRST_SYLLABLE = "\u3000"  # from here, about two characters make a word
SENTENCE_END = re.compile(r"(?<=[.!?।۔])\s+|(?<=[。！？])|\n\n")
PLACEHOLDER = re.compile(r"<[^>]*>|[%$][\w.|$]+|\w+\^|_")
TEMPLATE = re.compile(r"=|(,\S+){3}")  # markup of help pages, and lists of made-up names
SHORTEST = 40  # bytes

# The shares of sentences that are changed to be like text in the wild.
WITH_FOREIGN_WORDS = 0.25
DAMAGED = 0.05
CUT_SHORT = 0.1
GARBLED = 0.01
FOREIGN_SOURCES = 5, 4, 1  # English, a ready language, and any


def in_catalogues(paths: list[Path]) -> Iterator[tuple[str, str]]:
    for path in paths:
        try:
            messages = gettext.GNUTranslations(io.BytesIO(path.read_bytes()))._catalog
        except (ValueError, IndexError):  # a few have no valid rule for plurals
            continue
        for english, text in messages.items():
            if english and isinstance(english, str) and text != english:
                yield path.parts[-3], PLACEHOLDER.sub("", text)


def in_declarations(folder: Path) -> Iterator[tuple[str, str]]:
    """Only the languages with a code of two letters, which are those of much written text."""
    for path in sorted(folder.rglob("declaration/*.html")):
        page = path.read_text("utf-8")
        tag = re.search(r' lang="([^"]*)"', page)[1]
        is_dialect = path.stem.startswith(("cmn_hans_", "jpn_"))
        if (len(tag.split("-")[0]) == 2 or tag.split("-")[0] in SAME_AS) and not is_dialect:
            yield from ((tag, html.unescape(text)) for text in re.findall(r"<p>(.*?)</p>", page))


def sentences_in(
    texts: Iterable[tuple[str, str]], each_ready: int, each_other: int
) -> dict[str, list[str]]:
    """A sample of the sentences of each language, from texts and their locales."""
    found = defaultdict(set)
    for tag, text in texts:
        if not LEFT_OUT.match(tag):
            code = re.split("[-_@]", tag)[0]
            found[SAME_AS.get(code, code)].update(
                " ".join(sentence.split())
                for sentence in SENTENCE_END.split(text)
                if len(sentence.encode()) >= SHORTEST
                and len(sentence) <= detector.LONGEST_WINDOW
                and not TEMPLATE.search(sentence)
            )
    chosen = {}
    for code, sentences in sorted(found.items()):
        count = min(len(sentences), each_ready if code in LANGUAGES else each_other)
        chosen[code] = random.Random(code).sample(sorted(sentences), count)
    return chosen


def as_found(sentences: dict[str, list[str]], rng: random.Random) -> Iterator[tuple[str, str]]:
    """Each sentence with its code. Some get names and terms, some are damaged, and some cut."""
    ready = [sentence for code, own in sentences.items() if code in LANGUAGES for sentence in own]
    donors = sentences["en"], ready, [sentence for own in sentences.values() for sentence in own]
    for code, own in sentences.items():
        for sentence in own:
            words = sentence.split()
            if rng.random() < CUT_SHORT:
                start = rng.randrange(max(len(words) - 3, 1))
                words = words[start : start + rng.randint(2, 4)]
                if code in WITHOUT_SPACES:
                    words = [" ".join(words)[: rng.randint(3, 8)]]
            elif rng.random() < WITH_FOREIGN_WORDS:
                donor = rng.choice(rng.choices(donors, FOREIGN_SOURCES)[0])
                count = rng.randint(1, 1 + len(sentence.encode()) // 36)  # a sixth of the words
                foreign = " ".join(donor.split()[:count])
                foreign = foreign[: 2 * count] if max(foreign) >= FIRST_SYLLABLE else foreign[:36]
                place = rng.randint(0, len(words))
                words.insert(place, foreign.title() if rng.random() < 0.7 else foreign)
            text = " ".join(words)
            if rng.random() < GARBLED:
                yield "und", garbled(text, rng)
            elif rng.random() < DAMAGED:
                yield code, with_letters_replaced(text, rng.uniform(0.02, 0.12), rng)
            else:
                yield code, text


def garbled(text: str, rng: random.Random) -> str:
    """Random letters, or the Han characters and Hangul that the wrong encoding gives."""
    if max(text) < FIRST_SYLLABLE and rng.random() < 0.5:
        return with_letters_replaced(text, 1, rng)
    return text.encode().decode("utf-16-le", "ignore")[: detector.LONGEST_WINDOW]


def with_letters_replaced(text: str, share: float, rng: random.Random) -> str:
    letters = sorted(set(filter(str.isalpha, text.lower())))
    return "".join(rng.choice(letters) if c.isalpha() and rng.random() < share else c for c in text)
