"""OCR files, TEI, HTML and other XML are read as their text."""

import gzip
import random

import pytest
from conftest import DATA, error_line, run_python, wordclf
from processes import errors

from wordclf_fast.readers import markup
from wordclf_fast.readers.files import Input

PAGES = "The parlia-\nment & café\n\fxqzk met\n\f"
SAMPLES = ["alto.xml", "page.hocr", "abbyy.xml", "tei.xml"]


@pytest.fixture
def read(tmp_path):
    """The text of some markup, or None if it is left as it is."""

    def text(content, name="file", encoding=None, block=1 << 20):
        data = content.encode() if isinstance(content, str) else content
        (tmp_path / name).write_bytes(data)
        text_of, blocks = markup.recognise(Input(tmp_path / name, encoding))
        whole = b"".join(blocks)
        if not text_of:
            assert whole == data
            return None
        blocks = [whole[at : at + block] for at in range(0, len(whole), block)]
        return b"".join(text_of(blocks)).decode()

    return text


def sample(name):
    return (DATA / "ocr" / name).read_text("utf-8")


@pytest.mark.parametrize("name", SAMPLES)
def test_the_command_scores_the_text_and_keeps_the_file(name):
    path = DATA / "ocr" / name
    score = wordclf("scan", path).stdout.split(b"\t")[:-1]
    assert score == wordclf("scan", stdin=PAGES.encode()).stdout.split(b"\t")[:-1] != []
    assert wordclf("scan", "--pages", "--min-known=0", path).stdout.decode() == PAGES
    assert wordclf("scan", "--min-known", "0.7", path).stdout == path.read_bytes()


@pytest.mark.parametrize("name", SAMPLES)
def test_files_as_people_save_them(read, name):
    text = sample(name)
    assert read(text, block=1) == PAGES
    assert read(gzip.compress(text.encode())) == PAGES
    for start in "\ufeff", "\n\n  \n", " " * 2000, "\ufeff\r\n \r\n":
        assert read(start + text.replace("\n", "\r\n")) == PAGES
    assert read(text.encode("utf-16"), encoding="utf-16") == PAGES
    assert read(text.removeprefix('<?xml version="1.0" encoding="UTF-8"?>\n')) == PAGES


def equiv(text, index=""):
    return f"<TextEquiv {index}><PlainText>no</PlainText><Unicode>{text}</Unicode></TextEquiv>"


def element(name, *children, **attributes):
    listed = " ".join(f'{key}="{value}"' for key, value in attributes.items())
    return f"<{name} {listed}>\n  {' '.join(children)}\n</{name}>"


def page_xml(*children):
    metadata = "<Metadata><Creator>Nobody</Creator></Metadata>"
    namespace = "http://schema.primaresearch.org/PAGE/gts/pagecontent/2019-07-15"
    return element("PcGts", metadata, element("Page", *children), xmlns=namespace)


def test_page_xml_gives_one_level(read):
    glyphs = element("Word", *(element("Glyph", equiv(letter)) for letter in "by"))
    lines = [
        element("TextLine", element("Word", equiv("no")), equiv("a line, whole")),
        element("TextLine", equiv("no", 'index="10"'), equiv("main &amp; best", 'index="2"')),
        element("TextLine", glyphs, element("Word", equiv("words")), equiv("")),
    ]
    regions = [
        element("TextRegion", *lines, equiv("no")),
        element("TextRegion", element("TextLine"), equiv("only the\nregion")),
    ]
    assert read(page_xml(*regions)) == "a line, whole\nmain & best\nby words\nonly the\nregion\n\f"
    assert read(page_xml()) == "\f"


def test_page_xml_is_in_reading_order(read):
    def region(name):
        return element("TextRegion", element("TextLine", equiv(name)), equiv(name), id=name)

    def ref(name, index):
        return element("RegionRefIndexed", regionRef=name, index=index)

    inner = element("OrderedGroupIndexed", ref("c", 1), ref("b", 0), index=2)
    order = element("OrderedGroup", ref("table", 10), inner, ref("gone", 3), ref("a", 1))
    page = page_xml(
        element("ReadingOrder", order),
        element("Layers", element("Layer", element("RegionRef", regionRef="a"))),
        region("unlisted"),
        element("TableRegion", region("d"), region("e"), id="table"),
        element("TextRegion", region("c"), region("b"), equiv("b c")),
        region("a"),
    )
    assert read(page) == "a\nb\nc\nd\ne\nunlisted\n\f"


@pytest.mark.parametrize(
    ("word", "line"),
    [("सरका", "सरका-"), ("cafe\u0301", "cafe\u0301-"), ("parlia-", "parlia-"), ("ver¬", "ver¬")],
)
def test_alto_ends_a_broken_word_with_one_hyphen(read, word, line):
    alto = f'<alto><TextLine><String CONTENT="{word}"/><HYP CONTENT="-"/></TextLine></alto>'
    assert read(alto) == f"{line}\n"


@pytest.mark.parametrize(
    ("content", "text"),
    [
        (
            "<html><h1>One</h1>t<b>w</b>o\n  three<br>four<p>five</p>six",
            "One\ntwo three\nfour\nfive\nsix\n",
        ),
        ("<!-- saved -->\n<HTML><TITLE>no</TITLE><script>'<p>no'</script>yes<!-- no -->", "yes\n"),
        ("<html><h2 id=timestep>Time step</h2>", "Time step\n"),
        ("<html><table><tr><td>a<td>b<tr><td>c</table>", "a b\nc\n"),
        ("<html><pre>parlia-\n<b>ment\nsat</b></pre>", "parlia-\nment\nsat\n"),
        ("<html>a <![foo]> b &nosuch; &lt;", "a b &nosuch; <\n"),
        ("<!doctype html><p>one</p></html>\n<!-- cached -->\n", "one\n"),
        ('  \n<div class="page ocr_page"><span class="x ocr_line">a</span></div>', "a\n\f"),
        ("<div><div class='ocr_page'></div><div class='ocr_page'>b</div></div>", "\fb\n\f"),
        (
            "<TEI.2><text>front<pb/>a<note>b</note><corr>c</corr></text></TEI.2>",
            "front\n\fa\nb\nc\n\f",
        ),
        (
            '<?xml version="1.0"?><m>no<a:alto xmlns:a="x"><a:String CONTENT="a"/></a:alto></m>',
            "a\n",
        ),
        (
            '<?xml version="1.0"?><r><a x="no">one</a><b>two\n<![CDATA[3 < 4]]></b></r>',
            "one two\n3 < 4\n",
        ),
    ],
)
def test_layout(read, content, text):
    assert read(content) == text


@pytest.mark.parametrize(
    "text",
    [
        "<!-- badges -->\n# Title\n\nSome *Markdown* about <html> and <alto> files\n",
        '<div align="center">\n\n# Title\n</div>\n\n`<div class="ocr_page">` starts a page\n',
        "<p>One record</p>\n<div>and another</div>\n",
        "<html><p>One page</p></html>\n<html><p>a line</p></html>\n",
        '<doc id="1">\nAn article & more\n</doc>\n<doc id="2">\n',
        "<ann> a chat\n<bob> between two\n",
        "<3 you\n",
        "",
    ],
)
def test_text_that_only_starts_like_markup_is_left_alone(read, text):
    assert read(text) is None


def test_a_name_marks_what_has_no_declaration(read):
    assert read("Some <b>bold</b><p>text", "part.HTML") == "Some bold\ntext\n"
    assert read("<book><title>Some</title><para>text</para></book>", "book.xml") == "Some text\n"
    assert read("", "empty.html") == ""


@pytest.mark.parametrize(
    "form",
    [
        '<?xml version="1.0" encoding="{}"?><a>{}</a>',
        "<html><meta charset={}><p>{}",
        '<html><meta http-equiv="Content-Type" content="text/html; charset={}"><p>{}',
    ],
)
def test_encodings(read, form):
    def saved(label, text, encoding):
        return form.format(label, text).encode(encoding)

    assert read(saved("windows-1251", "слово", "cp1251")) == "слово\n"
    assert read(saved("Shift_JIS", "言葉①", "cp932")) == "言葉①\n"
    assert read(saved("ISO-8859-1", "“café”", "cp1252")) == "“café”\n"
    assert read(saved("ISO-8859-1", "слово", "koi8-r"), encoding="koi8-r") == "слово\n"
    for stale in "ISO-8859-1", "UTF-16", "ANSI", "hex":
        assert read(saved(stale, "café", "utf-8")) == "café\n"
        assert read(saved(stale, "cafe", "utf-8")) == "cafe\n"
    with pytest.raises(ValueError, match=r"line 3: .*not valid UTF-8.*--encoding"):
        read(saved("unknown", "\n\ncafé au lait", "cp1252"))


def test_a_label_that_xml_only_quotes_is_kept(read):
    quoted = '<meta charset="latin-1">'
    assert read(f'<?xml version="1.0"?><a><![CDATA[{quoted}]]></a>') == f"{quoted}\n"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("<alto><Page></alto>", "cannot be read as ALTO: .*mismatch"),
        ("<TEI><p>cut", "cannot be read as TEI"),
        ('<!DOCTYPE TEI SYSTEM "tei.dtd"><TEI>caf&eacute;</TEI>', "'eacute' not defined"),
        ('<?xml version="1.0"?>\n<rows><row Body="text"/></rows>', "no text between its tags"),
    ],
)
def test_damage_is_named(read, content, message):
    with pytest.raises(ValueError, match=message):
        read(content)


def test_the_pages_before_damage_come_out():
    cut = sample("alto.xml").partition('<String CONTENT="met"')[0].encode()
    done = wordclf("scan", "--pages", "--min-known=0", stdin=cut)
    assert "cannot be read as ALTO" in errors(done)[0]
    assert done.stdout.decode() == PAGES.replace(" met", "")


def test_no_entity_is_expanded(read, tmp_path):
    (tmp_path / "other").write_text("elsewhere")
    for entity in '"many words"', f'SYSTEM "{(tmp_path / "other").as_uri()}"':
        tei = f"<!DOCTYPE TEI [<!ENTITY e {entity}>]><TEI>a &e;</TEI>"
        done = wordclf("scan", stdin=tei.encode())
        assert "declares an entity" in error_line(done)
        assert done.stdout == b""
        with pytest.raises(ValueError, match="cannot be read"):
            read(f"<?xml version='1.0'?><!--{'long ' * markup.PIECE}-->{tei}")


def test_html_is_the_same_wherever_the_parser_restarts(read, monkeypatch):
    rng = random.Random(0)
    items = [
        *("<div>", "</div>", "<p>", "</p>", "<b>", "</b>", "<pre>", "</pre>", "<br>", "<li>"),
        *("word", " ", "é\n", "&amp;", "a > b", "<!-- <p> -->", "<a title='<p>'>", "</a>"),
        *("<script>'<p>no'</script>", "<textarea><p>x</textarea>", "<div class=ocr_page>"),
        "<span class=ocrx_word> <i>a</i> <i>b</i></span>",
    ]
    pages = ["<html>" + "".join(rng.choices(items, k=120)) for _ in range(200)]
    expected = [read(page) for page in pages]
    monkeypatch.setattr(markup, "PIECE", 40)
    assert [read(page) for page in pages] == expected


def test_a_tag_that_never_ends_is_refused(read, monkeypatch):
    monkeypatch.setattr(markup, "LONGEST_GAP", 1 << 20)
    assert read("<html>" + "<p>a word</p>" * 100_000) == "a word\n" * 100_000
    with pytest.raises(ValueError, match="no tag ends within 1 MiB"):
        read("<html>" + "a <b " * 300_000)


def test_plain_text_does_not_import_the_parser():
    code = "import sys, wordclf_fast.cli as c; c.main(sys.argv[1:]); print('lxml' in sys.modules)"
    assert run_python(code, "scan", DATA / "lists" / "clean.txt").stdout.endswith("False\n")
