"""Word lists and labelled cases, as people save them."""

import gzip
import json

import pytest
from conftest import DATA

import wordclf_fast as wf
from wordclf_fast.readers.labelled import read_labelled
from wordclf_fast.readers.wordlists import read_word_list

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
        ("indented.json", {}),
        ("counts.json", {}),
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
        ("hunspell.dic", r"\.aff.* missing"),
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
        ("- cat\n- ice cream\n- dog\n", None),
        ("1. cat\n2. ice cream\n3. dog\n", None),
        ("cat # a pet\nice cream  #food\ndog\n", None),
        ('["cat", "ice cream", null, "dog"]', None),
        ('{"words": ["cat", "ice cream", "dog"]}', "words"),
        ('{"word": "cat"}\n{"word": "ice cream"}\n{"Word": "dog"}\n', "word"),
        ('[{"a": {"b": "cat"}}, {"a": {"b": "ice cream"}}, {"a.b": "dog"}]', "a.b"),
        ("cat;1,5\nice cream;2,25\ndog;3,5\n", 1),
        ("cat\t1,5\nice cream\t2,25\ndog\t3,5\n", 1),
        ("word,n\ncat,1\nice cream,2\ndog,3\n", 1),
        (",word\n0,cat\n1,ice cream\n2,dog\n", "word"),
        (",0\n0,cat\n1,ice cream\n2,dog\n", "0"),
        ("Word,\n\nword,n\ncat,1\nword,n\nice cream\ndog,3,\n", "word"),
        ('cat,"a;b|c\td"\nice cream,"a;b|c\td"\ndog,"a;b|c\td"\n', 1),
        ('word,note\ncat,"a;b;c|d"\nice cream,"e\tf;g"\ndog,";;;"\n', "word"),
        pytest.param(f'cat,"{"x;" * 100_000}"\nice cream,\ndog,\n', 1, id="a long cell"),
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
        ("term,n\ncat,1\nword,2\ndog,3\n", {"column": "word"}, "no column 'word'"),
        ("a,b\nc,d\ne,f\nword,g\nh,i\n", {"column": "word"}, "no column 'word'"),
        ('{"word": "cat"}\n{"id": 2}\n', {"column": "word"}, "line 2: no field 'word'"),
        ("[]", {}, "empty"),
        ("```\ncat\n```\n", {}, "line 1: a Markdown fence"),
        ("Text,Values\nword,n\ncat,1\ndog,2\n", {"column": 1}, "several header rows"),
        ("cat;a,b\ndog;c,d\n", {"column": 1}, "',' or ';'.*--delimiter"),
        ("cat,1\n", {"column": 1, "delimiter": ",,"}, "one ASCII character"),
        ("cat,1\n", {"delimiter": ","}, "--column"),
        ("cat,1\ndog,2\n", {"column": 3}, "no column '3'"),
        ("My list\ncat,1\ndog,2\n", {"column": 1}, "line 1: the row has 1 cells"),
        ("cat\nword\ndog\n", {"column": "word"}, "no column 'word'"),
        ("word,n\ncat,many\n", {"column": "word", "count_column": "n"}, "line 2: 'many' is not"),
        ("cat 1\n\ndog 2\ncow\n", {}, "line 4: most lines have a count"),
        ("pets:\n- cat\n- dog\n", {}, "line 1: most lines have a bullet"),
        ("cat: a pet\ndog: another\n", {}, "line 1: .*--column"),
        ("3\ncat/S\ndog\ncow/M\n", {}, r"Hunspell.*\.aff"),
        ('{"word": "cat"}\n', {}, r"line 1: .*\['word'\].*--column"),
        ('{"word": "cat"}\n{"text": "dog"}\n', {"column": "word"}, "line 2: no field 'word'"),
        ('[\n"cat",\n5]', {}, "item 2 of the list at line 1: expected a word"),
        ('[\n"cat",\n"dog"\n"cow"]', {}, "line 4: not valid JSON"),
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
        read_word_list(write(tmp_path, text), **settings)


@pytest.mark.parametrize(
    "text",
    [
        "word\tlabel\ncat\t1\nnan\t1\nxq\t0\n",
        "cat;1,00\nnan;1E+00\nxq;0",
        "cat,true\nnan,TRUE\nxq,False",
        "\ufeffResults\r\n\r\nLabel;Note;Word\r\nyes;;cat\r\nyes;a;nan\r\n;;\r\nno;;xq\r\n",
        ",word,label\n0,cat,True\n1,nan,True\n2,xq,False\n",
        ",text,y\n0,cat,1\n1,nan,1\n2,xq,0\n",
        "cat\ty\nnan\ty\nxq\tn\n",
        "cat;1,0\nnan;1,0\nxq;0,0\n",
        '{"word": "cat", "label": 1}\n{"word": "nan", "label": "yes"}\n{"label": 0, "word": "xq"}',
        json.dumps([{"word": w, "label": y} for w, y in zip(*CASES, strict=True)], indent=1),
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
        ('{"cat": 2}', "line 1: the label 2 is not"),
        ('{"word": "cat", "label": 1}\n\n{"word": "dog"}', "line 3: no field 'label'"),
        ('[{"text": "cat", "label": 1}]', "item 1 .*no field 'word'.*--column"),
        ('{"word": "cat", "label": 1}\n{"word": ', "line 2: not valid JSON"),
        ('["cat"]', "object of word to boolean"),
        ('{"cat": tru', "not valid JSON"),
    ],
)
def test_unclear_cases_are_refused(tmp_path, text, message):
    with pytest.raises(ValueError, match=message):
        read_labelled(write(tmp_path, text), "utf-8", None, None)


@pytest.mark.parametrize("header", ["", "word,label,n\n", "Cases\n\ntext,real,n\n"])
def test_labelled_columns_by_number(tmp_path, header):
    path = write(tmp_path, header + "cat,1,7\nnan,1,8\nxq,0,9\n")
    words, labels = read_labelled(path, "utf-8", "1", "2")
    assert (words.tolist(), labels.tolist()) == CASES


def test_a_case_may_be_the_word_word(tmp_path):
    words, _ = read_labelled(write(tmp_path, "cat,1\nword,1\nlabel,1\n"))
    assert words.tolist() == ["cat", "word", "label"]


@pytest.mark.parametrize(
    ("text", "settings"),
    [
        ("the 5000\nice cream 40\n", {}),
        ("the 5000\nice cream 40\n", {"column": 1}),
        ("the\t5,000\nice cream\t40\n", {}),
        ("the 5.000\nice cream 40\n", {}),
        ("   5000 the\n     40 ice cream\n", {}),
        ("1 the 5000\n2 ice cream 40\n", {}),
        ("1 5000 the\n2 40 ice cream\n", {}),
        ("the 5000 0.05\nice cream 40 4e-4\n", {}),
        ("the: 5000\nice cream: 40\n", {}),
        ("- the = 5000  # so common\n- ice cream = 40\n", {}),
        ('{"the": 5000, "ice cream": 40.0}', {}),
        ('{"the": 5000, "ice cream": 40}', {"column": "w", "may_be_plain": True}),
        ('[["the", 5000], ["ice cream", 40]]', {}),
        (
            '{"w": "the", "n": 5000}\n{"w": "ice cream", "n": 40}',
            {"column": "w", "count_column": "n"},
        ),
        ("n;w\n5 000;the\n7;\n40;ice cream\n", {"column": "w", "count_column": "n"}),
        ('the  5000\n"ice cream" 40\n', {"column": 1, "count_column": 2, "delimiter": " "}),
    ],
)
def test_counts(tmp_path, text, settings):
    words, counts, *_ = read_word_list(write(tmp_path, text), **settings)
    assert (words.tolist(), counts.tolist()) == (["the", "ice cream"], [5000, 40])


@pytest.mark.parametrize("text", ["1 the\n2 of\n", "the -1.5\nof -2.5\n", '["the", "of"]'])
def test_ranks_and_logarithms_are_not_counts(tmp_path, text):
    words, counts, *_ = read_word_list(write(tmp_path, text))
    assert (words.tolist(), counts) == (["the", "of"], None)


@pytest.mark.parametrize(
    ("form", "column"),
    [("{}\t9", None), ("{}\t9", 1), ("7\t{}\t9", 2), ("7\t{}", 2), ("7 {} 9", None), ("{}", None)],
)
def test_punctuation_in_a_frequency_list_is_a_token(tmp_path, form, column):
    tokens = ["the", '"', "of", ",", 'said"', '"the', "-", "#", ":", '"', "1990", "and", "to"]
    path = write(tmp_path, "".join(form.format(token) + "\n" for token in tokens))
    assert wf.read_words(path, column=column).tolist() == tokens
