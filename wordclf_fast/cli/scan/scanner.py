"""The part of ``scan`` that is the same whatever it prints."""

from __future__ import annotations

import argparse
from abc import ABC, abstractmethod
from collections.abc import Iterator
from functools import partial

import numpy as np

import wordclf_fast as wf
from wordclf_fast.cli.shared.output import LINE_ENDS
from wordclf_fast.cli.shared.run import Finish, Run, Task, in_turn
from wordclf_fast.readers.corpora import fields, text
from wordclf_fast.readers.corpora.documents import Documents, Pending
from wordclf_fast.readers.files import Input


class Scanner(ABC):
    """Reads the documents that the options ask for, reports broken ones, and keeps the tally."""

    prints_originals = False

    def __init__(self, run: Run, clf: wf.Classifier, options: argparse.Namespace) -> None:
        self.run, self.clf, self.options = run, clf, options
        self._is_reported = False  # an earlier part of the document in hand was broken

    def scan(self, threads: int) -> None:
        """Read every file, and print the results."""
        self.run.process(self._tasks, threads)

    @abstractmethod
    def judge(self, name: str, documents: Documents) -> Finish:
        """Work on a batch, on any thread. What is returned is called in the order of the input."""

    def _tasks(self, source: Input) -> Iterator[Task]:
        options = self.options
        if options.field is None:
            unit = text.LINES if options.lines else text.PAGES if options.pages else None
            found = text.text_documents(source, unit, self.prints_originals)
        elif source.is_parquet:
            found = fields.parquet_documents(source, options.field, self.prints_originals)
        else:
            found = fields.json_documents(source, options.field)
        if self.prints_originals:
            yield in_turn(self.run.follow, source, b"\f" if options.pages else LINE_ENDS)
        for pending in found:
            yield partial(self._work, source.name, pending)

    def _work(self, name: str, pending: Pending) -> Finish:
        documents = pending()
        return partial(self._finish, name, documents, self.judge(name, documents))

    def _finish(self, name: str, documents: Documents, finish: Finish) -> None:
        for line, problem in () if self._is_reported else documents.problems.values():
            self.run.reject(f"{name}, line {line}", problem)
        self._is_reported = documents.unfinished and bool(self._is_reported or documents.problems)
        if not documents.unfinished:
            self.run.read += int(np.count_nonzero(documents.present))
            self.run.kept += 0 if self.prints_originals else int(np.count_nonzero(documents.scored))
        finish()
