"""The loops of affix learning. Strings are ranges of one padded array of symbols."""

from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t, uint64_t
from libc.string cimport memset

from dictionary.key cimport DEPTH, PREFIX, SIZES, Affixes, bind_affixes, find_actions, strip_affixes
from dictionary.xxh3 cimport hash_keys
from support.block cimport ROOM, ROWS, Ranges, Upcoming
from support.simd cimport prefetch

import numpy as np


cdef class Stemmer:
    """Threads may share one."""

    cdef Affixes affixes
    cdef const uint8_t[::1] symbols
    cdef object tries

    def __init__(self, symbols, tries, int shift):
        self.symbols, self.tries = symbols, tries
        bind_affixes(&self.affixes, tries, shift)

    cdef Py_ssize_t take(
        self, Ranges* some, const uint32_t[::1] start, const uint32_t[::1] size, Py_ssize_t base
    ) noexcept nogil:
        """Copy the next block of ranges, and return how many."""
        cdef Py_ssize_t i, count = min(len(start) - base, ROWS)
        for i in range(count):
            some.start[i], some.size[i] = start[base + i], size[base + i]
            prefetch(&self.symbols[some.start[i]])
        return count

    def actions(self, int side, const uint32_t[::1] start, const uint32_t[::1] size):
        """Each string's place in the strip table, and its outermost DEPTH symbols as a number."""
        cdef Py_ssize_t base, i, j, count
        cdef uint32_t[::1] places = np.empty(len(start) + ROOM, np.uint32)
        cdef uint64_t[::1] patterns = np.zeros(len(start), np.uint64)
        cdef const uint8_t* symbols = &self.symbols[0]
        cdef const uint8_t* string
        cdef Ranges some
        for base in range(0, len(start), ROWS):
            count = self.take(&some, start, size, base)
            find_actions(
                &places[base], &self.affixes, side, symbols, some.start, some.size, count
            )
            for i in range(base, base + count):
                string = symbols + start[i]
                for j in range(DEPTH):
                    patterns[i] <<= 6
                    if j < size[i]:
                        patterns[i] |= string[j if side == PREFIX else size[i] - 1 - j]
        return np.asarray(places[:len(start)]), np.asarray(patterns)

    def hashes(self, int first_side, const uint32_t[::1] start, const uint32_t[::1] size):
        """Hash each string's stem. Sides before `first_side` are not stripped."""
        cdef Py_ssize_t count, base = 0
        cdef uint64_t[::1] found = np.empty(len(start), np.uint64)
        cdef const uint8_t* symbols = &self.symbols[0]
        cdef Upcoming nothing = Upcoming(symbols, symbols, 0, 0)
        cdef Ranges some
        with nogil:
            while base < len(start):
                count = self.take(&some, start, size, base)
                if first_side <= PREFIX:
                    strip_affixes(&self.affixes, first_side, symbols, some.start, some.size, count)
                hash_keys(&found[base], symbols, some.start, some.size, count, nothing)
                base += count
        return np.asarray(found)


cdef packed struct Move:
    uint64_t pattern
    int32_t source  # stems, as places in the tally
    int32_t target
    int32_t weight  # of words, less that of non-words
    uint8_t size
    uint8_t rank  # how long a pattern must be to make this move
    uint8_t has_words


cdef inline double worth(int64_t weight, const double* table, int64_t last) noexcept nogil:
    """Look up a stem's worth. It is 0 up to weight 0, and a straight line past the table."""
    cdef int64_t inside = min(max(weight, 0), last)
    return table[inside] + max(weight - last, 0) * (table[last] - table[last - 1])


def move_dtype():
    cdef Move example
    return np.asarray(<Move[:1]>&example).dtype


def best_thresholds(
    const Move[::1] moves,
    int ignored_bits,
    int rank,
    bint largest_first,
    int64_t[::1] tally,
    const double[::1] worths,
    int fewest_words,
    double least_gain,
):
    """For each run of moves that share a pattern, find how far to go through them by size.

    Return (gain, pattern, last size moved) for each run that gains over `least_gain`. The tally
    is left as found.
    """
    cdef Py_ssize_t first = 0, end, i, j, words, last = len(worths) - 1
    cdef Py_ssize_t bounds[SIZES + 1]
    cdef int32_t[::1] order = np.empty(len(moves), np.int32)
    cdef const Move* move
    cdef double gain, best
    cdef int size, best_size = 0, flip = (SIZES - 1) * largest_first
    cdef uint64_t pattern
    found = []
    with nogil:
        while first < len(moves):
            memset(bounds, 0, sizeof(bounds))
            end, words = first, 0
            pattern = moves[first].pattern >> ignored_bits
            while end < len(moves) and moves[end].pattern >> ignored_bits == pattern:
                if moves[end].rank <= rank:
                    words += moves[end].has_words
                    bounds[(moves[end].size ^ flip) + 1] += 1
                end += 1
            if words >= fewest_words:
                for j in range(SIZES):
                    bounds[j + 1] += bounds[j]
                for i in range(first, end):
                    if moves[i].rank <= rank:
                        j = moves[i].size ^ flip
                        order[bounds[j]] = i
                        bounds[j] += 1
                gain, best = 0, -INFINITY
                for j in range(bounds[SIZES]):
                    move = &moves[order[j]]
                    gain -= worth(tally[move.source], &worths[0], last)
                    tally[move.source] -= move.weight
                    gain += worth(tally[move.source], &worths[0], last)
                    gain -= worth(tally[move.target], &worths[0], last)
                    tally[move.target] += move.weight
                    gain += worth(tally[move.target], &worths[0], last)
                    size = move.size
                    if gain > best and (j + 1 == bounds[SIZES] or moves[order[j + 1]].size != size):
                        best, best_size = gain, size
                for j in range(bounds[SIZES]):
                    move = &moves[order[j]]
                    tally[move.source] += move.weight
                    tally[move.target] -= move.weight
                if best > least_gain:
                    with gil:
                        found.append((best, pattern, best_size))
            first = end
    return found
