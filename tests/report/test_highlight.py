import pickle
import random

import lxml.html
import pytest
from conftest import run_python

import wordclf_fast as wf

STYLES = {
    wf.Verdict.PLAUSIBLE: "unknown",
    wf.Verdict.JUNK: "junk",
    wf.Verdict.OTHER_SCRIPT: "foreign",
}


def shown(highlight):
    _, text = lxml.html.fromstring(f"<div>{highlight}</div>")
    return text


def marks(highlight):
    return [(mark.text, mark.get("class")) for mark in shown(highlight)]


def test_each_kind_of_bad_token_has_its_own_mark(en):
    found = marks(en.highlight("A qnick xkqzvbwp fox, привет, calls `f(x)` twice."))
    assert found == [
        ("qnick", "unknown"),
        ("xkqzvbwp", "junk"),
        ("привет", "foreign"),
        ("`f(x)`", "skipped"),
    ]


def test_clean_prose_has_no_marks(en):
    assert (
        marks(en.highlight("Dr. Hale's well-known parlia-\nment met on the 10th, in 1999.")) == []
    )


def test_mojibake_is_not_shown_as_passed_over(en):
    assert {style for _, style in marks(en.highlight("Gut fÃ¼r dich"))} == {"unknown"}


def test_damage_that_leaves_listed_words_is_doubtful():
    chinese = wf.load("zh")
    assert marks(chinese.highlight("今天的天气很好，我们一起去公园散步。")) == []
    assert ("忆", "doubtful") in marks(chinese.highlight("今天的天忆很好，我们一起去公园散步。"))


def test_the_text_stays_whole_and_the_marks_are_those_of_spans(en):
    rng = random.Random(0)
    pieces = [
        *"<>&\"'$`\n  😀é",
        "</div>",
        "<img onerror=x>",
        "&amp;",
        "tlie",
        "word",
        "xkqzv",
        "من",
    ]
    for _ in range(300):
        text = "".join(rng.choices(pieces, k=rng.randrange(30)))
        highlight = en.highlight("a " + text)
        assert shown(highlight).text_content() == "a " + text
        assert {element.tag for element in shown(highlight).iterdescendants()} <= {"mark", "span"}
        assert [mark for mark in marks(highlight) if mark[1] in STYLES.values()] == [
            (("a " + text)[start:end], STYLES[verdict])
            for start, end, verdict in en.spans("a " + text)
            if verdict in STYLES
        ]


@pytest.mark.parametrize(
    ("given", "text"),
    [(None, ""), (b"caf\xc3\xa9 \xff", "café \ufffd"), ("a\0\u202eb", "a␀\ufffdb")],
)
def test_what_a_page_cannot_hold_is_shown_as_a_sign(en, given, text):
    assert shown(en.highlight(given)).text_content() == text


@pytest.mark.parametrize(
    ("text", "direction"), [("BBC אמרה כי הממשלה נפלה", "rtl"), ("שלום is a greeting", "ltr")]
)
def test_most_letters_set_the_direction(en, text, direction):
    assert shown(en.highlight(text)).get("dir") == direction


def test_a_notebook_gets_the_same_html(en):
    highlight = en.highlight("tlie fox")
    assert highlight._repr_html_() == str(highlight) == str(pickle.loads(pickle.dumps(highlight)))


def test_threshold_and_bad_arguments(en):
    assert marks(en.highlight("qnick", junk_below=100)) == [("qnick", "junk")]
    with pytest.raises(TypeError, match="one document"):
        en.highlight(["a", "b"])
    with pytest.raises(ValueError, match="NaN"):
        en.highlight("a", junk_below=float("nan"))


def test_multilingual_marks_by_the_language_of_the_text():
    text = "Le chat dort sur la table de la cuisiue, et les enfants jouent dans le jardin."
    assert marks(wf.Multilingual(["en", "fr"]).highlight(text)) == [("cuisiue", "unknown")]


def test_nothing_else_imports_the_libraries_for_html():
    code = (
        "import sys, wordclf_fast as wf, wordclf_fast.cli.scan, wordclf_fast.cli.classify;"
        "wf.load().scan(['a']); wf.Multilingual; print({'jinja2', 'markupsafe'} & {*sys.modules})"
    )
    assert run_python(code).stdout == "set()\n"
