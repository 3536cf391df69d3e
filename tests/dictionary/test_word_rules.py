"""A language's rules for one word hold in every call that takes single strings."""

import pytest

import wordclf_fast as wf
from wordclf_fast import Verdict

pytestmark = pytest.mark.kernel

CASES = {
    "fr": ("homme il chat cœur", "L’homme jusqu'il", "l'chat l'hmome x'il chat's coeur"),
    "pt": ("água", "d'água", "q'água"),
    "ca": ("home porta", "l'home porta'l", "porta'x"),
    "tr": ("ışık ırak ankara", "IŞIK Işık Irak Ankara’da", "İŞİK işik"),
    "ar": ("شكرا", "شكراً شُكْرًا شكـرا", "شكرب"),
    "he": ("שלום", "שָׁלוֹם", "שָׁלוֹב"),
    "ru": ("замок", "за\u0301мок", "за\u0301мак"),
    "bg": ("и", "ѝ", "ѐ"),
    "de": (
        "lehrerinnen ärztin garten zaun",
        "Lehrer:innen Lehrer*innen Ärzt_in",
        "Lehrer+innen Lehre:rinnen Garten:in Gartenzaun",
    ),
    "ko": ("학교 공부", "학교에서 공부했습니다", "학교공부 에서 학생에서"),
}


@pytest.mark.parametrize("settings", [{}, {"budget": 2000}], ids=["bloom", "budget"])
@pytest.mark.parametrize("language", CASES)
def test_every_call_follows_the_rules(language, settings):
    words, right, wrong = (text.split() for text in CASES[language])
    plain = wf.train(words, **settings)
    clf = wf.Classifier.from_bytes(wf.train(words, language=language, **settings).to_bytes())
    strings = [f" {word}\n" for word in right] + right + wrong
    expected = [True] * 2 * len(right) + [False] * len(wrong)
    assert clf.predict(strings).tolist() == expected
    assert [string in clf for string in strings] == expected
    assert (clf.classify(strings) == Verdict.WORD).tolist() == expected
    assert (clf.probability(strings) > 0.5).tolist() == expected
    assert not plain.predict(right).any()


def test_a_denied_string_or_stem_stays_denied():
    clf = wf.train(["homme", "eau"], language="fr").without_words(["l'homme", "eau"])
    assert clf.predict(["l'homme", "d'homme", "l'eau"]).tolist() == [False, True, False]


def test_explain_names_the_rule():
    explained = wf.train(["homme"], language="fr").explain("l'homme")
    assert explained.is_word
    assert "rules" in explained.reason


def test_english_has_no_such_rules(en):
    assert en.model.rules.for_single_words() is None
    assert "kubectl's" not in en.with_words(["kubectl"])
