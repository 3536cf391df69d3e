"""The ``wordclf`` command. Each subcommand is a module with ``configure`` and ``run``."""

import argparse
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

import wordclf_fast as wf
from wordclf_fast.cli.shared import ERROR, report

_COMMANDS = {
    "check": "give a verdict for each argument",
    "filter": "print the lines that are words",
    "scan": "score documents by their share of known words",
    "train": "fit a model to a word list",
    "evaluate": "measure a model on labelled or generated cases",
    "tune": "search for a recipe's best constants",
    "info": "describe a model and the build in use",
}
_INTERRUPTED, _PIPE_CLOSED = 130, 141


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(ERROR, f"{self.prog}: {message} (see --help)\n")


def main(arguments: Sequence[str] | None = None) -> int:
    arguments = sys.argv[1:] if arguments is None else arguments
    # NumPy's linear algebra threads would spin on the cores that we are about to use.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    try:
        parser = _Parser(prog="wordclf", description="Tell real words from junk.")
        parser.add_argument("--version", action="version", version=f"wordclf {wf.__version__}")
        commands = parser.add_subparsers(required=True, metavar="COMMAND")
        for name, summary in _COMMANDS.items():
            command = commands.add_parser(
                name, help=summary, description=summary.capitalize() + "."
            )
            if name in arguments[:1]:
                module = import_module(f"{__name__}.{name}")
                module.configure(command)
                command.set_defaults(run=module.run)
        options = parser.parse_args(arguments)
        status: int = options.run(options)
        sys.stdout.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return _PIPE_CLOSED
    except KeyboardInterrupt:
        return _INTERRUPTED
    except (OSError, ValueError, ImportError, MemoryError) as error:
        report(error)
        return ERROR
    return status
