"""The word lists that a command's options name."""

from __future__ import annotations

import argparse
from collections.abc import Sequence

import numpy as np

from wordclf_fast.engine.packed import concatenate
from wordclf_fast.readers.folders import files_in
from wordclf_fast.readers.wordlists import WordList, read_word_list
from wordclf_fast.readers.wordlists.lines import LineReader, words_of_lines


def files_of(paths: Sequence[str]) -> list[str]:
    """The paths, with their files in place of folders. There is at least one."""
    if not (files := files_in(paths)):
        raise ValueError(f"{paths[0]} is empty: it holds no files")
    return files


def read_lists(
    paths: Sequence[str],
    options: argparse.Namespace,
    *,
    main: bool = True,
    read_lines: LineReader = words_of_lines,
) -> WordList:
    """The lists as one. ``--column`` must fit the first of the ``main`` ones, and any table."""
    lists = [
        read_word_list(
            path,
            encoding=options.encoding,
            column=options.column,
            delimiter=options.delimiter,
            sheet=options.sheet,
            count_column=getattr(options, "count_column", None) if main else None,
            may_be_plain=bool(row) or not main,
            read_lines=read_lines,
        )
        for row, path in enumerate(files_of(paths))
    ]
    if len(lists) == 1:
        return lists[0]
    counts = None
    if any(found.counts is not None for found in lists):
        counts = np.concatenate(
            [np.zeros(len(words)) if given is None else given for words, given, *_ in lists]
        )
    language = next((found.language for found in lists if found.language), None)
    members = [found.members for found in lists if found.members is not None]
    words = concatenate([found.words for found in lists])
    return WordList(words, counts, language, np.concatenate(members) if members else None)
