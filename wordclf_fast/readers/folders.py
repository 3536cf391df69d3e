"""The files that a folder stands for."""

from __future__ import annotations

import glob
import os
import re
import stat
import sys
from collections.abc import Iterable
from contextlib import suppress
from itertools import chain
from typing import TypeAlias

from wordclf_fast.readers.streams import STANDARD_INPUT, Stream, suffix_of

Partitions: TypeAlias = list[tuple[str, str | None, str]]  # name, value and Arrow type
_HIVE_NULL = "__HIVE_DEFAULT_PARTITION__"


def files_in(paths: Iterable[str]) -> list[str]:
    """The paths, with each folder replaced by all the files under it but hidden ones, sorted.

    In a folder of Parquet, names that start with an underscore are its writer's own, and no data.
    """
    found = []
    for path in chain.from_iterable(map(_expanded, paths)):
        files = _files_under(path, ())
        public = [file for file in files if f"{os.sep}_" not in os.sep + file[len(path) :]]
        is_dataset = public != files and _is_parquet(public or files)
        found += public if is_dataset else files
    return found


def partitions_in(paths: Iterable[str]) -> dict[str, Partitions]:
    """For each file in these folders, the columns that subfolders such as lang=en give it."""
    found = {}
    for path in chain.from_iterable(map(_expanded, paths)):
        named = {file: _named_values(file[len(path) :]) for file in files_in([path])}
        types = {name: "int32" for values in named.values() for name in values}
        for name, value in chain.from_iterable(values.items() for values in named.values()):
            if value is not None and not (
                re.fullmatch(r"-?\d{1,10}", value, re.ASCII) and abs(int(value)) < 1 << 31
            ):
                types[name] = "string"
        for file, values in named.items():
            found[file] = [(name, values.get(name), types[name]) for name in types]
    return found


def _named_values(path: str) -> dict[str, str | None]:
    from urllib.parse import unquote

    pairs = (map(unquote, name.split("=", 1)) for name in path.split(os.sep)[:-1] if "=" in name)
    return {name: None if value == _HIVE_NULL else value for name, value in pairs}


def _files_under(path: str, above: tuple[str, ...]) -> list[str]:
    """A folder that cannot be listed stays, so that the attempt to read it reports the cause."""
    if path == STANDARD_INPUT or not (os.path.isdir(path) and os.access(path, os.R_OK)):
        return [path]
    if (real := os.path.realpath(path)) in above:  # a link leads back up
        return []
    entries = sorted(entry.path for entry in os.scandir(path) if not _is_hidden(entry))
    return [file for entry in entries for file in _files_under(entry, (*above, real))]


def _is_parquet(files: list[str]) -> bool:
    if any(suffix_of(file) == ".parquet" for file in files):
        return True
    with suppress(OSError, ValueError, ImportError):  # Hive's files have no suffix
        return os.path.isfile(files[0]) and Stream(files[0]).is_parquet
    return False


def _expanded(path: str) -> list[str]:
    """Shells on Windows leave * and ? to the program. No file's name there can hold either."""
    if os.name != "nt" or not {"*", "?"} & set(path):
        return [path]
    return sorted(glob.glob(path.replace("[", "[[]"))) or [path]


def _is_hidden(entry: os.DirEntry[str]) -> bool:
    marks = 0
    if sys.platform == "win32":
        marks = entry.stat(follow_symlinks=False).st_file_attributes
    return entry.name.startswith(".") or bool(marks & stat.FILE_ATTRIBUTE_HIDDEN)
