"""List a corpus's unknown tokens by frequency."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import TYPE_CHECKING

import wordclf_fast as wf
from wordclf_fast.cli.scan.scanner import Scanner
from wordclf_fast.cli.shared import printable
from wordclf_fast.cli.shared.run import Finish
from wordclf_fast.engine.inputs import Words
from wordclf_fast.readers.corpora.documents import MOST_ROWS, Documents
from wordclf_fast.readers.records import json_rows
from wordclf_fast.scanning import unknown_tokens

if TYPE_CHECKING:
    import sqlite3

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
            self._store()

    def _store(self) -> sqlite3.Connection:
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
            yield from self._store().execute(
                "SELECT token, SUM(count) AS total FROM counts"
                " GROUP BY token HAVING total ORDER BY total DESC, token"
            )
            self._stored.close()
        else:
            tokens = sorted(sorted(self._held), key=self._held.__getitem__, reverse=True)
            yield from ((token, count) for token in tokens if (count := self._held[token]))


class UnknownLister(Scanner):
    """Prints nothing until it has read everything."""

    def scan(self, threads: int) -> None:
        self._counts = TokenCounts()
        # One thread counts while another scans. Each holds a batch's tokens, which in a part of a
        # whole file can take 40 MB.
        is_split = self.options.lines or self.options.field is not None
        super().scan(min(threads, 2 if is_split else 1))
        counted = self._counts.by_frequency()
        while rows := list(islice(counted, MOST_ROWS)):
            if self.options.json:
                text = json_rows(
                    dict(zip(("token", "count"), zip(*rows, strict=True), strict=True))
                )
            else:
                text = "".join([f"{n}\t{printable(token)}\n" for token, n in rows]).encode()
            self.run.output.write(text)

    def judge(self, name: str, documents: Documents) -> Finish:
        texts = (
            wf.pack(documents.texts)[documents.scored] if documents.problems else documents.texts
        )
        tokens, twice_counted = self._unknown(texts), self._unknown([documents.overlap])
        return lambda: self._counts.add(tokens, twice_counted)

    def _unknown(self, texts: Words) -> list[str]:
        return unknown_tokens(self.clf.engine, texts, self.clf.junk_below)
