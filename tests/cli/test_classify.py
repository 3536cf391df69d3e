import csv
import gzip
import io
import json
import subprocess
import sys

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from conftest import error_line, wordclf
from strings import varied

import wordclf_fast as wf


def added(text, delimiter=","):
    clf = wf.load()
    verdict, score = wf.Verdict(clf.classify([text])[0]), clf.plausibility([text])[0]
    reason = wf.Reason(clf.reasons([text])[0])
    return delimiter.join(["", verdict.name, f"{score:.2f}".replace("nan", ""), reason.name])


def classify(text, *options):
    done = wordclf("classify", *options, stdin=text.encode())
    assert (done.returncode, done.stderr) == (0, b"")
    return done.stdout.decode()


def test_lines_keep_their_bytes():
    lines = ["cat", "Smith, John ", "", '"xkqzvbwp']
    output = classify("\ufeff" + "\r\n".join(lines))
    assert output == "\ufeff" + "".join(line + added(line, "\t") + "\r\n" for line in lines)


def test_a_table_keeps_its_title_quotes_and_blank_rows():
    rows = [
        ("\ufeffSign-ups;;\r\n\r\nid; Name ;score", ";verdict_2;score_2;reason_2", "\r\n"),
        ('007;"a ""b""\nc";1,5', added('a "b"\nc', ";"), "\r\n;;\r\n"),
        ("8; cat", ";" + added("cat", ";"), "\r\n"),
        ("9;xkqzvbwp;", added("xkqzvbwp", ";"), ";;\r\n"),
    ]
    text = "".join(start + end for start, _, end in rows)
    assert classify(text, "--column", "name") == "".join(map("".join, rows))


def test_a_large_table_agrees_with_the_library(en, family_words):
    texts = [text.replace("\0", "").strip(" ") for text in varied(family_words, 20_000, 1)] * 3
    table = io.StringIO(newline="")
    csv.writer(table).writerows([("id", "text"), *enumerate(texts)])
    output = classify(table.getvalue(), "--column", "text", "--junk-below", "1", "--workers", "3")
    _, *rows = csv.reader(io.StringIO(output, newline=""))
    verdicts = wf.Verdict.names(en.classify(texts, junk_below=1))
    reasons = wf.Reason.names(en.reasons(texts, junk_below=1))
    assert [(*row[1:3], row[4]) for row in rows] == list(zip(texts, verdicts, reasons, strict=True))


def test_only_keeps_the_header_and_files_join(tmp_path):
    (tmp_path / "a.csv").write_bytes(b"id,name\n1,xkqzvbwp\n\n2,cat")
    (tmp_path / "b.csv.gz").write_bytes(gzip.compress(b"\xef\xbb\xbfID,Name\n3,dog\n4,12\n"))
    output = classify("", tmp_path, "--column", "name", "--only", "word,NO_LETTERS")
    rows = [f"{n},{text}{added(text)}\n" for n, text in [(2, "cat"), (3, "dog"), (4, "12")]]
    assert output == "id,name,verdict,score,reason\n" + "".join(rows)


def test_output_is_encoded_as_the_input_was():
    data = "name\tn\r\ncafé\t1\r\n".encode("utf-16")
    done = wordclf("classify", "--column", "name", "--encoding", "utf-16", stdin=data)
    row = "café\t1" + added("café", "\t")
    assert done.stdout == f"name\tn\tverdict\tscore\treason\r\n{row}\r\n".encode("utf-16")


@pytest.mark.parametrize(
    ("row", "message"),
    [(b"dog,caf\xe9", "--encoding"), (b"a,b,c", "3 cells"), (b'"dog,1', "quotes")],
)
def test_a_broken_row_is_reported_and_the_others_come_out(row, message):
    done = wordclf("classify", "--column", "w", stdin=b"w,n\ncat,1\n" + row + b"\ncow,2\n")
    assert "line 3: " in error_line(done)
    assert message in error_line(done)
    assert done.stdout.decode().split()[1:] == ["cat,1" + added("cat"), "cow,2" + added("cow")]


@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        (b"id,name\n1,cat\n", [], "--column"),
        (b"id,name\n1,cat\n", ["--column", "nme"], "no column 'nme'"),
        (b"id,pr\xe9nom\n1,cat\n", ["--column", "prénom"], "--encoding"),
        (b'{"name": "cat"}\n', [], "JSON"),
        (b"cat\n", ["--only", "good"], "not among"),
        (b"name\ncat\n", ["--column", "name", "--junk-below", "nan"], "NaN"),
    ],
)
def test_what_is_unclear_is_refused(data, options, message):
    done = wordclf("classify", *options, stdin=data)
    assert message in error_line(done)
    assert not done.stdout


def test_lines_may_look_like_a_table():
    assert classify("1,000\n2,000\ncat\n").count("\n") == 3
    assert classify("a,b\nc,d\n", "--lines").split("\n")[0] == "a,b" + added("a,b", "\t")


@pytest.mark.parametrize(("top", "options"), [(b"", []), (b"name,n\n", ["--column", "name"])])
def test_a_slow_pipe_is_answered_row_by_row(top, options):
    command = [sys.executable, "-m", "wordclf_fast", "classify", *options]
    with subprocess.Popen(command, 0, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        process.stdin.write(top + b"cat\n")
        if top:
            process.stdout.readline()
        assert b"WORD" in process.stdout.readline()


def test_parquet(en, tmp_path):
    pq.write_table(pa.table({"id": [1, 2, 3], "name": ["cat", None, "12"]}), tmp_path / "a")
    output = classify("", tmp_path / "a", "--column", "name", "--only", "word,missing")
    score = pytest.approx(en.plausibility(["cat"])[0], abs=0.006)
    assert list(map(json.loads, output.splitlines())) == [
        {"id": 1, "name": "cat", "verdict": "WORD", "score": score, "reason": "NONE"},
        {"id": 2, "name": None, "verdict": "MISSING", "score": None, "reason": "NONE"},
    ]
    assert "--column" in error_line(wordclf("classify", tmp_path / "a"))


def test_json_lines_keep_their_bytes():
    data = b'{"a": {"b": "cat"} }\r\n\n{"a": "caf\xe9"}\n{"score": 1.50, "a.b": null}'
    done = wordclf("classify", "--column", "a.b", stdin=data)
    assert "line 3: " in error_line(done)
    _, verdict, score, _ = added("cat").split(",")
    assert done.stdout.decode() == (
        f'{{"a": {{"b": "cat"}} ,"verdict_2":"{verdict}","score_2":{score},"reason_2":"NONE"}}\r\n'
        '{"score": 1.50, "a.b": null,"verdict_2":"MISSING","score_2":null,"reason_2":"NONE"}\n'
    )


def test_adapt_says_when_the_examples_script_has_no_tables(en, tmp_path):
    (tmp_path / "real.txt").write_text("ნინო\n" * 300, "utf-8")
    done = wordclf("adapt", "--real", tmp_path / "real.txt", "-o", tmp_path / "mine.wclf")
    assert b"nothing was fitted" in done.stdout
    assert wf.load(tmp_path / "mine.wclf").model == en.model
