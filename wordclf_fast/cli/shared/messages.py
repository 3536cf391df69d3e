"""What a command tells its user: errors, progress and small results."""

from __future__ import annotations

import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from wordclf_fast.records.console import printable

if TYPE_CHECKING:
    from tqdm import tqdm

ERROR = 2


def progress_bar(**settings: Any) -> tqdm[Any] | None:
    if not sys.stderr.isatty():
        return None
    from tqdm import tqdm

    return tqdm(leave=False, **settings)


@contextmanager
def show_progress() -> Iterator[Callable[[str, float], None]]:
    """A bar on a terminal. Elsewhere, a line for each step."""
    bar = progress_bar(total=1, bar_format="{l_bar}{bar}| {elapsed}")
    steps: set[str] = set()

    def show(step: str, done: float) -> None:
        if bar is not None:
            bar.n = done
            bar.set_description(step)
        elif step not in steps:
            steps.add(step)
            print(f"{done:4.0%} {step}", file=sys.stderr)

    try:
        yield show
    finally:
        if bar is not None:
            bar.close()


def report(error: BaseException | str) -> None:
    message = str(error) or type(error).__name__
    if isinstance(error, OSError) and error.filename is not None:
        message = f"{error.filename}: {error.strerror}"
    print(f"wordclf: {printable(message)}", file=sys.stderr)


@contextmanager
def reporting_warnings() -> Iterator[None]:
    """Print each as one line. Most of openpyxl's are about what it would not save, so they go."""
    with warnings.catch_warnings():
        warnings.showwarning = lambda message, *_, **__: report(f"note: {message}")
        warnings.filterwarnings("default", category=UserWarning, module="wordclf_fast")
        warnings.filterwarnings("ignore", "(?!Cell .* is marked as a date)", module="openpyxl")
        yield


def print_json(record: dict[str, Any]) -> None:
    import json

    print(json.dumps({key: None if value != value else value for key, value in record.items()}))
