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

from cpython.exc cimport PyErr_CheckSignals
from libc.stdint cimport int32_t, uint8_t, uint32_t, uint64_t
from libc.string cimport memcpy, memset

from dictionary.ribbon cimport Equation, equation, test_plane
from support.block cimport ROOM, ROWS
from support.simd cimport parity, trailing_zeros

import numpy as np


cdef enum:
    COSTS = 1024  # a path this far behind the best is dropped
    DEPENDENT = -1

HEAVIEST = COSTS // 2 - 1

cdef struct Path:
    uint64_t ring
    uint32_t cost
    uint32_t last_break


cdef inline uint64_t with_pivot(uint64_t ring, int pivot, uint64_t value) noexcept nogil:
    return ring & ~(1ULL << (pivot & 63)) | value << (pivot & 63)


cdef class Search:
    """The live paths. Each names the last of its broken pivots, which link back to entry 0."""

    cdef uint64_t[:, ::1] memory
    cdef Path* paths
    cdef Path* forks
    cdef Py_ssize_t count, beam, break_count
    cdef uint32_t[:, ::1] breaks  # equation, previous entry
    cdef uint32_t at_cost[2 * COSTS]

    def __init__(self, Py_ssize_t beam, Py_ssize_t equations):
        self.memory = np.zeros((2 * beam + 4, 2), np.uint64)
        self.paths = <Path*>&self.memory[0, 0]
        self.forks = self.paths + beam + 2
        self.count = self.break_count = self.at_cost[0] = 1
        self.beam = beam
        self.breaks = np.zeros((2 * equations + 1024 * beam, 2), np.uint32)

    cdef void check(self, uint64_t used, uint64_t value, uint32_t weight) noexcept:
        cdef Path* paths = self.paths
        cdef Py_ssize_t i, kept = 0
        cdef uint32_t best = 2 * COSTS
        for i in range(self.count):
            paths[i].cost += weight & -<uint32_t>(parity(paths[i].ring & used) ^ value)
            best = min(best, paths[i].cost)
        memset(self.at_cost, 0, sizeof(self.at_cost))
        for i in range(self.count):
            paths[i].cost -= best
            self.at_cost[paths[i].cost] += 1
            paths[kept] = paths[i]
            kept += paths[i].cost < COSTS // 2
        self.count = kept

    cdef int fork(
        self, uint32_t row, uint64_t used, int pivot, uint64_t value, uint32_t weight
    ) except -1:
        cdef Path* paths = self.paths
        cdef Path* forks = self.forks
        cdef Path path
        cdef Py_ssize_t i, kept = 0, forked = 0, total = self.at_cost[0]
        cdef uint32_t limit = 1
        while limit < COSTS // 2:
            total += self.at_cost[limit] + (self.at_cost[limit - weight] if limit >= weight else 0)
            if total > self.beam:
                break
            limit += 1
        memset(self.at_cost + limit, 0, 4 * (COSTS - limit))
        for i in range(<Py_ssize_t>limit - 1, <Py_ssize_t>weight - 1, -1):
            self.at_cost[i] += self.at_cost[i - weight]
        for i in range(self.count):
            path = paths[i]
            path.ring = with_pivot(path.ring, pivot, parity(path.ring & used) ^ value)
            paths[kept] = forks[forked] = path
            kept += path.cost < limit
            forked += path.cost + weight < limit
        self.count = kept
        for i in range(forked):
            self.breaks[self.break_count, 0] = row
            self.breaks[self.break_count, 1] = forks[i].last_break
            paths[kept + i] = Path(
                forks[i].ring ^ 1ULL << (pivot & 63), forks[i].cost + weight, self.break_count
            )
            self.break_count += 1
        self.count += forked
        if self.break_count + self.beam > len(self.breaks):
            self.forget_dead_breaks()
        return 0

    cdef int forget_dead_breaks(self) except -1:
        cdef uint32_t[::1] moved = np.zeros(self.break_count, np.uint32)
        cdef Py_ssize_t i, entry, kept = 1
        for i in range(self.count):
            entry = self.paths[i].last_break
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
            self.paths[i].last_break = moved[self.paths[i].last_break]
        self.break_count = kept
        if 2 * kept + self.beam > len(self.breaks):
            self.breaks = np.concatenate([self.breaks, self.breaks])
        return 0

    cdef void apply_best(self, uint8_t[::1] values) noexcept:
        cdef Py_ssize_t i, best = 0
        for i in range(self.count):
            if self.paths[i].cost < self.paths[best].cost:
                best = i
        cdef uint32_t entry = self.paths[best].last_break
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
            ring = with_pivot(ring, pivots[i], pivot_values[pivots[i]])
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
