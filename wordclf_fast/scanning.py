"""The results of scanning documents."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wordclf_fast._native import constants, kernel, results, sources
from wordclf_fast._native.unicode import normalise
from wordclf_fast.engine import batch
from wordclf_fast.engine.packed import in_characters
from wordclf_fast.verdict import Verdict

_LINE_BREAK = re.compile(r".\s+")  # with the hyphen before it


class _Count:
    def __init__(self, position: int) -> None:
        self.position = position

    def __get__(self, scan: Scan | None, owner: type) -> NDArray[np.int64]:
        if scan is None:
            raise AttributeError("only an instance of Scan has columns")
        return scan._counts[:, self.position]


class Scan:
    """Columns with one row a document: its tokens, and how many got each verdict.

    ``known_share`` is the words over the tokens that have letters, or NaN where there are none.
    """

    __slots__ = ("_counts", "known_share")

    tokens = _Count(0)
    words = _Count(1)
    plausible = _Count(2)
    junk = _Count(3)
    other_script = _Count(4)
    no_letters = _Count(5)

    def __init__(self, counts: NDArray[np.int64]) -> None:
        self._counts = counts
        self.known_share = results.known_shares(counts)

    def __len__(self) -> int:
        return len(self._counts)

    def to_dict(self) -> dict[str, NDArray[Any]]:
        """The columns by name, as a DataFrame's constructor takes them."""
        names = [name for name, value in vars(Scan).items() if isinstance(value, _Count)]
        return {name: getattr(self, name) for name in (*names, "known_share")}

    def __repr__(self) -> str:
        return f"Scan({', '.join(f'{name}={column}' for name, column in self.to_dict().items())})"


class Span(NamedTuple):
    """One token, which is ``text[start:end]``, and its verdict."""

    start: int
    end: int
    verdict: Verdict


def byte_spans(
    engine: kernel.Engine, text: str | bytes | None, junk_below: float
) -> NDArray[np.int64]:
    """Rows of (start, end, verdict), with positions in bytes of UTF-8."""
    found = bytearray()
    source = sources.from_sequence([text], 0)
    engine.run(batch.SCAN.kind, source, 0, 1, np.empty(1, batch.SCAN.dtype), junk_below, found)
    return np.frombuffer(found, np.int64).reshape(-1, constants.SPAN_FIELDS)


def spans_of(engine: kernel.Engine, text: str | bytes | None, junk_below: float) -> list[Span]:
    found = byte_spans(engine, text, junk_below)
    if isinstance(text, str) and not text.isascii():
        utf8 = np.frombuffer(text.encode("utf-8", "surrogatepass"), np.uint8)
        found[:, :2] = in_characters(utf8, found[:, :2])
    return results.make_spans(found, Span, tuple(Verdict))


def unknown_tokens(engine: kernel.Engine, texts: Iterable[Any], junk_below: float) -> Iterator[str]:
    """The normal form of each token that has letters and is no word."""
    for text in filter(None, texts):
        utf8 = text if isinstance(text, bytes) else text.encode("utf-8", "replace")
        found = byte_spans(engine, utf8, junk_below)
        for start, end, _ in found[
            (found[:, 2] != Verdict.WORD) & (found[:, 2] != Verdict.NO_LETTERS)
        ].tolist():
            # White space within a token can only be the line break that it was rejoined across.
            yield normalise(_LINE_BREAK.sub("", utf8[start:end].decode()))
