"""One code point to or from UTF-8."""

from libc.stdint cimport uint8_t, uint16_t, uint32_t
from libc.string cimport memcpy

from support.simd cimport narrow32, trailing_zeros


cdef enum:
    CODE_POINTS = 0x110000
    REPLACEMENT = 0xFFFD

cdef struct Decoded:
    uint32_t point
    uint32_t size


cdef inline bint continues(uint8_t byte) noexcept nogil:
    return byte & 0xC0 == 0x80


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


cdef inline Py_ssize_t encode_all(
    uint8_t* out, const uint8_t* points, int unit, Py_ssize_t count
) noexcept nogil:
    """Encode code points of `unit` bytes each. Runs of ASCII go 32 at a time."""
    cdef Py_ssize_t i = 0, size = 0
    cdef uint32_t point, wide = 0
    while i < count:
        point = 0
        memcpy(&point, points + unit * i, unit)
        if point < 128 and count - i >= 32:
            while count - i >= 32 and not (wide := narrow32(out + size, points + unit * i, unit)):
                i += 32
                size += 32
            if wide:
                i += trailing_zeros(wide)
                size += trailing_zeros(wide)
        else:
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
        units[j] = 0x80C0 | units[j] >> 6 | (units[j] & 63) << 8
    memcpy(out, units, 64)
    return not misfits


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
