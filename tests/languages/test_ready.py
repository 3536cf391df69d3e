"""Ready languages. Most tests use a small stand-in for wordfreq, and the last the real one."""

import pickle
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from types import SimpleNamespace

import pytest

import wordclf_fast as wf
from wordclf_fast import loading
from wordclf_fast.languages import LANGUAGES

ZIPF = {
    "fr": {
        7.0: "le et l 00",
        5.0: "homme chat soeur aujourd'hui 2e mp3 c.a.d 00h москва ★",
        2.0: "hôte ruche dze mp7 lemonde.fr",
        1.0: "huche anachorète",
    },
    "en": {7.0: "the", 5.0: "minister", 3.0: "definately"},
    "sh": {5.0: "ljubav džep konj web"},
    "ro": {5.0: "și țară"},
    "fa": {5.0: "کتاب\u200cها"},
    "he": {5.0: 'צה"ל'},
    "ko": {7.0: "는 에서 하", 5.0: "학교 공부"},
}


@pytest.fixture
def reads(monkeypatch):
    """Stand in for wordfreq, and list the languages that get read."""
    codes = []

    def read(code):
        codes.append(code)
        return [ZIPF[code].get(9 - centibels / 100, "").split() for centibels in range(801)]

    files = {code: code for code in ZIPF}
    stand_in = SimpleNamespace(available_languages=lambda: files, read_cBpack=read)
    monkeypatch.setitem(sys.modules, "wordfreq", stand_in)
    monkeypatch.setattr(loading, "_ready", cache(loading._ready.__wrapped__))
    return codes


def accepted(model, words):
    return " ".join(word for word in words.split() if word in wf.load(model))


def test_debris_is_cut(reads):
    everything = " ".join(ZIPF["fr"].values())
    assert accepted("fr", everything) == (
        "le et l homme chat soeur aujourd'hui 2e mp3 ruche anachorète"
    )


@pytest.mark.parametrize(
    ("code", "words", "others"),
    [
        ("sr", "ljubav ЉУБАВ џеп коњ web", "лјубав wеб"),
        ("hr", "ljubav", "љубав"),
        ("ro", "și şi Ţară", "si"),
        ("fa", "کتاب\u200cها کتابها \u0643تابها", "کتاب"),
        ("he", 'צה"ל צה\u05f4ל', "צהל"),
        ("ko", "학교 학교에서 공부하는", "학교공부"),
    ],
)
def test_spellings_that_wordfreq_merged_or_split(code, words, others, reads):
    assert accepted(code, f"{words} {others}") == words


def test_a_language_is_built_once_and_writes_nothing(reads, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with ThreadPoolExecutor(4) as pool:
        models = list(pool.map(wf.load, ["fr", "FR", "fr+fr", "fr"]))
    assert len(set(map(id, models))) == 1
    assert reads == ["fr"]
    assert list(tmp_path.iterdir()) == []


def test_joined_languages(reads):
    assert accepted("fr+ro", "chat țară minister") == "chat țară"
    assert wf.load("fr+en") is wf.load("en+fr")
    assert wf.load("en+en") is wf.load("en")


def test_english_in_a_join_is_the_bundled_english(reads):
    words = "ruche minister aardvarks colour's"
    assert accepted("en+fr", f"{words} definately") == words


@pytest.mark.parametrize("name", ["fr", "en+fr"])
def test_models_save_pickle_and_adapt(name, reads, tmp_path):
    clf = wf.load(name)
    clf.save(tmp_path / "saved")
    words = ["homme", "aardvarks", "kubectl"]
    expected = [True, name != "fr", False]
    for copy in wf.load(tmp_path / "saved"), pickle.loads(pickle.dumps(clf)):
        assert copy.predict(words).tolist() == expected
        assert copy.scan(["l'homme"]).known_share[0] == 1
    assert clf.with_words(["kubectl"]).predict(words).tolist() == [*expected[:2], True]


def test_a_file_wins_but_a_folder_does_not(reads, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("ro").mkdir()
    assert accepted("fr", "chat mine") == "chat"
    wf.train(["mine"]).save("fr")
    assert accepted("fr", "chat mine") == "mine"
    assert accepted("ro", "țară") == "țară"


@pytest.mark.parametrize("name", ["ja", "xx", "en+xx", "fr+", "en-64k+fr"])
def test_an_unknown_language_gets_the_codes(name):
    with pytest.raises(FileNotFoundError, match=" ".join(LANGUAGES)):
        wf.load(name)


def test_without_wordfreq_the_error_says_what_to_install(reads, monkeypatch):
    monkeypatch.setitem(sys.modules, "wordfreq", None)
    with pytest.raises(ImportError, match=r"pip install 'wordclf_fast\[languages\]'"):
        wf.load("fr")


def test_every_list_of_wordfreq_with_spaces_is_served():
    lists = pytest.importorskip("wordfreq").available_languages()
    assert lists.keys() - LANGUAGES.keys() == {"ja", "zh"}
    assert LANGUAGES.keys() - lists.keys() == {"bs", "hr", "sr"}


@pytest.mark.parametrize(
    ("code", "text"),
    [
        ("ar", "ذَهَبَ الوَلَدُ إِلَى المَدْرَسَةِ"),
        ("bn", "আমি বাংলায় কথা বলি"),
        ("ca", "L'home d'aquesta col·lecció"),
        ("el", "Ο κόσμος είναι ΜΕΓΑΛΟΣ"),
        ("fa", "من کتاب\u200cها را نمی\u200cخواهم"),
        ("he", "שָׁלוֹם עֲלֵיכֶם"),
        ("hi", "मैं हिंदी में किताबें पढ़ता हूँ"),
        ("ko", "학생들이 학교에서 공부를 합니다"),
        ("sr", "Људи воле своју земљу"),
        ("ta", "நான் தமிழ் புத்தகம் படிக்கிறேன்"),
        ("tr", "IŞIK İstanbul'da KAPI"),
        ("vi", "Tôi đang học tiếng Việt"),
    ],
)
def test_real_text_in_each_script(code, text):
    pytest.importorskip("wordfreq")
    clf = wf.load(code)
    assert clf.scan([text]).known_share[0] == 1, clf.spans(text)
