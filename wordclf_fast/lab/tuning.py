"""Search for a recipe's best constants.

Half the trials follow a scrambled Sobol design. A Gaussian process with a noise term, fitted to the
trials so far, places the rest. Its best point is confirmed on cases that the search never saw.
"""

from __future__ import annotations

import json
import os
import statistics
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
import xxhash

from wordclf_fast.engine.inputs import Words
from wordclf_fast.engine.keys import word_list
from wordclf_fast.engine.packed import Packed
from wordclf_fast.lab.gaussian_process import AccuracyFit, Floats, require_libraries, sobol
from wordclf_fast.model.frame import StrPath, write_atomically
from wordclf_fast.model.recipe import Recipe
from wordclf_fast.training import train
from wordclf_fast.training.budget.sample import Progress
from wordclf_fast.training.cases import Cases, contest_cases

_CONFIRMATIONS = 3


class Axis(NamedTuple):
    name: str
    low: float
    high: float
    log: bool = False

    def value(self, place: Any) -> Any:
        """From a place between 0 and 1."""
        if self.log:
            return self.low * (self.high / self.low) ** place
        return self.low + (self.high - self.low) * place


AXES = {
    "ribbon": (
        Axis("rule_price", 10, 200, log=True),
        Axis("ending_weights", 64, 4096, log=True),
        Axis("score_penalty", 1, 100, log=True),
        Axis("plane_load", 0.85, 1.05),
        Axis("least_weight", 0.1, 2, log=True),
    ),
    "votes": (
        Axis("prefix_letters", 4, 14),
        Axis("longest", 10, 30),
        Axis("vowel_run", 3, 9),
        Axis("consonant_run", 3, 9),
        Axis("rare_bigram", 1e-6, 1e-3, log=True),
        Axis("sum_strictness", 0.05, 2, log=True),
        Axis("nonword_vote", 0.2, 5, log=True),
    ),
}


@dataclass(frozen=True)
class Tuning:
    """What ``tune`` found. ``recipe`` is the one to train with. Print it to read it."""

    start: Recipe
    proposed: Recipe
    predicted: float
    uncertainty: float
    """One standard deviation of ``predicted``."""
    confirmed: list[float]
    baseline: list[float]
    """The starting recipe's accuracies, on the same cases as ``confirmed``."""
    standard_error: float
    """Of the difference between the two means."""
    points: Floats
    accuracies: Floats
    best_point: Floats
    fitted: AccuracyFit

    @property
    def improved(self) -> bool:
        """Whether the proposal beat the start by over two standard errors."""
        gain = statistics.mean(self.confirmed) - statistics.mean(self.baseline)
        return gain > 2 * self.standard_error

    @property
    def recipe(self) -> Recipe:
        """The proposal if it was confirmed as better, else the starting recipe."""
        return self.proposed if self.improved else self.start

    def to_dict(self) -> dict[str, Any]:
        """The result, ready for JSON."""
        names = "predicted uncertainty confirmed baseline standard_error improved".split()  # noqa: SIM905
        recipes = {"proposed": self.proposed.to_dict(), "recipe": self.recipe.to_dict()}
        return {
            "trials": len(self.points),
            **{name: getattr(self, name) for name in names},
            **recipes,
        }

    def __str__(self) -> str:
        def fits(accuracies: list[float]) -> str:
            each = ", ".join(f"{accuracy:.2%}" for accuracy in accuracies)
            return f"{statistics.median(accuracies):.2%} (median of {each})"

        changes = (
            f"  {axis.name:16}{getattr(self.start, axis.name):>8g}"
            f" -> {getattr(self.proposed, axis.name):g}"
            for axis in AXES[self.start.filter]
        )
        return "\n".join(
            [
                f"proposed after {len(self.points)} trials:",
                *changes,
                f"predicted  {self.predicted:.2%} +/- {self.uncertainty:.2%}",
                f"confirmed  {fits(self.confirmed)}",
                f"start      {fits(self.baseline)}",
                "The proposal is better by over two standard errors."
                if self.improved
                else "The proposal is not better by two standard errors, so the start is kept.",
            ]
        )


def tune(
    words: Words,
    budget: int,
    *,
    recipe: Recipe | None = None,
    trials: int = 32,
    cases: int = 1_000_000,
    seed: int = 0,
    log: StrPath | None = None,
    progress: Progress | None = None,
) -> Tuning:
    """Search the constants of ``recipe``, scoring each fit on ``cases`` generated cases.

    Each fit is saved to ``log`` as it finishes, and a search with the same log resumes.
    """
    require_libraries()
    if trials < 2 or cases < 1:
        raise ValueError("tuning needs at least 2 trials and 1 case")
    start = recipe or Recipe()
    axes = AXES[start.filter]
    fits = _Fits(word_list(words), budget, cases, seed, log)
    report = progress or (lambda step, done: None)
    total = trials + 2 * _CONFIRMATIONS

    points, accuracies = sobol(len(axes), trials, seed), np.empty(trials)
    for number in range(trials):
        report(f"trial {number + 1} of {trials}", number / total)
        if number >= max(trials / 2, 2):
            points[number] = AccuracyFit(points[:number], accuracies[:number], seed).best_point(1)
        accuracies[number] = fits.accuracy(_recipe_at(start, points[number]), "search", number)
    fitted = AccuracyFit(points, accuracies, seed)
    best = fitted.best_point(-1)  # a lower bound, so that an untried region cannot win by chance
    (predicted,), (uncertainty,) = fitted(best[None])
    proposed = _recipe_at(start, best)

    confirmed: list[float] = []
    baseline: list[float] = []
    for number in range(_CONFIRMATIONS):
        report(f"confirmation {number + 1} of {_CONFIRMATIONS}", (trials + 2 * number) / total)
        confirmed.append(fits.accuracy(proposed, "confirm", number))
        baseline.append(fits.accuracy(start, "confirm", number))
    sampling = 2 * confirmed[0] * (1 - confirmed[0]) / cases
    between_fits = (statistics.variance(confirmed) + statistics.variance(baseline)) / _CONFIRMATIONS
    return Tuning(
        start,
        proposed,
        float(predicted),
        float(uncertainty),
        confirmed,
        baseline,
        (sampling + between_fits) ** 0.5,
        points,
        accuracies,
        best,
        fitted,
    )


def _recipe_at(start: Recipe, point: Floats) -> Recipe:
    settings: dict[str, Any] = {}
    for axis, place in zip(AXES[start.filter], point.tolist(), strict=True):
        whole = isinstance(getattr(start, axis.name), int)
        settings[axis.name] = (
            round(axis.value(place)) if whole else float(f"{axis.value(place):.3g}")
        )
    return replace(start, **settings)


class _Fits:
    """Trains and scores recipes, and remembers each result in the log."""

    def __init__(
        self, words: Packed, budget: int, count: int, seed: int, log: StrPath | None
    ) -> None:
        self.words, self.budget, self.count, self.seed, self.log = words, budget, count, seed, log
        digest = xxhash.xxh3_64_hexdigest(words.data.tobytes() + words.offsets.tobytes())
        self.problem = {"words": digest, "budget": budget, "cases": count, "seed": seed}
        self.cases: dict[str, Cases] = {}
        self.records: list[dict[str, Any]] = []
        if log is not None and os.path.exists(log):
            with open(log, "rb") as file:
                try:
                    self.records = [json.loads(line) for line in file if line.strip()]
                    for record in self.records:
                        float(record["accuracy"])
                except (ValueError, TypeError, KeyError):
                    raise ValueError(f"{os.fspath(log)} is not a log of trials") from None

    def accuracy(self, recipe: Recipe, stage: str, number: int) -> float:
        key = {**self.problem, "stage": stage, "number": number, "recipe": recipe.to_dict()}
        for record in self.records:
            if key.items() <= record.items():
                return float(record["accuracy"])
        if stage not in self.cases:
            self.cases[stage] = contest_cases(self.words, self.count, self._seed(stage, "cases"))
        clf = train(self.words, budget=self.budget, recipe=recipe, seed=self._seed(stage, number))
        accuracy = float((clf.predict(self.cases[stage].words) == self.cases[stage].labels).mean())
        self.records.append({**key, "accuracy": accuracy})
        if self.log is not None:
            write_atomically(
                self.log, [json.dumps(record).encode() + b"\n" for record in self.records]
            )
        return accuracy

    def _seed(self, *purpose: str | int) -> int:
        return xxhash.xxh3_64_intdigest(repr((self.seed, *purpose)).encode())
