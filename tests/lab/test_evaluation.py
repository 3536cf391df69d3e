import json

import pytest

import wordclf_fast as wf


def test_figures_on_a_case_worked_by_hand():
    clf = wf.train(["cat", "dog", "émus"], error_rate=1e-8)
    words = ["cat", "e\u0301mus", "cow", "dog", "xq", "zz", "qqqq", None]
    result = wf.evaluate(clf, words, [1, 1, 1, 0, 0, 0, 0, 0], [-1, -1, -1, 3, 3, 0, 0, 0])
    assert (result.accuracy, result.false_negative_rate, result.false_positive_rate) == (
        0.75,
        1 / 3,
        0.2,
    )
    assert result.standard_error == pytest.approx((0.75 * 0.25 / 8) ** 0.5)
    assert result.calibration_error == pytest.approx(2 / 8)
    assert result.by_source == {0: (3, 0), 3: (2, 1)}
    assert result.by_length == {0: (1, 0), 2: (2, 0), 3: (3, 2), 4: (2, 0)}
    assert json.loads(json.dumps(result.to_dict()))["by_source"]["3"] == {"cases": 2, "errors": 1}
    assert "75.00%" in str(result)


@pytest.mark.parametrize(
    ("words", "labels", "message"),
    [
        (["a"], [1, 0], "shape"),
        (["a"], ["no"], "whole numbers"),
        (["a"], [0.5], "whole"),
        ([], [], "no cases"),
    ],
)
def test_bad_labels(en, words, labels, message):
    with pytest.raises(ValueError, match=message):
        wf.evaluate(en, words, labels)
