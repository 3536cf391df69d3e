"""The ``wordclf`` command. Each subcommand is a module with ``configure`` and ``run``."""

import argparse
import gc
import io
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from importlib import import_module
from typing import Any, NoReturn

import wordclf_fast as wf
from wordclf_fast.cli.shared import ERROR, messages
from wordclf_fast.cli.shared.messages import reporting_warnings
from wordclf_fast.cli.shared.options import is_automatic
from wordclf_fast.cli.shared.signals import stop_once
from wordclf_fast.records.console import naming_closed_pipes

_COMMANDS = {
    "check": "give a verdict for each argument",
    "filter": "print the lines that are words",
    "classify": "add a verdict, a score and a reason to each line or table row",
    "scan": "score documents by how readable they are",
    "report": "write a page for choosing a threshold, with samples of what it drops",
    "train": "fit a model to a word list",
    "adapt": "fit a model's junk score to your own examples",
    "evaluate": "measure a model on labelled or generated cases",
    "tune": "search for a recipe's best constants",
    "info": "describe a model and the build in use",
}
_SIGNALLED = 128  # plus the signal's number, as shells report it
_PIPE_CLOSED = _SIGNALLED + 13


class _StoreOnce(argparse.Action):
    """A second value would silently replace the first. ``given`` names those that have one."""

    def __call__(self, parser: Any, namespace: Any, values: Any, option: Any = None) -> None:
        given = vars(namespace).setdefault("given", set())
        if option and self.dest in given:
            raise argparse.ArgumentError(self, "is given twice, but takes one value")
        given.add(self.dest)
        setattr(namespace, self.dest, values)


class _Parser(argparse.ArgumentParser):
    """Its errors are one line, and it takes options between file names."""

    _many: str | None = None  # the argument that takes any number of values

    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        self.register("action", None, _StoreOnce)

    def add_argument(self, *names: str, **settings: Any) -> argparse.Action:
        action = super().add_argument(*names, **settings)
        if action.nargs in ("*", "+") and not action.option_strings:
            self._many = action.dest
        return action

    def parse_known_args(self, args: Any = None, namespace: Any = None) -> tuple[Any, list[str]]:
        # parse_intermixed_args works with neither subcommands nor, before Python 3.12, "--".
        options, rest = super().parse_known_args(args, namespace)
        if rest and self._many:
            later = _Parser(prog=self.prog)
            later.add_argument("values", nargs="*")
            found, rest = argparse.ArgumentParser.parse_known_args(later, rest)
            getattr(options, self._many).extend(found.values)
        return options, rest

    def error(self, message: str) -> NoReturn:
        self.exit(ERROR, f"{self.prog}: {message} (see --help)\n")


def _parse(arguments: Sequence[str]) -> argparse.Namespace:
    parser = _Parser(prog="wordclf", description="Tell real words from junk.")
    parser.add_argument("--version", action="version", version=f"wordclf {wf.__version__}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name in _COMMANDS.keys() & arguments[:1] or _COMMANDS:  # all are needed only for messages
        summary = _COMMANDS[name]
        command = commands.add_parser(name, help=summary, description=summary.capitalize() + ".")
        if name in arguments[:1]:
            module = import_module(f"{__name__}.{name}")
            module.configure(command)
            command.set_defaults(run=module.run)
    options = parser.parse_args(arguments)
    if is_automatic(getattr(options, "model", "")) and arguments[0] not in ("scan", "report"):
        parser.error("--model auto is for whole documents, so only scan and report take it")
    return options


@contextmanager
def _importing() -> Iterator[None]:
    """Modules last to the end, so the collector would search them in vain, now and at exit."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


def _print_in_utf8() -> None:
    """Windows would give a pipe or a file its code page, which lacks most scripts."""
    for stream in sys.stdout, sys.stderr:
        if os.name == "nt" and isinstance(stream, io.TextIOWrapper) and not stream.isatty():
            stream.reconfigure(encoding="utf-8", errors=stream.errors, newline="\n")


def _flush() -> None:
    """What cannot be written is dropped, or Python would try again as it exits, and complain."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command, and return its exit status."""
    # NumPy's linear algebra threads would spin on the cores that we are about to use.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")  # its own holds on to freed memory
    try:
        if sys.stdout is None:
            raise OSError("standard output is closed")
        _print_in_utf8()
        with naming_closed_pipes(), reporting_warnings():
            try:
                with stop_once(_SIGNALLED):
                    with _importing():
                        options = _parse(sys.argv[1:] if arguments is None else arguments)
                    status: int = options.run(options)
            finally:
                _flush()
    except BrokenPipeError:
        return _PIPE_CLOSED
    except (OSError, ValueError, ImportError, MemoryError) as error:
        messages.report(error)
        return ERROR
    return status


def run_and_exit() -> NoReturn:
    """Python's own exit takes a tenth of a short run, and may abort in a thread that is reading."""
    try:
        status = main()
    except SystemExit as stop:
        status = int(stop.code or 0)
    with suppress(OSError, AttributeError):  # it may be closed
        sys.stderr.flush()
    os._exit(status)
