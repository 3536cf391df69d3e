"""What ``wordclf report`` writes, read without a browser."""

import json
import random
import shlex
import subprocess
from collections import Counter
from itertools import accumulate

import lxml.html
import numpy as np
import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from conftest import error_line, wordclf
from processes import errors, posix_only
from report_inputs import MARKUP, SENTENCE, documents, values, write_corpus, write_table

import wordclf_fast as wf
from wordclf_fast.report.commands import quoted_for_posix, quoted_for_windows
from wordclf_fast.report.sampling import Commonest
from wordclf_fast.report.scale import Scale


@pytest.fixture
def report(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def make(*arguments, status=0, stdin=b""):
        done = wordclf("report", "-o", "report.html", *arguments, stdin=stdin)
        assert done.returncode == status, done.stderr
        return lxml.html.fromstring((tmp_path / "report.html").read_text("utf-8"))

    return make


def thresholds(page):
    return list(map(float, json.loads(page.body.get("data-thresholds"))))


def under_each(element):
    return list(accumulate(json.loads(element.get("data-histogram"))))[:-1]


def rows_of(page, table):
    """Each row's name, and its number of documents."""
    rows = page.xpath(f"//table[@id='{table}']/tbody/tr")
    return {row.findtext("th/bdi"): int(row.findtext("td").replace(",", "")) for row in rows}


def samples(page):
    """Each one's quality, place and text."""
    return [
        (float(it.findtext("p/b")), it.find("p/small").text_content(), it[1].text_content())
        for it in page.find_class("sample")
    ]


def words(page):
    labels = page.find_class("words")[0]
    return {it.findtext("bdi"): int(it.findtext("small").replace(",", "")) for it in labels}


def command(page):
    return page.get_element_by_id("command").text_content()


def listed(column):
    return json.loads(column.findtext("script"))


@pytest.mark.parametrize("start", [0, 0.07, 0.855, 0.8000001, 1 / 3, 1])
def test_a_score_on_an_edge_is_binned_as_the_command_compares_it(start):
    scale = Scale(0, 1, step=0.01, tick=0.1, start=start)
    edges = np.array(list(map(float, scale.labels)), np.float32)
    scores = np.concatenate([np.nextafter(edges, -2), edges, np.nextafter(edges, 2)])
    for at, label in enumerate(scale.labels):
        assert ((scale.bins(scores) > at) == (scores >= float(label))).all()
    assert edges[scale.start] == np.float32(start)
    assert {"0.00", "0.07", "0.85", "0.86", "1.00"} < set(scale.labels)


def test_counts_and_samples_of_a_corpus(report, tmp_path, en):
    texts = [*documents(9000), None, ""]
    write_corpus(tmp_path / "a.jsonl", texts)
    page, scan = report("a.jsonl", "--field", "text"), en.scan(texts)
    assert under_each(page.find(".//section")) == [
        (scan.quality < t).sum() for t in thresholds(page)
    ]
    reasons = Counter(wf.Reason.names(scan.reason))
    assert sorted(rows_of(page, "reasons").values()) == sorted(reasons.values())
    found = samples(page)
    assert len(found) > 150
    for quality, place, text in found:
        row, is_excerpt = int(place.split()[2]) - 1, place.endswith("(excerpt)")
        assert text in texts[row] if is_excerpt else text == (texts[row] or "Blank.")
        assert 0 <= scan.quality[row] - np.float32(quality) < 0.00101
    assert samples(report("a.jsonl", "--field", "text", "--workers", 1)) == found


def test_unknown_words_are_counted_as_scan_counts_them(report, tmp_path):
    write_corpus(tmp_path / "a.jsonl", [*documents(300), "See www.example.com, x or (cid:3)."] * 2)
    printed = wordclf("scan", "a.jsonl", "--field", "text", "--unknown").stdout.decode()
    counts = {word: int(count) for count, word in map(str.split, printed.splitlines())}
    shown = words(report("a.jsonl", "--field", "text"))
    assert len(shown) == 240
    assert shown.items() <= counts.items()
    assert max(count for word, count in counts.items() if len(word) > 1) == max(shown.values())


def test_a_large_corpus_has_its_words_estimated_from_all_of_it(report, tmp_path):
    early, late = f"{SENTENCE} kubectl\n{SENTENCE}\n", f"{SENTENCE} zorglub\n{SENTENCE}\n"
    (tmp_path / "a.txt").write_text(early * 10_000 + late * 80_000)
    page = report("a.txt", "--lines")
    assert words(page) == pytest.approx({"kubectl": 10_000, "zorglub": 80_000}, rel=0.15)
    assert "estimates" in page.text_content()


def test_the_commonest_items_outlast_any_number_of_rare_ones():
    counts = Commonest(10)
    for start in range(0, 1000, 10):
        counts.add(["common", "common", *range(start, start + 10)])
    assert counts.most_common()[0] == ("common", 200)
    assert counts.has_forgotten
    assert len(counts.most_common()) <= 20


def test_files_pages_and_a_long_document(report, tmp_path):
    (tmp_path / "in").mkdir()
    for number in range(103):
        (tmp_path / "in" / f"{number}.txt").write_text(f"{SENTENCE}\f{SENTENCE}")
    (tmp_path / "in" / "long.txt").write_text("Clean.\f" + f"{SENTENCE} tlie qnick\n" * 30_000)
    page = report("in")
    files = rows_of(page, "files")
    assert (len(files), sum(files.values()), files["4 more"]) == (101, 104, 4)
    assert next(iter(files)).endswith("long.txt")
    assert words(page)["qnick"] > 20_000
    _, place, text = samples(report("in", "--pages"))[0]
    assert place.endswith("long.txt, page\xa02 (excerpt)")
    assert "tlie qnick↵" in text


def test_a_page_that_would_join_its_own_input_is_noted(tmp_path):
    (tmp_path / "a.txt").write_text(SENTENCE)
    done = wordclf("report", ".", "-o", "report.html", cwd=tmp_path, check=True)
    assert b"note: report.html is in .; move it" in done.stderr


def test_an_excerpt_shows_the_damage_that_the_opening_lacks(report):
    text = f"{SENTENCE} " * 20 + "Tlie qnick brovvn fox. " * 10
    ((_, _, shown),) = samples(report(stdin=text.encode()))
    assert "brovvn" in shown


def test_parquet_has_rows_and_the_command_keeps_its_format(report, tmp_path):
    pq.write_table(pa.table({"text": [None, "tlie fox"]}), tmp_path / "a.parquet")
    (tmp_path / "kept.parquet").touch()
    page = report("a.parquet", "--field", "text")
    assert [place for _, place, _ in samples(page)] == [f"a.parquet, row\xa0{n}" for n in (1, 2)]
    assert command(page) == "wordclf scan a.parquet --field text -o kept_2.parquet --min-quality "


def test_a_workbook_is_read_on_the_sheet_that_is_named(report, tmp_path):
    book = openpyxl.Workbook()
    for sheet, cell in (book.active, "table"), (book.create_sheet("Second"), "sdfghjk"):
        for row in ["id", "a"], [1, cell], [2, 1999]:
            sheet.append(row)
    book.save(tmp_path / "a.xlsx")
    page = report("a.xlsx", "--column", "a", "--sheet", "Second")
    assert [value[2] for value in listed(page.find_class("column")[0])] == ["sdfghjk"]
    assert command(page).endswith("--sheet Second -o flagged.xlsx --junk-below ")
    assert (0, "a.xlsx, row\xa03", "1999") in samples(report("a.xlsx", "--field", "a"))


def test_the_command_repeats_the_options_for_reading(report, tmp_path):
    (tmp_path / "a.tsv").write_text("id\ttext\n1\tcafé\n", "cp1252")
    options = "--model en-64k --encoding cp1252 --delimiter tab"
    page = report("a.tsv", "--column", "text", *options.split())
    expected = f"a.tsv --column text --only JUNK {options} -o flagged.tsv --junk-below "
    assert command(page) == f"wordclf classify {expected}"


@posix_only
def test_any_word_survives_the_shell():
    rng = random.Random(0)
    signs = "a \t\n\r'\"\\$`!*?~#;&|<>(){}é\x1b\u202e\udcff"
    given = ["".join(rng.choices(signs, k=rng.randrange(6))) for _ in range(500)]
    line = f"printf '%s\\0' {' '.join(map(quoted_for_posix, given))}"
    assert line.isprintable()
    printed = subprocess.check_output(["bash", "-c", line]).decode(errors="surrogateescape")
    assert printed.split("\0")[:-1] == given
    assert shlex.split(quoted_for_posix("it's")) == ["it's"]


@pytest.mark.parametrize(
    ("word", "quoted"),
    [
        (r"C:\data\a.csv", r"C:\data\a.csv"),
        ("my data\\", r'"my data\\"'),
        ('a "b" & c', '"a ""b"" & c"'),
        ("%PATH%", '""^%"PATH"^%""'),
    ],
)
def test_quoting_for_windows(word, quoted):
    assert quoted_for_windows(word) == quoted


@pytest.mark.parametrize("start", [0, -3.3, 8.875])
def test_counts_and_values_of_a_table(report, tmp_path, en, start):
    cells = [*values(1000), "pаypal", "test test", "11111111", "qwerty", "ha " * 40, MARKUP]
    columns = {"a": cells[::2], "b": cells[1::2]}
    write_table(tmp_path / "a.csv", columns)
    page = report("a.csv", "--column", "a", "--column", "b", "--junk-below", start)
    scale, junk = thresholds(page), {}
    for (name, texts), column in zip(columns.items(), page.find_class("column"), strict=True):
        reasons = np.array([en.reasons(texts, junk_below=threshold) for threshold in scale])
        junk[name] = np.array([en.classify(texts, junk_below=t) == wf.Verdict.JUNK for t in scale])
        assert under_each(column) == junk[name].sum(axis=1).tolist()
        expected = [(reasons == code).sum(axis=1).tolist() for code in np.unique(reasons)[1:]]
        assert sorted(map(under_each, column.xpath(".//tbody/tr"))) == sorted(expected)
        flagged = Counter(np.array(texts)[junk[name][scale.index(start)]].tolist())
        shown = {text: times for _, score, text, _, times, _ in listed(column) if score < start}
        assert shown == {text.strip(): times for text, times in flagged.items()}
    assert under_each(page.find(".//section")) == (junk["a"] | junk["b"]).sum(axis=1).tolist()


def test_plain_values(report):
    (column,) = report("--values", stdin=b"sdfgh,jk\nsdfgh,jk\ntable\n").find_class("column")
    assert [(text, times) for _, _, text, _, times, _ in listed(column)] == [("sdfgh,jk", 2)]


@pytest.mark.parametrize("unit", ["--field", "--column"])
def test_a_page_stays_small_whatever_the_data_holds(report, tmp_path, unit):
    rng = random.Random(0)
    texts = ["".join(rng.choices("&'<>", k=700)) + text for text in documents(3000)]
    texts += [f"{text} " + "' xq \" zk " * rng.randrange(40) for text in documents(3000)]
    write_corpus(tmp_path / "a.jsonl", [text + "xkqzv" * rng.randrange(9) for text in texts])
    report("a.jsonl", unit, "text")
    assert 100_000 < (tmp_path / "report.html").stat().st_size < 3_000_000


def test_broken_records_and_missing_files_are_owned_up_to(report, tmp_path):
    (tmp_path / "a.jsonl").write_text('{"text": "fine"}\n' + '{"text": 1}\n' * 25)
    page = report("a.jsonl", "absent", "--field", "text", status=2)
    assert [page.get_element_by_id(name).text for name in ("read", "broken")] == ["26", "25"]
    unread, broken = page.iter("details")
    assert unread.findtext("ul/li/bdi") == "absent"
    assert len(broken.find("ul")) == 20
    assert (
        broken.find("ul/li").text_content() == "a.jsonl, line 2: the field 'text' is not a string"
    )


@pytest.mark.parametrize(
    ("data", "arguments", "message"),
    [
        (b"", [], "holds no documents,"),
        (b"\n \n", ["--lines"], "holds no documents,"),
        (b'{"text": 1}\n{"text"\n', ["--field", "text"], "holds no documents that could be read,"),
        (b"id,a\n", ["--column", "a"], "holds no values,"),
        (b"id,a\n1,\n", ["--column", "a"], "holds no values,"),
        (b"id,a\n1,b\n", ["--column", "c"], "holds no values that could be read,"),
    ],
)
def test_with_nothing_to_show_an_older_page_stays(tmp_path, data, arguments, message):
    (page := tmp_path / "report.html").write_text("older")
    last = errors(wordclf("report", "-o", page, *arguments, stdin=data))[-1]
    assert last == f"wordclf: (standard input) {message} so no report was written"
    assert page.read_text() == "older"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("a.html", "-o"),
        ("a.html -o a.html", "would be overwritten"),
        ("a.html -o data.csv", "is a web page"),
        ("a.html -o absent/b.html", "cannot write"),
        ("-o b.html --column a --field a", "not allowed with"),
        ("-o b.html --column a --model auto", "whole documents"),
        ("-o b.html --column a --min-quality 0.5", "take --junk-below"),
        ("-o b.html --column a --junk-below nan", "must be from"),
        ("-o b.html --junk-below 1", "take --min-quality"),
        ("-o b.html --min-quality 80", "share from 0 to 1"),
        ("-o b.html --delimiter ;", "--delimiter needs"),
    ],
)
def test_bad_options_are_named(tmp_path, arguments, message):
    (tmp_path / "a.html").write_text("<p>A page.</p>")
    assert message in error_line(wordclf("report", *arguments.split(), cwd=tmp_path))
