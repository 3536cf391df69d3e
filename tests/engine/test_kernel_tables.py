"""The kernel takes its tables by name, and refuses what it cannot read."""

import pytest

from wordclf_fast._native import kernel
from wordclf_fast._native.tables import Tables
from wordclf_fast.engine import batch
from wordclf_fast.model.stages.junk import Scorer, junk_table, shipped_weights


def test_a_table_of_an_unknown_name_is_an_error():
    with pytest.raises(TypeError, match="blom"):
        Tables(blom=None)
    with pytest.raises(AttributeError):
        kernel.Engine({"blom": None})


def test_weights_of_another_feature_set_are_refused():
    scorer = Scorer([], [], shipped_weights("LATIN"), features="ngrams-99")
    with pytest.raises(ValueError, match="ngrams-99"):
        kernel.Engine(Tables(junk=junk_table([scorer])))


@pytest.mark.parametrize("job", [batch.PLAUSIBILITY, batch.SCAN])
def test_a_job_whose_tables_are_absent_is_refused(en, job):
    engine = kernel.Engine(Tables(bloom=en.model.bloom.kernel_table()))
    assert batch.run(engine, batch.PREDICT, ["cat", "xqzk"]).tolist() == [True, False]
    with pytest.raises(TypeError, match="lacks a stage"):
        batch.run(engine, job, ["cat"])
