"""Stage 5, for models on a budget: ribbon planes.

A plane is a string of bits, the solution of a banded linear system over GF(2) (Dillinger and
Walzer, "Ribbon filter: practically smaller than Bloom and Xor", 2021). A key's hash gives one
equation:

    plane    . . . 1 0 1 1 0 0 1 . . .
    mask           1 1 0 1 0 0 1            BAND bits, from `start`
                   the parity of their AND must equal `value`

A stranger satisfies it half the time, and a stored key costs one bit. A string must pass the first
`depth` planes, where its score sets the depth. banding.pyx solves the planes.
"""

from libc.stdint cimport uint8_t, uint32_t, uint64_t

from block cimport ROOM, rows_between
from simd cimport load64, parity


cdef enum:
    BAND = 57  # the most that one unaligned load is sure to hold
    MOST_PLANES = 24

cdef struct Ribbon:
    const uint8_t* bits[MOST_PLANES]
    uint32_t size[MOST_PLANES]  # in bits, at least BAND
    int planes

cdef struct Equation:
    uint64_t mask
    uint32_t start
    uint32_t value


cdef inline Equation equation(uint64_t hash, int plane, uint32_t size) noexcept nogil:
    cdef uint64_t mixed = (hash ^ 0xD1B54A32D192ED03ULL * plane) * 0x9E3779B97F4A7C15ULL
    cdef uint64_t remixed = (mixed ^ mixed >> 29) * 0xD1B54A32D192ED03ULL
    return Equation(
        mask=remixed >> (64 - BAND) | 1,
        start=(mixed >> 32) * (size - BAND + 1) >> 32,
        value=remixed >> (63 - BAND) & 1,
    )


cdef inline bint passes(const uint8_t* bits, uint32_t size, int plane, uint64_t hash) noexcept nogil:
    cdef Equation row = equation(hash, plane, size)
    cdef uint64_t window = load64(bits + (row.start >> 3)) >> (row.start & 7)
    return <uint32_t>parity(window & row.mask) == row.value


cdef inline void ribbon_probe(
    const Ribbon* ribbon, const uint64_t* hashes, const uint8_t* depth, uint8_t* found, int count
) noexcept nogil:
    """Set the lowest bit of `found`. A depth past the last plane rejects outright."""
    cdef uint8_t passed[ROOM]  # how many planes so far
    cdef uint8_t due[ROOM]
    cdef uint32_t rows[ROOM]
    cdef uint32_t size
    cdef const uint8_t* bits
    cdef uint8_t plane, planes = ribbon.planes
    cdef Py_ssize_t j
    for j in range(count):
        passed[j] = 0
    for plane in range(planes):
        bits, size = ribbon.bits[plane], ribbon.size[plane]
        for j in range(count):
            due[j] = (passed[j] == plane) & (depth[j] > plane) & (depth[j] <= planes)
        for j in range(rows_between(rows, due, count, 1, 1)):
            passed[rows[j]] = plane + passes(bits, size, plane, hashes[rows[j]])
    for j in range(count):
        found[j] |= passed[j] == depth[j]
