"""How common words are and how they are spelled, for running text; and a language's rules."""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from wordclf_fast._native.constants import RARE, UNRATED, WINDOW_SLOTS
from wordclf_fast._native.tables import RulesTable, TiersTable
from wordclf_fast.model.stages.base import require
from wordclf_fast.model.stages.words import small_filter

_LONGEST_AFFIX = 8  # in bytes: the kernel compares each as one number
_MOST_AFFIXES = 256

# What may follow digits in a number. The letters that OCR leaves after misreading a word's start,
# as in "1n" and "0f", are absent.
NUMBER_ENDINGS = (
    "st nd rd th s 's ths d e er ère re nde ème eme es èmes ers te ten ter tes ste de o a x "
    "am pm h hr hrs min mins sec ms ns yr yrs k m bn mn p c "
    "nm μm mm cm km ft yd mi m2 m3 km2 ha μg mg g kg oz lb lbs ml cl dl l cc mph kph rpm "
    "kb mb gb tb kib mib gib bit kbps mbps gbps hz khz mhz ghz v kv w kw mw kwh mah db "
    "px pt em dpi fps г гг м км см мм кг мл л й го х"
)
# The domains that make an address of a bare name.
DOMAINS = "com org net edu gov mil int info io ai dev app eu uk us ca au de fr it nl ch ru jp cn"


@dataclass(frozen=True, repr=False)
class Tiers:
    """How common each word is. src/documents/words/lexicon.pxd reads the table."""

    table: bytes
    rest: int = RARE  # the tier of the words that the table lacks

    def __post_init__(self) -> None:
        require(len(self.table) % 4 == 0 and len(self.table) >= 4 * WINDOW_SLOTS, "the tiers' size")
        require(RARE <= self.rest <= UNRATED, "the tier of the other words")

    def kernel_table(self) -> TiersTable:
        return TiersTable(slots=self.table, rest=self.rest)


@dataclass(frozen=True, repr=False)
class Sequences:
    """A bit for each four characters in a row in the list: src/documents/words/sequences.pxd."""

    bits: bytes

    def __post_init__(self) -> None:
        require(self.bits, "the table of sequences")


@dataclass(frozen=True, repr=False)
class Rules:
    """What counts as a word besides the listed ones. Lists are separated by spaces."""

    language: str = ""  # as it was given; only the fields below have any effect
    elided: str = ""  # what may come before an apostrophe and a word, as in l'homme
    enclitic: str = "s"  # what may come after a word and an apostrophe
    any_enclitic: bool = False
    compounds: bool = False
    links: str = ""  # what may come between the members of a compound
    ligature: bool = False  # oe may stand for œ
    dotless: bool = False  # I is the capital of a dotless i
    pointing: bool = False  # vowel points and stress marks may be added to a word
    gender_signs: bool = False  # Lehrer:innen stands for Lehrerinnen
    endings: str = ""  # any number of these may follow a word
    alone: bool = False  # whether those for one word, and any members, hold outside running text

    def __post_init__(self) -> None:
        for affixes in (self.elided.split(), self.enclitic.split(), self.links.split()):
            require(len(affixes) <= _MOST_AFFIXES, "the number of affixes")
            require(all(len(affix.encode()) <= _LONGEST_AFFIX for affix in affixes), "an affix")

    def kernel_table(self) -> RulesTable:
        """For running text, where pointing and old print are read in every language."""
        return RulesTable(
            elided=as_numbers(self.elided),
            enclitic=as_numbers(self.enclitic),
            links=as_numbers(self.links),
            number_endings=as_numbers(NUMBER_ENDINGS),
            domains=as_numbers(DOMAINS),
            endings=small_filter(self.endings.split()) if self.endings else None,
            any_enclitic=self.any_enclitic,
            compounds=self.compounds,
            ligature=self.ligature,
            dotless=self.dotless,
            pointing=True,
            old_print=True,
            gender_signs=self.gender_signs,
        )

    @property
    def _own_enclitic(self) -> str:
        return "" if self.enclitic == Rules.enclitic else self.enclitic

    @property
    def concern_single_words(self) -> bool:
        """The others only make allowances in text: they would pass soeur, or any words joined."""
        switches = self.any_enclitic, self.dotless, self.pointing, self.gender_signs
        return bool(self.elided or self._own_enclitic or self.endings or any(switches))

    def for_single_words(self) -> RulesTable | None:
        """The rules that also hold for a string alone, or None if none does."""
        if not self.alone:
            return None
        return self.kernel_table()._replace(
            enclitic=as_numbers(self._own_enclitic),
            compounds=False,
            ligature=False,
            pointing=self.pointing,
            old_print=False,
        )


@lru_cache(64)
def as_numbers(affixes: str) -> NDArray[np.uint64]:
    padded = (affix.encode().ljust(_LONGEST_AFFIX, b"\xff") for affix in affixes.split())
    return np.frombuffer(b"".join(padded), np.uint64)
