"""Parquet files, a batch of rows at a time, in memory that does not depend on what they hold."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import pairwise
from tempfile import TemporaryFile
from typing import Any

import numpy as np

from wordclf_fast._native import row_text
from wordclf_fast.engine.inputs import pack
from wordclf_fast.readers.batches import arrow
from wordclf_fast.readers.batches.arrow import pa, pq
from wordclf_fast.readers.batches.batch import MOST_ROWS, Batch, Format
from wordclf_fast.readers.batches.columns import Columns, Mask, as_json, selected
from wordclf_fast.readers.dotted import DottedPath
from wordclf_fast.readers.files import Input
from wordclf_fast.readers.folders import Partitions
from wordclf_fast.readers.streams import BLOCK

# pyarrow decodes a number of rows, however long they are. So that number is set for each row group.
_MOST_DECODED = 4 << 20  # bytes at once
_MOST_RISKED = 16 << 20  # the same, if every row were as long as its whole chunk
_LEAST_DECODED = (
    1 << 14
)  # bytes a column, on average, under which the calls cost more than the work


class ParquetRows(Batch):
    """A RecordBatch, with the names of the nested columns that lead to each of its fields."""

    format = Format.PARQUET

    def __init__(self, source: Input, first: int, rows: Any, routes: list[list[str]]) -> None:
        super().__init__(source, first, rows.get_total_buffer_size())
        self.rows, self.routes = rows, routes

    def parse(self) -> None:
        self.fields = list(map(self._field, self.routes))
        self.is_record, self.is_judged = np.ones((2, len(self.rows)), bool)

    def _field(self, route: list[str]) -> Any:
        texts = self.rows.column(route[0])
        for key in route[1:]:
            texts = texts.flatten()[texts.type.get_field_index(key)]
        return texts

    def has_any(self, names: Sequence[str]) -> Mask:
        return np.array([not set(names).isdisjoint(self.rows.schema.names)])

    def as_arrow(self, chosen: Mask, added: Columns) -> Any:
        """The chosen rows. An added column comes last, in place of any that has its name."""
        rows = self._without(added)
        for name, column in added.items():
            rows = rows.append_column(name, arrow.column_of(column))
        return arrow.select(rows, chosen)

    def as_text(self, chosen: Mask, added: Columns) -> Iterable[bytes | memoryview]:
        rows = arrow.select(self._without(added), chosen).to_struct_array()
        columns = arrow.json_columns(rows) | selected(added, chosen)
        return [row_text.join([*as_json(columns), b"}\n"], chosen[chosen])]

    def _without(self, added: Columns) -> Any:
        names = enumerate(self.rows.schema.names)
        return self.rows.select([at for at, name in names if name not in added])


def parquet_batches(
    source: Input, paths: Sequence[DottedPath], partitions: Partitions, whole_rows: bool
) -> Iterator[Batch]:
    """There is at least one batch. It has the other columns only with ``whole_rows``."""
    with _seekable(source) as raw:
        try:
            reopen = partial(pq.ParquetFile, raw, buffer_size=BLOCK, pre_buffer=False)
            file = reopen()
            partitions = [
                column for column in partitions if column[0] not in file.schema_arrow.names
            ]
            empty = _with_partitions(arrow.no_rows(file.schema_arrow), partitions)
            routes = [_route(path, empty.schema, source.name) for path in paths]
            leaves = [
                at
                for at, keys in enumerate(file.reader.column_paths)
                if whole_rows or any(keys[: len(route)] == route for route in routes)
            ]
            file = reopen(
                metadata=file.metadata, coerce_int96_timestamp_unit=_unit(reopen, file, leaves)
            )
            first, size = 1, raw.size() if source.can_reopen else 0
            for rows in _read(reopen, file, leaves):
                yield ParquetRows(source, first, _with_partitions(rows, partitions), routes)
                first += len(rows)
                source.on_read(size * len(rows) // file.metadata.num_rows)
            if first == 1:
                yield ParquetRows(source, first, empty, routes)
        except (pa.ArrowException, OSError) as error:
            raise ValueError(f"{source.name} cannot be read as Parquet: {error}") from None


@contextmanager
def _seekable(source: Input) -> Iterator[Any]:
    """Parquet is read from its end, so a pipe or a compressed file is copied first."""
    with pa.OSFile(os.fsencode(source.path)) if source.can_reopen else TemporaryFile() as file:
        if not source.can_reopen:
            file.writelines(source.raw_blocks)
        yield file


def _with_partitions(rows: Any, partitions: Partitions) -> Any:
    for name, value, type_name in partitions:
        rows = rows.append_column(
            name, pa.repeat(arrow.strings([value]).cast(type_name)[0], len(rows))
        )
    return rows


def _route(path: DottedPath, schema: Any, name: str) -> list[str]:
    """The names of the nested columns that lead to the texts."""

    def members_of(field: Any) -> Iterable[tuple[str, Any]] | None:
        if pa.types.is_struct(field.type):
            return [(inner.name, inner) for inner in field.type]
        return None if pa.types.is_null(field.type) else []

    try:
        route = path.follow(root := pa.field("", pa.struct(schema)), members_of, "column")
    except ValueError as error:
        raise ValueError(f"{name} has {error}") from None
    if any(outer.type.get_field_index(inner.name) < 0 for outer, inner in pairwise([root, *route])):
        raise ValueError(f"{name} has more than one column named {path.text!r}")
    held = route[-1].type.value_type if pa.types.is_dictionary(route[-1].type) else route[-1].type
    if not any(word in str(held).partition("<")[0] for word in ("string", "binary", "null")):
        raise ValueError(f"{name}: the column {path.text!r} holds {held}, not strings")
    return [field.name for field in route]


def _unit(reopen: Callable[..., Any], file: Any, leaves: list[int]) -> str:
    """For Spark's and Hive's INT96 times. In nanoseconds, those outside 1677 to 2262 would wrap."""
    for leaf in (at for at in leaves if file.schema.column(at).physical_type == "INT96"):
        coarse = reopen(metadata=file.metadata, coerce_int96_timestamp_unit="s").reader
        for rows in coarse.iter_batches(MOST_ROWS, range(file.num_row_groups), [leaf], False):
            times = arrow.innermost(rows[0]).drop_null()
            seconds = np.frombuffer(times.buffers()[1] or b"", np.int64, len(times))
            if (abs(seconds) >= (1 << 63) // 10**9).any():
                return "us"
    return "ns"


def _read(reopen: Callable[..., Any], file: Any, leaves: list[int]) -> Iterator[Any]:
    """Each row group in safe steps, which are joined until they are worth a thread's turn."""
    for group in range(file.num_row_groups):
        held, count, size = [], 0, 0
        step = _safe_step(reopen, file, group, leaves)
        for rows in file.reader.iter_batches(step, [group], leaves, False):
            held.append(rows)
            count, size = count + len(rows), size + rows.get_total_buffer_size()
            if count >= MOST_ROWS or size >= BLOCK:
                rows, held, count, size = pa.concat_batches(held) if held[1:] else rows, [], 0, 0
                yield rows
        if held:
            yield pa.concat_batches(held)


def _safe_step(reopen: Callable[..., Any], file: Any, group: int, leaves: list[int]) -> int:
    """How many rows to decode at a time."""
    step, metadata = MOST_ROWS, file.metadata.row_group(group)
    for leaf in leaves:
        chunk = metadata.column(leaf)
        size = max(chunk.total_uncompressed_size, 4 * chunk.num_values, 1)
        efficient = _LEAST_DECODED * len(leaves) * metadata.num_rows // size
        if size > _MOST_RISKED:  # the long rows may all be in one place
            step = min(step, efficient)
        if chunk.has_dictionary_page and chunk.physical_type == "BYTE_ARRAY":
            # A repeated value is stored once. Finding the longest takes time, so do without
            # where the size of the whole chunk will serve.
            values = _MOST_RISKED // size
            if values < min(step, efficient):
                values = _MOST_DECODED // (_longest_repeated(reopen, file, group, leaf) or size)
            step = min(step, values * metadata.num_rows // max(chunk.num_values, 1))
    return max(step, 1)


def _longest_repeated(reopen: Callable[..., Any], file: Any, group: int, leaf: int) -> int:
    """The size of the longest value in a chunk's dictionary, or 0 if that cannot be told."""
    coded = reopen(metadata=file.metadata, read_dictionary=[file.schema.column(leaf).path]).reader
    for rows in coded.iter_batches(1, [group], [leaf], False):
        values = getattr(arrow.innermost(rows[0]), "dictionary", None)
        if values is not None and len(values):
            return int(np.diff(pack(values).offsets).max()) + 1
    return 0
