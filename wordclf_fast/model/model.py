"""A model, which is a set of stages."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wordclf_fast._native import kernel
from wordclf_fast._native.constants import ACCEPTED, FIRST_GRADE, LISTED, NO_VALUE
from wordclf_fast.model.recipe import Recipe
from wordclf_fast.model.stages.affixes import Key
from wordclf_fast.model.stages.akimov import Shape, Votes
from wordclf_fast.model.stages.base import Tables, require
from wordclf_fast.model.stages.junk import Junk, junk_tables, other_scripts, scorers_of
from wordclf_fast.model.stages.language import Language
from wordclf_fast.model.stages.quality import fitted_costs
from wordclf_fast.model.stages.ribbon import Calibration, Grader, Ribbon
from wordclf_fast.model.stages.text import Rules, Tiers
from wordclf_fast.model.stages.words import Bloom, Common, Denied, Joined, Listed, Parts

STAGES: dict[str, Any] = {
    "language": Language,
    "bloom": Bloom,
    "joined": Joined,
    "key": Key,
    "grader": Grader,
    "ribbon": Ribbon,
    "shape": Shape,
    "votes": Votes,
    "calibration": Calibration,
    "recipe": Recipe,
    "listed": Listed,
    "denied": Denied,
    "junk": Junk,
    "common": Common,
    "parts": Parts,
    "tiers": Tiers,
    "rules": Rules,
}
_DESIGNS = (
    {"bloom"},
    {"bloom", "joined"},
    {"key", "grader", "ribbon", "calibration"},
    {"key", "shape", "votes", "calibration"},
)
_DICTIONARY = {"listed", "denied"}.union(*_DESIGNS)


@dataclass(frozen=True, repr=False)
class Model:
    """Each field is a stage, which the file holds under the same name."""

    language: Language
    bloom: Bloom | None = None
    joined: Joined | None = None
    key: Key | None = None
    grader: Grader | None = None
    ribbon: Ribbon | None = None
    shape: Shape | None = None
    votes: Votes | None = None
    calibration: Calibration | None = None
    recipe: Recipe | None = None
    listed: Listed | None = None
    denied: Denied | None = None
    junk: Junk | None = None
    common: Common | None = None
    parts: Parts | None = None
    tiers: Tiers | None = None
    rules: Rules | None = None

    @property
    def junk_below(self) -> float:
        """The shipped tables are fitted to be cut at even odds."""
        return self.junk.below if self.junk else 0.0

    def stages(self) -> dict[str, Any]:
        return {name: stage for name in STAGES if (stage := getattr(self, name)) is not None}

    def engine(self, costs: Tables | None = None) -> kernel.Engine:
        tables = junk_tables([*scorers_of(self.language, self.junk).values()])
        tables |= (costs or fitted_costs()) | Rules().tables(self.language)
        for stage in self.stages().values():
            if hasattr(stage, "tables"):
                tables |= stage.tables(self.language)
        return kernel.Engine(tables)

    def chances(self, prior: float) -> NDArray[np.float32]:
        """P(word | code) for each evidence code, if a share ``prior`` of the input is words."""
        ratios = np.zeros(256)
        ratios[[NO_VALUE, LISTED]] = np.nan, np.inf
        if self.bloom:
            ratios[ACCEPTED] = 1 / sum(
                bloom.error_rate for bloom in (self.bloom, self.joined) if bloom
            )
        if self.calibration:
            graded = self.calibration.ratios
            ratios[FIRST_GRADE : FIRST_GRADE + len(graded)] = graded
        return (1 - 1 / (1 + ratios * (prior / (1 - prior)))).astype(np.float32)

    def same_dictionary(self, other: Model) -> bool:
        """Whether both hold the same words in the same way, whatever else they say."""
        return all(getattr(self, name) == getattr(other, name) for name in _DICTIONARY)

    def check(self) -> None:
        """Each stage checks itself. This checks what must hold between them."""
        require(
            self.stages().keys() & (_DICTIONARY - {"listed", "denied"}) in _DESIGNS,
            "its set of stages",
        )
        if self.shape or other_scripts(self.language):
            require(self.language.log_odds, "the bigram table")
        if self.key:
            self.key.rules(self.language)
        if self.grader:
            sizes = (0, self.language.symbol_count**2)
            require(len(self.grader.bigrams) in sizes, "the grader's bigram table")
