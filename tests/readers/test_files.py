"""Word lists and labelled cases, as people save them."""

import gzip

import pytest
from conftest import DATA

import wordclf_fast as wf
from wordclf_fast.readers.labelled import read_labelled

LISTS = DATA / "lists"
WORDS = ["apple", "Straße", "don't", "café", "nan"]
CASES = (["cat", "nan", "xq"], [True, True, False])


def write(tmp_path, text, name="words.txt"):
    (tmp_path / name).write_bytes(text.encode() if isinstance(text, str) else text)
    return tmp_path / name


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        *(
            (f"{name}.txt", {})
            for name in ("clean", "notepad", "ragged", "counts-tab", "counts-space")
        ),
        ("clean.txt.gz", {}),
        ("cp1252.txt", {"encoding": "cp1252"}),
        ("utf16.txt", {"encoding": "utf-16"}),
        ("table.csv", {"column": "word"}),
    ],
)
def test_each_saved_list_gives_the_same_model(name, settings):
    assert (
        wf.train(wf.read_words(LISTS / name, **settings)).to_bytes() == wf.train(WORDS).to_bytes()
    )


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("cp1252.txt", "cp1252.txt, line 2: .*not valid UTF-8.*--encoding"),
        ("utf16.txt", "utf16.txt, line 1: .*not valid UTF-8.*--encoding"),
        ("table.csv", "--column"),
        ("hunspell.dic", "Hunspell stem list.*unmunch"),
    ],
)
def test_lists_that_need_an_option_say_so(name, message):
    with pytest.raises(ValueError, match=message):
        wf.read_words(LISTS / name)


@pytest.mark.parametrize(
    ("text", "column"),
    [
        ("cat\rice cream\rdog", None),
        ("# a comment\ncat\n\n ice cream\t\ndog\n", None),
        ('"cat"\n"ice cream"\n"dog"\n', None),
        ("   3 cat\n   2 ice cream\n   1 dog\n", None),
        ("My list\n\nID; Word \n1;cat\n;\n2;ice cream\n3;dog\n", "word"),
        ('sep=,\nword,note\ncat,"a, b"\nice cream,\ndog,"c\nd"\n', "WORD"),
        ("x\tcat\ny\tice cream\nz\tdog\n", 2),
    ],
)
def test_other_ways_to_save_a_list(tmp_path, text, column):
    assert wf.read_words(write(tmp_path, text), column=column).tolist() == [
        "cat",
        "ice cream",
        "dog",
    ]


@pytest.mark.parametrize(
    ("text", "settings", "message"),
    [
        ("", {}, "empty"),
        ("\ufeff\r\n \n", {}, "empty"),
        ("word\n", {"column": "word"}, "empty"),
        ("cat,dog,cow\n", {}, "--column"),
        ("cat dog cow\n", {}, "one line"),
        ("word\tcount\ncat\t1\ndog\t2\n", {}, "line 1: .*--column"),
        ("a,b\n1,2\n", {"column": "word"}, r"no column 'word'.*\['a', 'b'\]"),
        ("word,n\ncat,2\ndog,3\nTotal,5\n", {"column": "word"}, "line 4: the last row adds up"),
        ("```csv\nword,n\ncat,2\n```\n", {"column": "word"}, "line 4: the row has 1 cells"),
        ("word,word\n1,2\n", {"column": "word"}, "more than one"),
        ("word,n\nice, cream,2\n", {"column": "word"}, "line 2: the row has 3 cells"),
        ('word,n\n"cat,1\ndog,2\n', {"column": "word"}, "line 2: the quotes"),
        ("cat\ndog\n".encode("utf-16-le"), {}, "--encoding"),
        (b"cat\n\x81\n", {"encoding": "cp1252"}, "line 2: .*CP1252"),
        ("cat\n", {"encoding": "klingon"}, "no text encoding"),
        (gzip.compress(b"cat\n" * 99)[:-9], {}, "cannot be read"),
    ],
)
def test_unclear_lists_are_refused(tmp_path, text, settings, message):
    with pytest.raises(ValueError, match=message):
        wf.read_words(write(tmp_path, text), **settings)


@pytest.mark.parametrize(
    "text",
    [
        "word\tlabel\ncat\t1\nnan\t1\nxq\t0\n",
        "cat;1,00\nnan;1E+00\nxq;0",
        "cat,true\nnan,TRUE\nxq,False",
        "\ufeffResults\r\n\r\nLabel;Note;Word\r\nyes;;cat\r\nyes;a;nan\r\n;;\r\nno;;xq\r\n",
        "string,real\ncat,1\nnan,1\nxq,0\n",
        '{"cat": true, "nan": true, "xq": false}',
        '[{"cat": true}, {"nan": true, "xq": false}]',
    ],
)
def test_labelled_cases(tmp_path, text):
    words, labels = read_labelled(write(tmp_path, text), "utf-8", None, None)
    assert (words.tolist(), labels.tolist()) == CASES


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("word,label\ncat,maybe\n", "line 2: the label 'maybe'"),
        ("word,label\ncat\n", "--label-column|line 2"),
        ("a,b,c\ncat,1,0\n", "--column and --label-column"),
        ("word,label\n", "empty"),
        ('{"cat": 1}', "not true or false"),
        ('["cat"]', "object of word to boolean"),
        ('{"cat": tru', "not valid JSON"),
    ],
)
def test_unclear_cases_are_refused(tmp_path, text, message):
    with pytest.raises(ValueError, match=message):
        read_labelled(write(tmp_path, text), "utf-8", None, None)
