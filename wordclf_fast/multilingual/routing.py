"""An engine that hands each document to its own language's model."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from wordclf_fast._native import constants, detector, sources
from wordclf_fast._native.sources import Source
from wordclf_fast.classifier import Classifier
from wordclf_fast.engine import batch
from wordclf_fast.loading import ready_model
from wordclf_fast.multilingual.detection import detector_of
from wordclf_fast.multilingual.evidence import COLUMN_CODES
from wordclf_fast.multilingual.twins import stand_in
from wordclf_fast.scanning.tokens import Columns

# Two jobs besides batch.SCAN. Their numbers are no kernel's.
DETECT = batch.SCAN._replace(number=-1, dtype=np.dtype((np.uint8, 2)))
"""The column of each document's language, and that of the model to read it with."""

SCAN_AND_NAME = batch.SCAN._replace(number=-2, dtype=np.dtype((np.int64, constants.COUNTS + 1)))
"""Each document's counts, and then the column of its language."""

# So few rows are picked at a time that they are still in the cache when they are scanned.
_COPY_BYTES = 1 << 18
_MOST_OBJECTS = 1 << 10


class Router:
    """Takes the place of a kernel's engine in scans. A threshold of None is each model's own."""

    def __init__(self, served: tuple[str, ...]) -> None:
        names = [stand_in(column, served) for column in COLUMN_CODES]
        self.names = np.array(names, "U3")
        """What each column's text is called."""
        # Text that is near no language is read as English if it may be, since that is bundled.
        fallback = "en" if "en" in served else served[0]
        self._model_codes = [fallback if name == "und" else name for name in names]
        self._detector: detector.Detector | None = None

    def classifier(self, column: int) -> Classifier:
        return ready_model((self._model_codes[column],))

    def run(
        self,
        number: int,
        source: Source,
        first: int,
        end: int,
        out: NDArray[Any],
        argument: Any,
        listing: Columns | None = None,
    ) -> None:
        out = out[: end - first]
        columns = out if number == DETECT.number else np.empty(len(out), DETECT.dtype)
        if self._detector is None:  # no cached_property, whose lock a fork could inherit
            self._detector = detector_of((self.names != "und").tolist())
        self._detector.detect(source, first, end, columns)
        if number == DETECT.number or not len(out):
            return
        counts = self._scan(source, first, columns[:, 1], argument, listing)
        out[:, : constants.COUNTS] = counts
        if number == SCAN_AND_NAME.number:
            out[:, -1] = columns[:, 0]

    def _scan(
        self,
        source: Source,
        first: int,
        models: NDArray[np.uint8],
        junk_below: float | None,
        listing: Columns | None,
    ) -> NDArray[np.int64]:
        """Scan each model's documents together, which keeps its tables in the cache."""

        def scan(column: int, rows: Source, start: int, out: NDArray[np.int64]) -> None:
            clf = self.classifier(column)
            threshold = clf.junk_below if junk_below is None else junk_below
            clf.engine.run(constants.SCAN, rows, start, start + len(out), out, threshold, listing)

        grouped = np.empty(len(models), batch.SCAN.dtype)
        if len(models) == 1 or (models == models[0]).all():
            scan(models[0], source, first, grouped)
            return grouped
        order = np.argsort(models, kind="stable")
        rows = order + first
        listed_before, done = listing.count if listing else 0, 0
        for column, end in enumerate(np.cumsum(np.bincount(models)).tolist()):
            while done < end and not source.cancelled:
                some = _first_of(source, rows[done:end])
                scan(column, some, 0, grouped[done : done + len(some)])
                done += len(some)
        counts = np.empty_like(grouped)
        counts[order] = grouped
        if listing and listing.holds_places and not source.cancelled:
            _put_in_order(
                [array[listed_before:] for array in listing.filled()], order, counts[:, 0]
            )
        return counts


def _first_of(source: Source, rows: NDArray[np.int64]) -> Source:
    """The first of some rows, or all of them, as a source of their own."""
    if source.needs_gil:
        return source.chosen(rows[:_MOST_OBJECTS])
    packer = sources.Packer()
    packer.add_chosen(source, rows, _COPY_BYTES)
    return packer.source(0)


def _put_in_order(
    arrays: list[NDArray[Any]], order: NDArray[np.intp], tokens: NDArray[np.int64]
) -> None:
    """The arrays hold the tokens of the documents in ``order``. Document i has ``tokens[i]``."""
    ends_now = np.empty_like(tokens)
    ends_now[order] = np.cumsum(tokens[order])
    places_now = np.repeat(ends_now - np.cumsum(tokens), tokens)
    places_now += np.arange(len(places_now))
    for array in arrays:
        array[:] = array.take(places_now)
