import gzip
import signal

import pytest
from conftest import DATA, error_line, run_python, wordclf
from processes import errors, posix_only, started
from strings import varied

import wordclf_fast as wf

LEARN = ["filter", "--learn", "--model", "en-64k"]


@pytest.mark.kernel
@pytest.mark.parametrize("options", [[], ["-v"], ["--workers", "5"]])
def test_filter_prints_lines_in_order_byte_for_byte(en, family_words, tmp_path, options):
    texts = [
        text.replace("\n", "").replace("\r", "") for text in varied(family_words, 30_000, 1)
    ] * 8
    lines = [text.encode() + (b"\r\n" if row % 7 else b"\n") for row, text in enumerate(texts)]
    (tmp_path / "in").write_bytes(b"".join(lines))
    expected = [
        line
        for line, kept in zip(lines, en.predict(texts), strict=True)
        if kept != ("-v" in options)
    ]
    assert wordclf("filter", *options, tmp_path / "in").stdout == b"".join(expected)
    assert int(wordclf("filter", "-c", *options, stdin=b"".join(lines)).stdout) == len(expected)


@pytest.mark.parametrize(
    ("given", "printed", "status"),
    [
        (b"\xef\xbb\xbfcat\n\nxqz\ndog", b"\xef\xbb\xbfcat\ndog\n", 0),
        (b"cat\rxqz\rdog\r", b"cat\rdog\r", 0),
        (gzip.compress(b"cat\nxqz\n"), b"cat\n", 0),
        (b"xqz\n", b"", 1),
        (b"", b"", 1),
    ],
)
def test_filter_on_standard_input(given, printed, status):
    done = wordclf("filter", stdin=given)
    assert (done.stdout, done.returncode, done.stderr) == (printed, status, b"")


def test_filter_keeps_the_encoding_or_names_the_line():
    text = "cat\n" * 200_000 + "café\n"
    assert "line 200001" in error_line(wordclf("filter", stdin=text.encode("cp1252")))
    for encoding in "cp1252", "utf-16":
        done = wordclf("filter", "--encoding", encoding, stdin=f"{text}xqz\n".encode(encoding))
        assert done.stdout == text.encode(encoding)


def test_filter_goes_on_after_a_missing_file():
    clean = DATA / "lists" / "clean.txt"
    done = wordclf("filter", "-c", "absent", clean)
    assert error_line(done) == "wordclf: absent: No such file or directory"
    assert done.stdout.decode() == f"{clean}:4\n"


@posix_only
def test_filter_answers_at_once_and_ends_quietly_on_a_closed_pipe():
    with started("filter") as process:
        process.stdin.write(b"cat\n")
        assert process.stdout.readline() == b"cat\n"
        process.stdout.close()
        process.stdin.write(b"dog\n")
        assert (process.wait(60), process.stderr.read()) == (141, b"")


def test_filter_learns_and_resumes(en64, american, tmp_path):
    strings = wf.contest_cases(american[::200], 60_000, seed=1).words.tolist()
    kept = wf.StreamLearner(en64, 1 << 20).predict(strings)
    assert kept.tolist() != en64.predict(strings).tolist()
    options = ["--learn", "--model", "en-64k", "--memory", "1MiB", "--state", tmp_path / "state"]
    halves = ("\n".join(part).encode() for part in (strings[:25_000], strings[25_000:]))
    printed = b"".join(wordclf("filter", *options, stdin=half).stdout for half in halves)
    assert printed.decode().split() == [
        text for text, keep in zip(strings, kept, strict=True) if keep
    ]


@pytest.mark.parametrize("command", [["filter"], ["classify"], ["classify", "--column", "1"]])
def test_a_line_past_the_limit_is_named_and_ends_its_file(command, tmp_path):
    (tmp_path / "a").write_bytes(b"cat\r\ndog\r" + b"a" * (6 << 20) + b"\ncow\n")
    (tmp_path / "b").write_bytes(b"hen\n")
    done = wordclf(*command, tmp_path)
    assert "a, line 3: the line is longer than the limit of 4 MiB, so the rest" in error_line(done)
    assert [line[:3] for line in done.stdout.splitlines()] == [b"cat", b"dog", b"hen"]


@pytest.mark.parametrize("options", [[], ["-v"], LEARN[1:]])
@pytest.mark.parametrize(
    ("encoding", "bad"), [("utf-8", b"\xe9"), ("cp1252", b"\x81"), ("utf-16-be", b"\xdc\0")]
)
def test_a_bad_byte_costs_only_its_line(options, encoding, bad, tmp_path):
    lines = [f"{word}\n".encode(encoding) for word in ("cats", "xqzk", "caf", "dogs", "zzxq")]
    lines[2] = bad + lines[2]
    options = [*options, "--encoding", encoding, "--rejected", tmp_path / "rest"]
    done = wordclf("filter", *options, stdin=b"".join(lines))
    assert f"line 3: the text is not valid {encoding.upper()}" in error_line(done)
    kept = lines[1::3] if "-v" in options else lines[::3]
    assert done.stdout == b"".join(kept)
    assert (tmp_path / "rest").read_bytes() == b"".join(line for line in lines if line not in kept)


def test_messages_are_capped():
    done = wordclf("filter", stdin=b"cat\n\xff\nxqzk\n" * 1000)
    assert done.stdout == b"cat\n" * 1000
    assert errors(done)[20:] == [
        "wordclf: further errors are not shown",
        "wordclf: 3,000 lines read, 1,000 kept, 1,000 broken",
    ]


@pytest.mark.parametrize("ordered", ["utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
def test_filter_keeps_the_byte_order(ordered, tmp_path):
    (tmp_path / "a").write_bytes("\ufeffxqzk\ncafé".encode(ordered))
    done = wordclf("filter", "--encoding", ordered[:6], tmp_path / "a", tmp_path / "a")
    assert done.stdout == "\ufeffcafé\ncafé\n".encode(ordered)


@posix_only
@pytest.mark.parametrize("stop", ["SIGINT", "SIGTERM", "SIGHUP", "SIGPIPE"])
def test_the_state_is_saved_however_the_run_is_stopped(stop, tmp_path):
    state = tmp_path / "state"
    with started(*LEARN, "--memory", "1MiB", "--state", state) as process:
        process.stdin.write(b"xqzk\ncats\n")
        assert process.stdout.readline() == b"cats\n"
        if stop == "SIGPIPE":
            process.stdout.close()
            process.stdin.write(b"dogs\n")
        else:
            process.send_signal(getattr(signal, stop))
        assert (process.wait(60), process.stderr.read()) == (128 + getattr(signal, stop), b"")
    assert wf.StreamLearner.load(state).seen == 2 + (stop == "SIGPIPE")
    assert [path for path in tmp_path.iterdir() if path.suffix != ".lock"] == [state]


@posix_only
def test_a_signal_during_the_save_waits_for_it(tmp_path):
    code = (
        "import os, signal, sys; from wordclf_fast.cli import main;"
        "os.fsync = lambda file: signal.raise_signal(signal.SIGTERM); main(sys.argv[1:])"
    )
    state = tmp_path / "state"
    done = run_python(code, *LEARN, "--memory", "1MiB", "--state", state, input="cats\n")
    assert done.returncode == 128 + signal.SIGTERM
    assert wf.StreamLearner.load(state).seen == 1
    assert [path for path in tmp_path.iterdir() if path.suffix != ".lock"] == [state]


def test_a_state_serves_one_process_and_keeps_its_size(tmp_path):
    command = [*LEARN, "--state", tmp_path / "state"]
    with started(*command, "--memory", "1MiB") as process:
        process.stdin.write(b"cats\n")
        assert process.stdout.readline() == b"cats\n"
        assert "in use by another process" in error_line(wordclf(*command))
        process.stdin.close()
        assert process.wait(60) == 0
    assert "--memory 1048576" in error_line(wordclf(*command, "--memory", "2MiB"))
    assert wordclf(*command, stdin=b"dogs\n").stdout == b"dogs\n"
    learner = wf.StreamLearner.load(tmp_path / "state")
    assert (learner.seen, learner.memory) == (2, 1 << 20)


def test_a_state_needs_the_dictionary_that_it_was_learned_over(en64, tmp_path):
    wf.StreamLearner(en64.with_words(["kubectl"]), 4096).save(tmp_path / "state")
    assert "another model" in error_line(wordclf(*LEARN, "--state", tmp_path / "state"))
