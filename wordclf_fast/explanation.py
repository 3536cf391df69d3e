"""Each stage's result for one string."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from wordclf_fast._native import kernel
from wordclf_fast._native.constants import FIRST_GRADE, IMPOSSIBLE, LISTED, LONGEST_KEY, NO_VALUE
from wordclf_fast.engine import batch
from wordclf_fast.engine.keys import keys_of
from wordclf_fast.model.model import Model
from wordclf_fast.model.stages.akimov import FAULTS
from wordclf_fast.model.stages.ribbon import REJECT
from wordclf_fast.verdict import Verdict


@dataclass(frozen=True)
class Explanation:
    """What each stage made of one string. Print it to read it."""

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


def explain(model: Model, engine: kernel.Engine, word: str | bytes | None) -> Explanation:
    def answer(job: batch.Job, argument: Any = None) -> Any:
        return batch.run(engine, job, [word], 1, argument)[0]

    trace = answer(batch.TRACE)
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
        _lookup(model, trace),
        bool(answer(batch.PREDICT)),
        float(answer(batch.PROBABILITY, model.chances(0.5))),
        float(answer(batch.PLAUSIBILITY)),
        Verdict(answer(batch.CLASSIFY, model.language.junk_below)),
    )


def _lookup(model: Model, trace: Any) -> str:
    code = int(trace["evidence"])
    if code == NO_VALUE:
        return "no value to look up"
    if code == IMPOSSIBLE:
        return f"no word is empty, invalid UTF-8, or over {LONGEST_KEY} bytes"
    if code == LISTED:
        return "in the exact set of added words"
    if faults := [name for bit, name in FAULTS.items() if trace["faults"] & bit]:
        return f"rejected for {', '.join(faults)}"
    if not model.grader:
        return f"{'in' if code & 1 else 'not in'} the Bloom filter"
    depth = model.grader.depths[(code - FIRST_GRADE) // 2]
    # In eighths of a plane, less the half plane that makes a grade round to the nearest depth.
    cost = f"cost {(trace['cost'] - 4) / 8:.2f}"
    if depth == REJECT:
        return f"{cost}, so rejected outright"
    return f"{cost}, so {depth} ribbon planes to pass: {'passed' if code & 1 else 'failed'}"
