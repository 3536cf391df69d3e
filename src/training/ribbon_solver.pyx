# cython: initializedcheck=False
"""Solve one ribbon plane, giving up the least valuable equations when there are too many.

With more equations than bits, the usual method keeps the best independent ones and leaves the rest
to chance. Far more can be had by choosing *which* to break, since breaking one cheap equation may
mend several others. This is lossy compression with a convolutional code, and a beam search does it:

- Gaussian elimination, in order of start, finds each equation independent (it gets a pivot) or
  dependent. That does not depend on the right-hand sides, so it is done once.
- A path holds the right-hand sides of the pivots within the band: one 64-bit ring.
- At an independent equation a path forks: keep it, or break it and pay its weight. At a dependent
  one there is no choice, and the paths that break it pay.
- Only the cheapest `beam` paths go on.
"""

cimport cython
from cpython.exc cimport PyErr_CheckSignals
from libc.stdint cimport int16_t, int32_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memcpy, memset

from dictionary.ribbon cimport Equation, equation, test_plane
from support.block cimport ROOM, ROWS, SLACK, rows_between
from support.simd cimport parity, trailing_zeros

import numpy as np


cdef enum:
    COSTS = 1024  # a path this far behind the best is dropped
    DEPENDENT = -1

HEAVIEST = COSTS // 2 - 1

cdef enum:
    QUARTERS = 4  # of a ring. Lanes of 16 bits let even the baseline's vectors hold eight paths.
    FORKS = 1
    DROPPED = 2


@cython.internal
cdef class Search:
    """The live paths. Each names the last of its broken pivots, which link back to entry 0."""

    cdef uint16_t[:, ::1] rings  # [quarter][path]
    cdef int16_t[::1] costs
    cdef uint32_t[::1] last_breaks
    cdef uint16_t[::1] wrong  # scratch, like the next two
    cdef uint8_t[::1] fates
    cdef uint32_t[::1] chosen
    cdef Py_ssize_t count, beam, break_count
    cdef uint32_t[:, ::1] breaks  # equation, previous entry
    cdef uint32_t at_cost[2 * COSTS]

    def __init__(self, Py_ssize_t beam, Py_ssize_t equations):
        room = 2 * beam + SLACK
        self.rings = np.zeros((QUARTERS, room), np.uint16)
        self.costs, self.wrong = np.zeros(room, np.int16), np.zeros(room, np.uint16)
        self.last_breaks, self.chosen = np.zeros((2, room), np.uint32)
        self.fates = np.zeros(room, np.uint8)
        self.count = self.break_count = self.at_cost[0] = 1
        self.beam = beam
        self.breaks = np.zeros((2 * equations + 1024 * beam, 2), np.uint32)

    cdef void test(self, uint64_t used, uint16_t value) noexcept:
        """Set `wrong` to all ones for the paths whose used pivots do not add up to the value."""
        cdef const uint16_t* rings = &self.rings[0, 0]
        cdef uint16_t* wrong = &self.wrong[0]
        cdef Py_ssize_t i, quarter, room = self.rings.shape[1]
        cdef uint16_t bits
        for i in range(self.count):
            bits = value
            for quarter in range(QUARTERS):
                bits ^= rings[quarter * room + i] & <uint16_t>(used >> 16 * quarter)
            bits ^= bits >> 1
            bits ^= bits >> 2
            bits = (bits & 0x1111) * 0x8888  # the four nibbles' parities add up in the top bit
            wrong[i] = <int16_t>bits >> 15

    cdef inline void copy_path(self, Py_ssize_t target, Py_ssize_t source) noexcept:
        cdef int quarter
        for quarter in range(QUARTERS):
            self.rings[quarter, target] = self.rings[quarter, source]
        self.costs[target], self.last_breaks[target] = self.costs[source], self.last_breaks[source]

    cdef void drop(self, Py_ssize_t judged) noexcept:
        """The last paths take the places of those, among the first `judged`, that are DROPPED."""
        cdef Py_ssize_t i, count = self.count
        for i in reversed(
            range(rows_between(&self.chosen[0], &self.fates[0], judged, DROPPED, DROPPED))
        ):
            count -= 1
            self.copy_path(self.chosen[i], count)
        self.count = count

    cdef void check(self, uint64_t used, uint16_t value, int16_t weight) noexcept:
        cdef int16_t* costs = &self.costs[0]
        cdef const uint16_t* wrong = &self.wrong[0]
        cdef uint8_t* fates = &self.fates[0]
        cdef Py_ssize_t i, count = self.count
        cdef int16_t best = 2 * COSTS
        self.test(used, value)
        for i in range(count):
            costs[i] += weight & wrong[i]
            best = min(best, costs[i])
        for i in range(count):
            costs[i] -= best
            fates[i] = DROPPED * (costs[i] >= COSTS // 2)
        memset(self.at_cost, 0, sizeof(self.at_cost))
        for i in range(count):
            self.at_cost[costs[i]] += 1
        self.drop(count)

    cdef int16_t next_limit(self, int16_t weight) noexcept:
        """The cost under which the paths and their forks fit in the beam. Recount for that."""
        cdef Py_ssize_t i, total = self.at_cost[0]
        cdef int16_t limit = 1
        while limit < COSTS // 2:
            total += self.at_cost[limit] + (self.at_cost[limit - weight] if limit >= weight else 0)
            if total > self.beam:
                break
            limit += 1
        memset(self.at_cost + limit, 0, 4 * (COSTS - limit))
        for i in range(limit - 1, weight - 1, -1):
            self.at_cost[i] += self.at_cost[i - weight]
        return limit

    cdef int fork(
        self, uint32_t row, uint64_t used, int pivot, uint16_t value, int16_t weight
    ) except -1:
        cdef int16_t* costs = &self.costs[0]
        cdef uint16_t* quarter = &self.rings[(pivot & 63) // 16, 0]
        cdef const uint16_t* wrong = &self.wrong[0]
        cdef uint8_t* fates = &self.fates[0]
        cdef uint16_t bit = 1 << (pivot & 15)
        cdef int16_t limit = self.next_limit(weight), fork_limit = limit - weight
        cdef Py_ssize_t i, forked, count = self.count
        self.test(used, value)
        for i in range(count):
            quarter[i] = quarter[i] & ~bit | wrong[i] & bit
        for i in range(count):
            fates[i] = FORKS * (costs[i] < fork_limit) + DROPPED * (costs[i] >= limit)
        forked = rows_between(&self.chosen[0], fates, count, FORKS, FORKS)
        for i in range(count, count + forked):
            self.copy_path(i, self.chosen[i - count])
            quarter[i] ^= bit
            costs[i] += weight
            self.breaks[self.break_count, 0] = row
            self.breaks[self.break_count, 1] = self.last_breaks[i]
            self.last_breaks[i] = self.break_count
            self.break_count += 1
        self.count += forked
        self.drop(count)
        if self.break_count + self.beam > len(self.breaks):
            self.forget_dead_breaks()
        return 0

    cdef int forget_dead_breaks(self) except -1:
        cdef uint32_t[::1] moved = np.zeros(self.break_count, np.uint32)
        cdef Py_ssize_t i, entry, kept = 1
        for i in range(self.count):
            entry = self.last_breaks[i]
            while entry and not moved[entry]:
                moved[entry] = 1
                entry = self.breaks[entry, 1]
        for i in range(1, self.break_count):
            if moved[i]:
                moved[i] = kept
                self.breaks[kept, 0] = self.breaks[i, 0]
                self.breaks[kept, 1] = moved[self.breaks[i, 1]]
                kept += 1
        for i in range(self.count):
            self.last_breaks[i] = moved[self.last_breaks[i]]
        self.break_count = kept
        if 2 * kept + self.beam > len(self.breaks):
            self.breaks = np.concatenate([self.breaks, self.breaks])
        return 0

    cdef void apply_best(self, uint8_t[::1] values) noexcept:
        cdef Py_ssize_t i, best = 0
        for i in range(self.count):
            if self.costs[i] < self.costs[best]:
                best = i
        cdef uint32_t entry = self.last_breaks[best]
        while entry:
            values[self.breaks[entry, 0]] ^= 1
            entry = self.breaks[entry, 1]


def starts(const uint64_t[::1] hashes, int plane, uint32_t size):
    cdef Py_ssize_t i
    cdef uint32_t[::1] found = np.empty(len(hashes), np.uint32)
    for i in range(len(hashes)):
        found[i] = equation(hashes[i], plane, size).start
    return np.asarray(found)


def solve(
    const uint64_t[::1] hashes, const int32_t[::1] weights, int plane, uint32_t size, int beam
):
    """Return the plane's bytes.

    The keys come in order of `starts`. A weight, from 1 to HEAVIEST, is what it costs if its key
    fails; a negative one, if it passes.
    """
    cdef Py_ssize_t i, count = len(hashes)
    cdef uint64_t[::1] rows = np.zeros(size, np.uint64), used = np.zeros(count, np.uint64)
    cdef int32_t[::1] pivots = np.full(count, DEPENDENT, np.int32)
    cdef uint8_t[::1] values = np.empty(count, np.uint8), pivot_values = np.zeros(size, np.uint8)
    cdef Search search = Search(beam, count)
    cdef Equation row
    cdef uint64_t ring = 0, window = 0
    cdef int lead
    for i in range(count):
        row = equation(hashes[i], plane, size)
        values[i] = row.value ^ (weights[i] < 0)
        while row.mask:
            lead = trailing_zeros(row.mask)
            if not rows[row.start + lead]:
                pivots[i] = row.start + lead
                rows[pivots[i]] = row.mask >> lead
                break
            row.mask ^= rows[row.start + lead] << lead
            used[i] |= 1ULL << ((row.start + lead) & 63)
        if pivots[i] == DEPENDENT:
            search.check(used[i], values[i], abs(weights[i]))
        else:
            search.fork(i, used[i], pivots[i], values[i], abs(weights[i]))
        if not i & 255:
            PyErr_CheckSignals()

    search.apply_best(values)
    for i in range(count):
        if pivots[i] != DEPENDENT:
            pivot_values[pivots[i]] = parity(ring & used[i]) ^ values[i]
            ring &= ~(1ULL << (pivots[i] & 63))
            ring |= <uint64_t>pivot_values[pivots[i]] << (pivots[i] & 63)
    cdef uint8_t[::1] bits = np.zeros(size // 8, np.uint8)
    for i in range(<Py_ssize_t>size - 1, -1, -1):
        window <<= 1
        window |= parity(window & rows[i]) ^ pivot_values[i]
        bits[i >> 3] |= (window & 1) << (i & 7)
    return bytes(bits)


def passing(const uint64_t[::1] hashes, int plane, bytes solved):
    cdef bytes padded = solved + bytes(8)
    cdef uint8_t[::1] found = np.empty(len(hashes), np.uint8)
    cdef uint64_t some[ROOM]
    cdef Py_ssize_t i, count
    for i in range(0, len(hashes), ROWS):
        count = min(len(hashes) - i, ROWS)
        memcpy(some, &hashes[i], 8 * count)
        test_plane(&found[i], padded, 8 * len(solved), plane, some, count)
    return np.asarray(found).view(bool)
