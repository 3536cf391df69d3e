"""How to fit a model to a budget."""

from __future__ import annotations

import json
from dataclasses import asdict, dataclass, field, fields
from typing import Any

_FILTERS = ("ribbon", "votes")


def _setting(default: Any, low: float = 0, high: float = 255, only: str = "") -> Any:
    return field(default=default, metadata={"range": (low, high), "only": only})


@dataclass(frozen=True)
class Recipe:
    """A model's stages and constants.

    ``Recipe()`` is the default design. Vary one with keywords, or with ``dataclasses.replace``.
    docs/models.md describes each field.
    """

    filter: str = "ribbon"
    nonwords_per_word: float = _setting(30.0, 0.1, 1000)

    # The key.
    strip_possessive: bool = False
    rule_rounds: int = _setting(14)
    rule_price: float = _setting(36.0, 1, 10_000)
    prefix_letters: int = _setting(0)

    # The grader and the ribbon planes.
    score_passes: int = _setting(4, only="ribbon")
    ending_weights: int = _setting(512, 1, 16_384, only="ribbon")
    score_penalty: float = _setting(8.0, 0.01, 10_000, only="ribbon")
    plane_load: float = _setting(0.95, 0.5, 1.2, only="ribbon")
    least_weight: float = _setting(0.3, 0.01, 100, only="ribbon")
    beam: int = _setting(16_384, 1, 1 << 17, only="ribbon")

    # Akimov's rules for stems, and his votes.
    longest: int = _setting(0, only="votes")
    vowels: str = _setting("aeiouy", only="votes")
    vowel_run: int = _setting(0, only="votes")
    consonant_run: int = _setting(0, only="votes")
    tripled_after: int = _setting(0, only="votes")
    reject_apostrophes: bool = _setting(False, only="votes")
    rare_bigram: float = _setting(0.0, 0, 1, only="votes")
    sum_strictness: float = _setting(0.0, 0, 100, only="votes")
    edge_bigrams: bool = _setting(False, only="votes")
    nonword_vote: float = _setting(0.0, 0, 100, only="votes")

    def __post_init__(self) -> None:
        if self.filter not in _FILTERS:
            raise ValueError(f"filter must be one of {', '.join(_FILTERS)}, not {self.filter!r}")
        for setting in fields(self):
            name, value = setting.name, getattr(self, setting.name)
            if setting.type == "float" and isinstance(value, (int, float)):
                object.__setattr__(self, name, value := float(value))
            if type(value).__name__ != setting.type:
                raise TypeError(f"{name} must be of type {setting.type}, not {value!r}")
            low, high = setting.metadata.get("range", (0, 1))
            if not low <= (low if isinstance(value, str) else value) <= high:
                raise ValueError(f"{name} must be from {low} to {high}, not {value!r}")
            if (
                setting.metadata.get("only") not in (None, "", self.filter)
                and value != setting.default
            ):
                raise ValueError(f"{name} has no effect with filter={self.filter!r}")

    @classmethod
    def akimov(cls) -> Recipe:
        """Konstantin Akimov's entry to the 2016 Hola contest."""
        return cls(
            filter="votes",
            strip_possessive=True,
            rule_rounds=0,
            prefix_letters=8,
            longest=18,
            vowel_run=6,
            consonant_run=6,
            tripled_after=3,
            reject_apostrophes=True,
            rare_bigram=2e-5,
            sum_strictness=0.5,
            edge_bigrams=True,
            nonword_vote=1.0,
        )

    def to_dict(self) -> dict[str, Any]:
        """The fields that apply to this recipe's filter."""
        unused = {
            f.name for f in fields(self) if f.metadata.get("only", "") not in ("", self.filter)
        }
        return {name: value for name, value in asdict(self).items() if name not in unused}

    def to_json(self) -> str:
        """The text of a recipe file, which ``from_json`` and ``wordclf train --recipe`` read."""
        return json.dumps(self.to_dict(), indent=2) + "\n"

    @classmethod
    def from_json(cls, text: str | bytes) -> Recipe:
        """Fields that are left out take their defaults."""
        settings = json.loads(text)
        if not isinstance(settings, dict):
            raise ValueError("a recipe is a JSON object")
        if unknown := set(settings) - {setting.name for setting in fields(cls)}:
            raise ValueError(f"a recipe has no field named {', '.join(sorted(unknown))}")
        try:
            return cls(**settings)
        except TypeError as error:
            raise ValueError(str(error)) from None
