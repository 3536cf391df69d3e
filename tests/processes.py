"""Commands as running processes, and what they print."""

import json
import os
import subprocess
import sys
from contextlib import contextmanager

import pytest

COMMAND = [sys.executable, "-m", "wordclf_fast"]
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals, links or devices")
forks_beside_threads = pytest.mark.skipif(
    not hasattr(os, "fork") or "asan" in os.environ.get("LD_PRELOAD", ""),
    reason="needs fork, and no ASan: a child can inherit its allocator's locks held",
)


def records(done):
    return [json.loads(line) for line in done.stdout.splitlines()]


def errors(done):
    """The lines that a failed command printed."""
    assert done.returncode == 2
    return done.stderr.decode().splitlines()


@contextmanager
def started(*arguments, **settings):
    """A command with unbuffered pipes, and its own output buffered as it is for users."""
    settings = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE) | settings
    settings["env"] = {**os.environ, "PYTHONUNBUFFERED": "", **settings.get("env", {})}
    with subprocess.Popen([*COMMAND, *map(str, arguments)], bufsize=0, **settings) as process:
        try:
            yield process
        finally:
            process.kill()


def finished(*arguments, **settings):
    """As ``started``, but run to its end."""
    with started(*arguments, **settings) as process:
        printed = process.communicate(timeout=120)
        return subprocess.CompletedProcess(arguments, process.returncode, *printed)
