"""Write rows as an Excel workbook: a whole one with columns added, or a new one."""

from __future__ import annotations

import threading
from collections.abc import Callable
from functools import partial
from tempfile import TemporaryFile

from wordclf_fast.readers.batches.batch import Batch
from wordclf_fast.readers.batches.columns import Columns, Mask
from wordclf_fast.readers.batches.sheet import SheetRows
from wordclf_fast.readers.batches.table import TableRows
from wordclf_fast.readers.streams import BLOCK, suffix_of
from wordclf_fast.records.workbooks.extended import ExtendedWorkbook
from wordclf_fast.records.workbooks.new import NewWorkbook


class WorkbookWriter:
    """All the rows of a sheet go out in their own workbook. Any other rows make a new one.

    Rows cannot be taken out of a workbook, since formulas, charts and names refer to their places.
    """

    def __init__(self, name: str) -> None:
        self._name = name
        self._lock = threading.Lock()  # a signal may have it saved while rows are being added
        self._book: ExtendedWorkbook | NewWorkbook | None = None

    def admit(self, batch: Batch, takes_all_rows: bool) -> None:
        """Raise if its rows cannot go into this workbook."""
        sheet = batch.sheet if isinstance(batch, SheetRows) and takes_all_rows else None
        if self._book is None:
            suffix = sheet.suffix if sheet else ".xlsx"
            if suffix_of(self._name) != suffix:
                raise ValueError(f"Excel would not open {self._name}: end its name in {suffix}")
            self._book = ExtendedWorkbook(sheet) if sheet else NewWorkbook(self._name)
        elif sheet is not (self._book.sheet if isinstance(self._book, ExtendedWorkbook) else None):
            raise ValueError(
                f"{batch.source.name} cannot be added to {self._name}, since a workbook is written "
                "whole and alone: give each its own run, or write CSV"
            )

    def add(self, batch: Batch, chosen: Mask, added: Columns) -> None:
        assert self._book
        assert isinstance(batch, SheetRows | TableRows)
        with self._lock:
            self._book.add(batch, chosen, added)

    def save(self, write: Callable[[bytes], None]) -> None:
        """zipfile goes back over what it wrote, which a pipe or a compressed file cannot do."""
        with self._lock, TemporaryFile() as file:
            (self._book or NewWorkbook(self._name)).save(file)
            file.seek(0)
            for block in iter(partial(file.read, BLOCK), b""):
                write(block)
