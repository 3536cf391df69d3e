"""Parquet files, a batch of rows at a time."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager
from tempfile import TemporaryFile
from typing import IO, Any

import msgspec

from wordclf_fast.readers.records import first_key
from wordclf_fast.readers.streams import BLOCK, Stream, import_extra

_MOST_ROWS = 1 << 13


def batches(source: Stream, column: str, *, whole_rows: bool = False) -> Iterator[tuple[Any, Any]]:
    """Yield a column of strings in parts, each with the RecordBatch that it is from.

    ``column`` may be a dotted path. The batch has the other columns only with ``whole_rows``.
    """
    arrow = import_extra("pyarrow", f"{source.name} is Parquet, which")
    parquet = import_extra("pyarrow.parquet", f"{source.name} is Parquet, which")
    arrow.set_memory_pool(arrow.system_memory_pool())  # its own pool holds on to freed memory
    with _seekable(source) as raw:
        try:
            file = parquet.ParquetFile(raw, buffer_size=BLOCK, pre_buffer=False)
            path = _path_to(column, file.schema_arrow, arrow, source.name)
            wanted = None if whole_rows else [".".join(path)]
            rows, size = 1, os.fstat(raw.fileno()).st_size if source.can_reopen else 0
            for batch in file.iter_batches(rows, columns=wanted, use_threads=False):
                texts = batch.column(path[0])
                for key in path[1:]:
                    texts = texts.flatten()[texts.type.get_field_index(key)]
                yield texts, batch
                source.on_read(size * len(batch) // max(file.metadata.num_rows, 1))
                # The file's own sizes say little, since a repeated value is stored once.
                fitting = BLOCK * len(batch) // (batch.nbytes + 1)
                rows = max(1, min(2 * rows, fitting, _MOST_ROWS))
                file.reader.set_batch_size(rows)
        except (arrow.ArrowException, OSError) as error:
            raise ValueError(f"{source.name} cannot be read as Parquet: {error}") from None


def json_lines(batch: Any, name: str) -> bytes:
    """A batch's rows as JSON Lines. Times become ISO 8601 strings, and binary values Base64."""
    try:
        return msgspec.json.Encoder(enc_hook=_plain).encode_lines(batch.to_pylist())
    except (ValueError, OverflowError) as error:
        raise ValueError(f"{name} has a row that cannot be written as JSON: {error}") from None


def _plain(value: Any) -> str:
    return str(value.isoformat() if hasattr(value, "isoformat") else value)


@contextmanager
def _seekable(source: Stream) -> Iterator[IO[bytes]]:
    """Parquet is read from its end, so a pipe or a compressed file is copied first."""
    with open(source.path, "rb") if source.can_reopen else TemporaryFile() as file:
        if not source.can_reopen:
            file.writelines(source.raw_blocks)
        yield file


def _path_to(column: str, schema: Any, arrow: Any, name: str) -> list[str]:
    path, kind = [], arrow.struct(schema)
    rest: str | None = column
    while rest is not None:
        keys = [field.name for field in kind] if arrow.types.is_struct(kind) else []
        if not (found := first_key(rest, keys)):
            raise ValueError(f"{name} has no column {column!r}, only {schema.names[:20]}")
        key, rest = found
        path.append(key)
        kind = kind[keys.index(key)].type
    kind = kind.value_type if arrow.types.is_dictionary(kind) else kind
    if not any(word in str(kind).partition("<")[0] for word in ("string", "binary", "null")):
        raise ValueError(f"{name}: the column {column!r} holds {kind}, not strings")
    return path
