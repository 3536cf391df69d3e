"""Labelled test cases, drawn as the 2016 Hola contest drew them."""

from __future__ import annotations

import operator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wordclf_fast._native.markov import Chain, draw_noise
from wordclf_fast._native.numbering import Numbering
from wordclf_fast.engine.inputs import Words
from wordclf_fast.engine.keys import code_points, hashes, word_list
from wordclf_fast.engine.packed import Packed, concatenate
from wordclf_fast.training.alphabet import alphabet_of, character_counts

SOURCES = 9  # noise, and Markov chains of order 1 to 8
_END = 0xFFFFFFFF


class Cases(NamedTuple):
    """``sources`` is -1 for a listed word, 0 for noise, or the order of a Markov chain."""

    words: Packed
    labels: NDArray[np.bool_]
    sources: NDArray[np.int8]


def contest_cases(words: Words, n: int, seed: int = 0) -> Cases:
    """Draw ``n`` cases. Each is a line of the list or, with equal chance, a non-word like it."""
    if operator.index(n) < 0:
        raise ValueError(f"the number of cases cannot be negative, but is {n}")
    keys = word_list(words)
    rng = np.random.default_rng(seed)
    labels = rng.integers(0, 2, n, dtype=bool)
    pool, pool_sources = draw_nonwords(keys, n - int(labels.sum()), rng)

    sources = np.full(n, -1, np.int8)
    sources[~labels] = rng.permutation(pool_sources)[: n - int(labels.sum())]
    rows = np.empty(n, np.int64)
    rows[labels] = len(pool) + rng.integers(0, len(keys), int(labels.sum()))
    for source in range(SOURCES):
        wanted = np.flatnonzero(sources == source)
        rows[wanted] = np.flatnonzero(pool_sources == source)[: len(wanted)]
    return Cases(concatenate([pool, keys])[rows], labels, sources)


def draw_nonwords(
    keys: Packed, count: int, rng: np.random.Generator
) -> tuple[Packed, NDArray[np.int8]]:
    """At least ``count`` non-words, grouped by source, and their sources."""
    listed = Numbering(len(keys))
    listed.add(hashes(keys))
    alphabet = np.array([ord(char) for char in alphabet_of(character_counts(keys))], np.uint32)
    characters = np.cumsum(keys.data & 0xC0 != 0x80, dtype=np.int32)[keys.offsets[1:] - 1]
    text = np.insert(code_points(keys), characters, _END)

    pieces, sources = [keys[:0]], [np.empty(0, np.int8)]
    found = tried = 0
    while found < count:
        if tried > 1000 + 100 * found:
            raise ValueError(
                "the word list holds nearly every string that can be generated from it"
            )
        share = 0.9 * (found + 1) / tried if tried else 0.55
        attempts = int((count - found) / share) + 100
        tried += attempts
        chain = Chain(text)
        for source, draws in enumerate(rng.multinomial(attempts, [1 / SOURCES] * SOURCES)):
            seed = int(rng.integers(1 << 63))
            if source:
                chain.lengthen()
            drawn = Packed(
                *(chain.draw(draws, seed) if source else draw_noise(alphabet, draws, seed))
            )
            pieces.append(drawn[listed.find(hashes(drawn)) < 0])
            sources.append(np.full(len(pieces[-1]), source, np.int8))
            found += len(pieces[-1])
    return concatenate(pieces), np.concatenate(sources)
