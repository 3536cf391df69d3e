import pytest
from conftest import DATA, error_line, wordclf
from processes import records

import wordclf_fast as wf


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
    assert {"fr", "uk"} < set(record["languages"])
    assert wf.BUILD in wordclf("info").stdout.decode()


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
        (["scan", "--annotate"], "--annotate needs --field"),
        (["scan", "--rejected", "bad"], "--rejected needs"),
        (["scan", "--unknown", "--min-known", "1"], "--unknown cannot"),
        (["scan", "--min-known", "1", "--rejected", "absent/bad"], "cannot write"),
        (["scan", "a", "--bogus", "b"], "--bogus"),
        (["scan", "."], "holds no files"),
        (["tune", "-", "--budget", "2KiB", "--log", "absent/log"], "cannot write absent/log"),
        (["tune", "-", "--budget", "2KiB", "-o", "a.png", "--plot", "a.png"], "overwritten"),
        (["evaluate", "-", "--plot", "plot.txt"], ".png"),
        ([], "COMMAND"),
    ],
)
def test_errors_are_one_line(arguments, message, tmp_path):
    assert message in error_line(wordclf(*arguments, cwd=tmp_path))
