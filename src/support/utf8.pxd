"""Code points to and from UTF-8."""

from libc.stdint cimport uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memcpy

from support.simd cimport (
    WIDTH, bytes_between, keep_bytes, load32, low_bits, narrow32, popcount, prefetch,
    trailing_zeros, unlikely,
)


cdef enum:
    CODE_POINTS = 0x110000
    REPLACEMENT = 0xFFFD
    USUAL_SIZE = 32  # bytes; few words are longer

cdef struct Decoded:
    uint32_t point
    uint32_t size


cdef inline bint continues(uint8_t byte) noexcept nogil:
    return byte & 0xC0 == 0x80


cdef inline uint64_t continuations(const uint8_t* p) noexcept nogil:
    """Which of 64 bytes continue a character."""
    return bytes_between(p, 0x80, 0xBF)


cdef inline uint32_t count_continuations(const uint8_t* p, uint8_t size) noexcept nogil:
    """In up to USUAL_SIZE bytes, which take half the work of 64."""
    return popcount(<uint32_t>continuations(p) & low_bits(size & 63))


cdef inline Py_ssize_t count_characters(const uint8_t* p, Py_ssize_t size) noexcept nogil:
    """It reads whole blocks of 64 bytes."""
    cdef Py_ssize_t at, count = size
    for at in range(0, size, 64):
        count -= popcount(continuations(p + at) & low_bits(min(size - at, 64)))
    return count


cdef inline int encode(uint8_t* out, uint32_t point) noexcept nogil:
    """Surrogates and values past Unicode come out as bytes that `decode` refuses."""
    if point < 0x80:
        out[0] = point
        return 1
    if point < 0x800:
        out[0] = 0xC0 | point >> 6
        out[1] = 0x80 | point & 63
        return 2
    if point < 0x10000:
        out[0] = 0xE0 | point >> 12
        out[1] = 0x80 | point >> 6 & 63
        out[2] = 0x80 | point & 63
        return 3
    out[0] = 0xF0 | (point >> 18 if point < CODE_POINTS else 7)
    out[1] = 0x80 | point >> 12 & 63
    out[2] = 0x80 | point >> 6 & 63
    out[3] = 0x80 | point & 63
    return 4


cdef inline uint16_t as_pair(uint16_t point) noexcept nogil:
    return 0x80C0 | point >> 6 | (point & 63) << 8


cdef inline int encode_short(
    uint8_t* out, Py_ssize_t* size, const uint8_t* points, int unit
) noexcept nogil:
    """Encode up to 32 code points, until one needs three bytes. Return how many."""
    cdef uint16_t pairs[32]
    cdef uint16_t units[32]
    cdef int j
    if unit == 2:
        memcpy(units, points, sizeof(units))
    else:
        for j in range(32):
            units[j] = points[j] if unit == 1 else min(load32(points + 4 * j), 0x800u)
    for j in range(32):  # UTF-8 holds neither FE nor FF
        pairs[j] = units[j] | 0xFF00 if units[j] < 0x80 else as_pair(units[j])
        pairs[j] = pairs[j] if units[j] < 0x800 else 0xFEFE
    cdef uint64_t too_long = bytes_between(<uint8_t*>pairs, 0xFE, 0xFE)
    size[0] += keep_bytes(
        out + size[0], <uint8_t*>pairs,
        bytes_between(<uint8_t*>pairs, 0, 0xFD) & (too_long - 1) & ~too_long,
    )
    return trailing_zeros(too_long) // 2 if too_long else 32


cdef inline int encode_sixteen(uint8_t* out, const uint8_t* points) noexcept nogil:
    """Encode any 16 UCS-2 code points, and return the size. It may write 64 bytes."""
    cdef uint16_t units[16]
    cdef uint32_t padded[16]  # with FF, which UTF-8 never holds
    cdef uint32_t point, pair, triple
    cdef int j
    memcpy(units, points, sizeof(units))
    for j in range(16):
        point = units[j]
        pair = 0xFFFF80C0u | point >> 6 | (point & 63) << 8
        triple = 0xFF8080E0u | point >> 12 | (point >> 6 & 63) << 8 | (point & 63) << 16
        padded[j] = point | 0xFFFFFF00u if point < 0x80 else pair if point < 0x800 else triple
    return keep_bytes(out, <uint8_t*>padded, bytes_between(<uint8_t*>padded, 0, 0xFE))


cdef inline Py_ssize_t encode_all(
    uint8_t* out, const uint8_t* points, int unit, Py_ssize_t count
) noexcept nogil:
    """Encode code points of `unit` bytes each. Those under U+0800 go 32 at a time."""
    cdef Py_ssize_t i = 0, size = 0, before, taken
    cdef bint dense = False  # whether the last 32 were not all ASCII, so that the next may not be
    cdef uint32_t point
    while i < count:
        point = 0
        memcpy(&point, points + unit * i, unit)
        if point < 0x800 and count - i >= 32:
            prefetch(points + unit * (i + 512))
            if not dense and not narrow32(out + size, points + unit * i, unit):
                i, size = i + 32, size + 32
                continue
            before = size
            taken = encode_short(out, &size, points + unit * i, unit)
            # With AVX-512, trying ASCII first loses more when it fails than it saves otherwise.
            dense = WIDTH == 64 or size - before > 32
            if not unlikely(taken < 32):  # a branch, so that the next 32 need not wait for these
                i += 32
                continue
            i += taken
            memcpy(&point, points + unit * i, unit)
        if unit == 2 and WIDTH > 16 and count - i >= 16:  # SSE2 has no quick keep_bytes
            size += encode_sixteen(out + size, points + unit * i)
            i += 16
            continue
        i += 1
        size += encode(out + size, point)
    return size


cdef inline bint encode_pairs(uint8_t* out, const uint8_t* points, uint16_t skipped) noexcept nogil:
    """Encode 32 UCS-2 code points, and say if all but the first few did take two bytes each."""
    cdef uint16_t units[32]
    cdef uint16_t j, misfits = 0
    memcpy(units, points, 64)
    for j in range(32):
        misfits |= (<uint16_t>(units[j] - 0x80) >= 0x780) & (j >= skipped)
        units[j] = as_pair(units[j])
    memcpy(out, units, 64)
    return not misfits


cdef inline uint32_t point_of_three(uint32_t given) noexcept nogil:
    """The code point of a character of three bytes, as load32 reads them. Nothing is checked."""
    return (given & 15) << 12 | (given >> 8 & 63) << 6 | given >> 16 & 63


cdef inline Decoded decode(const uint8_t* p, uint32_t left) noexcept nogil:
    """An invalid byte gives REPLACEMENT with size 1."""
    cdef uint32_t point, lead = p[0]
    if lead < 0x80:
        return Decoded(lead, 1)
    if left >= 2 and continues(p[1]):
        if 0xC2 <= lead < 0xE0:
            return Decoded((lead & 31) << 6 | p[1] & 63, 2)
        if left >= 3 and continues(p[2]):
            point = (lead & 15) << 12 | (p[1] & 63) << 6 | p[2] & 63
            if lead >> 4 == 0xE and point >= 0x800 and not 0xD800 <= point < 0xE000:
                return Decoded(point, 3)
            if lead >> 4 == 0xF and left >= 4 and continues(p[3]):
                point = point << 6 | p[3] & 63
                if 0x10000 <= point < CODE_POINTS:
                    return Decoded(point, 4)
    return Decoded(REPLACEMENT, 1)
