"""A slow, obvious junk score, written from docs/file-format.md."""

import re
import unicodedata
from functools import cache
from itertools import takewhile
from typing import NamedTuple

import numpy as np
from reference import normalise

from wordclf_fast import Verdict
from wordclf_fast._native.unicode import LOOKALIKES, base_letter, is_letter, script_name
from wordclf_fast.model.stages.junk import scorers_of

EDGE, JOINER = (0, 0), (0, 3)


@cache
def scorers(language, fitted):
    return list(scorers_of(language, fitted).values())


def letter_script(char):
    normal = normalise(char)
    return script_name(normal[0]) if char.isalpha() and normal and is_letter(normal[0]) else None


def is_skipped(char):
    joiner = char in "\xad\u200b\u200c\u200d\ufeff"
    modifier = char.isalpha() and not letter_script(char) and normalise(char) != "'"
    return joiner or modifier or unicodedata.category(char)[0] == "M"


@cache
def symbols_of(groups):
    smalls = {small: symbol for symbol, group in enumerate(groups, 4) for small in group}
    return {small.title(): symbol for small, symbol in smalls.items()} | smalls


def codes(scorer, char):
    """Each is a symbol and a class."""
    case, normal = 1 + (char != char.lower()), normalise(char)
    groups = symbols_of(tuple(scorer.groups))
    if char in groups:
        return [(groups[char], case)]
    if is_skipped(char):
        return []
    if normal == "'":
        return [(1, 0)]
    if normal in ("-", "_"):
        return [JOINER]
    if char.isdecimal() or re.fullmatch("[0-9]", normal):
        return [(2, 3)]
    if script := letter_script(char):
        if script not in scorer.scripts:
            return [EDGE]
        plain = normal if normal.isascii() else base_letter(normal[0])
        return [(groups[letter], case) for letter in plain] or [(3, case)]
    return [(groups[normal], 1)] if normal.isascii() and normal in groups else [EDGE]


def clamped(value):
    return min(max(value, -128), 127)


def terms(weights, stream):
    """One for each code."""
    symbols, classes = zip(*[EDGE] * 8, *stream, strict=True)
    distances = [0] * 8
    for at, symbol in enumerate(symbols[8:], 8):
        earlier = list(takewhile(bool, symbols[at - 1 : at - 8 : -1]))
        distances.append(earlier.index(symbol) + 1 if symbol >= 4 and symbol in earlier else 0)
    for at in range(8, len(symbols)):
        first = 0 if classes[at - 2 : at] == (1, 2) else symbols[at - 2]
        last = 0 if classes[at - 1 : at + 1] == (1, 2) else symbols[at]
        pair = 32 * symbols[at - 1] + last
        casing = classes[at]
        for back in 1, 2, 3:
            if not classes[at - back]:
                break
            casing += classes[at - back] << 2 * back
        oldest, older, old, now = distances[at - 3 : at + 1]
        regularity = (
            0 if not (older and symbols[at - 1]) else 1 if older != old else 3 - (oldest != old)
        )
        ngram = weights[pair] + weights[1024 + 1024 * first * bool(symbols[at - 1]) + pair]
        pattern = weights[33792 + casing] + weights[34048 + 64 * regularity + 8 * old + now]
        yield clamped(clamped(ngram) + clamped(pattern))


class Part(NamedTuple):
    text: str
    is_whole: bool
    score: int
    share: int  # beside other parts
    is_repeated: bool
    unstretched: int  # its score without the third and later letters of each stretch; or -1
    rest: float  # the terms after its third code; -inf if it is short or goes on in capitals
    before: str  # the text up to it


def parts_of(scorer, text):
    weights = np.frombuffer(scorer.weights, np.int8).astype(int)
    placed = [(code, at) for at, char in enumerate(text) for code in codes(scorer, char)]
    stream, places = zip(*placed, (EDGE, len(text)), strict=True)
    each = list(terms(weights, stream))
    spans = [run.span() for run in re.finditer(b"[^\0]+", bytes(code[0] for code in stream))]
    runs = [stream[start:end] for start, end in spans]
    for at, (start, end) in enumerate(spans):
        size = min(end - start, 31)
        score = sum(each[start : end + 1]) + weights[34304 + size]
        offset, floor, cap = weights[34336 + size :: 32][:3]
        repeated = at >= 2 and runs[at - 2] == runs[at - 1] == runs[at] and runs[at][0][1] in (1, 2)
        share = floor if repeated else max(score + offset, floor)
        share = min(share, cap + (share - cap) // 8)
        whole = end - start == len(placed)
        held = {i for i in range(start + 2, end) if stream[i] == stream[i - 1] == stream[i - 2]}
        kept = [i for i in range(start, end + (end - 1 not in held)) if i not in held]
        short = sum(each[i] for i in kept) + weights[34304 + min(end - start - len(held), 31)]
        short = short if held and start + 2 not in held else -1
        rest = (
            sum(each[start + 3 : end + 1])
            if end - start > 5 and stream[start + 1][1] < 2
            else -np.inf
        )
        before, inside = text[: places[start]], text[places[start] : places[end]]
        yield Part(inside, whole, score, share, repeated, short, rest, before)


def several_weight(scorer):
    return int(np.frombuffer(scorer.weights, np.int8)[34432])


def is_cased(char):
    return char.lower() != char.upper()


def is_disguised(scorer, text):
    kept = [char for char in text if not is_skipped(char)]
    for run in "".join(char if letter_script(char) else " " for char in kept).split():
        foreign = [char for char in run if letter_script(char) not in scorer.scripts]
        own = [char for char in run if char not in foreign and is_cased(char)]
        if own and foreign and set(foreign) <= LOOKALIKES:
            return True
        sketch = (
            "x" if not is_cased(char) else "F" if char in foreign else "xo"[char == char.lower()]
            for char in run
        )
        if "oFo" in "".join(sketch):
            return True
    return False


def reader_of(model, text):
    """The scorer of a string; whether it is disguised; and whether no scorer reads most of it."""
    every = scorers(model.language, model.junk)
    counts, unread = [0] * len(every), 0
    for char in text:
        if script := letter_script(char):
            places = [at for at, it in enumerate(every) if script in it.scripts]
            unread += not places
        else:
            marks = (symbols_of(tuple(it.groups)) if is_skipped(char) else () for it in every)
            places = [at for at, symbols in enumerate(marks) if char in symbols]
        for at in places[:1]:
            counts[at] += 1
    own = counts[: sum(it.own for it in every)]
    foreign = counts[len(own) :]
    scorer = every[own.index(max(own))]
    disguised = is_disguised(scorer, text)
    if disguised or sum(foreign) + unread <= sum(own):
        return scorer, disguised, False
    if any(foreign):
        return every[len(own) + foreign.index(max(foreign))], False, False
    return scorer, False, True


def table_score(scorer, parts):
    """In eighths of a nat."""
    if len(parts) <= 1:
        return sum(part.score for part in parts)
    return several_weight(scorer) + sum(part.share for part in parts)


def has_letters(scorer, text):
    return any(code[1] in (1, 2) for char in text for code in codes(scorer, char))


def token_verdict(model, text):
    """Of a token that is no word. Running text goes by the model's own tables alone."""
    scorer, disguised, unread = reader_of(model, text)
    if disguised:
        return Verdict.JUNK
    if unread or not scorer.own:
        return Verdict.OTHER_SCRIPT
    if not has_letters(scorer, text):
        return Verdict.NO_LETTERS
    score = table_score(scorer, [*parts_of(scorer, text)]) / 8
    return Verdict.JUNK if score < model.junk_below else Verdict.PLAUSIBLE
