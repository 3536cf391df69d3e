"""wordclf scan"""

import datetime
import gzip
import json
import random
from collections import Counter

import numpy as np
import pytest
from conftest import DATA, ROOT, error_line, wordclf
from processes import errors, records

import wordclf_fast as wf
from examples import run_page
from wordclf_fast.cli import main
from wordclf_fast.readers.batches.text import PIECE
from wordclf_fast.records import unknown

GOOD = b'{"id": 1, "text": "The quick brown fox"}\r\n'
BAD = b'{"id": 2, "text": "xq zzkw fox blorf blorf"}\n'


def scores_of(scan):
    columns = {key: column.tolist() for key, column in scan.to_dict().items()}
    columns["reason"] = wf.Reason.names(scan.reason).tolist()
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]


def scores_in(done):
    places = "file", "line", "page"
    return [{key: row[key] for key in row if key not in places} for row in records(done)]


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
        (4, 0),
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


@pytest.mark.parametrize(
    "broken",
    [
        b"{oops\n",
        b"[1]\n",
        b'{"body": "a"}\n',
        b'{"text": 5}\n',
        b'{"text": "caf\xe9"}\n',
        b'{"text": "a", "b": "\xe9"}\n',
    ],
)
def test_scan_reports_a_broken_record_and_goes_on(broken):
    done = wordclf("scan", "--field", "text", "--min-known", "0.9", stdin=GOOD + broken + GOOD)
    problem, tally = errors(done)
    assert "(standard input), line 2: " in problem
    assert tally == "wordclf: 3 documents read, 2 kept, 0 dropped, 1 broken"
    assert done.stdout == GOOD + GOOD


def test_good_records_come_out_after_any_number_of_broken_ones(tmp_path):
    options = ["--field", "text", "--min-known", "0.9", "--rejected", tmp_path / "rest.gz"]
    done = wordclf("scan", *options, stdin=b"{oops\n" * 50 + GOOD + BAD)
    assert done.stdout == GOOD
    assert errors(done)[-1].startswith("wordclf: 52 documents read, 1 kept, 1 dropped, 50 broken;")
    assert gzip.decompress((tmp_path / "rest.gz").read_bytes()) == b"{oops\n" * 50 + BAD


def test_records_stay_in_order_on_many_threads(en, family_words):
    rng = random.Random(1)
    texts = [" ".join(rng.choices([*family_words[:9], "xqzk"], k=n % 9 + 1)) for n in range(60_000)]
    scan = en.scan(texts)
    rows = enumerate(zip(scan.known_share, scan.tokens, strict=True), 1)
    expected = [f"{share:.4f}\t{tokens}\t(standard input):{line}" for line, (share, tokens) in rows]
    for option, form in ("--lines", str), ("--field=a.b", lambda b: json.dumps({"a": {"b": b}})):
        done = wordclf("scan", option, "--workers", 4, stdin="\n".join(map(form, texts)).encode())
        assert done.stdout.decode().splitlines() == expected


def test_annotating_changes_no_other_field(en):
    record = b'{"n": 1e400, "id": 123456789012345678901234567890, "text": "caf\\u00e9 xqzk" }'
    done = wordclf("scan", "--field", "text", "--annotate", stdin=record + b"\r\n" + GOOD[:-2])
    assert done.stdout.startswith(record[:-1] + b',"wordclf":{')
    texts = ["café xqzk", "The quick brown fox"]
    assert [row["wordclf"] for row in records(done)] == scores_of(en.scan(texts))
    again = wordclf("scan", "--field", "text", "--annotate", stdin=done.stdout)
    assert (records(again), again.stdout.count(b"wordclf")) == (records(done), 2)


def test_files_that_pass_are_not_glued_together(tmp_path):
    for name, text in {"a": "one", "b": "xqzk", "c": "\ufefftwo", "d": "zzxq\n"}.items():
        (tmp_path / name).write_bytes(text.encode())
    done = wordclf("scan", *"abcd", "--min-known", "1", "--rejected", "rest", cwd=tmp_path)
    assert (done.stdout, (tmp_path / "rest").read_bytes()) == (b"one\ntwo", b"xqzk\nzzxq\n")


def test_pages():
    text = b"one\ntwo\n\f\fxqzk\nf\xffur\n\ffive xqzk\n\f\n"
    done = wordclf("scan", "--pages", "--json", stdin=text)
    found = [(row["page"], row["words"], row["tokens"]) for row in records(done)]
    assert found == [(1, 2, 2), (2, 0, 0), (3, 0, 2), (4, 1, 2)]
    assert "line 4: the text is not valid UTF-8" in error_line(done)
    done = wordclf("scan", "--pages", "--min-known", "0.5", stdin=text)
    assert done.stdout == b"one\ntwo\n\ffive xqzk\n\f"


@pytest.mark.parametrize(
    "unit", ["an exam\uff0d\nple xqzk ", "café\u3000xqzk\u3000", "one,two,", "é"]
)
def test_a_file_in_pieces_scores_as_a_whole(en, unit, tmp_path):
    text = "a " + unit * (2 * PIECE // len(unit.encode()) + 99)
    (tmp_path / "a").write_bytes(text.encode())
    (found,) = scores_in(wordclf("scan", "--json", tmp_path / "a"))
    (expected,) = scores_of(en.scan([text]))
    assert found.pop("repeated_share") == pytest.approx(expected.pop("repeated_share"), abs=0.1)
    assert found == expected


@pytest.mark.parametrize(("option", "end"), [("--lines", b"\r\n"), ("--pages", b"\f")])
def test_a_long_document_passes_whole(option, end):
    good, bad = b"good," * PIECE + end, b"xqzk " * (PIECE // 2) + end
    done = wordclf("scan", option, "--min-known", "1", stdin=bad + good + b"one" + end)
    assert done.stdout == good + b"one" + end


def test_parquet(en, tmp_path):
    pa, pq = pytest.importorskip("pyarrow"), pytest.importorskip("pyarrow.parquet")
    texts = ["one two", "xqzk", None] * 100
    columns = {
        "page.text": pa.array(texts).dictionary_encode(),
        "meta": [text and {"body": text} for text in texts],
        "day": [datetime.date(2001, 2, 3)] * len(texts),
    }
    path = tmp_path / "a.parquet"
    pq.write_table(pa.table(columns), path, row_group_size=70)
    for field in "page.text", "meta.body":
        done = wordclf("scan", "--field", field, "--json", stdin=path.read_bytes())
        assert scores_in(done) == scores_of(en.scan(texts))
    kept = {"page.text": "one two", "meta": {"body": "one two"}, "day": "2001-02-03"}
    assert records(wordclf("scan", "--field=meta.body", "--min-known=1", path)) == [kept] * 100
    assert "no column 'text'" in error_line(wordclf("scan", "--field", "text", path))
    assert "not strings" in error_line(wordclf("scan", "--field", "day", path))
    assert "--field" in error_line(wordclf("scan", path))
    cut = path.read_bytes()[:-9]
    assert "cannot be read as Parquet" in error_line(wordclf("scan", "--field=day", stdin=cut))


def test_the_guide_runs_up_to_its_recipes(tmp_path):
    guide = (ROOT / "docs" / "corpora.md").read_text("utf-8")
    (tmp_path / "guide.md").write_text(guide[: guide.index("```python")], "utf-8")
    assert run_page(tmp_path / "guide.md", tmp_path)


@pytest.mark.parametrize("most_bytes", [1000, 1 << 30])
def test_token_counts_are_the_same_on_disk(monkeypatch, most_bytes):
    monkeypatch.setattr(unknown, "_MOST_BYTES", most_bytes)
    rng, counts = random.Random(1), unknown.TokenCounts()
    tokens = ["".join(rng.choices("ab1é\uff41😀", k=rng.randint(1, 4))) for _ in range(2000)]
    counts.add(["cut"], [])
    for start in range(0, len(tokens), 100):
        counts.add(tokens[start : start + 100], [])
    counts.add([], ["cut"])
    expected = sorted(Counter(tokens).items(), key=lambda item: (-item[1], item[0]))
    assert list(counts.by_frequency()) == expected


def test_unknown_tokens_of_a_file_in_pieces():
    done = wordclf("scan", "--unknown", stdin=b"blorf,one," * (PIECE // 4))
    assert done.stdout == b"%d\tblorf\n" % (PIECE // 4)


def test_hard_documents_score_as_they_do_in_python(en, tmp_path):
    path = DATA / "documents.jsonl"
    texts = [json.loads(line)["text"] or "" for line in path.read_bytes().splitlines()]
    for number, text in enumerate(texts):
        (tmp_path / f"{number:03}").write_bytes(text.encode())
    expected = scores_of(en.scan(texts))
    assert scores_in(wordclf("scan", "--json", "--field", "text", path)) == expected
    assert scores_in(wordclf("scan", "--json", tmp_path)) == expected


@pytest.mark.parametrize("size", [200, 256, 333])
def test_hard_documents_may_be_cut_anywhere(en, size, tmp_path, monkeypatch, capfd):
    monkeypatch.setattr("wordclf_fast.readers.batches.text.PIECE", size)
    cases = (DATA / "documents.jsonl").read_bytes().splitlines()
    text = " ".join(
        random.Random(size).choices([json.loads(c)["text"] or "" for c in cases], k=999)
    )
    (tmp_path / "a").write_bytes(text.encode())
    assert main(["scan", "--json", str(tmp_path / "a")]) == 0
    found, (expected,) = json.loads(capfd.readouterr().out), scores_of(en.scan([text]))
    del expected["repeated_share"]
    assert {key: found[key] for key in expected} == expected


def test_a_document_must_reach_both_thresholds(en):
    texts = ["The quick brown fox", "Tlie qnick brovvn fox", "zymurgy syzygy qat", "Hale Xqzk Zzyx"]
    scan, lines = en.scan(texts), "\n".join(texts).encode()
    for known, quality in (0, 0.9), (0.9, 0), (0.3, 0.3):
        done = wordclf(
            "scan", "--lines", "--min-known", known, "--min-quality", quality, stdin=lines
        )
        kept = (scan.known_share >= known) & (scan.quality >= quality)
        assert done.stdout.decode().splitlines() == np.compress(kept, texts).tolist()
        assert 0 < kept.sum() < len(texts)


def test_the_tally_counts_the_dropped_by_reason():
    texts = ["The quick brown fox", "12 34", "56", "Tlie qnick brovvn fox"]
    options = ["scan", "--lines", "--min-quality", "0.9"]
    assert wordclf(*options, stdin="\n".join(texts).encode()).stderr.decode().splitlines() == [
        "wordclf: 4 documents read, 1 kept, 3 dropped, 0 broken; "
        "dropped: 2 NO_TEXT, 1 UNKNOWN_WORDS"
    ]
    tally = wordclf(*options, stdin="\n".join([*texts, "孩子们早上去了海边"]).encode()).stderr
    assert b"1 OTHER_LANGUAGE" in tally
    assert b"--model auto" in tally
