"""Run the examples of a Markdown page: python tests/examples.py PAGE

A `pycon` block is a doctest, a `python` block is a program that must succeed, and a `console` block
holds commands with their output. A page's blocks share an empty folder.
"""

import doctest
import os
import re
import subprocess
import sys
import sysconfig
import tempfile
from importlib.util import find_spec
from pathlib import Path
from unittest import SkipTest

FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def blocks(page, kind):
    return re.findall(rf"^```{kind}\n(.*?)^```", page.read_text("utf-8"), re.MULTILINE | re.DOTALL)


def run_page(page, folder):
    """Return how many examples there were."""
    path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
    environment = {**os.environ, "PATH": path, "PYTHONUTF8": "1"}
    settings = {"cwd": folder, "env": environment, "encoding": "utf-8", "timeout": 600}
    sessions, programs = blocks(page, "pycon"), blocks(page, "python")
    if not find_spec("wordfreq"):  # the README is also run without the extras
        sessions = [session for session in sessions if "Multilingual" not in session]
    commands = re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", "".join(blocks(page, "console")), re.M)
    if os.name == "nt":  # they are written for a POSIX shell
        if not sessions and not programs:
            raise SkipTest("needs a POSIX shell")
        commands = []

    (folder / "session.txt").write_text("\n".join(sessions), "utf-8")
    options = ["-o", "ELLIPSIS", "-o", "NORMALIZE_WHITESPACE"]
    subprocess.run(
        [sys.executable, "-m", "doctest", *options, "session.txt"], check=True, **settings
    )
    for program in programs:
        (folder / "program.py").write_text(program, "utf-8")
        subprocess.run([sys.executable, "program.py"], check=True, **settings)
    for command, shown in commands:
        printed = subprocess.check_output(["bash", "-eo", "pipefail", "-c", command], **settings)
        assert doctest.OutputChecker().check_output(shown, printed, FLAGS), (command, printed)
    return len(sessions) + len(programs) + len(commands)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        assert run_page(Path(sys.argv[1]), Path(folder))
