"""Measure a classifier or a learner on labelled cases."""

from __future__ import annotations

from dataclasses import asdict, dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from wordclf_fast.classifier import Classifier
from wordclf_fast.engine.inputs import Words, pack
from wordclf_fast.engine.keys import normal_forms
from wordclf_fast.engine.packed import Packed, in_characters
from wordclf_fast.learner import StreamLearner

LONGEST = 30  # longer strings are counted with this length
_BINS = 20
_CURVE_POINTS = 100
_CHUNK = 1 << 18


class Errors(NamedTuple):
    cases: int
    errors: int

    @property
    def rate(self) -> float:
        return self.errors / self.cases if self.cases else float("nan")


class Bin(NamedTuple):
    cases: int
    probability: float
    word_share: float


@dataclass(frozen=True)
class Evaluation:
    """How a classifier did on labelled cases. Print it to read it."""

    cases: int
    accuracy: float
    standard_error: float
    false_negative_rate: float
    false_positive_rate: float
    calibration_error: float
    """The mean gap between ``probability`` and the share of words, over 20 equal bins."""
    by_source: dict[int, Errors]
    """Among non-words, if their sources were given."""
    by_length: dict[int, Errors]
    calibration: list[Bin]
    curve: list[Errors]
    """Successive stretches of the cases."""

    def to_dict(self) -> dict[str, Any]:
        """The figures, ready for JSON."""

        def plain(value: Any) -> Any:
            if isinstance(value, dict):
                return {key: plain(item) for key, item in value.items()}
            if isinstance(value, list):
                return [plain(item) for item in value]
            return (
                value._asdict()
                if isinstance(value, (Errors, Bin))
                else None
                if value != value
                else value
            )

        return {name: plain(value) for name, value in asdict(self).items()}

    def __str__(self) -> str:
        lines = [
            f"cases              {self.cases:,}",
            f"accuracy           {self.accuracy:.2%} (standard error {self.standard_error:.2%})",
            f"missed words       {self.false_negative_rate:.2%}",
            f"accepted non-words {self.false_positive_rate:.2%}",
            f"calibration error  {self.calibration_error:.4f}",
        ]
        for title, groups in ("source", self.by_source), ("length", self.by_length):
            if groups:
                lines += ["", f"{title}       cases  errors"]
                lines += [f"{key:6}{row.cases:12,}{row.rate:8.1%}" for key, row in groups.items()]
        return "\n".join(lines)


def lengths(words: Packed) -> NDArray[np.int64]:
    """In characters, once normalised."""
    keys, _ = normal_forms(words)
    return np.diff(in_characters(keys.data, keys.offsets))


def evaluate(
    clf: Classifier | StreamLearner,
    words: Words,
    labels: ArrayLike,
    sources: ArrayLike | None = None,
) -> Evaluation:
    """Compare ``clf``'s answers with ``labels``, which are true for words.

    A learner learns as it goes.
    """
    packed = pack(words)
    count = len(packed)
    truth = _column(labels, count, "labels", 0, 1).astype(bool, copy=False)
    origins = None if sources is None else _column(sources, count, "sources", -1, 126)
    if not count:
        raise ValueError("there are no cases to evaluate")
    prior = float(np.clip(truth.mean(), 1e-6, 1 - 1e-6))

    tallies = {
        name: np.zeros((128, 2), np.int64) for name in ("label", "length", "source", "stretch")
    }
    bins = np.zeros((3, _BINS))
    for start in range(0, count, _CHUNK):
        some, labelled = packed[start : start + _CHUNK], truth[start : start + _CHUNK]
        if isinstance(clf, StreamLearner):
            chances = np.nan_to_num(clf.probability(some))
            wrong = (chances > 0.5) != labelled
        else:
            chances = np.nan_to_num(clf.probability(some, prior))
            wrong = clf.predict(some) != labelled
        groups = {
            "label": labelled,
            "length": np.minimum(lengths(some), LONGEST),
            "stretch": np.arange(start, start + len(some)) * _CURVE_POINTS // count,
        }
        if origins is not None:
            groups["source"] = np.where(labelled, 127, origins[start : start + _CHUNK] % 128)
        for name, group in groups.items():
            tallies[name] += np.bincount(2 * group.astype(int) + wrong, minlength=256).reshape(
                -1, 2
            )
        places = np.minimum((chances * _BINS).astype(int), _BINS - 1)
        bins += [np.bincount(places, weights, _BINS) for weights in (None, chances, labelled)]

    def errors(name: str) -> dict[int, Errors]:
        rows = enumerate(tallies[name][:127].tolist())
        return {key: Errors(right + wrong, wrong) for key, (right, wrong) in rows if right + wrong}

    accuracy = float(tallies["label"][:, 0].sum() / count)
    return Evaluation(
        cases=count,
        accuracy=accuracy,
        standard_error=(accuracy * (1 - accuracy) / count) ** 0.5,
        false_negative_rate=errors("label").get(1, Errors(0, 0)).rate,
        false_positive_rate=errors("label").get(0, Errors(0, 0)).rate,
        calibration_error=float(abs(bins[1] - bins[2]).sum() / count),
        by_source=errors("source"),
        by_length=errors("length"),
        calibration=[Bin(int(n), total / n, found / n) for n, total, found in bins.T.tolist() if n],
        curve=list(errors("stretch").values()),
    )


def _column(values: ArrayLike, count: int, name: str, low: int, high: int) -> NDArray[Any]:
    array = np.asarray(values)
    if array.shape != (count,):
        raise ValueError(f"there are {count} words, but {name} has shape {array.shape}")
    if array.dtype != bool and (
        array.dtype.kind not in "iufO" or not np.isin(array, np.arange(low, high + 1)).all()
    ):
        raise ValueError(f"{name} must be whole numbers from {low} to {high}")
    return array if array.dtype == bool else array.astype(np.int16)
