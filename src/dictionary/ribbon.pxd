"""Stage 5, for models on a budget: ribbon planes.

A plane is a string of bits, the solution of a banded linear system over GF(2) (Dillinger and
Walzer, "Ribbon filter: practically smaller than Bloom and Xor", 2021). A key's hash gives one
equation:

    plane    . . . 1 0 1 1 0 0 1 . . .
    mask           1 1 0 1 0 0 1            BAND bits, from `start`
                   the parity of their AND must equal `value`

A key that was not stored satisfies it half the time, and a stored key costs one bit. A string must
pass the first `depth` planes, where its grade sets the depth. ribbon_solver.pyx solves them.
"""

from libc.stdint cimport uint8_t, uint32_t, uint64_t

from support.block cimport ROOM, rounded, rows_between
from support.buffers cimport readable
from support.simd cimport load64, parity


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


cdef inline int bind_ribbon(Ribbon* ribbon, planes) except -1:
    """Each plane comes with 8 spare bytes, since it is read 8 at a time."""
    cdef int i
    ribbon.planes = len(planes)
    for i in range(ribbon.planes):
        ribbon.bits[i] = <uint8_t*>readable(planes[i], 16)
        ribbon.size[i] = 8 * (len(planes[i]) - 8)
    return 0


cdef inline Equation equation(uint64_t hash, int plane, uint32_t size) noexcept nogil:
    """The multipliers are any two odd numbers with well-mixed bits; files depend on them."""
    cdef uint64_t mixed = (hash ^ 0xD1B54A32D192ED03ULL * plane) * 0x9E3779B97F4A7C15ULL
    cdef uint64_t remixed = (mixed ^ mixed >> 29) * 0xD1B54A32D192ED03ULL
    return Equation(
        mask=remixed >> (64 - BAND) | 1,
        start=(mixed >> 32) * (size - BAND + 1) >> 32,
        value=remixed >> (63 - BAND) & 1,
    )


cdef inline void test_plane(
    uint8_t* passes,
    const uint8_t* bits,
    uint32_t size,
    int plane,
    const uint64_t* hashes,
    Py_ssize_t count,
) noexcept nogil:
    """Test up to ROWS hashes, in an array of ROOM. The first loop is apart, to be vectorised."""
    cdef uint64_t masks[ROOM]
    cdef uint32_t first_bytes[ROOM]
    cdef uint32_t flips[ROOM]
    cdef Equation row
    cdef Py_ssize_t j
    for j in range(rounded(count, 16)):
        row = equation(hashes[j], plane, size)
        masks[j], first_bytes[j] = row.mask << (row.start & 7), row.start >> 3
        flips[j] = row.value ^ 1
    for j in range(count):
        passes[j] = parity(load64(bits + first_bytes[j]) & masks[j]) ^ flips[j]


cdef inline void ribbon_probe(
    const Ribbon* ribbon, const uint64_t* hashes, const uint8_t* depth, uint8_t* found, int count
) noexcept nogil:
    """Set the lowest bit of `found`. A depth past the last plane rejects outright.

    Most rows must pass the first plane, so all are tested on it. A later plane tests only the rows
    that need it and have passed so far.
    """
    cdef uint8_t passed[ROOM]  # how many planes so far
    cdef uint8_t due[ROOM]
    cdef uint8_t passes[ROOM]
    cdef uint32_t rows[ROOM]
    cdef uint64_t keys[ROOM]
    cdef uint8_t plane, planes = ribbon.planes
    cdef Py_ssize_t j, some, end = rounded(count, 64)
    for j in range(end):
        passed[j] = 0
    for plane in range(planes):
        for j in range(end):
            due[j] = (passed[j] == plane) & (depth[j] > plane) & (depth[j] <= planes)
        if plane == 0:
            test_plane(passes, ribbon.bits[plane], ribbon.size[plane], plane, hashes, count)
            for j in range(end):
                passed[j] += due[j] & passes[j]
            continue
        some = rows_between(rows, due, count, 1, 1)
        if some == 0:
            break
        for j in range(some):
            keys[j] = hashes[rows[j]]
        test_plane(passes, ribbon.bits[plane], ribbon.size[plane], plane, keys, some)
        for j in range(some):
            passed[rows[j]] = plane + passes[j]
    for j in range(end):
        found[j] |= passed[j] == depth[j]
