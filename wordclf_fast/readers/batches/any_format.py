"""Some columns of a file, in whichever format it has."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice

from wordclf_fast.readers.batches.batch import Batch
from wordclf_fast.readers.batches.json_lines import json_batches
from wordclf_fast.readers.dotted import DottedPath
from wordclf_fast.readers.files import Input, Lookahead
from wordclf_fast.readers.folders import Partitions, partitions_in
from wordclf_fast.readers.items import JSON_START, JSON_SUFFIXES, LONGEST_JSON_LINE
from wordclf_fast.readers.streams import suffix_of

_OPENS_JSON = re.compile(r'\ufeff?\s*(\{\s*("|\}|\Z)|\[\s*(["{[]|\Z))')


class ColumnReader:
    """Reads columns of Parquet, a workbook or a table, or fields of JSON Lines, as each file is.

    ``paths`` are the files and folders that were asked for. Parquet's other columns are read only
    for ``whole_rows``.
    """

    def __init__(
        self,
        columns: Sequence[str],
        delimiter: str | None,
        sheet: str | None,
        paths: Sequence[str],
        whole_rows: bool,
    ) -> None:
        self._columns, self._delimiter, self._sheet = columns, delimiter, sheet
        self._fields = list(map(DottedPath, columns))
        self._paths, self._whole_rows = paths, whole_rows

    @cached_property
    def _partitions(self) -> dict[str, Partitions]:
        return partitions_in(self._paths)

    def __call__(self, source: Input) -> Iterator[Batch]:
        if source.is_parquet:
            from wordclf_fast.readers.batches.parquet import parquet_batches

            partitions = self._partitions.get(source.name, [])
            return parquet_batches(source, self._fields, partitions, self._whole_rows)
        if source.is_office:
            from wordclf_fast.readers.batches.sheet import sheet_batches

            return sheet_batches(source, self._columns, self._sheet)
        head = source.head.decode(source.encoding, "ignore")
        if _OPENS_JSON.match(head) or suffix_of(source.path) in JSON_SUFFIXES:
            return json_batches(source, Lookahead(source.pieces(LONGEST_JSON_LINE)), self._fields)
        return self._table_or_json(source, Lookahead(source.pieces()))

    def _table_or_json(self, source: Input, text: Lookahead) -> Iterator[Batch]:
        from wordclf_fast.readers.batches.table import table_batches
        from wordclf_fast.readers.tables import Table
        from wordclf_fast.readers.tables.layout import FIRST_ROWS, TABLE_SUFFIXES

        try:
            table = Table(text, source.name, self._columns, self._delimiter, source.encoding)
        except ValueError:  # it may be JSON with a broken first line, or with no records
            lines = list(islice(filter(str.strip, text.first_lines()), FIRST_ROWS))
            is_empty = not lines and suffix_of(source.path) not in TABLE_SUFFIXES
            if not (is_empty or any(map(JSON_START.match, lines))):
                raise
            return json_batches(source, text, self._fields)
        return table_batches(source, table)
