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
from wordclf_fast.verdict import Reason, Verdict

_BY_RULE = "it is not listed, but the language's rules make it of listed words"
_PASSED = {
    Verdict.MISSING: "it has no value",
    Verdict.PLAUSIBLE: "it is no listed word, but its score reaches the threshold",
    Verdict.OTHER_SCRIPT: "most of its letters are of a script that the model does not know",
    Verdict.NO_LETTERS: "it has no letters",
}
_RULED_OUT = {
    Reason.REPETITION: "it is one unit over and over",
    Reason.ENCODING: "it was read in the wrong encoding",
    Reason.PLACEHOLDER: "it is a placeholder, or a program's error",
    Reason.LOOK_ALIKE: "a letter of another script poses as one of its own",
    Reason.DENIED: "it is on the deny list",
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
    reason_code: Reason = Reason.NONE
    """Why it is junk, as ``reasons`` says it."""

    def __str__(self) -> str:
        lines = {
            "input": repr(self.word),
            "normalised": repr(self.normalised),
            "key": repr(self.key),
            "lookup": self.lookup,
            "probability": f"{self.probability:.4f}",
            "plausibility": f"{self.plausibility:+.2f}",
            "reason code": self.reason_code.name,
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
    field = answer(batch.FIELDS, model.junk_below)
    verdict, reason, total = (
        Verdict(field["verdict"]),
        Reason(field["reason"]),
        float(field["score"]),
    )
    if len(found) == 1:  # alone it counts in full, or for what the rules made of it
        found = [(text, score, score if finding else total) for text, score, _ in found]
    parts = tuple(Part(text.decode("utf-8", "replace"), *scores) for text, *scores in found)
    return Explanation(
        word,
        normalised,
        key,
        _lookup(model, trace),
        bool(answer(batch.PREDICT)),
        float(answer(batch.PROBABILITY, model.chances(0.5))),
        total,
        verdict,
        parts,
        model.junk_below,
        _in_words(verdict, reason, int(trace["evidence"]), finding, parts),
        reason,
    )


def _in_words(
    verdict: Verdict, reason: Reason, evidence: int, finding: int, parts: tuple[Part, ...]
) -> str:
    if verdict == Verdict.WORD:
        return "it is in the dictionary" if evidence & 1 else _BY_RULE
    if verdict != Verdict.JUNK:
        return _PASSED[verdict]
    if finding:
        return "it is not valid UTF-8" if finding == constants.NOT_UTF8 else _RULED_OUT[reason]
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
