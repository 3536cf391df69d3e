"""Affix rules: their stored form, and the tries that src/key.pxd walks."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wordclf_fast.stages import require

SUFFIX, PREFIX = 0, 1
DEPTH, SIZES = 6, 16
MOST_RULES = 4000


class Rule(NamedTuple):
    """Strip ``cut`` symbols from a string of at least ``shortest`` that has the pattern.

    The pattern is read from the outside in. A rule that cuts nothing is an exception to shorter ones.
    """

    side: int
    pattern: bytes
    shortest: int
    cut: int


class Trie(NamedTuple):
    """``rule`` and ``fallback`` are by node and size: the rule in force, and the cut without it."""

    children: NDArray[np.uint16]
    strip: NDArray[np.uint8]
    rule: NDArray[np.int32]
    fallback: NDArray[np.uint8]


def build_trie(rules: list[Rule], side: int, shift: int) -> Trie:
    own = [(rule, number) for number, rule in enumerate(rules) if rule.side == side]
    patterns = {rule.pattern[:size] for rule, _ in own for size in range(1, len(rule.pattern) + 1)}
    ordered = sorted(patterns | {b""}, key=lambda pattern: (len(pattern), pattern))
    nodes = {pattern: node for node, pattern in enumerate(ordered, 1)}
    at_node: dict[bytes, list[tuple[Rule, int]]] = {}
    for rule, number in sorted(own):
        at_node.setdefault(rule.pattern, []).append((rule, number))

    children = np.zeros((len(nodes) + 1, 1 << shift), np.uint16)
    strip, fallback = np.zeros((2, len(nodes) + 1, SIZES), np.uint8)
    in_force = np.full(strip.shape, -1, np.int32)
    for pattern in ordered[1:]:
        node, parent = nodes[pattern], nodes[pattern[:-1]]
        children[parent, pattern[-1]] = node
        strip[node], fallback[node], in_force[node] = strip[parent], fallback[parent], in_force[parent]
        for rule, number in at_node.get(pattern, ()):
            sizes = node, slice(rule.shortest, None)
            fallback[sizes] = strip[sizes]
            strip[sizes], in_force[sizes] = rule.cut, number
    return Trie(children, strip, in_force, fallback)


def encode_rules(rules: Iterable[Rule]) -> tuple[bytes, bytes, bytes, bytes]:
    """Four streams that compress well. A pattern stores only what the one before it lacks."""
    lengths, patterns, shortest, cuts = bytearray(), bytearray(), bytearray(), bytearray()
    previous = b""
    for rule in sorted(rules):
        shared = next(n for n in range(len(rule.pattern), -1, -1) if previous[:n] == rule.pattern[:n])
        lengths.append(rule.side << 6 | shared << 3 | len(rule.pattern) - shared)
        patterns += rule.pattern[shared:]
        shortest.append(rule.shortest - rule.cut)
        cuts.append(len(rule.pattern) - rule.cut)
        previous = rule.pattern
    return bytes(lengths), bytes(patterns), bytes(shortest), bytes(cuts)


def decode_rules(lengths: bytes, patterns: bytes, stems: bytes, kept: bytes) -> list[Rule]:
    require(len(lengths) <= MOST_RULES, "the number of affix rules")
    rules, pattern, at = [], b"", 0
    for length, stem, context in zip(lengths, stems, kept, strict=True):
        side, shared, added = length >> 6, length >> 3 & 7, length & 7
        pattern = pattern[:shared] + patterns[at : at + added]
        at += added
        cut = len(pattern) - context
        valid = side <= PREFIX and 0 < len(pattern) <= DEPTH and cut >= 0 and stem > 0
        require(valid and len(pattern) <= stem + cut < SIZES, "an affix rule")
        rules.append(Rule(side, pattern, stem + cut, cut))
    require(at == len(patterns), "the affix patterns")
    return rules
