"""A slow, obvious version of src/detection/, for text with no control or private characters."""

import re
import unicodedata
from itertools import groupby
from typing import NamedTuple

import numpy as np
import xxhash
from reference import MASK, normalise
from reference_tokens import INVISIBLE, is_letter, starts_token

CODE_SIGNS = "#$%&/=@\\_`{|}0123456789"
TAG = re.compile("<[A-Za-z/][^>\n]*")
APOSTROPHES = "'’ʼ´"


class Word(NamedTuple):
    row: int
    letters: int
    length: int
    times: int
    strange: int


def windows(text):
    """Each as a line, with the sixteenths of itself that it stands for."""
    count = max(n for n in (1, 2, 4, 8, 16, 32, 64) if n == 1 or 96 * n <= len(text))
    stretch = len(text) // count
    for which in range(count):
        start = which * stretch
        end = min(len(text) if which == count - 1 else start + stretch, start + 191)
        window = text[start:end].encode()[:191].decode("utf-8", "ignore")
        line = "_" * (start > 0) + window + "_" * (start + len(window) < len(text))
        yield line, 16 * (end - start) // max(len(window), 1)


def is_mark(char):
    is_joiner = char in "\u200c\u200d"
    is_modifier = char.isalpha() and not is_letter(char) and char not in APOSTROPHES
    return is_joiner or is_modifier or unicodedata.category(char)[0] == "M"


def is_syllable(char):
    return "\u3000" <= char <= "\udfff"


def split(line):
    """Each word as it is given, and whether it touches a sign of code."""
    in_token = []
    for at, char in enumerate(line):
        follows = at > 0 and in_token[-1]
        if char in APOSTROPHES:
            in_token.append(follows and at + 1 < len(line) and starts_token(line[at + 1]))
        else:
            in_token.append(
                starts_token(char) or (follows and (is_mark(char) or char in INVISIBLE))
            )
    in_token.append(False)
    signs = {
        at
        for at, char in enumerate(line)
        if char in CODE_SIGNS
        or (char in ".:" and in_token[at - 1] and (in_token[at + 1] or line[at + 1 :][:1] == "/"))
    }
    in_tags = {at for tag in TAG.finditer(line) for at in range(*tag.span())}

    def word_of(at):
        if not in_token[at] or at in in_tags or line[at] in "0123456789" + APOSTROPHES:
            return None
        return at if is_syllable(line[at]) else -1

    for word, places in groupby(range(len(line)), word_of):
        if word is not None:
            places = list(places)
            yield line[places[0] : places[-1] + 1], bool({places[0] - 1, places[-1] + 1} & signs)


def hash_of(data):
    data = data[:128]
    return xxhash.xxh3_64_intdigest(data.ljust(max(32, -(-len(data) // 32) * 32), b"\xff"))


def row_of(table, hashed):
    for entry in table.buckets[(hashed >> 32) * len(table.buckets) >> 32].tolist():
        if entry >> 19 == hashed % 2**32 >> 19:
            return entry % 2**19
    return 0


def letter_bytes(word):
    is_latin = word[0] < "\u0380" or "\u1000" <= word[0] < "\u2000"
    return 1 if is_latin else 2 if word[0] < "\u0800" else 3


def measure(word):
    letters = min(len(word.encode()) // letter_bytes(word), 255)
    return (letters + 1, 0) if is_syllable(word[0]) else (letters, min(letters, 7))


def look_up(table, given, touches_code):
    word = normalise(given)
    if not word:
        return Word(0, 0, 0, 0, 0)
    first = 1 if given[0].isascii() else 2
    is_capitalised = given.encode()[:first] != word.encode()[:first]
    times = 0 if touches_code else 1 if is_capitalised else 2
    row, strange = row_of(table, hash_of(word.encode())), 0
    if not row and times and is_syllable(word[0]) and len(word) > 1:
        return Word(row_of(table, hash_of(word[0].encode())), *measure(word[0]), times, 0)
    if not row and times:
        foreign = [c for c in word if ord(c) > 0xFFFF or not table.alphabet[ord(c)]]
        if word[0] in foreign and word[0] > "\u052f" and is_letter(word[0]):
            strange = -(-(len(word.encode()) // len(word[0].encode())) // 6)
            if not is_syllable(word[0]):
                return Word(0, *measure(word), times, strange)
        foreign *= not word.isascii() or len(word) > 32
        strange = -(-sum(map(is_letter, foreign)) // 6) * (not is_syllable(word[0]))
        times *= not any(map(str.isdecimal, foreign))
        pointing = {c for c in foreign if is_mark(c) and c < "\u0700"}
        if plain := "".join(c for c in word if c not in pointing):
            word, row = plain, row_of(table, hash_of(plain.encode()))
            if not row and measure(word)[1] >= 5:
                ending = word.encode()[-{1: 4, 2: 6, 3: 12}[letter_bytes(word)] :]
                row = row_of(table, hash_of(ending) ^ MASK)
    return Word(row, *measure(word), times, strange)


def weigh(table, line):
    """A window's sums by column, its cost, and its votes."""
    words = [look_up(table, *word) for word in split(line)]
    if words and words[0].times:
        words[0] = words[0]._replace(times=2)
    sums, cost = np.zeros(64, int), 0
    for word in words:
        sums += word.times * table.weights[word.row].astype(int)
        cost += word.times * (table.costs[word.length] + table.strange_cost * word.strange)
    prose = sum(word.letters for word in words if word.times)
    return sums, cost, prose**2 // max(sum(word.letters for word in words), 1)


def detect(table, priors, served, text):
    """The columns of a text's language and of its model."""
    lines = list(windows(text or ""))
    step = min(max(len(lines) // 4, 1), 4)
    lags, all_sums, all_costs, cast = np.zeros(64, int), 0, 0, 0
    for rounds in range(1, step + 1):
        for line, stands_for in lines[(rounds - 1 + step // 2) % step :: step]:
            sums, cost, votes = weigh(table, line)
            votes = votes * stands_for // 16
            scores = np.where(sums > 0, sums + priors, 0)
            scores[0] = cost
            behind = scores.max() - scores
            lags += behind.clip(max=votes) if len(lines) > 1 else behind
            all_sums, all_costs, cast = all_sums + sums, all_costs + cost, cast + votes
        lead = np.diff(np.sort(lags))[0]
        if lead >= 200 and lead >= 7 / 8 * cast / rounds:
            break
    language, nearest = lags.argmin(), (all_sums * served).argmax()
    if served[language]:
        return [language, language]
    return [language, nearest if served[nearest] and 4 * all_sums[nearest] >= all_costs else 0]
