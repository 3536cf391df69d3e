"""Print each document's scores, or the documents that score well enough."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterable
from functools import partial
from itertools import repeat
from typing import Any

import numpy as np
from numpy.typing import NDArray

import wordclf_fast as wf
from wordclf_fast._native import kernel, score_lines
from wordclf_fast.cli.scan.scanner import Scanner
from wordclf_fast.cli.shared import printable
from wordclf_fast.cli.shared.run import Finish
from wordclf_fast.engine import batch
from wordclf_fast.engine.inputs import Words
from wordclf_fast.readers.corpora.documents import Documents
from wordclf_fast.readers.records import json_rows, with_field
from wordclf_fast.readers.streams import BLOCK

_ANNOTATION = b'"wordclf"'


class _Scorer(Scanner):
    """Scores documents. One that comes in parts has the sum of their counts."""

    _earlier: NDArray[Any] | int = 0

    @abstractmethod
    def prepare(self, name: str, documents: Documents, scan: wf.Scan) -> Finish:
        """As ``judge``, for documents that have been scored."""

    def judge(self, name: str, documents: Documents) -> Finish:
        counts = self._count(documents.texts)
        if documents.bounds is not None:
            return self.prepare(name, documents, wf.Scan(counts))
        if documents.overlap:
            counts -= self._count([documents.overlap])
        return partial(self._add_part, name, documents, counts)

    def _count(self, texts: Words) -> NDArray[Any]:
        return batch.run(self.clf.engine, batch.SCAN, texts, 1, self.clf.junk_below)

    def _add_part(self, name: str, part: Documents, counts: NDArray[Any]) -> None:
        counts += self._earlier
        self._earlier = counts if part.unfinished else 0
        if not part.unfinished:
            self.prepare(name, part, wf.Scan(counts))()


class ScorePrinter(_Scorer):
    """Prints a line for each document."""

    def prepare(self, name: str, documents: Documents, scan: wf.Scan) -> Finish:
        rows = np.flatnonzero(documents.scored)
        numbers = rows + documents.first
        if not self.options.json:
            columns = scan.known_share[rows], scan.tokens[rows], printable(name).encode(), numbers
            return partial(self.run.output.write, score_lines.format_scores(*columns))
        place: dict[str, Iterable[Any]] = {
            "file": repeat(name.encode("utf-8", "backslashreplace").decode()),
            "line": repeat(None),
        }
        if documents.first:
            place["page" if self.options.pages else "line"] = numbers.tolist()
        return partial(self.run.output.write, json_rows(place | _columns(scan, rows)))


class Passer(_Scorer):
    """Prints the documents that pass, and writes the others to any file of rejected ones."""

    prints_originals = True

    def prepare(self, name: str, documents: Documents, scan: wf.Scan) -> Finish:
        kept = documents.scored.copy()
        if self.options.min_known is not None:
            kept &= scan.known_share >= self.options.min_known
        if self.options.min_quality is not None:
            kept &= scan.quality >= self.options.min_quality
        parts = (self.run.output, kept), (self.run.rejected, documents.present & ~kept)
        printed = [
            (output, self._originals(documents, scan, chosen))
            for output, chosen in parts
            if output and chosen.any()
        ]

        def write() -> None:
            self.run.kept += int(np.count_nonzero(kept))
            for output, blocks in printed:
                for block in blocks:
                    output.write(block)
                if self.options.lines or self.options.field is not None:
                    output.end_line()
            if documents.copy:
                documents.copy.close()

        return write

    def _originals(
        self, documents: Documents, scan: wf.Scan, chosen: NDArray[np.bool_]
    ) -> Iterable[bytes | memoryview]:
        data, bounds = documents.data, documents.bounds
        if bounds is None:
            assert documents.copy
            documents.copy.seek(0)
            return iter(partial(documents.copy.read, BLOCK), b"")
        if not self.options.annotate:
            joined = np.empty(len(data), np.uint8).data
            return [joined[: kernel.select_lines(data, bounds, chosen, joined)]]
        rows = np.flatnonzero(chosen)
        starts, ends = bounds[rows].tolist(), bounds[rows + 1].tolist()
        scores = json_rows(_columns(scan, rows)).splitlines()
        records = zip(starts, ends, scores, documents.scored[rows].tolist(), strict=True)
        return [
            b"".join(
                with_field(data[start:end], _ANNOTATION, score) if is_scored else data[start:end]
                for start, end, score, is_scored in records
            )
        ]


def _columns(scan: wf.Scan, rows: NDArray[np.intp]) -> dict[str, Iterable[Any]]:
    return {key: column[rows].tolist() for key, column in scan.to_dict().items()}
