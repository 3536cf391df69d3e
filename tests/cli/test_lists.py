"""The commands that read word lists and examples."""

import json
import random

import pytest
from conftest import DATA, error_line, wordclf

import wordclf_fast as wf

LISTS = DATA / "lists"
WORDS = ["apple", "Straße", "don't", "café", "nan"]


@pytest.fixture
def make(tmp_path):
    """Write some files, run a command among them, and return the bytes of its model."""

    def run(files, *arguments):
        for name, text in files.items():
            (tmp_path / name).write_bytes(text.encode())
        done = wordclf(*arguments, "-o", "model", cwd=tmp_path)
        assert done.returncode == 0, done.stderr
        return (tmp_path / "model").read_bytes()

    return run


@pytest.mark.parametrize(
    ("arguments", "settings"),
    [
        (["indented.json"], {}),
        (["table.csv", "--column", "word"], {}),
        (["clean.txt", "--language", "de"], {"language": "de"}),
        (["counts.json"], {"counts": [10, 20, 30, 40, 50]}),
        (["counts-space.txt"], {"counts": range(900, 895, -1)}),
        (["table.csv", "--column=1", "--count-column=2"], {"counts": range(900, 895, -1)}),
    ],
)
def test_train_passes_on_counts_and_language(make, arguments, settings):
    name, *options = arguments
    assert make({}, "train", LISTS / name, *options) == wf.train(WORDS, **settings).to_bytes()


def test_a_column_leaves_plain_lists_alone(make):
    files = {"more.txt": "cat 5\ndog 3\n", "common.txt": "a\nword\nthe\n"}
    options = ["more.txt", "--column", "word", "--common", "common.txt"]
    expected = wf.train([*WORDS, "cat", "dog"], counts=[0] * 5 + [5, 3], common=["a", "the"])
    assert make(files, "train", LISTS / "table.csv", *options) == expected.to_bytes()


def test_train_makes_of_a_hunspell_dictionary_what_load_does(make, tmp_path):
    affixes = "COMPOUNDFLAG C\nSFX E Y 1\nSFX E 0 e .\n"
    files = {"de_DE.dic": "2\nHund/EC\nHaus/C\n", "de_DE.aff": affixes}
    model = make(files, "train", "de_DE.dic")
    assert model == wf.load(tmp_path / "de_DE.dic").to_bytes()
    assert "Hunde" in wf.Classifier.from_bytes(model)


def test_evaluate_reads_a_folder(tmp_path):
    (tmp_path / "a.txt").write_text("cat:1\ndog:0\n")
    (tmp_path / "b.jsonl").write_text(
        '{"word": "cow", "label": 1}\n{"word": "xkqzvbwp", "label": 0}\n'
    )
    done = wordclf("evaluate", tmp_path, "--delimiter", ":", "--json")
    assert json.loads(done.stdout)["accuracy"] == 0.75


def test_adapt_is_with_examples_and_the_two_lists(make, en, family_words):
    rng = random.Random(0)
    real = [f"{word}, no. {row}" for row, word in enumerate(family_words[:300])]
    junk = ["".join(rng.choices("qwxzkj", k=9)) + " 1" for _ in range(300)]
    files = {
        "real.csv": "id;Answer\n" + "".join(f"{row};{text}\n" for row, text in enumerate(real)),
        "junk.txt": "\n".join(junk),
        "allow.txt": "# ours\nxkqzvbwp\n",
        "deny.json": '["test", "asdf"]',
    }
    options = [f"--{name.split('.')[0]}={name}" for name in files]
    expected = en.with_words(["xkqzvbwp"]).without_words(["test", "asdf"])
    found = make(files, "adapt", *options, "--column", "answer", "--false-alarms", "0.02")
    assert found == expected.with_examples(real, junk, 0.02).to_bytes()


@pytest.mark.parametrize(
    "lines",
    [
        ["test 123", "user 1"],
        ["n/a", "N/A", "and/or", "km/h"],
        ["123", "n/a"],
        ["- none", "- nothing"],
        ["#N/A", "room #b", '"quoted"', "answer: none"],
        ["no comment at all"],
    ],
)
def test_allow_and_deny_lists_are_whole_lines(make, en, lines):
    files = {"list.txt": "\ufeff# ours\r\n\r\n" + "".join(f" {line} \r\n" for line in lines)}
    assert make(files, "adapt", "--deny=list.txt") == en.without_words(lines).to_bytes()
    assert make(files, "adapt", "--allow=list.txt") == en.with_words(lines).to_bytes()


def test_lines_takes_even_comments_and_rows(make, en):
    lines = ["# a,b", "c,d"]
    found = make({"list.txt": "\n".join(lines)}, "adapt", "--lines", "--deny=list.txt")
    assert found == en.without_words(lines).to_bytes()


def test_a_slash_makes_no_hunspell_file(make):
    words = ["n/a", "I/O", "cat"]
    assert make({"list": "\n".join(words)}, "train", "list") == wf.train(words).to_bytes()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["train", "hunspell.dic"], ".aff"),
        (["train", "clean.txt", "--column", "word"], "no column 'word'"),
        (["train", "table.csv", "counts-tab.txt", "--column", "wrd"], "no column 'wrd'"),
        (["adapt"], "give --real"),
        (["adapt", "--junk", "clean.txt"], "need --real"),
        (["adapt", "--real", "table.csv"], "--column"),
        (["adapt", "--real", "clean.txt"], "too few"),
        (["adapt", "--allow", "clean.txt", "--deny", "ragged.txt"], "'apple' is in both"),
    ],
)
def test_errors_name_the_cause_and_write_nothing(tmp_path, arguments, message):
    assert message in error_line(wordclf(*arguments, "-o", tmp_path / "model", cwd=LISTS))
    assert not list(tmp_path.iterdir())
