"""Files saved by released format versions. They, and their answers, stay for good."""

import json

import pytest
from conftest import DATA

import wordclf_fast as wf
from wordclf_fast.model.model import STAGES

STORED = DATA / "stored"
PINNED = json.loads((STORED / "answers.json").read_text("utf-8"))

pytestmark = pytest.mark.kernel


def digits(array):
    return "".join(map(str, array.astype(int)))


@pytest.mark.parametrize("name", PINNED["models"])
def test_a_stored_model_gives_its_answers(name):
    clf, pinned, strings = wf.load(STORED / name), PINNED["models"][name], PINNED["strings"]
    assert clf.predict(strings).tolist() == [verdict == "1" for verdict in pinned["verdicts"]]
    assert clf.probability(strings).sum(dtype=float) == pytest.approx(
        pinned["probability"], abs=1e-3
    )
    assert clf.scan([" ".join(strings)]).words[0] == pinned["words_in_text"]


def test_a_stored_junk_score_gives_its_answers():
    clf, pinned = wf.load(STORED / "v2-adapted.wclf"), PINNED["models"]["v2-adapted.wclf"]
    assert digits(clf.classify(PINNED["strings"])) == pinned["verdicts"]
    assert clf.plausibility(PINNED["strings"]).sum(dtype=float) == pinned["plausibility"]


@pytest.mark.parametrize("name", PINNED["fields"])
def test_a_stored_fit_judges_fields_of_its_script_as_it_did(name):
    clf, pinned = wf.load(STORED / name), PINNED["fields"][name]
    assert [clf.model.junk.script, clf.model.junk.features] == pinned["fit"]
    assert digits(clf.classify(pinned["strings"])) == pinned["verdicts"]
    assert clf.plausibility(pinned["strings"]).tolist() == pinned["scores"]


@pytest.mark.parametrize("name", ["v1.learner", "v2.learner"])
def test_a_stored_learner_resumes(name):
    learner = wf.StreamLearner.load(STORED / name)
    assert learner.seen == PINNED["learner"]["seen"]
    assert digits(learner.predict(PINNED["strings"] * 3)) == PINNED["learner"]["answers"]


def test_a_version_1_model_keeps_its_words_with_a_combining_dot():
    trained, added, new = "I\u0307zmir", "Di\u0307yarbakır", "I\u0307znik"
    clf = wf.load(STORED / "v1-dotted.wclf").with_words([new])
    for copy in clf, wf.Classifier.from_bytes(clf.to_bytes()):
        assert copy.predict([trained, added, new, "İstanbul"]).all()


@pytest.mark.parametrize("name", PINNED["documents"])
def test_a_stored_model_cuts_and_rates_text_as_it_did(name):
    clf, pinned = wf.load(STORED / name), PINNED["documents"][name]
    text = pinned["text"]
    words = [text[start:end] for start, end, verdict in clf.spans(text) if verdict == 1]
    assert words == pinned["words"].split()
    assert digits(clf.predict(text.split())) == pinned["alone"]
    assert [clf.model.scale.gain, clf.model.scale.allowance] == pinned["scale"]


def test_every_stage_has_a_version_2_file():
    files = sorted(STORED.glob("v2-*.wclf"))
    assert {stage for path in files for stage in wf.load(path).model.stages()} == set(STAGES)
