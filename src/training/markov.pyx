"""The contest's case generator: listed words, Markov-chain non-words and uniform noise.

An unsmoothed chain of order k needs no probability table. Lay the words end to end; a state is a
position in that text. Group the positions by the k characters before them (fewer at a word's
start). To take a step, jump to a random position of the same group and read its character.
"""

cimport cython
from cpython.exc cimport PyErr_CheckSignals
from libc.stdint cimport int64_t, uint8_t, uint32_t, uint64_t
from libc.string cimport memcpy

from support.block cimport LONGEST_KEY
from support.simd cimport fold_product, prefetch
from support.utf8 cimport encode

import numpy as np


cdef enum:
    LANES = 32  # strings grown side by side, so that their cache misses overlap
    LONGEST_DRAW = 4 * LONGEST_KEY
    END = 0xFFFFFFFF

cdef packed struct Step:
    uint32_t point  # the character to emit, or END
    uint32_t first  # the group to draw from next
    uint32_t size


cdef inline uint32_t below(uint64_t* state, uint32_t limit) noexcept nogil:
    """Draw from 0 to limit - 1, with a counter and a multiplicative mix."""
    state[0] += 0x9E3779B97F4A7C15ULL
    cdef uint64_t mixed = fold_product(state[0], state[0] ^ 0xD1B54A32D192ED03ULL)
    return (mixed >> 32) * limit >> 32


cdef class Chain:
    """A chain over words given as code points, each word followed by END. It starts at order 0."""

    cdef const uint32_t[::1] points
    cdef uint32_t[::1] order  # positions, sorted by context
    cdef uint32_t[::1] first  # by position: where its group starts in `order`
    cdef uint32_t[::1] size
    cdef uint32_t[::1] previous
    cdef uint32_t[:, ::1] steps

    def __init__(self, points):
        self.points = points
        previous = np.roll(points, 1)
        self.previous = np.searchsorted(np.unique(previous), previous).astype(np.uint32)
        self.order = np.arange(len(points), dtype=np.uint32)
        self.first = np.zeros(len(points), np.uint32)
        self.size = np.full(len(points), len(points), np.uint32)
        self.steps = np.empty((len(points), 3), np.uint32)

    def lengthen(self):
        """Raise the order by one. A context is now its last character and the context before."""
        cdef Py_ssize_t i, j, count = len(self.points), start = 0
        cdef uint32_t at, other
        totals = np.bincount(self.previous)
        cdef int64_t[::1] cursor = np.cumsum(totals) - totals
        cdef uint32_t[::1] order = np.empty(count, np.uint32), older = np.empty(count, np.uint32)
        for i in range(count):
            at = (self.order[i] + 1) % count
            j = cursor[self.previous[at]]
            cursor[self.previous[at]] += 1
            order[j] = at
            older[j] = END if self.points[self.order[i]] == END else self.first[self.order[i]]
        PyErr_CheckSignals()
        for i in range(1, count + 1):
            if i == count or older[i] != older[start] or (
                self.previous[order[i]] != self.previous[order[start]]
            ):
                for j in range(start, i):
                    self.first[order[j]] = start
                    self.size[order[j]] = i - start
                start = i
        PyErr_CheckSignals()
        for i in range(count):
            other = (order[i] + 1) % count
            self.steps[i, 0] = self.points[order[i]]
            self.steps[i, 1] = self.first[other]
            self.steps[i, 2] = self.size[other]
        self.order = order

    def draw(self, Py_ssize_t count, uint64_t seed):
        """Return the UTF-8 and offsets of `count` strings."""
        cdef Strings strings = Strings(count)
        cdef const Step* steps = <const Step*>&self.steps[0, 0]
        cdef const Step* step
        cdef uint8_t text[LANES][LONGEST_DRAW + 4]
        cdef uint32_t sizes[LANES]
        cdef uint32_t at[LANES]
        cdef Py_ssize_t lane, started = 0, lanes = min(count, LANES)
        for lane in range(lanes):
            at[lane] = self.first[0] + below(&seed, self.size[0])
            sizes[lane] = 0
        started = lanes
        # A lane restarts only while too few have started, so that long ones are not cut off.
        while strings.count < count:
            for lane in range(lanes):
                if at[lane] == END:
                    continue
                step = steps + at[lane]
                if step.point == END or sizes[lane] >= LONGEST_DRAW:
                    strings.append(text[lane], sizes[lane])
                    sizes[lane] = 0
                    at[lane] = (
                        self.first[0] + below(&seed, self.size[0]) if started < count else END
                    )
                    started += 1
                else:
                    sizes[lane] += encode(text[lane] + sizes[lane], step.point)
                    at[lane] = step.first + below(&seed, step.size)
                prefetch(steps + at[lane])
        return strings.finish()


@cython.internal
cdef class Strings:
    cdef uint8_t[::1] data
    cdef int64_t[::1] offsets
    cdef Py_ssize_t count

    def __init__(self, Py_ssize_t count):
        self.data = np.empty(16 * count + 1024, np.uint8)
        self.offsets = np.zeros(count + 1, np.int64)

    cdef int append(self, const uint8_t* text, uint32_t size) except -1:
        cdef int64_t used = self.offsets[self.count]
        if used + size >= len(self.data):
            self.data = np.concatenate([self.data, self.data])
        memcpy(&self.data[used], text, size)
        self.count += 1
        self.offsets[self.count] = used + size
        if not self.count & 65535:
            PyErr_CheckSignals()
        return 0

    cdef tuple finish(self):
        return np.asarray(self.data)[:self.offsets[self.count]], np.asarray(self.offsets)


def draw_noise(const uint32_t[::1] alphabet, Py_ssize_t count, uint64_t seed):
    """Up to a limit of 10 to 30 draws, uniform over the alphabet and a stop."""
    cdef Strings strings = Strings(count)
    cdef uint8_t text[4 * 30]
    cdef uint32_t _draw, size, symbol, stop = len(alphabet)
    while strings.count < count:
        size = 0
        for _draw in range(10 + below(&seed, 21)):
            symbol = below(&seed, stop + 1)
            if symbol != stop:
                size += encode(text + size, alphabet[symbol])
            elif size:
                break
        if size:
            strings.append(text, size)
    return strings.finish()
