"""What a model on a budget learns from: the words, and non-words of the same total weight."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wordclf_fast._native.numbering import Numbering
from wordclf_fast.engine import batch
from wordclf_fast.engine.inputs import Words
from wordclf_fast.engine.keys import hashes, keys_of
from wordclf_fast.engine.packed import Packed, concatenate
from wordclf_fast.model.model import Model
from wordclf_fast.training.cases import draw_nonwords

Progress = Callable[[str, float], None]

_FEWEST_NONWORDS = 100_000  # so that a short list is still calibrated to about 1%
_MOST_AT_THE_DEFAULT = 20_000_000 / 30  # words; a longer list gets no more non-words
_MOST_HELD_OUT = 2_000_000  # enough to calibrate to 0.1%
_CHUNK = 1 << 20


@dataclass(frozen=True)
class Sample:
    words: Packed
    counts: NDArray[np.int64]  # how many lines of the list each word has
    nonwords: Packed  # in random order, repeats included
    held_out: Packed  # non-words for calibration alone

    @property
    def total(self) -> int:
        return int(self.counts.sum())

    @property
    def nonword_weight(self) -> float:
        return self.total / len(self.nonwords)

    def mixed(self, per_word: float) -> tuple[Packed, NDArray[np.float64]]:
        """The words and some of the non-words, with weights that are negative for the latter."""
        words = min(len(self.words), _MOST_AT_THE_DEFAULT)
        nonwords = self.nonwords[: max(int(per_word * words), _FEWEST_NONWORDS)]
        weights = np.full(len(nonwords), -self.total / len(nonwords))
        return concatenate([self.words, nonwords]), np.concatenate([self.counts, weights])


def draw_sample(
    words: Packed,
    counts: NDArray[np.int64],
    given: Words | None,
    per_word: float,
    rng: np.random.Generator,
) -> Sample:
    if given is None:
        wanted = max(int(per_word * min(len(words), _MOST_AT_THE_DEFAULT)), _FEWEST_NONWORDS)
        pool, _ = draw_nonwords(words[np.repeat(np.arange(len(words)), counts)], wanted, rng)
    else:
        listed = Numbering(len(words))
        listed.add(hashes(words))
        pool = keys_of(given, strict=False)
        pool = pool[listed.find(hashes(pool)) < 0]
        if not len(pool):
            raise ValueError("nonwords holds no string that is not in the word list")
    pool = pool[rng.permutation(len(pool))]
    held_out = min(len(pool) // 8, _MOST_HELD_OUT)
    return Sample(words, counts, pool[held_out:], pool[: held_out or None])


def trace(model: Model, strings: Packed, *names: str) -> list[NDArray[Any]]:
    """Some of what the stages find for each string, by the same code that will look strings up."""
    engine = model.engine()
    columns = [np.empty(len(strings), batch.TRACE.dtype[name]) for name in names]
    for start in range(0, len(strings), _CHUNK):
        traces = batch.run(engine, batch.TRACE, strings[start : start + _CHUNK])
        for name, column in zip(names, columns, strict=True):
            column[start : start + _CHUNK] = traces[name]
    return columns
