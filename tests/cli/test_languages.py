"""wordclf scan --model auto"""

import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from conftest import error_line, wordclf

import wordclf_fast as wf
from wordclf_fast.cli import main

TEXTS = {
    "de": "Die Kinder gingen am frühen Morgen zum Fluss und kamen erst spät nach Hause.",
    "fr": "Les enfants sont allés à la rivière tôt le matin et ne sont rentrés que très tard.",
    "en": "The children walked to the river early in the morning, and came home late.",
    "und": "xqzk zzkw qqvb jjxw",
}


@pytest.fixture
def scan(tmp_path, monkeypatch, capfd):
    """It runs in this process, so that the languages are built only once."""
    pytest.importorskip("wordfreq")
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.txt").write_text("\n".join(TEXTS.values()), "utf-8")

    def run(*arguments):
        assert main(["scan", *arguments]) == 0
        return [text.splitlines() for text in capfd.readouterr()]

    return run


def test_the_language_is_printed_with_the_scores(scan):
    lines, _ = scan("--model", "auto", "--lines", "a.txt")
    assert [line.split("\t")[2:] for line in lines] == [
        [f"a.txt:{number}", code] for number, code in enumerate(TEXTS, 1)
    ]
    lines, _ = scan("--model", "auto:de,fr", "--lines", "--json", "a.txt")
    expected = wf.Multilingual(["de", "fr"]).scan(TEXTS.values())
    assert [json.loads(line)["language"] for line in lines] == ["de", "fr", "und", "und"]
    assert [json.loads(line)["quality"] for line in lines] == expected.quality.tolist()


def test_documents_are_kept_by_language_and_annotated(scan):
    pq.write_table(pa.table({"text": [*TEXTS.values(), None]}), "a.parquet")
    options = ["--model", "auto", "--field", "text", "--annotate", "--keep-language", "FR,de"]
    lines, tally = scan("a.parquet", *options, "--rejected", "rest.parquet")
    assert [json.loads(line)["wordclf"]["language"] for line in lines] == ["de", "fr"]
    rest = pq.read_table("rest.parquet")["wordclf"].to_pylist()
    assert [scores["language"] for scores in rest] == ["en", "und", "und"]
    assert tally[0].startswith("wordclf: 5 documents read, 2 kept, 3 dropped, 0 broken; dropped: ")
    assert "1 with no fault" in tally[0]
    assert "--model auto" not in tally[0]
    lines, _ = scan("--model", "auto", "--lines", "--keep-language", "und", "a.txt")
    assert lines == [TEXTS["und"]]


def test_a_long_file_has_one_language(scan, monkeypatch, tmp_path):
    monkeypatch.setattr("wordclf_fast.readers.batches.text.PIECE", 1000)
    text = "".join(f"{TEXTS['de']} Blorfq {number} " for number in range(60)) + "walked"
    (tmp_path / "long.txt").write_text(text, "utf-8")
    (line,), _ = scan("--model", "auto", "--json", "long.txt")
    expected = wf.load("de").scan([text])
    assert [json.loads(line)[key] for key in ("language", "words", "quality")] == [
        "de", expected.words[0], expected.quality[0]
    ]  # fmt: skip
    assert scan("--model", "auto", "--unknown", "long.txt")[0][0] == "60\tblorfq"


def test_unknown_tokens_are_those_of_each_language(scan):
    lines, _ = scan("--model", "auto", "--lines", "--unknown", "a.txt")
    assert [line.split("\t")[1] for line in lines] == sorted(TEXTS["und"].split())


@pytest.mark.parametrize(
    ("command", "message"),
    [
        (["scan", "--keep-language", "de"], "needs --model auto"),
        (["scan", "--model", "auto:de,xx"], "'xx' is no ready language"),
        (["scan", "--model", "auto:de", "--keep-language", "fr"], "names only de und"),
        (["classify", "--model", "auto"], "is for whole documents"),
    ],
)
def test_what_could_not_work_is_refused(command, message):
    pytest.importorskip("wordfreq")
    assert message in error_line(wordclf(*command))
