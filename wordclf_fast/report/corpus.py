"""What the page about a corpus shows: histograms of quality, and documents from every bin."""

from __future__ import annotations

import codecs
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wordclf_fast.classifier import Classifier
from wordclf_fast.engine.inputs import pack
from wordclf_fast.engine.packed import Packed
from wordclf_fast.engine.workers import Finish
from wordclf_fast.loading import ready_model
from wordclf_fast.readers.batches.batch import Batch, Format
from wordclf_fast.readers.batches.text import Piece
from wordclf_fast.records.driver import Results, Sink
from wordclf_fast.records.judges import MOST_FOREIGN, classifier_for
from wordclf_fast.report.excerpts import Excerpt, excerpt_of
from wordclf_fast.report.files import FileCounts, WorstFiles
from wordclf_fast.report.sampling import Samples, keys_of_rows, opening
from wordclf_fast.report.scale import Histograms, Scale
from wordclf_fast.verdict import Reason

if TYPE_CHECKING:
    from wordclf_fast.multilingual import Multilingual

# Each reason has samples too, since one bin may hold every kind of ruined document.
_SAMPLES_OF_A_BIN, _SAMPLES_OF_A_REASON = 3, 8
_HELD_BYTES = 8 << 10  # of a sample: a few printed pages, from which an excerpt is chosen


class Document(NamedTuple):
    quality: float
    file: str
    number: int  # of its line, page or row; 0 if it is a whole file
    unit: str
    reason: str
    language: str  # empty if one model judges them all
    text: bytes


class _Describer:
    """Makes a Document of a batch's row. Most batches are asked for none, and so cost nothing."""

    def __init__(self, batch: Batch, results: Results, of_pages: bool) -> None:
        self._batch, self._columns = batch, results.columns
        has_rows = batch.format in (Format.PARQUET, Format.XLSX)
        self._unit = "page" if of_pages else "row" if has_rows else "line"

    @cached_property
    def _texts_and_numbers(self) -> tuple[Packed, NDArray[np.int64]]:
        batch = self._batch
        texts = [batch.document.opening] if isinstance(batch, Piece) else batch.texts
        return pack(texts), batch.numbers

    def __call__(self, row: int) -> Document:
        texts, numbers = self._texts_and_numbers
        quality, text = self._columns["quality"][row], opening(texts, row, _HELD_BYTES)
        place = self._batch.source.name, numbers.item(row), self._unit
        names = self._name("reason", row), self._name("language", row)
        return Document(quality, *place, *names, text)

    def _name(self, column: str, row: int) -> str:
        named = self._columns.get(column)
        return str(named.names[named.codes.item(row)]) if named else ""


class CorpusSummary(Sink):
    """Takes a DocumentJudge's results. The page opens at the threshold ``start``."""

    def __init__(self, model: Classifier | Multilingual, start: float, of_pages: bool) -> None:
        self._model, self._of_pages = model, of_pages
        self.scale = scale = Scale(0, 1, step=0.01, tick=0.1, start=start)
        self.reasons, self.languages = Histograms(scale), Histograms(scale)
        self.files = WorstFiles(scale.histogram())
        self._by_bin: Samples[Document] = Samples(scale.bin_count, _SAMPLES_OF_A_BIN)
        self._by_reason: Samples[Document] = Samples(len(Reason), _SAMPLES_OF_A_REASON)
        self._size = 0

    @property
    def is_empty(self) -> bool:
        """A file of no bytes is a document to ``scan``, but there is nothing to show of it."""
        return not (self._size and self.reasons.total().any())

    @property
    def is_largely_foreign(self) -> bool:
        """Whether one model judged them all, and many are in another language than its own."""
        foreign = dict(self.reasons.largest_first()).get(Reason.OTHER_LANGUAGE.name, 0)
        is_many = np.sum(foreign) > MOST_FOREIGN * self.reasons.total().sum()
        return isinstance(self._model, Classifier) and bool(is_many)

    def prepare(self, batch: Batch, results: Results) -> Finish:
        columns, rows = results.columns, batch.is_judged.nonzero()[0]
        qualities = columns["quality"].take(rows)
        bins = self.scale.bins(qualities)
        histogram, quality_sum = self.scale.histogram(bins), float(qualities.sum(dtype=float))
        keys = keys_of_rows(batch, rows)

        def add() -> None:
            self._size += batch.size
            self.reasons.add(columns["reason"], rows, bins)
            if "language" in columns:
                self.languages.add(columns["language"], rows, bins)
            broken = len(batch.reported_problems())
            self.files.add(batch.source, FileCounts(histogram, quality_sum, broken))
            describe = _Describer(batch, results, self._of_pages)
            self._by_bin.offer(rows, keys, bins, describe)
            self._by_reason.offer(rows, keys, columns["reason"].codes.take(rows), describe)

        return add

    def samples(self) -> list[tuple[int, Document, Excerpt]]:
        """Each with its bin, from the lowest quality up. A text that is repeated is given once."""
        found = sorted([*self._by_bin.chosen(), *self._by_reason.chosen()], reverse=True)
        distinct = sorted({(it.quality, it.text): it for it in found}.values())
        bins = self.scale.bins(np.array([it.quality for it in distinct], np.float32)).tolist()
        return list(zip(bins, distinct, map(self._excerpt, distinct), strict=True))

    def _excerpt(self, document: Document) -> Excerpt:
        if document.language in ("", "und"):
            _, clf = classifier_for(self._model, document.text)
        else:  # that of the whole document, which its opening may not show
            clf = ready_model((document.language,))
        text = document.text.removeprefix(codecs.BOM_UTF8).decode(errors="replace")
        return excerpt_of(clf, text, is_cut_short=len(document.text) == _HELD_BYTES)
