import gzip
import json
import os
import pty
import subprocess
import sys

import pytest
from conftest import DATA, error_line, wordclf
from strings import varied

import wordclf_fast as wf

GOOD = b'{"id": 1, "text": "The quick brown fox"}\r\n'
BAD = b'{"id": 2, "text": "xq zzkw fox blorf blorf"}\n'


def records(done):
    return [json.loads(line) for line in done.stdout.splitlines()]


def test_check():
    assert wordclf("check", "Colour", "xkqzvbwp", "a\x1bb").stdout.decode().split("\n")[:2] == [
        "Colour\tWORD",
        "xkqzvbwp\tJUNK",
    ]
    assert b"\x1b" not in wordclf("check", "a\x1bb").stdout
    (record,) = records(wordclf("check", "--json", "--model", "en-64k", "cats"))
    assert (record["word"], record["verdict"]) == ("cats", "WORD")


def test_info():
    (record,) = records(wordclf("info", "--model", "en-64k", "--json"))
    assert (record["build"], wf.Recipe(**record["recipe"])) == (wf.BUILD, wf.Recipe())
    assert wf.BUILD in wordclf("info").stdout.decode()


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


def test_filter_answers_at_once_and_ends_quietly_on_a_closed_pipe():
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen(
        [sys.executable, "-m", "wordclf_fast", "filter"], bufsize=0, **pipes
    ) as process:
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


def test_scan_scores_files(tmp_path):
    (tmp_path / "page.gz").write_bytes(gzip.compress(b"an exam-\nple xqzk here\n" * 60_000))
    (record,) = records(wordclf("scan", "--json", tmp_path / "page.gz"))
    assert (record["tokens"], record["known_share"]) == (240_000, 0.75)
    assert wordclf("scan", stdin=b"one xqzk").stdout == b"0.5000\t2\t(standard input)\n"
    assert wordclf("scan", "--min-known", "0.5", stdin=b"one xqzk").stdout == b"one xqzk"
    assert (
        wordclf("scan", "--lines", "--min-known", "1", stdin=b"xqzk\none two\n").stdout
        == b"one two\n"
    )


def test_scan_json_lines():
    corpus = b"\xef\xbb\xbf" + BAD + b"\n" + GOOD + b'{"text": null}'
    scores = records(wordclf("scan", "--field", "text", "--json", stdin=corpus))
    assert [(score["line"], score["known_share"]) for score in scores] == [
        (1, 0.2),
        (3, 1),
        (4, None),
    ]
    assert wordclf("scan", "--field", "text", "--min-known", "0.9", stdin=corpus).stdout == GOOD
    assert (
        wordclf("scan", "--field", "text", "--unknown", stdin=corpus).stdout
        == b"2\tblorf\n1\txq\n1\tzzkw\n"
    )
    assert "--field" in error_line(wordclf("scan", stdin=corpus))
    assert "JSON array" in error_line(
        wordclf("scan", "--field", "text", stdin=b"[\n" + GOOD + b"]")
    )


@pytest.mark.parametrize("broken", [b"{oops\n", b"[1]\n", b'{"body": "a"}\n', b'{"text": 5}\n'])
def test_scan_reports_a_broken_record_and_goes_on(broken):
    done = wordclf("scan", "--field", "text", "--min-known", "0.9", stdin=GOOD + broken + GOOD)
    assert "(standard input), line 2: " in error_line(done)
    assert done.stdout == GOOD + GOOD


def test_scan_shows_progress_on_a_terminal():
    ours, theirs = pty.openpty()
    command = [sys.executable, "-m", "wordclf_fast", "scan", DATA / "german.txt"]
    environment = {**os.environ, "TQDM_NCOLS": "80", "TQDM_NROWS": "24"}
    subprocess.run(command, stdout=subprocess.DEVNULL, stderr=theirs, env=environment, check=True)
    os.write(theirs, b".")
    assert b"B/s" in os.read(ours, 4096)


def test_train_tune_and_evaluate(tmp_path):
    words, model, recipe = DATA / "german.txt", tmp_path / "model", tmp_path / "recipe.json"
    search = ["--budget", "2KiB", "--recipe", "akimov", "--trials", "4", "-n", "5000"]
    (tuned,) = records(
        wordclf("tune", words, *search, "-o", recipe, "--json", "--plot", tmp_path / "a.png")
    )
    done = wordclf("train", words, "-o", model, "--budget", "2KiB", "--recipe", recipe)
    assert b"counting votes" in done.stderr
    assert wf.load(model).recipe == wf.Recipe(**tuned["recipe"])

    options = ["--words", words, "-n", "5000", "--model", model, "--json"]
    (result,) = records(wordclf("evaluate", *options, "--plot", tmp_path / "b.png"))
    assert (
        result["accuracy"]
        == wf.evaluate(wf.load(model), *wf.contest_cases(wf.read_words(words), 5000)).accuracy
    )
    wordclf("evaluate", *options, "--learn", "--plot", tmp_path / "c.png", check=True)
    assert all((tmp_path / f"{name}.png").read_bytes().startswith(b"\x89PNG") for name in "abc")
    assert b"50.00%" in wordclf("evaluate", "-", stdin=b"cat,1\ndog,0\n").stdout


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["check", "--model", "absent", "a"], "absent: no such model file"),
        (["check", "--model", DATA / "german.txt", "a"], "not a wordclf_fast model file"),
        (["filter", "--learn"], "misses no word"),
        (["filter", "--encoding", "klingon"], "no text encoding"),
        (["train", "-", "-o", "model"], "empty"),
        (["train", DATA / "german.txt", "-o", DATA / "german.txt"], "would be overwritten"),
        (["train", DATA / "german.txt", "-o", "absent/model"], "cannot write"),
        (["train", DATA / "german.txt", "-o", "model", "--budget", "99"], "minimum"),
        (["train", "-", "-o", "model", "--budget", "large"], "not a size"),
        (["scan", "--min-known", "80"], "share from 0 to 1"),
        (["evaluate", "-", "--plot", "plot.txt"], ".png"),
        ([], "COMMAND"),
    ],
)
def test_errors_are_one_line(arguments, message, tmp_path):
    assert message in error_line(wordclf(*arguments, cwd=tmp_path))


def test_a_line_past_the_limit_is_refused():
    assert "limit of 4 MiB" in error_line(wordclf("filter", stdin=b"a" * (6 << 20)))
