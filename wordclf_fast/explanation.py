"""Each stage's result for one string."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from wordclf_fast.engine import batch
from wordclf_fast.engine.keys import LONGEST_KEY, keys_of
from wordclf_fast.model.model import Model
from wordclf_fast.model.stages.akimov import FAULTS
from wordclf_fast.model.stages.base import FIRST_GRADE, IMPOSSIBLE, LISTED, NO_VALUE
from wordclf_fast.model.stages.ribbon import REJECT
from wordclf_fast.verdict import Verdict

if TYPE_CHECKING:
    from wordclf_fast.classifier import Classifier


@dataclass(frozen=True)
class Explanation:
    word: str | bytes | None
    normalised: str | None
    """None, like ``key``, if the string can be no word at all."""
    key: str | None
    lookup: str
    is_word: bool
    probability: float
    plausibility: float
    verdict: Verdict

    def __str__(self) -> str:
        lines = {
            "input": repr(self.word),
            "normalised": repr(self.normalised),
            "key": repr(self.key),
            "lookup": self.lookup,
            "probability": f"{self.probability:.4f}",
            "plausibility": f"{self.plausibility:+.2f}",
            "verdict": self.verdict.name,
        }
        return "\n".join(f"{name:14}{value}" for name, value in lines.items())


def explain(clf: Classifier, word: str | bytes | None) -> Explanation:
    trace = batch.run(clf.engine, batch.TRACE, [word])[0]
    normalised = key = None
    if trace["evidence"] not in (IMPOSSIBLE, NO_VALUE):
        normal = keys_of([word]).data.tobytes()
        normalised, key = (
            normal.decode(),
            normal[trace["key_start"] :][: trace["key_size"]].decode(),
        )
    return Explanation(
        word,
        normalised,
        key,
        _lookup(clf.model, trace),
        word in clf,
        float(clf.probability([word])[0]),
        float(clf.plausibility([word])[0]),
        Verdict(clf.classify([word])[0]),
    )


def _lookup(model: Model, trace: Any) -> str:
    code = int(trace["evidence"])
    if code == NO_VALUE:
        return "no value to look up"
    if code == IMPOSSIBLE:
        return f"no word is empty, invalid UTF-8, or over {LONGEST_KEY} bytes"
    if code == LISTED:
        return "in the exact set of added words"
    if faults := [name for bit, name in enumerate(FAULTS) if trace["faults"] >> bit & 1]:
        return f"rejected for {', '.join(faults)}"
    if not model.scorer:
        return f"{'in' if code & 1 else 'not in'} the Bloom filter"
    depth = model.scorer.depths[(code - FIRST_GRADE) // 2]
    cost = f"cost {(trace['cost'] - 4) / 8:.2f}"
    if depth == REJECT:
        return f"{cost}, so rejected outright"
    return f"{cost}, so {depth} ribbon planes to pass: {'passed' if code & 1 else 'failed'}"
