"""Slow, obvious versions of the verdict on an ASCII string, and of the tokeniser."""

import re
from functools import cache
from itertools import pairwise

import numpy as np
from reference import is_word, plausibility, symbols

from wordclf_fast import Verdict
from wordclf_fast.model.stages import compound


@cache
def _tables(language):
    count, transitions = language.symbol_count, language.transitions
    pieces = np.frombuffer(
        language.trigrams or compound.piece_table(transitions, transitions), np.uint8
    )
    return (
        np.broadcast_to(pieces.reshape(-1, count, count).astype(int) - 184, (count,) * 3).tolist(),
        np.frombuffer(compound.acronym_table(transitions), np.int8).tolist(),
        np.frombuffer(compound.keyboard_table(language.alphabet), np.int8)
        .reshape(count, -1)
        .tolist(),
        np.frombuffer(compound.reuse_table(count), np.int8).reshape(-1, 2).tolist(),
    )


def part_score(language, part):
    """Try every way of cutting the part into pieces and acronyms."""
    pieces, acronym, _, _ = _tables(language)
    spelled = symbols(language, part.lower())
    best = [56]
    for end in range(1, len(spelled) + 1):
        scores = []
        for start in range(end):
            padded = [0, 0, *spelled[start:end], 0]
            as_piece = sum(
                pieces[a][b][c] for a, b, c in zip(padded, padded[1:], padded[2:], strict=False)
            )
            as_acronym = -13 + sum(acronym[symbol] for symbol in spelled[start:end])
            scores.append(best[start] - 56 + max(as_piece - 13 * (end - start == 1), as_acronym))
        best.append(max(scores))
    return best[-1]


def meant_score(language, text, by_case):
    parts = list(re.finditer("[A-Z]?[a-z]+|[A-Z]+(?![a-z])" if by_case else "[A-Za-z]+", text))
    score = 0
    for part in parts:
        is_acronym = by_case and part[0].isupper() and 1 < len(part[0]) <= 5
        score += max(part_score(language, part[0]), -16 if is_acronym else -np.inf)
    for left, right in pairwise(parts):
        shorter = min(len(left[0]), len(right[0]), 4)
        score += [-19, -8, 5, 13][shorter - 1] if text[right.start() - 1].isalnum() else 13
    return score


def mash_score(language, text):
    _, _, keyboard, reuse = _tables(language)
    score, seen, successors = 0, set(), {}
    for previous, symbol in pairwise([0, *symbols(language, re.sub("[^a-z]", "", text.lower()))]):
        score += keyboard[previous][symbol] + reuse[len(seen)][symbol in seen]
        if previous in successors:
            score += 12 if successors[previous] == symbol else -3
        seen.add(symbol)
        successors[previous] = symbol
    return max(score, 0)


def verdict(model, text):
    language, text = model.language, text.strip()
    if is_word(model, text):
        return Verdict.WORD
    if not re.search("[A-Za-z]", text):
        return Verdict.NO_LETTERS
    if "LATIN" not in language.scripts:
        return Verdict.OTHER_SCRIPT
    parts = re.findall("[A-Za-z0-9']+", text)
    evidence = 16 * sum(plausibility(model, part) for part in parts)
    one_case = text.isupper() or not re.search("[A-Z]", text[1:])
    plain = one_case and re.fullmatch("[A-Za-z']+", text)
    if not (
        evidence >= 3 * len(text) or (plain and len(text) > 5 and evidence < -160 - 8 * len(text))
    ):
        ways = [True] if one_case else [True, False]
        evidence = max(meant_score(language, text, way) for way in ways) - mash_score(
            language, text
        )
    return Verdict.JUNK if evidence < 16 * language.junk_below else Verdict.PLAUSIBLE
