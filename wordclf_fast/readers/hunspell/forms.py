"""Expand stems to the forms that stand alone, and to those that join in compounds."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from wordclf_fast._native.affixing import Expander
from wordclf_fast._native.constants import (
    FIRST_MEMBER,
    LAST_MEMBER,
    LONGEST_KEY,
    MIDDLE_MEMBER,
    NO_COMPOUND,
)
from wordclf_fast._native.numbering import Numbering
from wordclf_fast.engine.keys import hashes, normal_forms
from wordclf_fast.engine.packed import Packed, from_sizes, in_characters
from wordclf_fast.readers.hunspell.affixes import Flags, Grammar, Rule
from wordclf_fast.readers.hunspell.stems import Stem

MOST_FORMS = 40_000_000
MOST_BYTES = 1 << 30
MOST_TRIES = 2_000_000_000


class Forms:
    """A dictionary's stems under its grammar. Past a limit, a method raises OverflowError."""

    def __init__(self, stems: list[Stem], grammar: Grammar) -> None:
        if grammar.mirrored:
            stems = [(text[::-1], flags) for text, flags in stems]
        self._grammar, self._stems = grammar, stems
        self._allowed = [stem for stem in stems if not stem[1] & grammar.forbidding]
        self._forbidden = [stem for stem in stems if stem[1] & grammar.forbidding]

    def words(self) -> Packed:
        """Each spelling once. A forbidden stem's forms are out, unless they are stems too."""
        grammar = self._grammar
        rules = [rule for rule in grammar.rules if not rule.continuation & grammar.bound]
        stems = [stem for stem in self._allowed if not stem[1] & grammar.bound]
        data, sizes, spellings = self._expand(stems, rules)
        banned = np.unique(self._expand(self._forbidden, rules)[2])
        if len(banned):
            first_entries = dict(reversed(self._stems))  # Hunspell heeds a stem's first entry
            listed = [stem for stem in stems if not first_entries[stem[0]] & grammar.forbidding]
            banned = np.setdiff1d(banned, self._expand(listed, [])[2])
        seen = Numbering(len(banned) + len(spellings))
        seen.add(banned)
        highest = np.maximum.accumulate(np.insert(seen.add(spellings), 0, len(banned) - 1))
        del seen, spellings
        new = highest[1:] > highest[:-1]
        return _without_overlong(self._packed(data[np.repeat(new, sizes)], sizes[new]))

    def members(self) -> NDArray[np.uint64] | None:
        """The hashes that src/documents/words/compounds.pxd looks for, or None if no words join."""
        grammar = self._grammar
        if not grammar.last_members:
            return None
        # An affix needs a permit to stand inside a compound, and a linking one cannot end it,
        # unless it adds nothing.
        usable = [rule for rule in grammar.rules if not rule.continuation & grammar.stops_compound]
        prefixes = [rule for rule in usable if not rule.is_suffix]
        suffixes = [rule for rule in usable if rule.is_suffix]
        inner_prefixes = [rule for rule in prefixes if rule.continuation & grammar.permits]
        inner_suffixes = [rule for rule in suffixes if rule.continuation & grammar.permits]
        endings = [
            rule for rule in suffixes if not (rule.add and rule.continuation & grammar.bound)
        ]
        roles = (
            (FIRST_MEMBER, grammar.first_members, prefixes + inner_suffixes),
            (MIDDLE_MEMBER, grammar.middle_members, inner_prefixes + inner_suffixes),
            (LAST_MEMBER, grammar.last_members, inner_prefixes + endings),
        )
        first, middle, last = (self._hashes(self._allowed, *role) for role in roles)
        if not len(first) or not len(last):
            return None
        banned = self._hashes(self._forbidden, NO_COMPOUND, None, grammar.rules)
        return np.concatenate([first, middle, last, banned])

    def _hashes(
        self, stems: list[Stem], role: int, required: Flags | None, rules: list[Rule]
    ) -> NDArray[np.uint64]:
        forms = self._packed(*self._expand(stems, rules, required)[:2])
        lengths = np.diff(in_characters(forms.data, forms.offsets))
        return np.unique(hashes(forms)[lengths >= self._grammar.shortest_part]) * np.uint64(role)

    def _expand(
        self, stems: list[Stem], rules: list[Rule], required: Flags | None = None
    ) -> tuple[NDArray[np.uint8], NDArray[np.uint8], NDArray[np.uint64]]:
        limits = MOST_FORMS, MOST_BYTES, MOST_TRIES
        return Expander(self._grammar, rules, required, limits).expand(stems)

    def _packed(self, data: NDArray[np.uint8], sizes: NDArray[np.uint8]) -> Packed:
        if self._grammar.mirrored:
            return from_sizes(data.tobytes().decode()[::-1].encode(), sizes[::-1])
        return from_sizes(data, sizes)


def _without_overlong(words: Packed) -> Packed:
    """Normalisation can take a form past the limit for a word, as it does some Thai titles."""
    long = np.flatnonzero(np.diff(words.offsets) > LONGEST_KEY // 4)
    overlong = long[np.diff(normal_forms(words[long])[0].offsets) > LONGEST_KEY]
    return words[np.delete(np.arange(len(words)), overlong)] if len(overlong) else words
