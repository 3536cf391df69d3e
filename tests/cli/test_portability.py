"""Paths, pipes and consoles, where Windows differs from the rest."""

import json
import os
import subprocess
import sys

import pytest
from conftest import error_line, windows_only, wordclf
from processes import started

import wordclf_fast as wf

STREAMING = [["filter", "-v"], ["scan", "--lines", "--min-known", "0"]]


@pytest.mark.parametrize("command", STREAMING)
def test_pipes_carry_bytes_unchanged(command):
    data = "xq\x1azk\r\nґанок\nqqzx\r\n".encode()  # in text mode, Ctrl-Z would end it
    assert wordclf(*command, stdin=data).stdout == data


def test_results_and_errors_are_utf8_whatever_the_code_page():
    assert wordclf("check", "café").stdout == "café\tWORD\n".encode()
    assert wordclf("check", "ґанок").stdout.startswith("ґанок\t".encode())
    assert "ґанок.txt" in error_line(wordclf("filter", "ґанок.txt"))


def test_paths_may_hold_spaces_and_any_script(tmp_path):
    folder = tmp_path / "мої 文件 😀"
    folder.mkdir()
    words, model = folder / "слова.txt", folder / "модель.wclf"
    words.write_text("ґанок\nхата\n", "utf-8")
    assert wordclf("train", words, "-o", model).returncode == 0
    assert wordclf("filter", words, "--model", model).stdout == words.read_bytes()


def test_an_output_may_be_the_null_device():
    done = wordclf("filter", "--rejected", os.devnull, stdin=b"cat\nxqzk\n")
    assert (done.returncode, done.stdout) == (0, b"cat\n")


@pytest.mark.parametrize("command", [*STREAMING, ["classify"], ["check", "cat"]])
def test_a_closed_pipe_ends_a_command_in_silence(command, tmp_path):
    (tmp_path / "a").write_bytes(b"xqzk\n" * 1000)
    ours, theirs = os.pipe()
    os.close(ours)
    with started(*command, tmp_path / "a", stdout=theirs) as process:
        os.close(theirs)
        assert (process.stderr.read(), process.wait(60)) == (b"", 141)


@windows_only
def test_wildcards_are_expanded_and_hidden_files_skipped(tmp_path):
    import ctypes

    for name, word in ("b[1].txt", "two"), ("a.txt", "one"), ("c", "three"), ("desktop.ini", "no"):
        (tmp_path / name).write_text(word, "utf-8")
    assert wordclf("filter", "*[1].txt", "?.txt", cwd=tmp_path).stdout == b"two\none\n"
    assert "*.csv" in error_line(wordclf("filter", "*.csv", cwd=tmp_path))
    hidden = tmp_path / "desktop.ini"
    assert ctypes.windll.kernel32.SetFileAttributesW(str(hidden), 6)  # hidden, and the system's
    assert wordclf("filter", tmp_path).stdout == b"one\ntwo\nthree\n"


def in_a_console(code, *arguments):
    """Run code that has a console of its own, and return its `result`."""
    program = (
        "import ctypes, json, signal, subprocess, sys\n"
        "system, command = ctypes.windll.kernel32, [sys.executable, '-m', 'wordclf_fast']\n"
        f"command += sys.argv[1:]\n{code}\nprint(json.dumps(result))"
    )
    printed = subprocess.check_output(
        [sys.executable, "-c", program, *map(str, arguments)],
        creationflags=subprocess.CREATE_NO_WINDOW,
        timeout=120,
    )
    return json.loads(printed)


READ_THE_SCREEN = """
import msvcrt
with open("CONOUT$", "wb", 0) as screen:
    subprocess.run(command, stdout=screen, check=True)
    handle = ctypes.c_void_p(msvcrt.get_osfhandle(screen.fileno()))
    row, size = ctypes.create_unicode_buffer(80), ctypes.c_ulong()
    assert system.ReadConsoleOutputCharacterW(handle, row, 79, 0, ctypes.byref(size))
result = row.value
"""


@windows_only
def test_a_console_shows_any_script(tmp_path):
    (tmp_path / "a").write_text("ґанок\n", "utf-8")
    assert in_a_console(READ_THE_SCREEN, "filter", "-v", tmp_path / "a").split() == ["ґанок"]
    assert in_a_console(READ_THE_SCREEN, "check", "ґанок").split()[0] == "ґанок"


PRESS_CTRL_C = """
system.SetConsoleCtrlHandler(None, False)  # our parent may have had it ignored
signal.signal(signal.SIGINT, signal.SIG_IGN)
pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
with subprocess.Popen(command, bufsize=0, **pipes) as process:
    process.stdin.write(b"cat\\n")
    process.stdout.readline()
    assert system.GenerateConsoleCtrlEvent(signal.CTRL_C_EVENT, 0)
    result = process.wait(30), process.stderr.read().decode()
"""


@windows_only
def test_ctrl_c_stops_a_command_that_waits_and_its_state_is_saved(tmp_path):
    learning = ["filter", "--learn", "--model", "en-64k", "--memory", "1MiB"]
    assert in_a_console(PRESS_CTRL_C, *learning, "--state", tmp_path / "state") == [130, ""]
    assert wf.StreamLearner.load(tmp_path / "state").seen == 1
