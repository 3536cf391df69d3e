"""What all commands share: arguments, inputs, outputs and progress."""

import gzip
import os
import subprocess
import sys
import zlib

import pytest
from conftest import DATA, error_line, run_python, wordclf
from processes import errors, finished, posix_only, started

PASSING = [["filter"], ["scan", "--lines", "--min-known", "1"]]
STREAMING = [*PASSING, ["classify"]]


@pytest.fixture
def words(tmp_path):
    (tmp_path / "a").write_bytes(b"cat\ndog\n")
    return tmp_path / "a"


def test_options_may_stand_between_file_names(words):
    (words.parent / "-b").write_bytes(b"xqzk\n")
    done = wordclf("filter", "a", "-c", "a", "-v", "--", "-b", cwd=words.parent)
    assert done.stdout.split() == [b"a:0", b"a:0", b"-b:1"]
    assert wordclf("check", "--", "-v").stdout.startswith(b"-v\t")


@pytest.mark.parametrize("command", PASSING)
def test_folders_are_read_in_order_and_bad_files_stop_nothing(command, tmp_path):
    files = {
        "b/z.gz": gzip.compress(b"\xef\xbb\xbfthree"),
        "b/a/x": b"two",
        "a": b"one",
        "c.pdf": b"%PDF-1.7\n",
        "d.gz": gzip.compress(b"four\nfive")[:-8],
        "e": b"six\n",
        ".git/x": b"hidden\n",
    }
    for name, data in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(data)
    done = wordclf(*command, tmp_path / "a" / "x", tmp_path)
    assert done.stdout == b"one\ntwo\nthree\nfour\nsix\n"
    _, pdf, cut = errors(done)[:3]
    assert "c.pdf is a PDF" in pdf
    assert "d.gz is cut short" in cut


@pytest.mark.parametrize("command", [*STREAMING, ["scan"]])
@pytest.mark.parametrize("given", ["a", ".", "-"])
def test_output_onto_an_input_is_refused(command, given, words):
    with words.open("ab") as output, words.open("rb") as source:
        done = finished(*command, given, stdin=source, stdout=output, cwd=words.parent)
    assert "(standard output) is the same file as" in error_line(done)
    assert words.read_bytes() == b"cat\ndog\n"


@pytest.mark.parametrize(
    "command",
    [
        ["train", "-", "-o", "a"],
        ["train", "a", "-o", "link"],
        ["filter", "--rejected", "link"],
        ["filter", "--learn", "--model", "en-64k", "--state", "a"],
        ["scan", ".", "--min-known", "1", "--rejected", "a"],
        ["tune", "-", "--budget", "2KiB", "--log", "a"],
    ],
)
def test_a_named_output_onto_an_input_is_refused(command, words):
    os.link(words, words.parent / "link")
    with words.open("rb") as source:
        assert "overwritten" in error_line(finished(*command, stdin=source, cwd=words.parent))
    assert words.read_bytes() == b"cat\ndog\n"


def test_rejected_lines_cannot_go_where_the_kept_ones_do(words):
    with (words.parent / "b").open("wb") as output:
        done = finished("filter", words, "--rejected", output.name, stdout=output)
    assert "also standard output" in error_line(done)


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
@pytest.mark.parametrize("command", [*STREAMING, ["scan"], ["check"], ["filter", "-c"], ["--help"]])
def test_a_write_error_is_one_line(command, words):
    with open("/dev/full", "wb") as output:
        assert "No space left" in error_line(finished(*command, words, words, stdout=output))


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
def test_a_write_error_names_its_file(words):
    done = finished("filter", "-v", words, "--rejected", "/dev/full")
    assert error_line(done) == "wordclf: /dev/full: No space left on device"


@posix_only
def test_non_blocking_pipes_lose_nothing():
    (their_input, our_output), (our_input, their_output) = os.pipe(), os.pipe()
    os.set_blocking(their_input, False)
    os.set_blocking(their_output, False)
    with started("scan", "--lines", stdin=their_input, stdout=their_output) as process:
        os.close(their_input)
        os.close(their_output)
        with open(our_input, "rb") as answers:
            with open(our_output, "wb", 0) as lines:
                lines.write(b"cat\n")
                assert answers.readline().startswith(b"1.0000")
                with pytest.raises(subprocess.TimeoutExpired):
                    process.wait(0.1)
                lines.write(b"dog\n" * 10_000)  # its answers are more than a pipe holds
            assert answers.read().count(b"\n") == 10_000
        assert process.wait(60) == 0


@pytest.mark.parametrize("command", PASSING)
def test_a_slow_gzipped_pipe_is_answered_line_by_line(command):
    packer = zlib.compressobj(wbits=31)
    with started(*command) as process:
        for line in b"cat\n", b"dog\n":
            process.stdin.write(packer.compress(line) + packer.flush(zlib.Z_SYNC_FLUSH))
            assert process.stdout.readline() == line


@pytest.mark.parametrize(("start", "module"), [(b"PAR1\x15", "pyarrow"), (b"(\xb5/\xfd", "zstd")])
def test_a_missing_extra_is_named(start, module, tmp_path):
    (tmp_path / "a").write_bytes(start + bytes(99))
    hidden = [module, f"backports.{module}", f"compression.{module}"]
    code = (
        f"import sys; sys.modules.update(dict.fromkeys({hidden}));"
        "from wordclf_fast.cli import main; sys.exit(main(sys.argv[1:]))"
    )
    done = run_python(code, "scan", "--field", "text", tmp_path / "a")
    assert done.returncode == 2
    assert done.stderr.endswith("pip install 'wordclf_fast[files]'\n")


@posix_only
def test_a_terminal_is_shown_progress_and_a_tally():
    ours, theirs = os.openpty()
    size = {"TQDM_NCOLS": "80", "TQDM_NROWS": "24"}
    finished("scan", "--lines", DATA / "german.txt", stderr=theirs, env=size)
    os.write(theirs, b".")
    shown = os.read(ours, 4096)
    assert b"B/s" in shown
    assert b"1,978 documents read, 1,978 kept, 0 broken" in shown


def test_numpy_is_not_imported_before_its_threads_are_limited():
    assert (
        run_python("import sys, wordclf_fast.cli; print('numpy' in sys.modules)").stdout
        == "False\n"
    )
