"""What `adapt` and `evaluate --junk` say about the junk score."""

import json

import pytest
from conftest import error_line, wordclf
from processes import posix_only
from strings import noise

import wordclf_fast as wf

CODES = [f"zx{text}" for text in noise(400, 1, "bcdfg0123", (5, 8))]
CASES = {"Kowalczykowa": 0, "cat": 0, "": 0, "xkqzvbwp": 0, "sdfgsdfgh": 1, "Brantelby": 1}


def share_of_junk(clf, strings, **settings):
    return (clf.classify(strings, **settings) == wf.Verdict.JUNK).mean()


def adapt(folder, *options, **lists):
    """The rows of the table that is printed, and the model."""
    for name, strings in lists.items():
        (folder / f"{name}.json").write_text(json.dumps(strings))
    files = [f"--{name}={name}.json" for name in lists]
    done = wordclf("adapt", *files, *options, "-o", "model", cwd=folder)
    assert done.returncode == 0, done.stderr
    rows = {line[:22].strip(): line[22:].split() for line in done.stdout.decode().splitlines()}
    return rows, wf.load(folder / "model")


def number(percentage):
    return float(percentage.rstrip("%")) / 100


def test_adapt_prints_both_rates_before_and_after(en, tmp_path):
    junk = noise(40, 2, "asdfjkl")
    rows, clf = adapt(tmp_path, real=CODES, junk=junk)
    for name, strings in ("false alarms", CODES), ("junk caught", junk):
        assert rows[name][:2] == [str(len(strings)), f"{share_of_junk(en, strings):.2%}"]
    assert number(rows["false alarms"][2]) <= 0.005
    assert number(rows["junk caught"][2]) > 0.9
    assert clf.to_bytes() == en.with_examples(CODES, junk).to_bytes()


def test_adapt_does_not_count_junk_that_it_only_learned_by_heart(tmp_path):
    real, junk = noise(2000, 3, sizes=(8, 8)), noise(30, 4, sizes=(8, 8)) * 30
    rows, clf = adapt(tmp_path, "--false-alarms=0.05", real=real, junk=junk)
    assert number(rows["junk caught"][2]) < 0.3 < 0.8 < share_of_junk(clf, junk)


def test_adapt_without_junk_counts_the_built_in_junk(tmp_path):
    rows, _ = adapt(tmp_path, real=CODES)
    assert "junk caught" not in rows
    assert number(rows["built-in junk caught"][2]) > 0.75


def test_adapt_counts_strings_of_another_script_at_their_own_threshold(en, tmp_path):
    junk = noise(200, 2, sizes=(5, 6))
    rows, _ = adapt(tmp_path, real=noise(400, 1, "бвгджзк", (6, 9)), junk=junk)
    assert rows["junk caught"][1:] == 2 * [f"{share_of_junk(en, junk):.2%}"]


def test_adapt_takes_a_few_marked_strings(tmp_path):
    real, junk = ["xkcdqz", "Wrzszczyk", "12345"], ["lkjlkjh", "...."]
    _, clf = adapt(tmp_path, real=real, junk=junk)
    assert share_of_junk(clf, real) == 0
    assert share_of_junk(clf, noise(500, 4, "asdfjkl")) > 0.95


@posix_only
def test_adapt_keeps_its_table_out_of_a_model_that_is_piped():
    done = wordclf("adapt", "--real", "-", "-o", "/dev/stdout", stdin="\n".join(CODES).encode())
    assert share_of_junk(wf.Classifier.from_bytes(done.stdout), CODES) < 0.01
    assert b"false alarms" in done.stderr


@pytest.mark.parametrize("labels", [("0", "1"), ("Real", "junk")])
def test_evaluate_gives_what_classify_flags_at_each_threshold(en, labels):
    table = "text,label\n" + "".join(f"{text},{labels[junk]}\n" for text, junk in CASES.items())
    found = json.loads(wordclf("evaluate", "--junk", "-", "--json", stdin=table.encode()).stdout)
    assert (found["real"], found["junk"], found["junk_below"]) == (4, 2, 0)
    assert (found["false_alarms"], found["junk_caught"]) == (0.25, 0.5)
    assert len(found["by_threshold"]) > 10
    for row in found["by_threshold"]:
        for name, strings in ("false_alarms", [*CASES][:4]), ("junk_caught", [*CASES][4:]):
            assert row[name] == share_of_junk(en, strings, junk_below=row["junk_below"])


@pytest.mark.parametrize(
    ("cases", "row"), [(CASES, ["25.00%", "50.00%"]), ({"sdfgsdfgh": 1}, ["-", "100.00%"])]
)
def test_evaluate_marks_the_models_threshold_and_plots(cases, row, tmp_path):
    plot = tmp_path / "junk.png"
    done = wordclf("evaluate", "-", "--junk", "--plot", plot, stdin=json.dumps(cases).encode())
    (marked,) = (line for line in done.stdout.decode().splitlines() if "model's" in line)
    assert marked.split()[:3] == ["+0.00", *row]
    assert plot.read_bytes().startswith(b"\x89PNG")


def test_plain_evaluate_points_to_junk():
    assert b"add --junk" in wordclf("evaluate", "-", stdin=b"cat,1\nxqzk,0\n").stdout
    assert "needs --junk" in error_line(wordclf("evaluate", "-", stdin=b"cat,real\nxqzk,junk\n"))
    assert "cannot go with" in error_line(wordclf("evaluate", "-", "--junk", "--learn"))
