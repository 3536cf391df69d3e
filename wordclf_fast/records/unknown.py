"""List a corpus's unknown tokens by frequency."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING

import numpy as np

from wordclf_fast.classifier import Classifier
from wordclf_fast.engine.inputs import Words, pack
from wordclf_fast.engine.workers import Finish
from wordclf_fast.readers.batches.batch import MOST_ROWS, Batch, Format
from wordclf_fast.readers.batches.text import PIECE, Piece, next_piece
from wordclf_fast.readers.streams import BLOCK
from wordclf_fast.records.console import printable
from wordclf_fast.records.driver import Results, Sink
from wordclf_fast.records.judges import classifier_for
from wordclf_fast.records.output import Output
from wordclf_fast.scanning import unknown_tokens

if TYPE_CHECKING:
    import sqlite3

    from wordclf_fast.multilingual import Multilingual

_MOST_BYTES, _ENTRY_BYTES = 64 << 20, 115  # of counts in memory, and of each without its letters


class TokenCounts:
    """Counts that move to a temporary database whenever they grow too many to hold."""

    def __init__(self) -> None:
        self._held: Counter[str] = Counter()
        self._size = 0
        self._stored: sqlite3.Connection | None = None

    def add(self, tokens: list[str], twice_counted: list[str]) -> None:
        """Count some tokens, less those that an earlier call has counted."""
        before = len(self._held)
        self._held.update(tokens)
        self._held.subtract(twice_counted)
        new = len(self._held) - before
        self._size += new * _ENTRY_BYTES + sum(map(len, islice(reversed(self._held), new)))
        if self._size > _MOST_BYTES:
            self.store()

    def store(self) -> sqlite3.Connection:
        """Move the counts out of memory."""
        if not self._stored:
            import sqlite3

            self._stored = sqlite3.connect("", check_same_thread=False)
            self._stored.execute("CREATE TABLE counts (token TEXT, count INTEGER)")
        self._stored.executemany("INSERT INTO counts VALUES (?, ?)", self._held.items())
        self._held, self._size = Counter(), 0
        return self._stored

    def by_frequency(self) -> Iterator[tuple[str, int]]:
        """Each token with its count. Ties are in the order of code points."""
        if self._stored:
            yield from self.store().execute(
                "SELECT token, SUM(count) AS total FROM counts"
                " GROUP BY token HAVING total ORDER BY total DESC, token"
            )
            self._stored.close()
        else:
            tokens = sorted(sorted(self._held), key=self._held.__getitem__, reverse=True)
            yield from ((token, count) for token in tokens if (count := self._held[token]))


def _unknown(model: Classifier | Multilingual, texts: Words) -> list[str]:
    return unknown_tokens(model.engine, texts, model.junk_below)


class UnknownTokens(Sink):
    """Counts the tokens that are no words. ``write`` lists them, once everything is read."""

    def __init__(self, output: Output, as_json: bool, model: Classifier | Multilingual) -> None:
        self._output, self._model, self._counts = output, model, TokenCounts()
        self._format = output.admit_results(as_json)

    def prepare(self, batch: Batch, results: Results) -> Finish:
        if isinstance(batch, Piece):
            return partial(self._add_long, batch.document.opening, batch.text, batch.overlap)
        texts = pack(batch.texts)
        is_long = np.diff(texts.offsets) > BLOCK
        is_short = batch.is_judged & ~is_long
        tokens = _unknown(self._model, texts if is_short.all() else texts[is_short])

        def add() -> None:
            self._counts.add(tokens, [])
            for row in np.flatnonzero(batch.is_judged & is_long):
                text = texts.data[texts.offsets[row] : texts.offsets[row + 1]].data
                self._add_long(bytes(text[:PIECE]), text, 0)

        return add

    def _add_long(self, opening: bytes | None, whole: bytes | memoryview, overlap: int) -> None:
        """A piece at a time, since a list of tokens can take twenty times the memory of a text."""
        (_, clf), text = classifier_for(self._model, opening), memoryview(whole)
        if len(text) > _MOST_BYTES // 8:
            self._counts.store()
        while True:
            rest = text[overlap:]
            size, repeated = next_piece(rest, BLOCK) if len(rest) > BLOCK else (len(rest), 0)
            piece, counted = bytes(text[: overlap + size]), bytes(text[:overlap])
            self._counts.add(_unknown(clf, [piece]), _unknown(clf, [counted]))
            if size == len(rest):
                return
            text, overlap = rest[size - repeated :], repeated

    def write(self) -> None:
        counted = self._counts.by_frequency()
        while rows := list(islice(counted, MOST_ROWS)):
            if self._format is Format.TSV:
                self._output.write(
                    "".join([f"{n}\t{printable(token)}\n" for token, n in rows]).encode()
                )
            else:
                tokens, counts = map(list, zip(*rows, strict=True))
                everything = np.ones(len(rows), bool)
                self._output.prepare_results({"token": tokens, "count": counts}, everything)()
