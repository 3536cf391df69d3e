"""Cut a piece of a file into lines, and join the chosen ones again."""

from libc.stdint cimport uint8_t, uint32_t, uint64_t
from libc.string cimport memcpy, memset

from support.simd cimport bit_positions, bytes_between, copy32, trailing_zeros, unlikely
from support.utf8 cimport decode


cdef enum:
    SPARE = 66  # offsets that find_lines may write past the last line's


cdef inline uint64_t line_ends(const uint8_t* p) noexcept nogil:
    """LF, or CR with no LF after it. Reads 65 bytes."""
    cdef uint64_t returns = bytes_between(p, 13, 13)
    if returns:
        returns &= ~bytes_between(p + 1, 10, 10)
    return bytes_between(p, 10, 10) | returns


cdef inline bint is_blank(const uint8_t* p, const uint8_t* end) noexcept nogil:
    """Whether a line holds nothing but ASCII white space, after any byte order mark."""
    if end - p >= 3 and p[0] == 0xEF and p[1] == 0xBB and p[2] == 0xBF:
        p += 3
    while p < end and (p[0] == 32 or 9 <= p[0] <= 13):
        p += 1
    return p == end


cdef inline bint holds_utf8(const uint8_t* p, const uint8_t* end) noexcept nogil:
    """Whether some bytes are all valid UTF-8."""
    cdef uint64_t high
    cdef uint32_t size
    while p < end:
        if p[0] >= 128:
            if (size := decode(p, min(end - p, 4)).size) == 1:
                return False
            p += size
        elif end - p < 64:
            p += 1
        elif high := bytes_between(p, 128, 255):
            p += trailing_zeros(high)
        else:
            p += 64
    return True


cdef inline Py_ssize_t find_lines(
    uint32_t* offsets, Py_ssize_t room, const uint8_t* data, uint32_t size
) noexcept nogil:
    """Return the number of lines. Their offsets are written if there is room for SPARE more."""
    cdef uint8_t tail[128]
    cdef uint32_t base = 0
    cdef Py_ssize_t count = 0, most = room - SPARE
    offsets[0] = 0
    while size - base > 64:
        count += bit_positions(offsets + 1 + min(count, most), line_ends(data + base), base + 1)
        base += 64
    memset(tail, 0, 128)
    memcpy(tail, data + base, size - base)
    count += bit_positions(offsets + 1 + min(count, most), line_ends(tail), base + 1)
    if size and data[size - 1] not in b"\r\n":
        count += 1
        offsets[min(count, most)] = size
    return count


cdef inline Py_ssize_t join_lines(
    uint8_t* out,
    const uint8_t* data,
    const uint32_t* offsets,
    const uint8_t* keep,
    Py_ssize_t count,
) noexcept nogil:
    """Every line is copied, and only the kept ones move the cursor, which needs no branch."""
    cdef Py_ssize_t i, at = 0
    cdef uint32_t size, end = offsets[count]
    for i in range(count):
        size = offsets[i + 1] - offsets[i]
        if unlikely(size > 32 or offsets[i] + 32 > end):
            memcpy(out + at, data + offsets[i], size)
        else:
            copy32(out + at, data + offsets[i])
        at += size * keep[i]
    return at
