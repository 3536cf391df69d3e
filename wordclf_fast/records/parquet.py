"""Write Arrow rows as Parquet."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import IO, Any

from wordclf_fast.readers.batches import arrow
from wordclf_fast.readers.batches.arrow import pa, pq
from wordclf_fast.readers.batches.batch import Batch
from wordclf_fast.readers.batches.columns import Columns, Mask
from wordclf_fast.readers.batches.parquet import ParquetRows

_ROW_GROUP = 8 << 20  # bytes. Writing one takes about three times as many.
# Bytes of a column's dictionary, past which its values are stored plainly. pyarrow's own 1 MiB is
# for far larger row groups: here it would hash nearly every value of a column that never repeats.
_DICTIONARY = 1 << 18


class ParquetWriter:
    """The first rows settle the columns. Later ones may lack some, or order them otherwise."""

    def __init__(self, name: str, opened: Callable[[], AbstractContextManager[IO[bytes]]]) -> None:
        self._name, self._opened = name, opened
        self._first_read: Any = None  # the schema of the first input
        self._writer: Any = None
        self._held: list[Any] = []
        self._held_size = 0

    def admit(self, batch: Batch) -> None:
        """Raise if its rows would have to change to stand under the first ones."""
        assert isinstance(batch, ParquetRows)
        if self._first_read is None:
            self._first_read = batch.rows.schema
        elif not _fits(batch.rows.schema, self._first_read):
            differing = {field.name for field in batch.rows.schema if field not in self._first_read}
            raise ValueError(
                f"{batch.source.name} cannot be added to {self._name}: "
                f"it differs from the files before in the columns {sorted(differing)}"
            )

    def write_columns(self, columns: Columns, rows: Mask) -> None:
        self.write(arrow.select(pa.RecordBatch.from_struct_array(arrow.column_of(columns)), rows))

    def write(self, rows: Any) -> None:
        with self._opened() as file:
            self._writer = self._writer or pq.ParquetWriter(
                file, rows.schema, dictionary_pagesize_limit=_DICTIONARY
            )
            table = pa.Table.from_batches([rows])
            if table.schema != self._writer.schema:
                first = pa.Table.from_batches([], self._writer.schema)
                table = pa.concat_tables([first, table], promote_options="default")
            if (
                self._held
                and len(rows)
                and _narrow_dictionaries(table) != _narrow_dictionaries(self._held[-1])
            ):
                self._write_held()
            self._held += [table] if len(rows) else []
            self._held_size += rows.get_total_buffer_size()
            if self._held_size >= _ROW_GROUP:
                self._write_held()

    def _write_held(self) -> None:
        if self._held:
            self._writer.write_table(pa.concat_tables(self._held))
        self._held, self._held_size = [], 0

    def close(self) -> None:
        with self._opened() as file, self._writer or pq.ParquetWriter(file, pa.schema([])):
            self._write_held()


def _narrow_dictionaries(table: Any) -> list[Any]:
    """A row group has one dictionary a column. Two joined might outgrow codes of 8 or 16 bits."""
    coded = (column for column in table.columns if pa.types.is_dictionary(column.type))
    return [column.chunks[-1].dictionary for column in coded if column.type.bit_width < 32]


def _fits(schema: Any, first: Any) -> bool:
    try:
        return bool(schema == first or pa.unify_schemas([first, schema]) == first)
    except pa.ArrowException:
        return False
