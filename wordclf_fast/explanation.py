"""Each stage's result for one string."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, NamedTuple

from wordclf_fast._native import constants, kernel, sources
from wordclf_fast._native.constants import FIRST_GRADE, IMPOSSIBLE, LISTED, LONGEST_KEY, NO_VALUE
from wordclf_fast.engine import batch
from wordclf_fast.engine.keys import keys_of
from wordclf_fast.model.model import Model
from wordclf_fast.model.stages.akimov import FAULTS
from wordclf_fast.model.stages.ribbon import REJECT
from wordclf_fast.verdict import Verdict

_BY_RULE = "it is not listed, but the language's rules make it of listed words"
_REASONS = {
    constants.MOSTLY_FOREIGN: "most of its letters are of a script that the model does not know",
    constants.DISGUISED: "a letter of another script poses as one of its own",
    constants.NOT_UTF8: "it is not valid UTF-8",
    constants.LETTERLESS: "it has no letters",
}


class Part(NamedTuple):
    """A run of letters and digits, its junk score, and what that counts for beside other parts."""

    text: str
    score: float
    share: float

    def __str__(self) -> str:
        counted = f" (counts {self.share:+.2f})" * (self.share != self.score)
        return f"{self.text!r} {self.score:+.2f}{counted}"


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
    parts: tuple[Part, ...]
    junk_below: float
    reason: str
    """Why it got its verdict, in plain words."""

    def __str__(self) -> str:
        lines = {
            "input": repr(self.word),
            "normalised": repr(self.normalised),
            "key": repr(self.key),
            "lookup": self.lookup,
            "probability": f"{self.probability:.4f}",
            "plausibility": f"{self.plausibility:+.2f}",
            "parts": ", ".join(map(str, self.parts)) or "none",
            "junk below": f"{self.junk_below:+.2f}",
            "verdict": self.verdict.name,
            "reason": self.reason,
        }
        return "\n".join(f"{name:14}{value}" for name, value in lines.items())


def explain(model: Model, engine: kernel.Engine, word: str | bytes | None) -> Explanation:
    def answer(job: batch.Job, argument: Any = None) -> Any:
        return batch.run(engine, job, [word], 1, argument)[0]

    trace = answer(batch.TRACE)
    normalised = key = None
    if trace["evidence"] not in (IMPOSSIBLE, NO_VALUE):
        normal = keys_of([word], keeps_dots=model.language.keeps_dots).data.tobytes()
        normalised, key = (
            normal.decode(),
            normal[trace["key_start"] :][: trace["key_size"]].decode(),
        )
    finding, found = engine.junk_parts(sources.from_sequence([word], 0))
    utf8 = word.encode("utf-8", "surrogatepass") if isinstance(word, str) else word
    parts = tuple(
        Part(utf8[start:end].decode("utf-8", "replace"), score, share if len(found) > 1 else score)
        for start, end, score, share in found
        if utf8
    )
    verdict = Verdict(answer(batch.CLASSIFY, model.junk_below))
    return Explanation(
        word,
        normalised,
        key,
        _lookup(model, trace),
        bool(answer(batch.PREDICT)),
        float(answer(batch.PROBABILITY, model.chances(0.5))),
        float(answer(batch.PLAUSIBILITY)),
        verdict,
        parts,
        model.junk_below,
        _reason(verdict, int(trace["evidence"]), finding, parts),
    )


def _reason(verdict: Verdict, code: int, finding: int, parts: tuple[Part, ...]) -> str:
    if verdict == Verdict.MISSING:
        return "it has no value"
    if verdict == Verdict.WORD:
        return "it is in the dictionary" if code & 1 else _BY_RULE
    if code == constants.DENIED:
        return "it is on the deny list"
    if finding:
        return _REASONS[finding]
    if verdict == Verdict.PLAUSIBLE:
        return "it is no listed word, but its score reaches the threshold"
    worst = min(parts, key=lambda part: part.share)
    culprit = f"its part {worst.text!r}" if len(parts) > 1 else "it"
    return f"its score is under the threshold: {culprit} is too like mash, repetition or noise"


def _lookup(model: Model, trace: Any) -> str:
    code = int(trace["evidence"])
    if code == NO_VALUE:
        return "no value to look up"
    if code == IMPOSSIBLE:
        return f"no word is empty, invalid UTF-8, or over {LONGEST_KEY} bytes"
    if code == LISTED:
        return "in the exact set of added words"
    if code == constants.DENIED:
        return "in the exact set of denied strings"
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
