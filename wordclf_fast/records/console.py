"""Printing safely. The command line imports this before it has set NumPy up, so it uses none."""

import errno
import os
from collections.abc import Iterator
from contextlib import contextmanager

STANDARD_OUTPUT = "(standard output)"


def printable(text: str) -> str:
    """Escape what would break a line of output or steer a terminal."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else repr(c)[1:-1] for c in text)


@contextmanager
def naming_closed_pipes() -> Iterator[None]:
    """Windows reports a write to a closed pipe as an invalid argument."""
    try:
        yield
    except OSError as error:
        if os.name == "nt" and error.errno == errno.EINVAL and error.filename is None:
            raise BrokenPipeError from None
        raise
