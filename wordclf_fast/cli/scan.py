"""wordclf scan"""

from __future__ import annotations

import argparse
from functools import partial

import wordclf_fast as wf
from wordclf_fast.cli.shared import add_options
from wordclf_fast.cli.shared.documents import add_units, document_model, document_reader, share
from wordclf_fast.cli.shared.run import Run
from wordclf_fast.engine.batch import thread_count
from wordclf_fast.languages import codes_in
from wordclf_fast.records.driver import Judge
from wordclf_fast.records.judges import MOST_FOREIGN, DocumentJudge
from wordclf_fast.records.sinks import DropReasons, Scores
from wordclf_fast.records.unknown import UnknownTokens

_ANNOTATION = "wordclf"
_RECORD_OPTIONS = "--min-known, --min-quality, --keep-language or --annotate"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="*", metavar="FILE", help="default: standard input")
    add_units(parser.add_mutually_exclusive_group(), "--column")
    for name, score in ("known", "known share"), ("quality", "quality"):
        parser.add_argument(
            f"--min-{name}",
            type=share,
            metavar="SHARE",
            help=f"print the documents whose {score} is this or more",
        )
    parser.add_argument(
        "--keep-language",
        type=lambda codes: codes.split(","),
        action="extend",
        metavar="CODES",
        help="with --model auto, print the documents in these languages, as de,fr",
    )
    parser.add_argument(
        "--annotate", action="store_true", help='print each record with its scores, as "wordclf"'
    )
    parser.add_argument(
        "--unknown", action="store_true", help="list the unknown tokens by frequency"
    )
    add_options(parser, "--output", "--rejected", "--workers", "--model", "--json")
    add_options(parser, "--encoding", "--delimiter")


def run(options: argparse.Namespace) -> int:
    limits = {"known_share": options.min_known, "quality": options.min_quality}
    least = {score: limit for score, limit in limits.items() if limit is not None}
    is_filtered = bool(least or options.keep_language)
    prints_records = options.annotate or is_filtered
    if options.unknown and prints_records:
        raise ValueError("--unknown cannot go with " + _RECORD_OPTIONS)
    if options.rejected and not prints_records:
        raise ValueError("--rejected needs " + _RECORD_OPTIONS)
    if options.annotate and options.field is None:
        raise ValueError("--annotate needs --field; for the scores of plain text, give --json")
    if options.annotate and options.field.casefold().split(".")[0] == _ANNOTATION:
        raise ValueError(f"--annotate would replace the field {options.field}")
    if options.delimiter and options.field is None:
        raise ValueError("--delimiter needs --field")
    model = document_model(options.model)
    languages = [_language(code, model) for code in options.keep_language or []]
    with Run(options, "documents") as corpus:
        reader = document_reader(options, corpus, prints_records)
        if options.unknown:
            tokens = UnknownTokens(corpus.output, options.json, model)
            # One thread counts while another scans. More would only hold more lists of tokens.
            corpus.process(reader, Judge(), [tokens], min(thread_count(options.workers), 2))
            tokens.write()
            return corpus.status
        if prints_records:
            sinks = corpus.record_sinks(
                lambda scores: {_ANNOTATION: scores} if options.annotate else {}, is_filtered
            )
        else:
            unit = "page" if options.pages else "line" if options.lines or options.field else "file"
            sinks = [Scores(corpus.output, options.json, unit)]
        if is_filtered:
            sinks.append(reasons := DropReasons())
            corpus.why_dropped = partial(_why_dropped, reasons, isinstance(model, wf.Classifier))
        corpus.process(reader, DocumentJudge(model, least, languages), sinks, options.workers)
    return corpus.status


def _why_dropped(reasons: DropReasons, has_one_model: bool) -> str:
    """A sound document may still miss a strict threshold, or be in a language that is not kept."""
    counts = dict(reasons.most_common())
    named = (f"{n:,} {reason.name if reason else 'with no fault'}" for reason, n in counts.items())
    text = f"; dropped: {', '.join(named)}" if counts else ""
    foreign = counts.get(wf.Reason.OTHER_LANGUAGE, 0)
    if has_one_model and foreign > MOST_FOREIGN * sum(counts.values()):
        text += "; to judge each in its own language, give --model auto"
    return text


def _language(code: str, model: wf.Classifier | wf.Multilingual) -> str:
    """A code that the model never gives would drop every document in silence."""
    if isinstance(model, wf.Classifier):
        raise ValueError("--keep-language needs --model auto")
    given = "+".join(codes_in(code.strip())) or code.strip().lower()
    known = (*model.languages, "und")
    if given not in known:
        raise ValueError(
            f"--keep-language has {code!r}, but the model names only {' '.join(known)}"
        )
    return given
