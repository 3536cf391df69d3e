"""Measure the JUNK verdict: by threshold, and before and after a fit."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wordclf_fast.classifier import Classifier
from wordclf_fast.engine.keys import without_blanks
from wordclf_fast.engine.packed import Packed
from wordclf_fast.junk.adapting import cross_validated_fit
from wordclf_fast.junk.descent import Floats
from wordclf_fast.junk.scripts import NoTablesError, readable_name
from wordclf_fast.junk.thresholds import count_flagged, deciding_scores
from wordclf_fast.verdict import Verdict

Shares = NDArray[np.float64]

_THRESHOLDS = (-8, -6, -4, -3, -2, -1, 0, 1, 2, 3, 4, 6, 8)


@dataclass(frozen=True)
class JunkEvaluation:
    """The deciding scores of labelled strings. Print it to read what each threshold flags."""

    junk_below: float
    real: Floats
    junk: Floats

    def listed_thresholds(self) -> NDArray[np.float64]:
        return np.union1d(_THRESHOLDS, [self.junk_below])

    def rates(self, thresholds: NDArray[np.float64]) -> tuple[Shares, Shares]:
        """The false alarms and the junk caught at each threshold; NaN if there is no such case."""
        false_alarms, caught = (
            count_flagged(scores, thresholds) / (len(scores) or math.nan)
            for scores in (self.real, self.junk)
        )
        return false_alarms, caught

    def _rows(self) -> list[dict[str, Any]]:
        thresholds = self.listed_thresholds()
        rows = np.column_stack([thresholds, *self.rates(thresholds)])
        names = "junk_below", "false_alarms", "junk_caught"
        cells = np.where(np.isnan(rows), None, rows).tolist()  # type: ignore[call-overload]
        return [dict(zip(names, row, strict=True)) for row in cells]

    def to_dict(self) -> dict[str, Any]:
        """The figures at the model's threshold and at the others, ready for JSON."""
        rows = self._rows()
        own = next(row for row in rows if row["junk_below"] == self.junk_below)
        return {"real": len(self.real), "junk": len(self.junk), **own, "by_threshold": rows}

    def __str__(self) -> str:
        lines = [f"real strings  {len(self.real):,}", f"junk strings  {len(self.junk):,}", ""]
        lines.append("junk below  false alarms  junk caught")
        for below, *shares in map(dict.values, self._rows()):
            false_alarms, caught = ("-" if share is None else f"{share:.2%}" for share in shares)
            mark = "  (the model's threshold)" * (below == self.junk_below)
            lines.append(f"{below:+10.2f}{false_alarms:>14}{caught:>13}{mark}")
        return "\n".join(lines)


def evaluate_junk(clf: Classifier, strings: Packed, is_junk: NDArray[np.bool_]) -> JunkEvaluation:
    scores = deciding_scores(clf.engine, strings)
    return JunkEvaluation(clf.junk_below, scores[~is_junk], scores[is_junk])


def fit_and_compare(
    before: Classifier, clf: Classifier, real: Packed, junk: Packed, false_alarms: float | None
) -> tuple[Classifier, str]:
    """What ``clf.with_examples`` returns, and a table of how it compares with ``before``."""
    try:
        fit = cross_validated_fit(clf.model, real, junk, false_alarms)
    except NoTablesError as error:
        return Classifier(replace(clf.model, junk=None)), f"Note: {error}."
    script = readable_name(clf.model, fit.stage.script)
    lines = [
        f"Fitted the junk score for {script} letters, with a threshold of {fit.stage.below:+.2f}.",
        "Each string below is judged by a fit that did not see it.",
        "",
        f"{'':22}{'strings':>10}{'before':>9}{'after':>9}",
    ]
    sides = {"false alarms": real, "junk caught": junk, "built-in junk caught": fit.generated}
    for name, given in sides.items():
        if len(strings := without_blanks(given)):
            old = (before.classify(strings) == Verdict.JUNK).mean()
            new = fit.held_out_flags(clf.model, strings).mean()
            lines.append(f"{name:22}{len(strings):10,}{old:9.2%}{new:9.2%}")
    if false_alarms is None:
        lines += [
            "",
            "The real strings are too few to set a rate by. The threshold lets them pass.",
        ]
    return Classifier(replace(clf.model, junk=fit.stage)), "\n".join(lines)
