"""Ready languages. Most tests use a small stand-in for wordfreq, and the last the real one."""

import multiprocessing
import pickle
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from processes import forks_beside_threads
from wordfreq_stand_in import write_list

import wordclf_fast as wf
from wordclf_fast import loading
from wordclf_fast.languages import LANGUAGES, english, frequencies, wordfreq_files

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
def reads(monkeypatch, tmp_path_factory):
    """Stand in for wordfreq, and list the languages that get read."""
    folder, codes, read_list = tmp_path_factory.mktemp("wordfreq"), [], frequencies.read_list
    for code, bands in ZIPF.items():
        write_list(folder, code, {zipf: words.split() for zipf, words in bands.items()})

    def read(code, *rest):
        codes.append(code)
        return read_list(code, *rest)

    monkeypatch.setattr(wordfreq_files, "data_folder", lambda: folder)
    monkeypatch.setattr(loading.ready_model, "built", {})
    commonest_english = english._english.__wrapped__()
    monkeypatch.setattr(english, "_english", lambda: commonest_english)
    monkeypatch.setattr(frequencies, "read_list", read)
    return codes


@pytest.fixture
def building_french(reads, monkeypatch):
    """Romanian is built, and another thread is building French until this event is set."""
    wf.load("ro")
    started, may_end = threading.Event(), threading.Event()
    read = frequencies.read_list

    def read_slowly(*arguments):
        started.set()
        may_end.wait(60)
        return read(*arguments)

    monkeypatch.setattr(frequencies, "read_list", read_slowly)
    with ThreadPoolExecutor(1) as pool:
        pool.submit(wf.load, "fr")
        started.wait(60)
        yield may_end
        may_end.set()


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
        ("ko", "학교 학교에서 공부하는", "학교공부"),
        ("ro", "și şi Ţară", "si"),
        ("fa", "کتاب\u200cها کتابها \u0643تابها", "کتاب"),
        ("he", 'צה"ל צה\u05f4ל', "צהל"),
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


def test_a_built_language_waits_for_no_other(building_french, reads):
    assert "țară" in wf.load("ro")
    assert reads == ["ro"]


@forks_beside_threads
@pytest.mark.filterwarnings("ignore:.*multi-threaded.*fork")
def test_a_child_forked_during_a_build_can_load(building_french):
    threading.Timer(0.2, building_french.set).start()
    child = multiprocessing.get_context("fork").Process(target=wf.load, args=["fr+ro"])
    child.start()
    child.join(30)
    child.kill()
    assert child.exitcode == 0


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


@pytest.mark.parametrize("name", ["th", "xx", "en+xx", "fr+", "en-64k+fr"])
def test_an_unknown_language_gets_the_codes(name):
    with pytest.raises(FileNotFoundError, match=" ".join(LANGUAGES)):
        wf.load(name)


def test_without_wordfreq_the_error_says_what_to_install(monkeypatch):
    monkeypatch.setattr(loading.ready_model, "built", {})
    monkeypatch.setitem(sys.modules, "wordfreq", None)
    with pytest.raises(ImportError, match=r"pip install 'wordclf_fast\[languages\]'"):
        wf.load("fr")


def test_every_list_of_wordfreq_is_served():
    lists = pytest.importorskip("wordfreq").available_languages()
    assert lists.keys() - LANGUAGES.keys() == set()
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
        ("ja", "学生は学校で日本語を勉強します"),
        ("ko", "학생들이 학교에서 공부를 합니다"),
        ("sr", "Људи воле своју земљу"),
        ("ta", "நான் தமிழ் புத்தகம் படிக்கிறேன்"),
        ("tr", "IŞIK İstanbul'da KAPI"),
        ("vi", "Tôi đang học tiếng Việt"),
        ("zh", "学生在学校学习，學生在學校學習"),
    ],
)
def test_real_text_in_each_script(code, text):
    pytest.importorskip("wordfreq")
    clf = wf.load(code)
    assert clf.scan([text]).known_share[0] == 1, clf.spans(text)


def test_the_mash_in_a_ready_list_is_junk_as_a_whole_field():
    german = wf.load("de")
    assert german.predict(["qwertz", "wert"]).all()
    assert wf.Verdict.names(german.classify(["qwertz", "wert"])).tolist() == ["JUNK", "WORD"]
