import inspect
import json
import pickle
from types import FunctionType

import numpy as np
import pytest
from conftest import DATA, ROOT, run_python, scowl
from strings import noise, varied

import wordclf_fast as wf
from wordclf_fast import Verdict

VERDICTS = [json.loads(line) for line in (DATA / "verdicts.jsonl").read_text().splitlines()]


@pytest.fixture(scope="module")
def cases(american):
    return wf.contest_cases(american, 1_000_000, seed=4242)


def test_en_accepts_every_listed_word_and_few_others(en, american):
    words = american + scowl("british")
    missed = {word for word, found in zip(words, en.predict(words), strict=True) if not found}
    assert missed == {"AAAA", "AAAAAA", "mmmm", "oooo"}
    cases = wf.contest_cases(words, 2_000_000, seed=1)
    assert en.predict(cases.words)[~cases.labels].mean() <= 1e-4
    assert len(en.to_bytes()) <= 3 * 2**20


def test_en_is_what_its_lists_give(en, monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "data")
    import rebuild

    assert rebuild.with_its_mash(rebuild.build("en")).model == en.model


def test_en_64k_beats_the_contest_and_is_calibrated(en64, cases):
    result = wf.evaluate(en64, *cases)
    assert len(en64.to_bytes()) <= 65536
    assert en64.recipe == wf.Recipe()
    assert result.accuracy > 0.89
    assert result.calibration_error < 0.01


def test_probability_follows_the_prior(en64, cases):
    rare = ~cases.labels | (np.arange(len(cases.labels)) % 9 == 0)
    assert en64.probability(cases.words[rare], prior=0.1).mean() == pytest.approx(0.1, abs=0.003)
    for prior in 0, 1, float("nan"):
        with pytest.raises(ValueError, match="prior"):
            en64.probability(["a"], prior)


@pytest.mark.parametrize("case", VERDICTS, ids=lambda case: ascii(case["input"]))
def test_reported_verdicts(en, case):
    assert Verdict.names(en.classify([case["input"]])).tolist() == [case["verdict"]]


def test_acronyms_and_run_together_words_are_not_junk(en):
    strings = [
        "XKCD",
        "PBKDF2",
        "xmlHttpRequest",
        "numberofopenfiles",
        "cfg_ptr",
        "hELLo wORLd",
        "Szczepański",
    ]
    assert set(Verdict.names(en.classify(strings))) == {"PLAUSIBLE"}


def test_the_threshold_can_be_overridden(en):
    strings = ["cat", "blorfing", "xkqzvbwp", "getUserName", "12"]
    assert en.classify(strings, junk_below=-1e9).tolist() == [1, 2, 2, 2, 5]
    assert en.classify(strings, junk_below=float("inf")).tolist() == [1, 3, 3, 3, 5]
    with pytest.raises(ValueError, match="NaN"):
        en.classify(strings, junk_below=float("nan"))


def test_a_latin_letter_that_the_list_lacks_counts_as_its_base(en):
    assert (
        en.plausibility(["nguyễn", "łódź"]).tolist() == en.plausibility(["nguyen", "lodz"]).tolist()
    )


def test_scripts_follow_the_word_list(models):
    clf = models["ukrainian"][0]
    assert clf.classify(["hello", "щзхґфщжцх", "pозмова"]).tolist() == [4, 3, 3]


def test_with_words_adds_just_those_words(model, tmp_path):
    clf, words = model
    strings = varied(words, 3000, 2)
    new = [text for text in noise(300, 3) if text not in clf]
    larger = clf.with_words(new[:100]).with_words([None, "", *new[100:]])
    larger.save(tmp_path / "model")
    for copy in larger, wf.load(tmp_path / "model"), pickle.loads(pickle.dumps(larger)):
        assert copy.predict([text.upper() for text in new]).all()
        assert (copy.probability(new) == 1).all()
        assert copy.predict(strings).tolist() == clf.predict(strings).tolist()
    assert not clf.predict(new).any()


def test_with_words_names_a_row_that_can_be_no_key(en):
    with pytest.raises(ValueError, match="row 1 is over the limit of 128 bytes"):
        en.with_words(["a", "é" * 65])
    with pytest.raises(ValueError, match="row 0 is not UTF-8"):
        en.with_words([b"\xff"])


def test_explain_agrees_with_the_other_methods(model):
    clf, words = model
    for text in [*varied(words, 100, 4), None, b"\xff", "a" * 200]:
        found = clf.explain(text)
        assert found.is_word == (text in clf) == (found.verdict == Verdict.WORD)
        assert found.key is None or found.key in found.normalised
        assert found.verdict.name in str(found)


def test_explain_names_the_stem_and_the_fault(en64, models):
    assert en64.explain("Kittens").key == en64.explain("kitten's").key == "kitten"
    assert "a run of consonants" in models["akimov"][0].explain("bcdfghk").lookup


def test_a_classifier_cannot_be_changed_or_made_bare(en):
    with pytest.raises(AttributeError):
        en.junk_below = 0
    with pytest.raises(TypeError, match="comes from"):
        wf.Classifier("en")
    with pytest.raises(TypeError, match="comes from"):
        en.__init__(en.model)
    with pytest.raises(AttributeError):
        en.engine = None
    with pytest.raises(TypeError, match="comes from"):
        _ = "a" in wf.Classifier.__new__(wf.Classifier)


def test_is_word():
    assert [wf.is_word(word) for word in ("Colour", b"color", "colr", None)] == [
        True,
        True,
        False,
        False,
    ]
    with pytest.raises(TypeError, match="list"):
        wf.is_word(["cat"])


def test_every_public_name_has_a_docstring():
    named = {name: getattr(wf, name) for name in wf.__all__ if name != "BUILD"}
    for owner, cls in list(named.items()):
        for name, member in vars(cls).items() if inspect.isclass(cls) else ():
            if name[0] != "_" and isinstance(member, (FunctionType, property, classmethod)):
                named[f"{owner}.{name}"] = getattr(cls, name)
    assert [
        name for name, it in named.items() if (it.__doc__ or name + "(").startswith(name + "(")
    ] == []


def test_the_package_can_be_listed_without_its_extras():
    done = run_python(
        "import pydoc, sys\n"
        "sys.modules.update(dict.fromkeys(['scipy', 'sklearn', 'matplotlib', 'wordfreq']))\n"
        "from wordclf_fast import *\n"
        "print(pydoc.render_doc('wordclf_fast'))\n"
        "tune(['a'], 4096)"
    )
    assert "StreamLearner" in done.stdout
    assert "tuning needs scipy: install wordclf_fast with its lab extra" in done.stderr
