from dataclasses import replace

import pytest

import wordclf_fast as wf

POOR = replace(
    wf.Recipe.akimov(), nonwords_per_word=1, prefix_letters=4, longest=10, nonword_vote=5
)
SETTINGS = {"recipe": POOR, "trials": 12, "cases": 20_000}


def test_a_search_improves_poor_constants_and_resumes(family_words, tmp_path):
    words, log = family_words[:8000], tmp_path / "trials"

    def interrupt(step, done):
        if step.startswith("trial 6"):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        wf.tune(words, 2500, log=log, progress=interrupt, **SETTINGS)
    first_five = log.read_text()
    assert len(first_five.splitlines()) == 5

    result = wf.tune(words, 2500, log=log, **SETTINGS)
    assert log.read_text().startswith(first_five)
    assert len(log.read_text().splitlines()) == 12 + 6
    assert result.improved
    assert result.recipe == result.proposed
    assert min(result.confirmed) > max(result.baseline) + 0.03
    assert abs(result.predicted - result.confirmed[0]) < 4 * result.uncertainty + 0.01
    assert not replace(result, baseline=result.confirmed).improved


def test_another_file_is_not_taken_for_a_log(tmp_path):
    (tmp_path / "notes").write_text("precious\n")
    with pytest.raises(ValueError, match="not a log of trials"):
        wf.tune(["a"], 2500, log=tmp_path / "notes")
    assert (tmp_path / "notes").read_text() == "precious\n"
