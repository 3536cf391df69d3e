"""The judges: of documents, of form fields, and of words."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence
from functools import partial
from itertools import chain
from typing import TYPE_CHECKING, Any, NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from wordclf_fast._native import constants, sources
from wordclf_fast.classifier import Classifier, check_threshold
from wordclf_fast.engine import batch as jobs
from wordclf_fast.engine.inputs import Words
from wordclf_fast.engine.packed import Packed
from wordclf_fast.readers.batches.batch import Batch, Format
from wordclf_fast.readers.batches.columns import Columns, Named, Rounded, free_names, names_where
from wordclf_fast.records.driver import Judge, Results
from wordclf_fast.scanning import Scan
from wordclf_fast.verdict import Reason, Verdict

if TYPE_CHECKING:
    from wordclf_fast.learner import StreamLearner
    from wordclf_fast.multilingual import Multilingual
    from wordclf_fast.readers.batches.lines import Lines
    from wordclf_fast.readers.batches.text import Piece

VERDICT_NAMES = [verdict.name for verdict in Verdict]
_REASON_NAMES = [reason.name for reason in Reason]

MOST_FOREIGN = 0.2
"""Up to this share of documents in another language are likely strays, and need no other model."""


def classifier_for(model: Classifier | Multilingual, text: bytes | None) -> tuple[str, Classifier]:
    """The language of a long document that starts so, and the model for all of its pieces."""
    return ("", model) if isinstance(model, Classifier) else model.choose(text)


class DocumentJudge(Judge):
    """Gives the columns of a ``Scan``.

    It keeps the documents that reach the ``least`` scores and are in one of any ``languages``.
    """

    def __init__(
        self, model: Classifier | Multilingual, least: Mapping[str, float], languages: Sequence[str]
    ) -> None:
        self._model, self._least, self._languages = model, least, languages
        self._earlier: NDArray[Any] | int = 0  # the counts of a long document's pieces so far

    def weigh(self, batch: Batch) -> Callable[[], Results]:
        if not batch.is_piece:
            return partial(self._results, batch, self._model.scan(batch.texts))
        piece = cast("Piece", batch)
        language, clf = classifier_for(self._model, piece.document.opening)
        texts = [piece.text, piece.text[: piece.overlap]]
        counts = jobs.run(clf.engine, jobs.SCAN, texts, 1, clf.junk_below)
        return partial(self._add_piece, piece, counts[:1] - counts[1:], language)

    def _add_piece(self, piece: Piece, counts: NDArray[Any], language: str) -> Results:
        counts += self._earlier
        self._earlier = 0 if piece.is_last else counts
        if not language:
            return self._results(piece, Scan(counts))
        from wordclf_fast.multilingual import MultilingualScan

        return self._results(piece, MultilingualScan(counts, np.array([language])))

    def _results(self, batch: Batch, scan: Scan) -> Results:
        columns: Columns = scan.to_dict()
        columns["reason"], kept = Named(scan.reason, _REASON_NAMES), batch.is_judged
        for name, least in self._least.items():
            kept = kept & (columns[name] >= least)
        if "language" in columns:
            names, codes = np.unique(columns["language"], return_inverse=True)
            columns["language"] = Named(codes, names.tolist())
            kept = kept & np.isin(names, self._languages or names)[codes]
        return Results(kept, columns)


class FieldResults(NamedTuple):
    """The columns that one judged column gains, in order."""

    verdict: Named
    score: Rounded
    reason: Named


class FieldJudge(Judge):
    """Gives each of the ``columns`` (or each plain line) a verdict, a score and a reason.

    Where there are several, their results are named after them, and one more lists the junk ones.
    A record with junk is kept if JUNK is ``wanted``, and any other if one of its verdicts is.
    The results have the same names in every JSON record and Parquet row, which the first batch
    settles.
    """

    def __init__(
        self,
        clf: Classifier,
        junk_below: float | None,
        columns: Sequence[str] = (),
        wanted: Collection[str] = VERDICT_NAMES,
        prefix: str = "",
    ) -> None:
        check_threshold(junk_below)
        self._engine = clf.engine
        self._junk_below = clf.junk_below if junk_below is None else junk_below
        self._columns = [column.strip() for column in columns]
        for at, column in enumerate(self._columns):
            if column.casefold() in map(str.casefold, self._columns[:at]):
                raise ValueError(f"the column {column!r} is given twice")
        self._is_wanted = np.array([name in wanted for name in VERDICT_NAMES])
        names = list(FieldResults._fields)
        if len(columns) > 1:
            names = [*(f"{c}_{name}" for c in self._columns for name in names), "junk_columns"]
        self._usual_names = [prefix + name for name in names]
        self._names: list[str] = []

    def admit(self, batch: Batch) -> None:
        if not self._names and batch.format in (Format.JSON, Format.PARQUET):
            self._names = free_names(self._usual_names, lambda names: batch.has_any(names).any())
        if batch.format is Format.PARQUET and batch.has_any(self._names).any():
            raise ValueError(f"{batch.source.name} {self._clash}")

    @property
    def _clash(self) -> str:
        return f"already has {' or '.join(self._names)}: rename what is added, with --prefix"

    def weigh(self, batch: Batch) -> Callable[[], Results]:
        names = self._usual_names  # a table numbers them, if its header has them
        if batch.format in (Format.JSON, Format.PARQUET):
            names = self._names
            for row in np.flatnonzero(batch.has_any(names) & batch.is_judged).tolist():
                batch.mark_broken(row, f"the record {self._clash}")
        fields = list(map(self._judge, batch.fields))
        added: list[Any] = list(chain.from_iterable(fields))
        kept = self._is_wanted.take(fields[0].verdict.codes)
        if len(fields) > 1:
            verdicts = np.array([field.verdict.codes for field in fields])
            added.append(junk := names_where(verdicts == constants.JUNK, self._columns))
            kept = np.logical_or.reduce(self._is_wanted.take(verdicts))
            kept[junk.codes > 0] = self._is_wanted[Verdict.JUNK]
        return partial(Results, kept & batch.is_judged, dict(zip(names, added, strict=True)))

    def _judge(self, texts: Words) -> FieldResults:
        found = jobs.run(self._engine, jobs.FIELDS, texts, 1, self._junk_below)
        return FieldResults(
            Named(found["verdict"], VERDICT_NAMES),
            Rounded(found["score"], 2),
            Named(found["reason"], _REASON_NAMES),
        )


class WordJudge(Judge):
    """Keeps the lines that are words, or if ``inverted`` the others."""

    def __init__(self, clf: Classifier, learner: StreamLearner | None, inverted: bool) -> None:
        self._engine, self._learner, self._inverted = clf.engine, learner, inverted

    def weigh(self, batch: Batch) -> Callable[[], Results]:
        lines, count = cast("Lines", batch), len(batch.is_record)
        if self._learner:
            is_word, all_valid = self._learner.predict(Packed(lines.data, lines.bounds)), False
        else:
            is_word = np.empty(count, bool)
            source = sources.from_offsets(lines.data, lines.bounds, 4, None, 0, count, 0)
            all_valid = self._engine.run(constants.PREDICT, source, 0, count, is_word, None)
        if not all_valid:
            lines.mark_invalid()
        return partial(Results, (is_word ^ self._inverted) & lines.is_judged, {})
