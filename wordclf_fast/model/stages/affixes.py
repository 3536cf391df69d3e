"""The key stage: affix rules, their stored form, and the tries that the kernel walks."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wordclf_fast._native.constants import DEPTH, HAS_CHILDREN, PREFIX, SIZES, SUFFIX
from wordclf_fast._native.tables import KeyTable, TrieTable
from wordclf_fast.model.stages.base import require
from wordclf_fast.model.stages.language import Language

MOST_RULES = 4000  # each adds at most DEPTH nodes, whose numbers must stay under HAS_CHILDREN
_ROOT = 1
_WHOLE_STEM = 1 << 30


class Rule(NamedTuple):
    """Strip ``cut`` symbols from a string of at least ``shortest`` that has the pattern.

    The pattern is read from the outside in. A rule that cuts nothing overrides shorter ones.
    """

    side: int
    pattern: bytes
    shortest: int
    cut: int


class Trie(NamedTuple):
    """``rule`` and ``fallback`` are by node and size: the rule in force, and the cut without it."""

    table: TrieTable
    rule: NDArray[np.int32]
    fallback: NDArray[np.uint8]


def build_trie(rules: list[Rule], side: int, shift: int) -> Trie:
    own = [(rule, number) for number, rule in enumerate(rules) if rule.side == side]
    patterns = {rule.pattern[:size] for rule, _ in own for size in range(1, len(rule.pattern) + 1)}
    ordered = sorted(patterns | {b""}, key=lambda pattern: (len(pattern), pattern))
    nodes = {pattern: node for node, pattern in enumerate(ordered, _ROOT)}
    at_node: dict[bytes, list[tuple[Rule, int]]] = {}
    for rule, number in sorted(own):
        at_node.setdefault(rule.pattern, []).append((rule, number))

    children = np.zeros((len(nodes) + 1, 1 << shift), np.uint16)
    strip, fallback = np.zeros((2, len(nodes) + 1, SIZES), np.uint8)
    in_force = np.full(strip.shape, -1, np.int32)
    for pattern in ordered[1:]:
        node, parent = nodes[pattern], nodes[pattern[:-1]]
        children[parent, pattern[-1]] = node
        strip[node], fallback[node], in_force[node] = (
            strip[parent],
            fallback[parent],
            in_force[parent],
        )
        for rule, number in at_node.get(pattern, ()):
            sizes = node, slice(rule.shortest, None)
            fallback[sizes] = strip[sizes]
            strip[sizes], in_force[sizes] = rule.cut, number
    table = TrieTable(heads=_heads(children, side), children=children, strip=strip)
    return Trie(table, rule=in_force, fallback=fallback)


def _heads(children: NDArray[np.uint16], side: int) -> NDArray[np.uint16]:
    """The deepest node that each three symbols reach."""
    first = children[_ROOT]
    second = children[first]
    third = children[second]
    marked = third | (children.max(axis=1) > 0)[third] * np.uint16(HAS_CHILDREN)
    heads: NDArray[np.uint16] = np.maximum(np.maximum(first[:, None], second)[..., None], marked)
    return (heads.T if side == PREFIX else heads).ravel()


@dataclass(frozen=True, repr=False)
class Key:
    """The rules are stored sorted, as four streams that compress well."""

    lengths: bytes = b""  # side, symbols shared with the last pattern, symbols added
    patterns: bytes = b""  # the added symbols
    stems: bytes = b""  # the shortest stem that the rule may leave
    contexts: bytes = b""  # how much of the pattern it leaves
    letters: int = 0  # how much of the stem is the key; 0 for all

    def __post_init__(self) -> None:
        require(0 <= self.letters < 256 and len(self.lengths) <= MOST_RULES, "the key")

    @classmethod
    def of(cls, rules: Iterable[Rule], letters: int) -> Key:
        lengths, patterns, stems, contexts = bytearray(), bytearray(), bytearray(), bytearray()
        last = b""
        for side, pattern, shortest, cut in sorted(rules):
            shared = max(n for n in range(len(pattern) + 1) if last[:n] == pattern[:n])
            lengths.append(side << 6 | shared << 3 | len(pattern) - shared)
            patterns += pattern[shared:]
            stems.append(shortest - cut)
            contexts.append(len(pattern) - cut)
            last = pattern
        return cls(bytes(lengths), bytes(patterns), bytes(stems), bytes(contexts), letters)

    def rules(self, language: Language) -> list[Rule]:
        require(max(self.patterns, default=0) < language.symbol_count, "an affix pattern")
        rules, pattern, at = [], b"", 0
        for length, stem, context in zip(self.lengths, self.stems, self.contexts, strict=True):
            side, shared, added = length >> 6, length >> 3 & 7, length & 7
            pattern = pattern[:shared] + self.patterns[at : at + added]
            at += added
            cut = len(pattern) - context
            valid = side <= PREFIX and 0 < len(pattern) <= DEPTH and cut >= 0 and stem > 0
            require(valid and len(pattern) <= stem + cut < SIZES, "an affix rule")
            rules.append(Rule(side, pattern, stem + cut, cut))
        return rules

    def kernel_table(self, language: Language) -> KeyTable:
        rules = self.rules(language)
        tries = [build_trie(rules, side, language.shift).table for side in (SUFFIX, PREFIX)]
        return KeyTable(tries=tries, most_letters=self.letters or _WHOLE_STEM)
