"""The commonest unknown words of a corpus, from a sample of it once it is large."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray
from xxhash import xxh3_64_intdigest

from wordclf_fast._native.constants import LONGEST_KEY
from wordclf_fast.classifier import Classifier
from wordclf_fast.engine.inputs import Words, pack
from wordclf_fast.engine.workers import Finish
from wordclf_fast.loading import ready_model
from wordclf_fast.readers.batches.batch import Batch
from wordclf_fast.readers.batches.text import PIECE, Piece
from wordclf_fast.records.driver import Results, Sink
from wordclf_fast.report.sampling import Commonest, opening
from wordclf_fast.scanning import unknown_tokens

if TYPE_CHECKING:
    from wordclf_fast.multilingual import Multilingual

# To list and count every unknown token takes several times as long as the scan. So the share of
# documents that are read again halves after each _STAGE bytes, down to one in 2 ** _LAST_STAGE.
_STAGE, _LAST_STAGE = 1 << 20, 6
_COUNTED, _COUNTED_OF_A_LANGUAGE = 50_000, 5_000  # words, under one model and under many
_SHOWN, _SHOWN_IN_ALL = 240, 1_800  # of a language, and of all the languages together
# An address, a placeholder, a lone letter or a damaged word is nothing to allow.
_COULD_BE_ALLOWED = re.compile(r"[^\W\d_][^\0- ./:<>@\x7f-\xb6\ufffd■□]+")


class UnknownWords(Sink):
    """Under ``Multilingual`` each language has its own list, since each has its own model."""

    def __init__(self, model: Classifier | Multilingual) -> None:
        self._clf = model if isinstance(model, Classifier) else None
        size = _COUNTED if self._clf else _COUNTED_OF_A_LANGUAGE
        self._counts: dict[str, Commonest[str]] = defaultdict(partial(Commonest, size))
        self._size, self._is_sampled = 0, False
        self._starts: dict[Batch, int] = {}  # the bytes before each batch that is in hand

    @property
    def is_estimate(self) -> bool:
        return self._is_sampled or any(counts.has_forgotten for counts in self._counts.values())

    def admit(self, batch: Batch) -> None:
        self._starts[batch] = self._size
        self._size += batch.size

    def prepare(self, batch: Batch, results: Results) -> Finish:
        start = self._starts.pop(batch)
        weight = 1 << min(start // _STAGE, _LAST_STAGE)
        if weight > 1:
            self._is_sampled = True
        rows = np.arange(1) if batch.is_piece else batch.is_judged.nonzero()[0]
        # Every so many rows, from a first that is random, so that no pattern in the rows is missed.
        rows = rows[xxh3_64_intdigest(b"", seed=start) % weight :: weight]
        found = [
            (language, unknown_tokens(clf.engine, self._texts(batch, some), clf.junk_below))
            for language, clf, some in self._by_language(results, rows)
        ]

        def add() -> None:
            for language, words in found:
                self._counts[language].add(words, weight)

        return add

    def _by_language(
        self, results: Results, rows: NDArray[np.intp]
    ) -> Iterator[tuple[str, Classifier, NDArray[np.intp]]]:
        if not self._clf:
            codes, names = results.columns["language"]
            for code in set(codes[rows].tolist()):
                if (language := names[code]) != "und":
                    yield language, ready_model((language,)), rows[codes[rows] == code]
        elif len(rows):
            yield "", self._clf, rows

    def _texts(self, batch: Batch, rows: NDArray[np.intp]) -> Words:
        if isinstance(batch, Piece):
            return [batch.text[batch.overlap :]]
        texts = pack(batch.texts)
        if np.diff(texts.offsets)[rows].max() <= PIECE:
            return texts[rows]
        self._is_sampled = True  # a list of tokens can take twenty times the memory of their text
        return [opening(texts, row, PIECE) for row in rows]

    def commonest(self) -> dict[str, list[tuple[str, int]]]:
        """By language, the words with their counts. All are fit for ``with_words``."""
        most, lists = min(_SHOWN, _SHOWN_IN_ALL // max(len(self._counts), 1)), {}
        for language, counts in self._counts.items():
            if words := list(islice(filter(_could_be_allowed, counts.most_common()), most)):
                lists[language] = words
        return lists


def _could_be_allowed(counted: tuple[str, int]) -> bool:
    word, _ = counted
    return bool(_COULD_BE_ALLOWED.fullmatch(word)) and len(word.encode()) <= LONGEST_KEY
