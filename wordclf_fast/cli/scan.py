"""wordclf scan"""

from __future__ import annotations

import argparse
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import compress, repeat
from typing import Any

import numpy as np
from numpy.typing import NDArray

import wordclf_fast as wf
from wordclf_fast._native import kernel, score_lines
from wordclf_fast.cli.shared import Run, add_options, print_json, printable
from wordclf_fast.cli.shared.output import LINE_ENDS
from wordclf_fast.cli.shared.run import Finish, Task, in_turn
from wordclf_fast.engine import batch
from wordclf_fast.readers.corpora import fields, text
from wordclf_fast.readers.corpora.documents import Documents, Pending
from wordclf_fast.readers.files import Input
from wordclf_fast.readers.records import json_rows, with_field
from wordclf_fast.readers.streams import BLOCK
from wordclf_fast.scanning import unknown_tokens

_ANNOTATION = b'"wordclf"'


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="*", metavar="FILE", help="default: standard input")
    unit = parser.add_mutually_exclusive_group()
    unit.add_argument(
        "--field",
        "--column",
        metavar="PATH",
        help="score this field of each JSON Lines record or Parquet row, as text or page.text",
    )
    unit.add_argument("--lines", action="store_true", help="score each line, not each file")
    unit.add_argument("--pages", action="store_true", help="score each page, up to a form feed")
    for name, score in ("known", "known share"), ("quality", "quality"):
        parser.add_argument(
            f"--min-{name}",
            type=_share,
            metavar="SHARE",
            help=f"print the documents whose {score} is this or more",
        )
    parser.add_argument(
        "--annotate", action="store_true", help='print each record with its scores, as "wordclf"'
    )
    parser.add_argument(
        "--unknown", action="store_true", help="list the unknown tokens by frequency"
    )
    add_options(parser, "--rejected", "--workers", "--model", "--json", "--encoding")


def _share(text: str) -> float:
    if not 0 <= float(text) <= 1:
        raise argparse.ArgumentTypeError(f"{text} is not a share from 0 to 1")
    return float(text)


def run(options: argparse.Namespace) -> int:
    limits = {"known_share": options.min_known, "quality": options.min_quality}
    limits = {score: least for score, least in limits.items() if least is not None}
    if options.unknown and (limits or options.annotate):
        raise ValueError("--unknown cannot go with --min-known, --min-quality or --annotate")
    if options.rejected and not (limits or options.annotate):
        raise ValueError("--rejected needs --min-known, --min-quality or --annotate")
    if options.annotate and options.field is None:
        raise ValueError("--annotate needs --field; for the scores of plain text, give --json")
    clf, threads = wf.load(options.model), batch.thread_count(options.workers)
    with Run(options, "documents") as corpus:
        if options.unknown:
            kind: type[_Scanner] = _Unknown
        else:
            kind = _Passer if limits or options.annotate else _Scorer
        scanner = kind(corpus, clf, options, limits)
        corpus.process(scanner.tasks, threads)
        scanner.end()
    return corpus.status


class _Scanner:
    """Reads documents and keeps the tally. A subclass says what is printed for them."""

    prints_originals = False

    def __init__(
        self, run: Run, clf: wf.Classifier, options: argparse.Namespace, limits: dict[str, float]
    ) -> None:
        self.run, self.clf, self.options, self.limits = run, clf, options, limits
        self.earlier_counts: NDArray[Any] | int = 0  # of an unfinished document's parts
        self.is_reported = False

    def tasks(self, source: Input) -> Iterator[Task]:
        options, wanted = self.options, self.prints_originals
        if options.field is None:
            unit = text.LINES if options.lines else text.PAGES if options.pages else None
            found = text.text_documents(source, unit, wanted)
        elif source.is_parquet:
            found = fields.parquet_documents(source, options.field, wanted)
        else:
            found = fields.json_documents(source, options.field)
        if wanted:
            yield in_turn(self.run.follow, source, b"\f" if options.pages else LINE_ENDS)
        for pending in found:
            yield partial(self.work, source.name, pending)

    def work(self, name: str, pending: Pending) -> Finish:
        documents = pending()
        finish = self.judge(name, documents)

        def tally_and_finish() -> None:
            for line, problem in () if self.is_reported else documents.problems.values():
                self.run.reject(f"{name}, line {line}", problem)
            self.is_reported = documents.unfinished and bool(self.is_reported or documents.problems)
            if not documents.unfinished:
                unscored = sum(not documents.scored[row] for row in documents.problems)
                scored = int(np.count_nonzero(documents.scored))
                self.run.read += scored + unscored
                self.run.kept += 0 if self.prints_originals else scored
            finish()

        return tally_and_finish

    def judge(self, name: str, documents: Documents) -> Finish:
        counts = self.count(documents.texts)
        if documents.bounds is not None:
            return self.prepare(name, documents, wf.Scan(counts))
        if documents.overlap:
            counts -= self.count([documents.overlap])

        def add_part() -> None:
            total = counts + self.earlier_counts
            self.earlier_counts = total if documents.unfinished else 0
            if not documents.unfinished:
                self.prepare(name, documents, wf.Scan(total))()

        return add_part

    def count(self, texts: Any) -> NDArray[Any]:
        return batch.run(self.clf.engine, batch.SCAN, texts, 1, self.clf.junk_below)

    def prepare(self, name: str, documents: Documents, scan: wf.Scan) -> Finish:
        raise NotImplementedError

    def end(self) -> None:
        pass


class _Scorer(_Scanner):
    def prepare(self, name: str, documents: Documents, scan: wf.Scan) -> Finish:
        rows = np.flatnonzero(documents.scored)
        numbers = rows + documents.first
        if self.options.json:
            places: dict[str, Any] = {"file": repeat(name.encode("utf-8", "replace").decode())}
            places["line"] = numbers.tolist() if documents.first else [None]
            if self.options.pages:
                places |= {"line": repeat(None), "page": numbers.tolist()}
            printed: bytes | memoryview = json_rows(places | _columns(scan, rows))
        else:
            printed = score_lines.format_scores(
                scan.known_share[rows], scan.tokens[rows], printable(name).encode(), numbers
            )
        return partial(self.run.output.write, printed)


class _Passer(_Scanner):
    prints_originals = True

    def prepare(self, name: str, documents: Documents, scan: wf.Scan) -> Finish:
        kept = documents.scored.copy()
        for score, least in self.limits.items():
            kept &= getattr(scan, score) >= least
        dropped = documents.scored & ~kept
        dropped[list(documents.problems)] = ~kept[list(documents.problems)]
        printed = [
            (output, self.originals(documents, scan, chosen))
            for output, chosen in ((self.run.output, kept), (self.run.rejected, dropped))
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

    def originals(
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


class _Unknown(_Scanner):
    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.tokens: Counter[str] = Counter()

    def judge(self, name: str, documents: Documents) -> Finish:
        texts = compress(wf.pack(documents.texts).tolist(), documents.scored)
        return partial(
            self.tokens.update, list(unknown_tokens(self.clf.engine, texts, self.clf.junk_below))
        )

    def end(self) -> None:
        for token, count in sorted(self.tokens.items(), key=lambda item: (-item[1], item[0])):
            if self.options.json:
                print_json({"token": token, "count": count})
            else:
                print(f"{count}\t{printable(token)}")


def _columns(scan: wf.Scan, rows: NDArray[np.intp]) -> dict[str, Any]:
    return {key: column[rows].tolist() for key, column in scan.to_dict().items()}
