"""Fit the junk score's weights: logistic regression by AdaGrad, through floors and caps."""

from cpython.exc cimport PyErr_CheckSignals
from libc.math cimport exp, sqrtf
from libc.stdint cimport int64_t, uint8_t, uint16_t

from junk.features cimport (
    CAPS_AT,
    CASINGS_AT,
    FLOORS_AT,
    OFFSETS_AT,
    PAIRS_AT,
    PAST_CAP_SHIFT,
    REPEATS_AT,
    SEVERAL_AT,
    SIZES_AT,
    TRIPLES_AT,
    WEIGHTS,
    Features,
    next_features,
    start_features,
)
from junk.codes cimport EDGE, SYMBOLS
from junk.score cimport size_class
from support.simd cimport WIDTH, store_bytes

import numpy as np


cdef enum:
    TERMS = 4  # weights for each code
    MOST_PARTS = 256  # later parts of a row are not learned from

cdef struct Part:
    int64_t start
    int64_t end
    float score


cdef class Examples:
    """Rows of codes, each ending in an edge, as the places of their weights."""

    cdef uint16_t[:, ::1] places
    cdef const uint8_t[::1] codes
    cdef const int64_t[::1] offsets
    cdef float[::1] weights
    cdef float[::1] squares
    cdef const float[::1] rates
    cdef Part parts[MOST_PARTS]

    def __init__(self, codes, offsets):
        cdef const uint8_t[::1] padded = np.pad(codes, (0, <int>WIDTH))
        cdef Features found
        cdef uint8_t high[WIDTH]
        cdef uint8_t low[WIDTH]
        cdef uint8_t casing[WIDTH]
        cdef uint8_t repeat[WIDTH]
        cdef Py_ssize_t base, i, triple, size = len(codes)
        self.codes, self.offsets = codes, offsets
        self.places = np.empty((size, TERMS), np.uint16)
        start_features(&found)
        for base in range(0, size, <int>WIDTH):
            next_features(&found, &padded[base])
            store_bytes(high, found.triple_high)
            store_bytes(low, found.triple_low)
            store_bytes(casing, found.casing)
            store_bytes(repeat, found.repeat)
            for i in range(min(size - base, WIDTH)):
                triple = high[i] << 8 | low[i]
                self.places[base + i, 0] = PAIRS_AT + triple % (SYMBOLS * SYMBOLS)
                self.places[base + i, 1] = TRIPLES_AT + triple
                self.places[base + i, 2] = CASINGS_AT + casing[i]
                self.places[base + i, 3] = REPEATS_AT + repeat[i]

    def descend(
        self, weights, squares, rates, const int64_t[::1] rows, const float[::1] importance
    ):
        """Take a step for each listed row. A junk row has a negative importance.

        `squares` adds up each weight's squared slopes. Its step is its rate over the root of that.
        """
        if not len(weights) == len(squares) == len(rates) == WEIGHTS:
            raise ValueError(f"there must be {<int>WEIGHTS} weights")
        self.weights, self.squares, self.rates = weights, squares, rates
        cdef Py_ssize_t i
        for i in range(len(rows)):
            self.learn(self.find_parts(rows[i]), importance[rows[i]])
            if not i & 0xFFFF:
                PyErr_CheckSignals()

    cdef int find_parts(self, Py_ssize_t row) noexcept:
        cdef int64_t at, start = self.offsets[row]
        cdef int term, count = 0
        cdef float score = 0
        for at in range(start, self.offsets[row + 1]):
            for term in range(TERMS):
                score += self.weights[self.places[at, term]]
            if self.codes[at] % SYMBOLS == EDGE:
                if at > start and count < MOST_PARTS:
                    score += self.weights[SIZES_AT + size_class(at - start)]
                    self.parts[count] = Part(start, at, score)
                    count += 1
                start, score = at + 1, 0
        return count

    cdef inline void step(self, Py_ssize_t place, float slope) noexcept:
        self.squares[place] += slope * slope
        self.weights[place] += self.rates[place] * slope / sqrtf(self.squares[place])

    cdef void step_part(self, const Part* part, float slope) noexcept:
        cdef int64_t at
        cdef int term
        self.step(SIZES_AT + size_class(part.end - part.start), slope)
        for at in range(part.start, part.end + 1):
            for term in range(TERMS):
                self.step(self.places[at, term], slope)

    cdef void learn(self, int count, float importance) noexcept:
        cdef float leak = 1.0 / (1 << PAST_CAP_SHIFT), total = self.weights[<int>SEVERAL_AT]
        cdef float score, cap, slope, passed
        cdef int i, size
        for i in range(count):
            size = size_class(self.parts[i].end - self.parts[i].start)
            score = self.parts[i].score + self.weights[OFFSETS_AT + size]
            score = max(score, self.weights[FLOORS_AT + size])
            cap = self.weights[CAPS_AT + size]
            total += min(score, cap + (score - cap) * leak)
        score = total if count != 1 else self.parts[0].score
        slope = importance / (1 + exp(score if importance > 0 else -score))
        if count == 0 or abs(slope) < 1e-3:  # for most rows, a step would change nothing
            return
        if count == 1:
            self.step_part(&self.parts[0], slope)
            return
        self.step(SEVERAL_AT, slope)
        for i in range(count):
            size = size_class(self.parts[i].end - self.parts[i].start)
            score = self.parts[i].score + self.weights[OFFSETS_AT + size]
            if score < self.weights[FLOORS_AT + size]:
                self.step(FLOORS_AT + size, slope)
                continue
            passed = slope * (leak if score > self.weights[CAPS_AT + size] else 1)
            self.step(CAPS_AT + size, slope - passed)
            self.step(OFFSETS_AT + size, passed)
            self.step_part(&self.parts[i], passed)
