"""A slow, obvious junk score and verdict, written from docs/file-format.md."""

import re
import unicodedata
from functools import cache
from itertools import takewhile

import numpy as np
from reference import is_word, normalise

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


def codes(scorer, char):
    """Each is a symbol and a class."""
    case, normal = 1 + (char != char.lower()), normalise(char)
    groups = {small: symbol for symbol, group in enumerate(scorer.groups, 4) for small in group}
    listed = [small for small in groups if char in (small, small.title())]
    if listed:
        return [(groups[listed[-1]], case)]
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


def table_score(scorer, text):
    weights = np.frombuffer(scorer.weights, np.int8).astype(int)
    stream = [*(code for char in text for code in codes(scorer, char)), EDGE]
    each = list(terms(weights, stream))
    spans = [run.span() for run in re.finditer(b"[^\0]+", bytes(code[0] for code in stream))]
    parts = [stream[start:end] for start, end in spans]
    scores = [sum(each[a : b + 1]) + weights[34304 + min(b - a, 31)] for a, b in spans]
    if len(parts) <= 1:
        return sum(scores) / 8
    total = weights[34432]
    for at, part in enumerate(parts):
        offset, floor, cap = weights[34336 + min(len(part), 31) :: 32][:3]
        score = max(scores[at] + offset, floor)
        if at >= 2 and parts[at - 2] == parts[at - 1] == part and part[0][1] in (1, 2):
            score = floor
        total += min(score, cap + (score - cap) // 8)
    return total / 8


def is_disguised(scorer, text):
    kept = [char for char in text if not is_skipped(char)]
    for run in "".join(char if letter_script(char) else " " for char in kept).split():
        foreign = [char for char in run if letter_script(char) not in scorer.scripts]
        if 0 < len(foreign) < len(run) and set(foreign) <= LOOKALIKES:
            return True
        sketch = (
            "xF"[char.lower() != char.upper()] if char in foreign else "xo"[char == char.lower()]
            for char in run
        )
        if "oFo" in "".join(sketch):
            return True
    return False


def judged(model, text):
    """The score, and the verdict."""
    found = [script for char in text if (script := letter_script(char))]
    own = scorers(model.language, model.junk)
    counts = [sum(script in scorer.scripts for script in found) for scorer in own]
    scorer = own[counts.index(max(counts))]
    disguised = is_disguised(scorer, text)
    score = -1000 if disguised else table_score(scorer, text)
    if is_word(model, text):
        return score, Verdict.WORD
    if not disguised and len(found) > 2 * sum(counts):
        return score, Verdict.OTHER_SCRIPT
    if not any(code[1] in (1, 2) for char in text for code in codes(scorer, char)):
        return score, Verdict.NO_LETTERS
    return score, Verdict.JUNK if score < model.junk_below else Verdict.PLAUSIBLE
