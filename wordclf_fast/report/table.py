"""What the page about a table shows: each column's histograms, and its values bin by bin."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, islice, zip_longest
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wordclf_fast._native.constants import LONGEST_KEY
from wordclf_fast.engine.inputs import Words, pack
from wordclf_fast.engine.keys import normal_forms
from wordclf_fast.engine.workers import Finish
from wordclf_fast.readers.batches.batch import Batch
from wordclf_fast.records.driver import Results, Sink
from wordclf_fast.records.judges import FieldResults
from wordclf_fast.report.sampling import Commonest, opening
from wordclf_fast.report.scale import Histograms, Scale
from wordclf_fast.verdict import Reason, Verdict

_BELOW, _ABOVE = 15, 10  # how far the threshold can be moved, in nats
_LONGEST_VALUE = 1000  # bytes. Of a longer one, only so many are shown and saved.
# Distinct values that a bin holds. Most junk is in the first bin, far under any threshold.
_OF_FIRST_BIN, _OF_FLAGGED_BIN, _OF_PASSING_BIN = 3000, 300, 100
_PAGE_BYTES, _BYTES_BESIDE_A_VALUE = 2_000_000, 48  # for the values of all the columns


class Value(NamedTuple):
    bin: int
    score: float
    text: str
    reason: str  # for which it is junk at a threshold above its score
    times: int
    is_key: bool  # whether an allow or deny list can hold it


class TableSummary(Sink):
    """Takes the results of a FieldJudge whose threshold is ``highest``.

    What is not junk then is junk at no threshold on the scale, and is counted in the last bin.
    """

    def __init__(self, names: Sequence[str], start: float) -> None:
        self.highest = round(start) + _ABOVE
        self.scale = Scale(round(start) - _BELOW, self.highest, step=0.5, tick=5, start=start)
        self.columns = [Column(name, self.scale, _PAGE_BYTES // len(names)) for name in names]
        self.rows = self.scale.histogram()
        """Of each row's lowest score, since one junk value flags its row."""

    @property
    def is_empty(self) -> bool:
        return not any(column.reasons.total().any() for column in self.columns)

    def prepare(self, batch: Batch, results: Results) -> Finish:
        added, steps = iter(results.columns.values()), []
        lowest = np.full(len(batch.is_judged), self.scale.bin_count - 1)
        for column, texts in zip(self.columns, batch.fields, strict=True):
            field = FieldResults(*islice(added, len(FieldResults._fields)))
            is_junk = (field.verdict.codes == Verdict.JUNK) & batch.is_judged
            bins = np.full_like(lowest, self.scale.bin_count - 1)
            bins[is_junk] = self.scale.bins(field.score.values[is_junk])
            np.minimum(lowest, bins, out=lowest)
            steps.append(column.prepare(texts, field, batch.is_judged.nonzero()[0], bins))
        histogram = self.scale.histogram(lowest[batch.is_judged])

        def add() -> None:
            self.rows += histogram
            for step in steps:
                step()

        return add


class Column:
    """Its empty cells are counted apart, and are in no histogram."""

    def __init__(self, name: str, scale: Scale, page_bytes: int) -> None:
        self.name, self.reasons, self.empty = name, Histograms(scale), 0
        self._page_bytes = page_bytes
        sizes = [_OF_FIRST_BIN] + [_OF_FLAGGED_BIN] * scale.start
        sizes += [_OF_PASSING_BIN] * (scale.bin_count - 1 - len(sizes))  # none of the last bin
        self._bins: list[Commonest[tuple[str, float, int]]] = list(map(Commonest, sizes))

    def prepare(
        self, texts: Words, field: FieldResults, rows: NDArray[np.intp], bins: NDArray[np.intp]
    ) -> Finish:
        """``bins`` has an entry for every row of the batch, of which ``rows`` are judged."""
        packed = pack(texts)
        sizes = np.diff(packed.offsets)
        filled = rows[sizes[rows] > 0]
        listed = filled[bins[filled] < len(self._bins)]
        listed = listed[bins[listed].argsort(kind="stable")]
        if sizes[listed].max(initial=0) <= _LONGEST_VALUE:
            values = packed[listed].tolist()
        else:
            values = [
                opening(packed, row, _LONGEST_VALUE).decode(errors="ignore") for row in listed
            ]
        scores, codes = field.score.values[listed].tolist(), field.reason.codes[listed].tolist()

        def add() -> None:
            self.empty += len(rows) - len(filled)
            self.reasons.add(field.reason, filled, bins[filled])
            found = zip(values, scores, codes, strict=True)
            for held, count in zip(self._bins, np.bincount(bins[listed]).tolist(), strict=False):
                held.add(islice(found, count))

        return add

    def values(self) -> tuple[list[Value], bool]:
        """As many as the page has room for, from the lowest score up; and whether that is all."""
        room, chosen = self._page_bytes, []
        commonest_first = chain.from_iterable(
            zip_longest(*map(self._of_bin, range(len(self._bins))))
        )
        for value in filter(None, commonest_first):
            if (room := room - _size_in_page(value.text)) < 0:
                break
            chosen.append(value)
        return sorted(chosen), room >= 0 and not any(held.has_forgotten for held in self._bins)

    def _of_bin(self, number: int) -> Iterator[Value]:
        """Values are trimmed as ``adapt`` trims them, or one could be marked both real and junk."""
        counts: Counter[tuple[float, str, str]] = Counter()
        for (text, score, code), count in self._bins[number].most_common():
            valid = text.encode(errors="surrogateescape").decode(errors="replace")
            counts[score, valid.strip(), Reason(code).name] += count
        ranked = counts.most_common()
        are_keys = _are_keys([text for (_, text, _), _ in ranked])
        for (value, count), is_key in zip(ranked, are_keys, strict=True):
            yield Value(number, *value, count, is_key)


def _are_keys(texts: list[str]) -> list[bool]:
    packed = pack(texts)
    sizes = np.diff(normal_forms(packed)[0].offsets)
    return list(
        map(bool, (sizes > 0) & (np.maximum(sizes, np.diff(packed.offsets)) <= LONGEST_KEY))
    )


def _size_in_page(text: str) -> int:
    """At most. In a page's JSON, each of HTML's own signs is an escape of six bytes."""
    return len(json.dumps(text)) + 5 * sum(map(text.count, "<>&'")) + _BYTES_BESIDE_A_VALUE
