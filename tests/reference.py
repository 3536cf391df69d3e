"""Slow, obvious versions of the lookup stages, written from docs/file-format.md."""

import math
import struct
import unicodedata
from functools import cache
from itertools import pairwise

import xxhash

from wordclf_fast._native.unicode import base_letter

MASK = (1 << 64) - 1
PRIMES = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47, 53]
FACTORS = [math.isqrt(prime << 64) & 0xFFFFFFFF | 1 for prime in PRIMES]


def normalise(text, keeps_dots=False):
    while True:
        before = text
        for old in "\xad\u200b\ufeff":
            text = text.replace(old, "")
        for old in "’ʼ´":
            text = text.replace(old, "'")
        text = unicodedata.normalize("NFKC", text.replace("İ", "i"))
        text = text.casefold() if keeps_dots else text.casefold().replace("i\u0307", "i")
        text = unicodedata.normalize("NFKC", text)
        if text == before:
            return text.strip()


def key_hash(key):
    data = key.encode()
    return xxhash.xxh3_64_intdigest(data.ljust(max(32, -(-len(data) // 32) * 32), b"\xff"))


def symbols(language, text):
    def symbol(char):
        known = char if char in language.alphabet else base_letter(char)
        return 2 + language.alphabet.index(known) if known and known in language.alphabet else 1

    return [symbol(char) for char in text]


def table_terms(language, table, spelled):
    return [table[a * language.symbol_count + b] for a, b in pairwise([0, *spelled, 0])]


def in_bloom(bloom, key):
    hashed, size = key_hash(key), 4 * bloom.block_words
    block = (hashed >> 32) * (len(bloom.bits) // size) >> 32
    words = struct.unpack_from(f"<{bloom.block_words}I", bloom.bits, block * size)
    return all(
        word >> ((hashed * FACTORS[i] & 0xFFFFFFFF) >> 27) & 1 for i, word in enumerate(words)
    )


@cache
def _rules(key, language):
    by_pattern = {}
    for rule in key.rules(language):
        by_pattern.setdefault(rule[:2], []).append(rule)
    return by_pattern


def stem_range(model, spelled):
    start, end = 0, len(spelled)
    for side in 0, 1:
        while True:
            inward = bytes(spelled[start:end] if side else spelled[start:end][::-1])
            rules = [
                (len(rule.pattern), rule.shortest, rule.cut)
                for size in range(1, 7)
                for rule in _rules(model.key, model.language).get((side, inward[:size]), [])
                if end - start >= rule.shortest
            ]
            cut = max(rules, default=(0, 0, 0))[2]
            if not cut:
                break
            start, end = (start + cut, end) if side else (start, end - cut)
    return start, end


def cost(model, spelled, start, end):
    grader = model.grader
    if not grader.weights:
        return grader.bias
    weights = struct.unpack(f"{len(grader.weights)}b", grader.weights)
    ending = int.from_bytes(bytes([0, 0, *spelled][-3:]), "little")
    features = [
        min(len(spelled), 24),
        25 + 8 * min(end - start, 13) + min(len(spelled) - end, 7),
        137 + (((ending * 0x9E3779B1 & 0xFFFFFFFF) >> 16) * (len(weights) - 137) >> 16),
    ]
    bigrams = sum(term - 128 for term in table_terms(model.language, grader.bigrams, spelled))
    return grader.bias + bigrams + sum(weights[feature] for feature in features)


def equation(hashed, number, size):
    """The bits of a plane that a key adds up, and what they must come to."""
    mixed = (hashed ^ 0xD1B54A32D192ED03 * number & MASK) * 0x9E3779B97F4A7C15 & MASK
    remixed = (mixed ^ mixed >> 29) * 0xD1B54A32D192ED03 & MASK
    return (remixed >> 7 | 1) << ((mixed >> 32) * (size - 56) >> 32), remixed >> 6 & 1


def passes_plane(plane, number, hashed):
    mask, value = equation(hashed, number, 8 * len(plane))
    first = (mask & -mask).bit_length() - 1 >> 3
    return (
        int.from_bytes(plane[first : first + 9], "little") & mask >> 8 * first
    ).bit_count() % 2 == value


def least_broken_weight(equations, weights, beam):
    """The beam search. A path is a cost, and a bit for each independent equation that it breaks."""
    pivots, paths = {}, [(0, 0)]
    for row, ((mask, value), weight) in enumerate(zip(equations, weights, strict=True)):
        sources = 0
        while mask & -mask in pivots:
            other = pivots[mask & -mask]
            mask, value, sources = mask ^ other[0], value ^ other[1], sources ^ other[2]
        if not mask:
            paths = [
                (cost + weight * (((broken & sources).bit_count() ^ value) & 1), broken)
                for cost, broken in paths
            ]
            continue
        pivots[mask & -mask] = mask, value, sources | 1 << row
        paths = sorted(paths + [(cost + weight, broken | 1 << row) for cost, broken in paths])
        if len(paths) > beam:
            limit = max(paths[beam][0], paths[0][0] + 1)
            paths = [path for path in paths if path[0] < limit]
    return min(paths)[0]


def passes_stem_rules(model, spelled):
    rules, language = model.stem_rules, model.language
    letters = "".join(language.alphabet[symbol - 2] if symbol > 1 else "?" for symbol in spelled)
    classes = "".join("v" if c in rules.vowels else "c" if c.isalpha() else "?" for c in letters)
    shares = language.transitions.ravel()
    tables = [
        [round(255 * p) for p in shares],
        [round(255 * p**0.5) for p in shares],
        language.log_odds,
    ]
    thresholds = struct.unpack("<72h", rules.thresholds)[min(len(spelled), 23) :: 24]
    return not (
        len(spelled) > rules.longest
        or "v" * rules.vowel_run in classes
        or "c" * rules.consonant_run in classes
        or (len(letters) > rules.tripled_after and any(3 * char in letters for char in letters))
        or any(char in letters for char in rules.banned)
        or min(table_terms(language, language.log_odds, spelled)) < rules.rare_below
        or any(
            sum(table_terms(language, table, spelled)) < threshold
            for table, threshold in zip(tables, thresholds, strict=True)
        )
    )


def is_letter(char):
    """A modifier letter is a mark, and so is a letter whose normal form starts with one."""
    return char.isalpha() and unicodedata.category(normalise(char)[0]) in ("Ll", "Lo", "Lt", "Lu")


def is_word(model, text):
    word = normalise(text, model.language.keeps_dots)
    if not 0 < len(word.encode()) <= 128:
        return False
    if model.listed and word in model.listed.keys.tolist():
        return True
    if model.denied and word in model.denied.keys.tolist():
        return False
    if model.bloom:
        return any(in_bloom(bloom, word) for bloom in (model.bloom, model.joined) if bloom)
    spelled = symbols(model.language, word)
    start, end = stem_range(model, spelled)
    hashed = key_hash(word[start:end][: model.key.letters or None])
    if model.votes:
        at = (hashed >> 32) * 8 * len(model.votes.bits) >> 32
        return bool(model.votes.bits[at // 8] >> at % 8 & 1) and passes_stem_rules(
            model, spelled[start:end]
        )
    depths, planes = model.grader.depths, model.ribbon.planes
    depth = depths[min(max(cost(model, spelled, start, end) // 4, 0), len(depths) - 1)]
    return depth <= len(planes) and all(passes_plane(planes[i], i, hashed) for i in range(depth))
