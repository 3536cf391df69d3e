"""wordclf scan"""

from __future__ import annotations

import argparse
import json
import shutil
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from tempfile import TemporaryFile
from typing import Any

import numpy as np
from numpy.typing import NDArray

import wordclf_fast as wf
from wordclf_fast.cli.shared import ERROR, add_options, print_json, printable, report
from wordclf_fast.cli.shared.messages import progress_bar
from wordclf_fast.cli.shared.output import Output
from wordclf_fast.engine import batch
from wordclf_fast.readers.files import (
    Input,
    count_lines,
    decode,
    name_of,
)
from wordclf_fast.readers.streams import STANDARD_INPUT
from wordclf_fast.scanning import unknown_tokens

_LONGEST_RECORD = 1 << 30
_MOST_BROKEN_AT_THE_START = 20


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="*", metavar="FILE", help="default: standard input")
    records = parser.add_mutually_exclusive_group()
    records.add_argument("--field", help="read JSON Lines, and score this field of each record")
    records.add_argument("--lines", action="store_true", help="score each line, not each file")
    output = parser.add_mutually_exclusive_group()
    output.add_argument(
        "--min-known",
        type=_share,
        metavar="SHARE",
        help="print the documents that score this or more",
    )
    output.add_argument(
        "--unknown", action="store_true", help="list the unknown tokens by frequency"
    )
    add_options(parser, "--model", "--json", "--encoding")


def _share(text: str) -> float:
    if not 0 <= float(text) <= 1:
        raise argparse.ArgumentTypeError(f"{text} is not a share from 0 to 1")
    return float(text)


def run(options: argparse.Namespace) -> int:
    scanner = _Scanner(options)
    for path in options.files or [STANDARD_INPUT]:
        try:
            if options.field is not None or options.lines:
                scanner.scan_records(path)
            else:
                scanner.scan_file(path)
        except (FileNotFoundError, IsADirectoryError, PermissionError, ValueError) as error:
            scanner.complain(error)
    if scanner.bar is not None:
        scanner.bar.close()
    for token, count in sorted(scanner.unknown.items(), key=lambda item: (-item[1], item[0])):
        if options.json:
            print_json({"token": token, "count": count})
        else:
            print(f"{count}\t{printable(token)}")
    return ERROR if scanner.failed else 0


class _Scanner:
    def __init__(self, options: argparse.Namespace) -> None:
        self.options, self.clf = options, wf.load(options.model)
        self.writer = Output()
        self.unknown: Counter[str] = Counter()
        self.failed = False
        self.bar = progress_bar(
            unit="B", unit_scale=True, delay=0 if not sys.stdout.isatty() else 1
        )

    def complain(self, error: BaseException | str) -> None:
        if self.bar is not None:
            self.bar.clear()
        report(error)
        self.failed = True

    def pieces(self, path: str) -> Iterator[tuple[int, bytes]]:
        """Each checked piece of a file, with the number of its first line."""
        line = 1
        source = Input(path, self.options.encoding)
        self.writer.follow(source)
        for piece in source.pieces(_LONGEST_RECORD):
            if not piece.isascii():
                decode(piece, path, line)
            yield line, piece
            line += count_lines(piece)
            if self.bar is not None:
                self.bar.update(len(piece))

    def count(self, texts: Sequence[Any]) -> NDArray[Any]:
        if self.options.unknown:
            self.unknown.update(unknown_tokens(self.clf.engine, texts, self.clf.junk_below))
            texts = [None] * len(texts)
        return batch.run(self.clf.engine, batch.SCAN, texts, 1, self.clf.junk_below)

    def scan_file(self, path: str) -> None:
        totals = np.zeros(1, batch.SCAN.dtype)
        with ExitStack() as stack:
            copy = None if self.options.min_known is None else stack.enter_context(TemporaryFile())
            for _, piece in [(1, b"".join(piece for _, piece in self.pieces(path)))]:
                if not totals.any() and _looks_like_json_lines(piece):
                    raise ValueError(
                        f"{name_of(path)} is JSON Lines: name the text's field with --field"
                    )
                totals += self.count([piece])
                if copy:
                    copy.write(piece)
            scan = wf.Scan(totals)
            if copy is None:
                self.print_scores(scan, path, [None])
            elif scan.known_share[0] >= self.options.min_known:
                copy.seek(0)
                shutil.copyfileobj(copy, self.writer)

    def scan_records(self, path: str) -> None:
        good = broken = 0
        for first, piece in self.pieces(path):
            numbers, records, texts = [], [], []
            for number, record in enumerate(piece.splitlines(keepends=True), first):
                content = record.removeprefix(b"\xef\xbb\xbf")
                if not content or content.isspace():
                    continue
                if not (good or broken or self.options.lines) and content.lstrip()[:1] == b"[":
                    raise ValueError(f"{name_of(path)} is a JSON array, not one object a line")
                try:
                    texts.append(
                        content if self.options.lines else _field(content, self.options.field)
                    )
                except ValueError as error:
                    self.complain(f"{name_of(path)}, line {number}: {error}")
                    broken += 1
                    if broken >= _MOST_BROKEN_AT_THE_START and not good:
                        raise ValueError(
                            f"{name_of(path)}: giving up, since no record is good"
                        ) from None
                    continue
                good += 1
                numbers.append(number)
                records.append(record)
            scan = wf.Scan(self.count(texts))
            if self.options.min_known is None:
                self.print_scores(scan, path, numbers)
            else:
                kept = np.flatnonzero(scan.known_share >= self.options.min_known)
                self.writer.write_lines(b"".join([records[row] for row in kept.tolist()]))

    def print_scores(self, scan: wf.Scan, path: str, lines: Sequence[int | None]) -> None:
        if self.options.unknown:
            return
        name = name_of(path)
        if self.options.json:  # json.dumps would take most of the command's time
            columns = {"line": lines, **{key: row.tolist() for key, row in scan.to_dict().items()}}
            start = f'{{"file": {json.dumps(name)}'
            rest = "".join(f', "{key}": %r' for key in columns) + "}\n"
            records = (rest % row for row in zip(*columns.values(), strict=True))
            text = (
                start + record.replace("None", "null").replace("nan", "null") for record in records
            )
        else:
            name = printable(name)
            rows = zip(scan.known_share.tolist(), scan.tokens.tolist(), lines, strict=True)
            text = (
                f"{share:.4f}\t{tokens}\t{name}{f':{line}' if line else ''}\n"
                for share, tokens, line in rows
            )
        sys.stdout.write("".join(text))
        sys.stdout.flush()


def _field(record: bytes, name: str) -> str | None:
    try:
        parsed = json.loads(record.decode())
    except (ValueError, RecursionError) as error:
        raise ValueError(f"not valid JSON ({getattr(error, 'msg', error)})") from None
    if not isinstance(parsed, dict):
        raise ValueError("the record is not a JSON object")
    if name not in parsed:
        alike = [key for key in parsed if key.strip().casefold() == name.casefold()]
        if len(alike) != 1:
            raise ValueError(f"the record has no field {name!r}, only {list(parsed)[:10]}")
        name = alike[0]
    text = parsed[name]
    if text is not None and not isinstance(text, str):
        raise ValueError(f"the field {name!r} is not a string")
    return text


def _looks_like_json_lines(piece: bytes) -> bool:
    first = piece.removeprefix(b"\xef\xbb\xbf").lstrip().partition(b"\n")[0].rstrip()
    return first.startswith(b'{"') and first.endswith(b"}")
