"""Dense numbers for 64-bit hashes, so that training can group strings with plain arrays."""

from cpython.exc cimport PyErr_CheckSignals
from libc.stdint cimport int32_t, int64_t, uint64_t

from support.simd cimport prefetch

import numpy as np


cdef struct Slot:
    uint64_t hash
    int64_t number  # one more than the hash's number; 0 in a free slot


cdef class Numbering:
    """Numbers hashes from 0 as they first appear, up to `capacity` different ones."""

    cdef uint64_t[:, ::1] slots
    cdef Py_ssize_t count, capacity

    def __init__(self, Py_ssize_t capacity):
        self.capacity = capacity
        self.slots = np.zeros((capacity + capacity // 2 + 1, 2), np.uint64)

    def __len__(self):
        return self.count

    def add(self, hashes):
        return self.number(hashes, True)

    def find(self, hashes):
        """Unknown hashes get -1."""
        return self.number(hashes, False)

    cdef number(self, const uint64_t[:] hashes, bint insert):
        cdef Py_ssize_t i, count = len(hashes)
        result = np.empty(count, np.int32)
        cdef int32_t[::1] numbers = result
        cdef Slot* slots = <Slot*>&self.slots[0, 0]
        cdef uint64_t at, size = len(self.slots)
        PyErr_CheckSignals()
        with nogil:
            for i in range(count):
                if i + 24 < count:
                    prefetch(slots + ((hashes[i + 24] >> 32) * size >> 32))
                at = (hashes[i] >> 32) * size >> 32
                while slots[at].number and slots[at].hash != hashes[i]:
                    at = at + 1 if at + 1 < size else 0
                if insert and not slots[at].number:
                    if self.count == self.capacity:
                        raise OverflowError("more different hashes than the numbering has room for")
                    self.count += 1
                    slots[at] = Slot(hashes[i], self.count)
                numbers[i] = slots[at].number - 1
                if i & 0xFFFFF == 0xFFFFF:
                    with gil:
                        PyErr_CheckSignals()
        return result
