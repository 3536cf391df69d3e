"""Stands for `python -m ziglang` under Wine, where Zig's Windows build cannot open files.

It passes its arguments to the same release of Zig for Linux, whose path is in LINUX_ZIG.
"""

import _winapi
import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path


def on_linux(text):
    drives = f"{os.environ['WINEPREFIX']}/dosdevices"
    return re.sub("[CZ]:/", lambda drive: f"{drives}/{drive[0].lower()}", text.replace("\\", "/"))


with tempfile.TemporaryDirectory() as folder:
    script = 'to=$1; shift; "$@" 2>"$to/log"; echo $? >"$to/new"; mv "$to/new" "$to/status"'
    arguments = map(on_linux, [folder, os.environ["LINUX_ZIG"], *sys.argv[1:]])
    # Wine can start a Linux program, but gives no handle to wait on, which Popen would need.
    command = subprocess.list2cmdline(["/bin/sh", "-c", script, "sh", *arguments])
    _winapi.CreateProcess(None, command, None, None, False, 0, None, None, subprocess.STARTUPINFO())
    while not Path(folder, "status").exists():
        time.sleep(0.1)
    sys.stderr.write(Path(folder, "log").read_text("utf-8"))
    sys.exit(int(Path(folder, "status").read_text()))
