"""Learn affix rules that gather words on few stems without gathering non-words there too.

A stem's weight is its words less its non-words, and pricing.py says what that weight is worth.
Each round scores every possible new rule, and every loosening or removal of an old one, by moving
the strings that it would affect to their new stems. It then takes the best changes that do not
overlap. Nothing here knows any language.
"""

from __future__ import annotations

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import chain, product
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wordclf_fast._native.constants import DEPTH, PREFIX, SIZES, SUFFIX
from wordclf_fast._native.numbering import Numbering
from wordclf_fast._native.stemming import Stemmer, best_thresholds, move_dtype
from wordclf_fast.engine.batch import thread_count
from wordclf_fast.engine.keys import symbols
from wordclf_fast.model.model import Model
from wordclf_fast.model.recipe import Recipe
from wordclf_fast.model.stages.affixes import MOST_RULES, Rule, build_trie
from wordclf_fast.model.stages.language import Language
from wordclf_fast.training.budget.pricing import Floats, best_terms, worth
from wordclf_fast.training.budget.sample import Progress, Sample

_UNIT = 64  # the weight of one word
_NONWORDS_PER_WORD = 4.5  # time and memory grow with this
_UNSTRIPPED = PREFIX + 1
_MARGIN = 128  # symbols that the kernel may read past either end
_FEWEST_WORDS = 6  # a rule that moves fewer saves less than its own bytes
_MOST_CONTEXT = 3  # symbols that a rule may match beyond those that it strips
_WEAKEST_TAKEN = 0.06  # of a round's best gain: weaker changes wait for the stronger to settle
_MOST_THREADS = 4  # each holds a copy of the moves
_MOVE = move_dtype()


class Strings(NamedTuple):
    """Distinct ranges of symbols, each with the weight of all that is stripped down to it."""

    start: NDArray[np.uint32]
    size: NDArray[np.uint32]
    weight: NDArray[np.int32]
    has_words: NDArray[np.bool_]

    def take(self, rows: NDArray[Any]) -> Strings:
        rows = np.flatnonzero(rows) if rows.dtype == bool else rows
        return Strings._make(column.take(rows) for column in self)

    def cut(self, side: int, count: Any) -> Strings:
        return self._replace(start=self.start + count * np.uint32(side), size=self.size - count)


class _Steps(NamedTuple):
    """The strings met while stripping one side, in the order of their patterns."""

    side: int
    strings: Strings
    places: NDArray[np.uint32]  # in the trie's tables
    patterns: NDArray[np.uint64]
    sources: NDArray[np.int32]  # the stems that they now end at


class Change(NamedTuple):
    gain: float
    old: Rule | None
    new: Rule | None


def learn_rules(
    language: Language,
    sample: Sample,
    rules: list[Rule],
    recipe: Recipe,
    room: int,
    progress: Progress,
) -> list[Rule]:
    """Improve on ``rules``, for a filter of ``room`` bytes."""
    if not recipe.rule_rounds:
        return rules
    strings, weights = sample.mixed(_NONWORDS_PER_WORD)
    coded = symbols(Model(language).engine(), strings)
    text = np.pad(coded.data, _MARGIN)
    ranges = Strings(
        (coded.offsets[:-1] + _MARGIN).astype(np.uint32),
        (np.diff(coded.offsets) - 1).astype(np.uint32),
        np.diff(np.rint(np.cumsum(weights) * _UNIT), prepend=0).astype(np.int32),
        weights > 0,
    )
    most = min(MOST_RULES, room // 16)
    tried = set(rules)  # gains are estimates, so a rule could come and go for ever
    for done in range(recipe.rule_rounds):
        progress("learning affix rules", 0.08 + 0.54 * done / recipe.rule_rounds)
        state = _Round(text, ranges, rules, language.shift)
        tally = state.tally / _UNIT
        price, chance = best_terms(tally[tally > 0], tally[tally <= 0].sum(), 8 * room)
        grid = np.arange(8 * _UNIT) / _UNIT
        worths = worth(grid, price, chance) - chance * grid
        changes = state.changes(worths, recipe.rule_price * price * np.log(2))
        untried = [change for change in changes if change.new not in tried]
        if not untried:
            break
        rules = _apply(rules, sorted(untried, key=lambda change: -change.gain), most)
        tried.update(rules)
    return rules


def _apply(rules: list[Rule], changes: list[Change], most: int) -> list[Rule]:
    """Changes to nested patterns move the same strings, so only the best of them is taken."""
    result = set(rules)
    taken: set[tuple[int, bytes]] = set()
    enclosing: set[tuple[int, bytes]] = set()
    for gain, old, new in changes:
        rule = old or new
        assert rule
        nest = {(rule.side, rule.pattern[:size]) for size in range(1, len(rule.pattern) + 1)}
        if gain < changes[0].gain * _WEAKEST_TAKEN or len(result) >= most:
            break
        if nest & taken or rule[:2] in enclosing:
            continue
        taken.add(rule[:2])
        enclosing |= nest
        result -= {old}
        result |= {new} if new else set()
    return sorted(result)


class _Round:
    def __init__(self, symbols: NDArray[np.uint8], strings: Strings, rules: list[Rule], shift: int):
        self.rules = rules
        self.tries = [build_trie(rules, side, shift) for side in (SUFFIX, PREFIX)]
        self.stemmer = Stemmer(symbols, [trie.table for trie in self.tries], shift)
        self.steps = []
        for side in (SUFFIX, PREFIX):
            steps, strings = self._walk(side, strings)
            self.steps.append(steps)
        self.stems = Numbering(len(strings.start))
        self.stems.add(self.stemmer.hashes(_UNSTRIPPED, *strings[:2]))
        self.tally, self.has_words = strings.weight.astype(np.int64), strings.has_words

    def _walk(self, side: int, strings: Strings) -> tuple[Strings, Strings]:
        """Every string met while stripping one side, and those at which stripping ends."""
        strip = self.tries[side].table.strip.ravel()
        levels, ends = [], []
        while len(strings.start):
            cuts = strip[self.stemmer.actions(side, *strings[:2])[0]]
            levels.append(strings)
            ends.append(cuts == 0)
            strings = strings.take(cuts > 0).cut(side, cuts[cuts > 0])
        met = Strings(*map(np.concatenate, zip(*levels, strict=True)))
        numbering = Numbering(len(met.start))
        numbers = numbering.add(self.stemmer.hashes(_UNSTRIPPED, *met[:2]))
        example = np.empty(len(numbering), np.int32)
        example[numbers] = np.arange(len(numbers), dtype=np.int32)
        steps = met.take(example)._replace(
            weight=np.bincount(numbers, met.weight).astype(np.int32),
            has_words=np.bincount(numbers[met.has_words], minlength=len(example)) > 0,
        )
        return steps, steps.take(np.concatenate(ends)[example])

    def changes(self, worths: Floats, price: float) -> list[Change]:
        """The changes that gain, once a rule's bytes are charged at ``price``."""

        def search(steps: _Steps, cut: int | None) -> list[Change]:
            if cut is None:
                return list(self._revisions(steps, worths, price))
            return list(self._additions(steps, cut, worths, price))

        with ThreadPoolExecutor(min(thread_count(-1), _MOST_THREADS)) as pool:
            sides = pool.map(self._sorted_steps, (SUFFIX, PREFIX))
            searches = product(sides, [*range(DEPTH + 1), None])
            return list(chain.from_iterable(pool.map(lambda pair: search(*pair), searches)))

    def _sorted_steps(self, side: int) -> _Steps:
        strings = self.steps[side]
        places, patterns = self.stemmer.actions(side, *strings[:2])
        sources = self.stems.find(self.stemmer.hashes(side, *strings[:2]))
        order = np.argsort(patterns)
        return _Steps(side, strings.take(order), places[order], patterns[order], sources[order])

    def _additions(self, steps: _Steps, cut: int, worths: Floats, price: float) -> Iterator[Change]:
        side, strings, places, patterns, _ = steps
        trie = self.tries[side]
        possible = (trie.table.strip.ravel()[places] != cut) & (strings.size > cut + 1)
        possible &= _is_frequent(patterns >> 6 * (DEPTH - cut), possible & strings.has_words)
        moves, tally, rows = self._moves(steps, np.flatnonzero(possible), np.uint8(cut))
        ranks = np.array([len(rule.pattern) for rule in self.rules] + [0], np.uint8) + 1
        moves["pattern"], moves["rank"] = patterns[rows], ranks[trie.rule.ravel()][places[rows]]
        narrower = {old[:2]: old for old in reversed(self.rules) if old.cut == cut}
        longest = min(cut + _MOST_CONTEXT, DEPTH) if cut else DEPTH
        for length in range(max(cut, 1), longest + 1):
            for gain, number, size in best_thresholds(
                moves, 6 * (DEPTH - length), length, True, tally, worths, _FEWEST_WORDS, price
            ):
                pattern = bytes(number >> 6 * i & 63 for i in reversed(range(length)))
                if 0 not in pattern:
                    rule = Rule(side, pattern, size, cut)
                    yield Change(gain - price, narrower.get(rule[:2]), rule)

    def _revisions(self, steps: _Steps, worths: Floats, price: float) -> Iterator[Change]:
        trie = self.tries[steps.side]
        in_force = trie.rule.ravel()[steps.places]
        rows = np.flatnonzero(in_force >= 0)
        rows = rows[np.argsort(in_force[rows].astype(np.int16), kind="stable")]
        moves, tally, rows = self._moves(steps, rows, trie.fallback.ravel()[steps.places[rows]])
        moves["pattern"] = in_force[rows]
        gains = partial(best_thresholds, moves, 0, 0, False, tally, worths, 0)
        for gain, number, size in gains(price / 8):
            rule = self.rules[number]
            if size + 1 < SIZES:
                yield Change(gain, rule, rule._replace(shortest=size + 1))
        moves["size"] = 0  # now a rule's moves go all together, which removes it
        losses = {number: gain for gain, number, _ in gains(-np.inf)}
        for number, rule in enumerate(self.rules):
            if rule.side == steps.side and (gain := losses.get(number, 0) + 0.8 * price) > 0:
                yield Change(gain, rule, None)

    def _moves(
        self, steps: _Steps, rows: NDArray[Any], cuts: Any
    ) -> tuple[NDArray[Any], NDArray[np.int64], NDArray[Any]]:
        """Where cutting would send these steps, leaving out the moves that affect no word."""
        side, strings, _, _, sources = steps
        moved = strings.take(rows).cut(side, cuts)
        if np.ndim(cuts):  # a string that loses nothing is done with this side
            hashes = self.stemmer.hashes(side, *moved[:2])
            hashes[cuts == 0] = self.stemmer.hashes(side + 1, *moved.take(cuts == 0)[:2])
        else:
            hashes = self.stemmer.hashes(side + int(cuts == 0), *moved[:2])
        targets = self.stems.find(hashes)
        unknown = np.flatnonzero(targets < 0)
        of_words = hashes[unknown[moved.has_words[unknown]]]
        fresh = Numbering(len(of_words))
        fresh.add(of_words)
        found = fresh.find(hashes[unknown])
        targets[unknown] = np.where(found < 0, -1, found + len(self.tally))

        # Stems that words neither hold nor may reach share the last place, too low to matter.
        matters = np.concatenate([self.has_words, np.zeros(len(fresh) + 1, bool)])
        matters[targets[moved.has_words]] = True
        tally = np.append(np.pad(self.tally, (0, len(fresh) + 1))[matters], -1 << 50)
        place = np.where(matters, np.cumsum(matters, dtype=np.int32) - 1, len(tally) - 1)
        source, target = place[sources[rows]], place[targets]
        kept = np.flatnonzero(source != target)
        moves = np.zeros(len(kept), _MOVE)
        moves["source"], moves["target"] = source[kept], target[kept]
        moves["weight"], moves["has_words"] = moved.weight[kept], moved.has_words[kept]
        rows = rows[kept]
        moves["size"] = np.minimum(strings.size[rows], SIZES - 1)
        return moves, tally, rows


def _is_frequent(groups: NDArray[np.integer], counted: NDArray[np.bool_]) -> NDArray[np.bool_]:
    starts = np.flatnonzero(np.concatenate([[True], groups[1:] != groups[:-1]]))
    frequent = np.add.reduceat(counted, starts, dtype=np.int32) >= _FEWEST_WORDS
    return np.repeat(frequent, np.diff(starts, append=len(groups)))
