"""The checks that keep outputs off the inputs."""

from __future__ import annotations

import os
import stat

from wordclf_fast.readers.folders import files_in
from wordclf_fast.readers.streams import STANDARD_INPUT, name_of
from wordclf_fast.records.console import STANDARD_OUTPUT


def _identity(file: str | int) -> object:
    """The same for every way to reach one file. Terminals and pipes have none."""
    try:
        found = os.stat(file)
    except OSError:
        return os.path.realpath(file) if isinstance(file, str) else None
    return (found.st_dev, found.st_ino) if stat.S_ISREG(found.st_mode) else None


def _refuse_overlap(output: str | int, inputs: tuple[str | None, ...]) -> None:
    if written := _identity(output):
        for path in files_in(filter(None, inputs)):
            if _identity(0 if path == STANDARD_INPUT else path) == written:
                name = output if isinstance(output, str) else STANDARD_OUTPUT
                raise ValueError(
                    f"{name} is the same file as {name_of(path)}, which would be overwritten"
                )


def check_output(path: str | None, *inputs: str | None) -> None:
    """Refuse, before any work, to write where we cannot, or onto an input by any route.

    This checks standard output too, and alone if there is no path.
    """
    _refuse_overlap(1, inputs)
    if path is None:
        return
    folder = os.path.dirname(os.path.realpath(path))
    if os.path.exists(path):  # a file is replaced by way of its folder, but a device is not
        writable = os.access(path, os.W_OK) and not os.path.isdir(path)
        writable &= os.access(folder, os.W_OK) or not os.path.isfile(path)
    else:
        writable = os.path.isdir(folder) and os.access(folder, os.W_OK)
    if not (writable and os.path.basename(path)):
        raise ValueError(
            f"cannot write {path}: it is a folder, its folder is missing, or one is read-only"
        )
    _refuse_overlap(path, inputs)


def check_side_output(path: str | None, *inputs: str | None) -> None:
    """As ``check_output``, for a file that is written while results are printed."""
    check_output(path, *inputs)
    if path is not None and _identity(path) and _identity(path) == _identity(1):
        raise ValueError(f"{path} is also standard output, and would be overwritten")
