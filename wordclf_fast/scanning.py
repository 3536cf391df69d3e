"""The results of scanning documents."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wordclf_fast import _sources, batch
from wordclf_fast._native import kernel
from wordclf_fast.unicode import normalise
from wordclf_fast.verdict import Verdict

_LINE_BREAK = re.compile(r".\s+")  # with the hyphen before it


@dataclass(frozen=True, eq=False)
class Scan:
    """Columns with one row a document: its tokens, and how many got each verdict."""

    tokens: NDArray[np.int64]
    words: NDArray[np.int64]
    plausible: NDArray[np.int64]
    junk: NDArray[np.int64]
    other_script: NDArray[np.int64]
    no_letters: NDArray[np.int64]
    known_share: NDArray[np.float64]
    """Words over the tokens that have letters; NaN where there are none."""

    @classmethod
    def of(cls, counts: NDArray[Any]) -> Scan:
        share = np.subtract(counts["tokens"], counts["no_letters"], dtype=float)
        share[share == 0] = np.nan
        np.divide(counts["words"], share, out=share)
        return cls(**{name: counts[name] for name in batch.COUNTS}, known_share=share)

    def __len__(self) -> int:
        return len(self.tokens)

    def to_dict(self) -> dict[str, NDArray[Any]]:
        """The columns by name, as a DataFrame's constructor takes them."""
        return dict(vars(self))


class Span(NamedTuple):
    start: int
    end: int
    verdict: Verdict


def byte_spans(
    engine: kernel.Engine, text: str | bytes | None, junk_below: float
) -> NDArray[np.int64]:
    """Rows of (start, end, verdict), with positions in bytes of UTF-8."""
    found = bytearray()
    source = _sources.from_sequence([text], 0)
    engine._run(batch.SCAN.kind, source, 0, 1, np.empty(1, batch.SCAN.dtype), junk_below, found)
    return np.frombuffer(found, np.int64).reshape(-1, 3)


def spans_of(engine: kernel.Engine, text: str | bytes | None, junk_below: float) -> list[Span]:
    found = byte_spans(engine, text, junk_below)
    if isinstance(text, str) and not text.isascii():
        utf8 = np.frombuffer(text.encode("utf-8", "surrogatepass"), np.uint8)
        found[:, :2] -= np.searchsorted(np.flatnonzero(utf8 & 0xC0 == 0x80), found[:, :2])
    return _sources.make_spans(found, Span, tuple(Verdict))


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
