"""Workbooks, in and out. Those that are read are made here, by openpyxl and by editing its XML."""

import csv
import datetime
import gzip
import io
import json
import re
import zipfile

import openpyxl
import pytest
from conftest import error_line, wordclf
from openpyxl.styles import Font
from openpyxl.worksheet.table import Table

import wordclf_fast as wf
from wordclf_fast.readers import workbooks
from wordclf_fast.readers.workbooks.values import escaped, text_of

MASH = "xkqzvbwp"
SHEET = "xl/worksheets/sheet2.xml"
BORN = datetime.datetime(1990, 3, 1)
ROWS = [
    ["Sign-ups, spring"],
    [],
    ["id", "Name", "born", "twice"],
    [1, "Smith", BORN, "=A4*2"],
    [-2.5, MASH, BORN.replace(hour=9), "=A5*2"],
    [],
    ["007", "text:=1+1", True, "#N/A"],
    [4, 12345, None, "two\nlines"],
]
ADDED = ["verdict", "score", "reason"]
SAVED = {b"<f>A4*2</f>": b"2", b"<f>A5*2</f>": b"-5"}


def fill(sheet, rows):
    for row in rows:
        sheet.append(row)
    for cell in (cell for row in sheet for cell in row if str(cell.value).startswith("text:")):
        cell.value, cell.data_type = cell.value.removeprefix("text:"), "s"


def parts_of(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def rewrite(path, name, change):
    parts = parts_of(path)
    parts[name] = change(parts.get(name))
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for part in parts.items():
            archive.writestr(*part)


def with_saved_values(xml):
    return re.sub(rb"(<f>.*?</f>)<v(/>|></v>)", lambda f: b"%b<v>%b</v>" % (f[1], SAVED[f[1]]), xml)


@pytest.fixture
def make(tmp_path):
    """A workbook whose second sheet has the rows, after ``change`` has had that sheet."""

    def make(rows=ROWS, change=lambda sheet: None, saved=True, name="in.xlsx"):
        book = openpyxl.Workbook()
        fill(book.active, [["Read me first"]])
        fill(sheet := book.create_sheet("Answers"), rows)
        change(sheet)
        book.save(path := tmp_path / name)
        if saved:
            rewrite(path, SHEET, with_saved_values)
        return path

    return make


def values(path, **settings):
    sheet = openpyxl.load_workbook(path, **settings).worksheets[-1]
    return [list(row) for row in sheet.iter_rows(values_only=True)]


def printed(done, delimiter=","):
    assert done.returncode == 0, done.stderr
    return list(csv.reader(io.StringIO(done.stdout.decode(), newline=""), delimiter=delimiter))


def classified(path, *options, name="out.xlsx", notes=""):
    done = wordclf("classify", path, "--column", "name", "-o", path.parent / name, *options)
    assert done.returncode == 0, done.stderr
    assert re.search(notes, done.stderr.decode()) if notes else not done.stderr
    return path.parent / name


def results(clf, text):
    score = round(float(clf.plausibility([text])[0]), 2)
    verdict, reason = wf.Verdict(clf.classify([text])[0]), wf.Reason(clf.reasons([text])[0])
    return [verdict.name, score if score == score else None, reason.name]


@pytest.mark.filterwarnings("ignore:Unknown extension")
def test_the_whole_workbook_gains_columns_and_loses_nothing(en, make):
    def dress(sheet):
        sheet["D3"].font = Font(bold=True)
        sheet["C4"].number_format = "dd/mm/yy"
        sheet.merge_cells("A1:K1")

    rewrite(path := make(change=dress), "xl/slicers/slicer1.xml", lambda _: b"<slicers/>")
    sparklines = b'<extLst><ext uri="x"><x:lines xmlns:x="urn:x"/></ext></extLst></worksheet>'
    rewrite(path, SHEET, lambda xml: xml.replace(b"</worksheet>", sparklines))
    before, after = parts_of(path), parts_of(out := classified(path))
    assert after.pop(SHEET).endswith(sparklines)
    old_cells = re.findall(rb"<c .*?</c>", before.pop(SHEET), re.DOTALL)
    assert after == before
    assert len(old_cells) == 20
    assert all(cell in parts_of(out)[SHEET] for cell in old_cells)

    sheet = openpyxl.load_workbook(out, read_only=True)["Answers"]
    none = [None] * len(ADDED)
    judged = [results(en, text) for text in ("Smith", MASH, "=1+1", "12345")]
    assert [list(row[4:]) for row in sheet.values] == [
        *(none, none, ADDED, *judged[:2], none, *judged[2:])
    ]
    assert (sheet["E3"].font.b, sheet["E4"].font.b) == (True, False)


@pytest.mark.parametrize(("name", "delimiter"), [("-", ","), ("o.csv", ","), ("o.tsv", "\t")])
def test_as_text_it_is_the_same_table_with_no_formula(make, tmp_path, name, delimiter):
    done = wordclf("classify", make(), "--column", "name", "-o", name, cwd=tmp_path)
    done.stdout = done.stdout or (tmp_path / name).read_bytes()
    rows = printed(done, delimiter)
    assert [row[:5] for row in rows] == [
        ["Sign-ups, spring", "", "", ""],
        ["", "", "", ""],
        ["id", "Name", "born", "twice", "verdict"],
        ["1", "Smith", "1990-03-01", "2", "WORD"],
        ["-2.5", MASH, "1990-03-01 09:00:00", "-5", "JUNK"],
        ["", "", "", ""],
        ["007", "'=1+1", "TRUE", "#N/A", "NO_LETTERS"],
        ["4", "12345", "", "two\nlines", "NO_LETTERS"],
    ]


def test_some_rows_make_a_new_workbook_of_values(en, make, tmp_path):
    def dress(sheet):
        sheet["C5"].number_format, sheet["B5"].font = "dd/mm/yy", Font(italic=True)
        sheet.column_dimensions["C"].width = 30

    options = "--only", "JUNK", "--rejected", tmp_path / "rest.xlsx"
    out = classified(make(change=dress), *options, notes="out.xlsx gets only some rows")
    assert values(out)[2:] == [
        [*ROWS[2], *ADDED],
        [-2.5, MASH, BORN.replace(hour=9), -5, *results(en, MASH)],
    ]
    sheet = openpyxl.load_workbook(out)["Answers"]
    assert (sheet["A1"].value, sheet["C4"].number_format) == (ROWS[0][0], "dd/mm/yy")
    assert (sheet["B4"].font.i, sheet.column_dimensions["C"].width) == (True, 30)
    rest = openpyxl.load_workbook(tmp_path / "rest.xlsx")["Answers"]
    assert [row[0] for row in rest.values][3:] == [1, None, "007", 4]
    assert [(cell.value, cell.data_type) for cell in rest[6][1:4]] == [
        ("=1+1", "s"),
        (True, "b"),
        ("#N/A", "e"),
    ]


def test_a_delimited_table_becomes_cells_of_text(en, tmp_path):
    path = tmp_path / "in.csv"
    path.write_bytes(b'\xef\xbb\xbfTitle\r\nid;name\r\n007;=1+1\r\n\r\n#N/A;"a;b\x01"\r\n8\r\n')
    sheet = openpyxl.load_workbook(classified(path)).active
    assert [list(row[:3]) for row in sheet.values] == [
        ["Title", None, None],
        ["id", "name", "verdict"],
        ["007", "=1+1", "NO_LETTERS"],
        [None, None, None],
        ["#N/A", "a;b_x0001_", results(en, "a;b\x01")[0]],
        ["8", None, results(en, "")[0]],
    ]
    assert {cell.data_type for row in sheet for cell in row[:3] if cell.value} == {"s"}


def test_a_broken_row_is_rejected_whole_and_a_long_cell_is_not_cut(tmp_path):
    options = "classify", "--column", "b", "-o", "out.xlsx", "--rejected", "rest.xlsx"
    assert "3 cells" in error_line(wordclf(*options, stdin=b"a,b\n1,2,3\n", cwd=tmp_path))
    assert values(tmp_path / "rest.xlsx")[1][:2] == ["1,2,3", None]
    done = wordclf(*options, stdin=b"a,b\n1," + b"cat " * 9000, cwd=tmp_path)
    assert "32,767 characters" in error_line(done)


@pytest.mark.parametrize("options", [(), ("--only", "JUNK")])
def test_a_name_that_looks_like_a_formula_stays_text(make, tmp_path, options):
    path = make([["text:=1+1", "name", "<a&b>"], [MASH, MASH, MASH]])
    out = classified(path, "--column==1+1", "--column=<a&b>", *options, notes="|")
    header, row = openpyxl.load_workbook(out)["Answers"]
    assert (header[-1].value, row[-1].value) == ("junk_columns", "name;=1+1;<a&b>")
    assert "=1+1_verdict" in [cell.value for cell in header]
    assert "f" not in {cell.data_type for cell in header + row}
    header, row = printed(wordclf("classify", path, "--column==1+1", "--column=name", *options))
    assert (header[0], header[3], row[-1]) == ("'=1+1", "'=1+1_verdict", "'=1+1;name")


def test_the_sheet_is_the_first_that_has_the_column_or_the_one_that_is_named(make):
    def add_more(sheet):
        fill(hidden := sheet.parent.create_sheet("Lists"), [["name"], ["hidden"]])
        hidden.sheet_state = "hidden"
        fill(sheet.parent.create_sheet("Autumn"), [["Title"], [None], ["name"], ["pear"]])

    command = "classify", make([["name"], ["apple"]], add_more), "--column", "name"
    done = wordclf(*command)
    assert printed(done)[-1][0] == "apple"
    assert re.fullmatch(rb"wordclf: note: .*'Answers'.* not \['Autumn'\].*\n", done.stderr)
    for sheet, word in ("autumn", "pear"), ("3", "hidden"):
        done = wordclf(*command, "--sheet", sheet)
        assert (printed(done)[-1][0], done.stderr) == (word, b"")
    assert "no sheet 'May': its sheets are" in error_line(wordclf(*command, "--sheet", "May"))
    assert "no column 'town'" in error_line(wordclf(*command, "--column", "town"))


def test_added_columns_stand_clear_of_all_else_and_are_shown(make):
    def dress(sheet):
        sheet["C3"] = "a stray note"
        sheet.merge_cells("C3:D3")
        for place in "E2", "F2", "Z2", "A900":
            sheet[place].font = Font(bold=True)
        sheet.column_dimensions.group("D", "Z", hidden=True)

    out = classified(make([["name", "verdict"], ["cat", "old"]], dress))
    sheet = openpyxl.load_workbook(out)["Answers"]
    assert [sheet[place].value for place in ("E1", "E2", "C3")] == [
        "verdict_2",
        "WORD",
        "a stray note",
    ]
    assert sheet["Z2"].font.b
    assert re.findall(rb'<c r="(\w)2"', parts_of(out)[SHEET]) == [
        letter.encode() for letter in "AB" + "EFG"[: len(ADDED)] + "Z"
    ]
    hidden = [(span.min, span.max) for span in sheet.column_dimensions.values() if span.hidden]
    assert hidden == [(4, 4), (5 + len(ADDED), 26)]


def test_filters_and_tables_take_the_added_columns_in(make):
    rows, area = [["id", "name"], [1, "cat"], [2, MASH]], f"A1:{'BCDE'[len(ADDED)]}3"
    path = make(rows, lambda sheet: setattr(sheet.auto_filter, "ref", "A1:B3"))
    assert openpyxl.load_workbook(classified(path))["Answers"].auto_filter.ref == area
    path = make(rows, lambda sheet: sheet.add_table(Table(displayName="T", ref="A1:B3")))
    table = openpyxl.load_workbook(classified(path))["Answers"].tables["T"]
    assert (table.ref, table.autoFilter.ref, table.column_names) == (area, area, rows[0] + ADDED)
    with_totals = Table(displayName="T", ref="A1:B3", totalsRowCount=1)
    classified(make(rows, lambda sheet: sheet.add_table(with_totals)), notes="outside the table")


@pytest.mark.parametrize(
    "change",
    [
        lambda xml: re.sub(rb'<dimension ref="[^"]*"', b'<dimension ref="A1"', xml),
        lambda xml: re.sub(rb"<dimension [^>]*>", b"", xml),
        lambda xml: re.sub(rb' r="\w+"', b"", xml),
        lambda xml: re.sub(rb"(</?)(?=\w)", rb"\1x:", xml).replace(b"xmlns=", b"xmlns:x="),
        lambda xml: re.sub(rb"(<row|<c |</row)", rb"\n  \1", xml),
        lambda xml: xml.decode().encode("utf-16"),
    ],
    ids=["wrong size", "no size", "no references", "prefixes", "indented", "UTF-16"],
)
def test_xml_as_other_programs_write_it(make, change):
    path = make([["id", "name"], *([at, f"café{'x' * (at % 9)}"] for at in range(700))])
    expected = values(classified(path))
    rewrite(path, SHEET, change)
    assert values(classified(path)) == expected


def test_many_batches_from_a_pipe_to_an_archive(en, make, tmp_path):
    names = [MASH if at % 7 == 0 else "cat" for at in range(9000)]
    data = gzip.compress(make([["name"], *([name] for name in names)]).read_bytes())
    wordclf("classify", "--column", "name", "-o", tmp_path / "out.xlsx.gz", stdin=data)
    found = values(io.BytesIO(gzip.decompress((tmp_path / "out.xlsx.gz").read_bytes())))
    assert [row[1] for row in found[1:]] == wf.Verdict.names(en.classify(names)).tolist()


def test_a_formula_with_no_saved_value_is_not_taken_for_empty(make):
    path = make(saved=False)
    done = wordclf("classify", path, "--column", "name")
    assert printed(done)[3][3] == ""
    assert re.fullmatch(rb"wordclf: note: .* such as D4 .* no saved value.*\n", done.stderr)
    done = wordclf("classify", path, "--column", "twice", "-o", path.parent / "out.xlsx")
    assert (done.returncode, done.stderr.count(b"no saved value")) == (2, 2)
    assert values(path.parent / "out.xlsx")[3][3:5] == ["=A4*2", None]


def test_the_other_commands_read_a_column(make):
    path = make([["Cases"], ["word", "label"], ["a clean, short page", True], [MASH, False]])
    assert wf.read_words(path, column="word").tolist() == ["a clean, short page", MASH]
    scores = printed(wordclf("scan", path, "--field", "word"), "\t")
    assert scores == [["1.0000", "4", f"{path}:3"], ["0.0000", "1", f"{path}:4"]]
    wordclf("scan", path, "--field", "word", "--annotate", "-o", path.parent / "out.xlsx")
    _, header, row, _ = values(path.parent / "out.xlsx")
    assert row[header.index("wordclf_tokens")] == 4
    evaluated = json.loads(wordclf("evaluate", path, "--json").stdout)
    assert (evaluated["cases"], evaluated["accuracy"]) == (2, 0.5)
    options = "--column", "word", "--sheet", "Answers", "-o", path.parent / "m.wclf"
    assert wordclf("adapt", "--allow", path, *options).returncode == 0
    assert MASH in wf.load(path.parent / "m.wclf")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("in.xlsx", "name a workbook's column with --column"),
        ("in.xlsx --column name -o old.jsonl", "written as CSV, tab-separated text or a workbook"),
        ("in.jsonl --column name -o old.xlsx", "would be written as JSON Lines"),
        ("in.xlsx --column name -o old.xlsm", "end its name in .xlsx"),
        ("in.xlsx --column name -o in.xlsx", "would be overwritten"),
        ("cut.xlsx --column name -o old.xlsx", "cannot be read as an XLSX workbook"),
        ("wide.xlsx --column name -o old.xlsx", "limit of 100,000,000 cells"),
        ("in.xlsx in.xlsx --column name -o out.xlsx", "written whole and alone"),
    ],
)
def test_what_cannot_be_done_is_refused(make, tmp_path, arguments, message):
    (tmp_path / "cut.xlsx").write_bytes(make().read_bytes()[:-200])
    make(name="wide.xlsx")
    stray = b'<row r="90000"><c r="XFD90000"><v>1</v></c></row></sheetData>'
    rewrite(tmp_path / "wide.xlsx", SHEET, lambda xml: xml.replace(b"</sheetData>", stray))
    older = [tmp_path / name for name in ("in.jsonl", "old.jsonl", "old.xlsx", "old.xlsm")]
    for path in older:
        path.write_bytes(b'{"name": "cat"}')
    assert message in error_line(wordclf("classify", *arguments.split(), cwd=tmp_path))
    assert {path.read_bytes() for path in older} == {b'{"name": "cat"}'}


def test_macros_stay_under_their_own_suffix(make):
    types = openpyxl.xml.constants
    path = make(name="in.xlsm")
    rewrite(path, "[Content_Types].xml", lambda xml: xml.decode().replace(types.XLSX, types.XLSM))
    rewrite(path, "xl/vbaProject.bin", lambda _: b"macros")
    assert parts_of(classified(path, name="out.xlsm"))["xl/vbaProject.bin"] == b"macros"
    done = wordclf("classify", path, "--column", "name", "-o", path.parent / "out.xlsx")
    assert "end its name in .xlsm" in error_line(done)


def test_damage_is_found_even_in_a_part_that_is_only_copied(make):
    with zipfile.ZipFile(path := make(), "a") as archive:
        archive.writestr("xl/media/logo.png", b"a picture")
    path.write_bytes(path.read_bytes().replace(b"a picture", b"a fixture"))
    done = wordclf("classify", path, "--column", "name", "-o", path.parent / "out.xlsx")
    assert "logo.png is damaged" in error_line(done)


def test_the_limit_is_on_the_unpacked_size(make, monkeypatch):
    rewrite(path := make(), "xl/media/blank.bmp", lambda _: bytes(1 << 20))
    monkeypatch.setattr(workbooks, "LARGEST", 1 << 20)
    with pytest.raises(ValueError, match="unpacks to more than the limit"):
        wf.read_words(path, column="name")


def test_a_duration_is_in_hours():
    durations = datetime.timedelta(1, 3723), datetime.timedelta(minutes=-5)
    assert list(map(text_of, durations)) == ["25:02:03", "-0:05:00"]


def test_a_note_says_that_a_new_workbook_lacks_links(tmp_path):
    book = openpyxl.Workbook()
    fill(book.active, [["name"], [MASH]])
    book.save(path := tmp_path / "in.xlsx")
    classified(path, "--only", "JUNK")
    book.active["A2"].hyperlink = "terms.pdf"
    book.save(path)
    classified(path, "--only", "JUNK", notes="no formulas, links")


@pytest.mark.parametrize("text", ["a\x01\x1fb", "_x0041_", "snake_x_case", "\uffff😀"])
def test_escapes_are_undone(text):
    assert text_of(escaped(text)) == text
    assert text_of("a_x000D_\n_xD83D__xDE00_") == "a\r\n😀"
