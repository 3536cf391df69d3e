"""A model, which is a set of stages."""

from __future__ import annotations

from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from wordclf_fast._native import kernel
from wordclf_fast._native.constants import ACCEPTED, FIRST_GRADE, LISTED, NO_VALUE
from wordclf_fast._native.tables import CostTable, Tables
from wordclf_fast.engine.packed import concatenate
from wordclf_fast.model.stages.base import require
from wordclf_fast.model.stages.fields import field_rules_table
from wordclf_fast.model.stages.junk import (
    Junk,
    in_steps,
    junk_table,
    other_scripts,
    scorers_of,
    threshold_of,
)
from wordclf_fast.model.stages.language import Language
from wordclf_fast.model.stages.quality import Scale, fitted_costs
from wordclf_fast.model.stages.text import Rules, Sequences, Tiers
from wordclf_fast.model.stages.words import (
    Bloom,
    Common,
    Denied,
    Joined,
    Listed,
    Mash,
    Members,
    Quoted,
)

if TYPE_CHECKING:
    from wordclf_fast.model.recipe import Recipe
    from wordclf_fast.model.stages.affixes import Key
    from wordclf_fast.model.stages.akimov import StemRules, Votes
    from wordclf_fast.model.stages.ribbon import Calibration, Grader, Ribbon
    from wordclf_fast.model.stages.segmenter import Segmenter

# Each stage's class, by its name in a file. Importing them all would slow every start by 4%.
STAGES = {
    "language": "stages.language.Language",
    "bloom": "stages.words.Bloom",
    "joined": "stages.words.Joined",
    "key": "stages.affixes.Key",
    "grader": "stages.ribbon.Grader",
    "ribbon": "stages.ribbon.Ribbon",
    "shape": "stages.akimov.StemRules",
    "votes": "stages.akimov.Votes",
    "calibration": "stages.ribbon.Calibration",
    "recipe": "recipe.Recipe",
    "listed": "stages.words.Listed",
    "denied": "stages.words.Denied",
    "junk": "stages.junk.Junk",
    "mash": "stages.words.Mash",
    "common": "stages.words.Common",
    "parts": "stages.words.Members",
    "tiers": "stages.text.Tiers",
    "rules": "stages.text.Rules",
    "quoted": "stages.words.Quoted",
    "sequences": "stages.text.Sequences",
    "segmenter": "stages.segmenter.Segmenter",
    "scale": "stages.quality.Scale",
}
# Model's field for each stage. Two stages keep an older name in files.
_FIELDS = {name: name for name in STAGES} | {"shape": "stem_rules", "parts": "members"}
_DESIGNS = (
    {"bloom"},
    {"bloom", "joined"},
    {"key", "grader", "ribbon", "calibration"},
    {"key", "shape", "votes", "calibration"},
)
_DICTIONARY = {"listed", "denied"}.union(*_DESIGNS)


def stage_class(name: str) -> Any:
    module, _, class_name = STAGES[name].rpartition(".")
    return getattr(import_module(f"wordclf_fast.model.{module}"), class_name)


@dataclass(frozen=True, repr=False)
class Model:
    """Each field is a stage."""

    language: Language
    bloom: Bloom | None = None
    joined: Joined | None = None
    key: Key | None = None
    grader: Grader | None = None
    ribbon: Ribbon | None = None
    stem_rules: StemRules | None = None
    votes: Votes | None = None
    calibration: Calibration | None = None
    recipe: Recipe | None = None
    listed: Listed | None = None
    denied: Denied | None = None
    junk: Junk | None = None
    mash: Mash | None = None
    common: Common | None = None
    members: Members | None = None
    tiers: Tiers | None = None
    rules: Rules | None = None
    quoted: Quoted | None = None
    sequences: Sequences | None = None
    segmenter: Segmenter | None = None
    scale: Scale | None = None

    @classmethod
    def of(cls, stages: dict[str, Any]) -> Model:
        """From stages by their names in a file."""
        return cls(**{_FIELDS[name]: stage for name, stage in stages.items()})

    @property
    def junk_below(self) -> float:
        return threshold_of(self.language, self.junk)

    def stages(self) -> dict[str, Any]:
        """The stages that it has, by their names in a file."""
        return {name: stage for name in STAGES if (stage := getattr(self, _FIELDS[name]))}

    def engine(self, costs: CostTable | None = None) -> kernel.Engine:
        language, rules = self.language, self.rules or Rules()
        exact = [words.keys for words in (self.listed, self.denied) if words and self.segmenter]
        added = concatenate(exact) if exact else None
        field_rules = field_rules_table(self.mash, in_steps(self.junk_below))
        tables = Tables(
            keeps_dots=language.keeps_dots,
            alphabet=language.kernel_table(),
            listed=self.listed.kernel_table() if self.listed else None,
            denied=self.denied.kernel_table() if self.denied else None,
            bloom=self.bloom.kernel_table() if self.bloom else None,
            joined=self.joined.kernel_table() if self.joined else None,
            key=self.key.kernel_table(language) if self.key else None,
            grader=self.grader.kernel_table(language) if self.grader else None,
            ribbon=self.ribbon.kernel_table() if self.ribbon else (),
            stem_rules=self.stem_rules.kernel_table(language) if self.stem_rules else None,
            votes=self.votes.bits if self.votes else None,
            word_rules=rules.for_single_words(),
            junk=junk_table([*scorers_of(language, self.junk).values()]),
            field_rules=None if self.junk and self.junk.is_bare else field_rules,
            punctuation=language.punctuation + (self.listed.punctuation if self.listed else ""),
            common=self.common.kernel_table() if self.common else None,
            members=self.members.kernel_table() if self.members else None,
            quoted=self.quoted.kernel_table() if self.quoted else None,
            tiers=self.tiers.kernel_table() if self.tiers else None,
            sequences=self.sequences.bits if self.sequences else None,
            segmenter=self.segmenter.kernel_table(added) if self.segmenter else None,
            rules=rules.kernel_table(),
            costs=costs or fitted_costs(self.scale),
        )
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
        mine, theirs = self.stages(), other.stages()
        return all(mine.get(name) == theirs.get(name) for name in _DICTIONARY)

    def check(self) -> None:
        """Each stage checks itself. This checks what must hold between them."""
        require(
            self.stages().keys() & (_DICTIONARY - {"listed", "denied"}) in _DESIGNS,
            "its set of stages",
        )
        if self.stem_rules or other_scripts(self.language, self.junk):
            require(self.language.log_odds, "the bigram table")
        if self.key:
            self.key.rules(self.language)
        if self.grader:
            sizes = (0, self.language.symbol_count**2)
            require(len(self.grader.bigrams) in sizes, "the grader's bigram table")
