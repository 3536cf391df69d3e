"""The rules for whole fields, beyond the cases in data/fields.jsonl."""

from dataclasses import replace

import numpy as np
import pytest
from conftest import DATA
from strings import noise

import wordclf_fast as wf
from wordclf_fast import Reason, Verdict
from wordclf_fast.engine import batch
from wordclf_fast.model.stages import fields as lists
from wordclf_fast.model.stages.junk import Junk, shipped_weights

SENTENCE = "The delivery came on time and nothing was broken. "
REASONS = {
    "NONE": [
        *("twelfth rhythm", "rhythm!", "'sphinx'", "lymph, nymph & crypt", "ha ha ha ha ha"),
        *("Jejeje", "хахахаха", "哈哈哈哈哈哈", "ㅠㅠㅠㅠㅠㅠ", "yesssss", "Nooooooo!", "aaaaah"),
        *("спасибоооооооооооо", "java;python", "red;green", "pjkrause7", "muahaha", "bwahahaha"),
        *("mmm", "CCC", "They use lorem ipsum as filler"),
        *("test", "Test 2", "test results", "Testino", "undefined", "None of these", "Nullarbor"),
        *('{"a": 1}', "{}", "100%", "[sic]", "<3", "#1", "(none)", "Foo Fighters", "Lorena"),
        *("111111", "100000000", "0.33333333333", "20202020", "255.255.255.255", "...", "*****"),
        *("Location, location, location", SENTENCE * 2, "Tシャツ", "„Fuß“", "IRMÃ”", "naïve’s"),
    ],
    "REPETITION": [
        *("0000000", "???????", "454545454", "1 1 1 1 1 1 1 1 1", "Fine fine FINE fine"),
        *(SENTENCE * 3, SENTENCE * 50, SENTENCE * 5000, "So: " + "it is good " * 9, "ha" * 40),
        *("不知道不知道不知道", "가" * 40, "ааааааааааа", "ωωωωωωω", "նննննննն", "sdfsdfsdf"),
        *("نننننن", "测试测试测试测试"),
    ],
    "PLACEHOLDER": [
        *("TEST TEST TEST", "testtest", "test1", "Testing 1, 2, 3", "test@example.com", "foo bar"),
        *("null null", "None None", "#N/A", "#DIV/0!", "${user.name}", "%FIRSTNAME%", "{city}"),
        *("*|FNAME|*", "{{ first }} {{ last }}", "[Your Name]", "Ut enim ad minim veniam, quis"),
        *("%s", "[object Object],[object Object]", "<p>Lorem ipsum dolor sit amet</p>"),
    ],
    "ENCODING": [
        *(text.encode().decode("cp1252") for text in ("Zoë", "São Paulo", "it’s", "日本", "Šimon")),
        *("\ufffd", "fine " * 30 + "caf\ufffd", b"caf\xe9"),
    ],
    "GIBBERISH": ["Qwerty", "the qwerty", "qwerty asdfgh", "asdfffff", "ddd", ";lk", "avn;kbe"],
}


@pytest.mark.kernel
@pytest.mark.parametrize("reason", REASONS)
def test_each_kind_of_field_gets_its_reason(en, reason):
    texts = REASONS[reason]
    found = Reason.names(en.reasons(texts))
    assert [(text[:40], it) for text, it in zip(texts, found, strict=True) if it != reason] == []
    assert {en.explain(text).reason_code.name for text in texts} == {reason}


def test_every_listed_placeholder_is_found(en):
    framed = [f"{opening}name{closing}" for opening, closing in lists.FRAMES]
    filled = [f"{filler} {other}" for filler in lists.FILLERS for other in lists.COMPANIONS]
    texts = [*lists.STOCK, *framed, *filled]
    assert [text for text in texts if en.reasons([text])[0] != Reason.PLACEHOLDER] == []


@pytest.mark.kernel
def test_a_row_does_not_depend_on_its_neighbours(en):
    rows = ["IRM", "Ã”", "Ã", "©", "111", "1111", "te", "st test", b"caf\xef\xbf", b"\xbd", None]
    together = batch.run(en.engine, batch.FIELDS, wf.pack(rows), 1, 0.0)
    alone = np.concatenate([batch.run(en.engine, batch.FIELDS, [row], 1, 0.0) for row in rows])
    for column in together.dtype.names:
        np.testing.assert_array_equal(together[column], alone[column])
    assert together["verdict"].tolist() == en.classify(rows).tolist()
    assert together["reason"].tolist() == en.reasons(rows).tolist()
    np.testing.assert_array_equal(together["score"], en.plausibility(rows))


@pytest.mark.parametrize("name", ["en", "en-64k", DATA / "stored" / "v2-mash.wclf"])
def test_listed_mash_is_junk_only_as_a_whole_field(name):
    clf = wf.load(name)
    assert clf.classify(["qwerty"])[0] == Verdict.JUNK
    assert clf.plausibility(["qwerty"])[0] < 0
    assert clf.predict(["qwerty"])[0]
    assert clf.spans("a qwerty keyboard")[1].verdict == Verdict.WORD


def test_a_users_own_words_are_never_overruled(en):
    own = ["qwerty", "sdf", "test test", "11111111", "xkqzv"]
    for clf in en.with_words(own), wf.train(own):
        assert set(clf.classify(own)) == {Verdict.WORD}
        assert Verdict.JUNK not in clf.classify(["xkqzv sdf", "my qwerty"])
        assert clf.classify(["xkqzv xkqzv xkqzv"])[0] == Verdict.JUNK


def test_a_denied_field_says_so(en):
    assert Reason.names(en.without_words(["cat"]).reasons(["Cat", "dog", None])).tolist() == [
        "DENIED",
        "NONE",
        "NONE",
    ]


@pytest.mark.kernel
@pytest.mark.parametrize("space", [" ", "\n", "\xa0", "\u3000"])
def test_leading_white_space_uses_up_nothing(en, space):
    texts = ["sdfg hjk sdf", "Kowalczyk", "cat", ""]
    padded = [space * 70_000 + text for text in texts]
    for rows in padded, wf.pack(padded), np.array(padded), [text.encode() for text in padded]:
        assert en.classify(rows).tolist() == en.classify(texts).tolist()
        assert en.plausibility(rows).tolist() == en.plausibility(texts).tolist()
    assert [part.text for part in en.explain(padded[0]).parts] == ["sdfg", "hjk", "sdf"]


@pytest.mark.kernel
@pytest.mark.parametrize("opening", ["", "a ", "ab "])
def test_a_long_field_is_cut_between_characters(en, opening):
    text = opening + "".join(noise(3000, 1, "天地人日月山水火木金", (8, 12)))
    for rows in [text], wf.pack([text]), [text.encode()]:
        assert en.classify(rows)[0] == Verdict.OTHER_SCRIPT


@pytest.mark.parametrize(("script", "threshold"), [("LATIN", 6.5), ("CYRILLIC", 0)])
def test_a_fitted_threshold_moves_its_own_script_alone(en, script, threshold):
    names = {"LATIN": ["Kyzyl-Suu", "Tadhg"], "CYRILLIC": ["Жвания", "Яцук"], "GREEK": ["Ζωή"]}
    fitted = Junk(6.5, script, shipped_weights(script), "ngrams-2")
    clf = wf.Classifier(replace(en.model, junk=fitted))
    assert clf.junk_below == threshold
    for name, texts in names.items():
        wanted = en.classify(texts, junk_below=6.5 if name == script else 0)
        assert clf.classify(texts).tolist() == wanted.tolist()
    assert Verdict.JUNK in clf.classify(names[script])


def test_a_fit_from_before_these_rules_does_without_them():
    clf = wf.load(DATA / "stored" / "v2-adapted.wclf")
    verdicts = Verdict.names(clf.classify(["11111111", "фывапролд"]))
    assert verdicts.tolist() == ["NO_LETTERS", "OTHER_SCRIPT"]
