"""UTF-8 that was read as Windows-1252 or Latin-1, and then saved: Ã© for é, and â€™ for ’.

Each such character is a lead, from Â to ô, and one to three tails, which are the characters that
the bytes 80 to BF became. Clean text has some such sequences too, as in „Fuß“ and "IRMÃ”", so most
count only in a certain context.
"""

from libc.stdint cimport uint8_t, uint64_t

from documents.markup.reading cimport CAPITAL, LETTER, SMALL, WIDE, is_a, within
from support.simd cimport Hits, bytes_where, hits_between, hits_equal, low_bits, trailing_zeros
from support.utf8 cimport Decoded, decode


cdef inline int tail_size(const uint8_t* p) noexcept nogil:
    cdef Decoded found = decode(p, 3)
    cdef Py_UCS4 tail = found.point
    return found.size if 0x80 <= found.point < 0xC0 or tail in "€‚ƒ„…†‡ˆ‰Š‹ŒŽ‘’“”•–—˜™š›œžŸ" else 0


cdef inline int sequence_size(const uint8_t* p) noexcept nogil:
    """In bytes, of a lead with all of its tails; or 0."""
    cdef int _, tail, size = 2
    if p[0] != 0xC3 or not within(p[1], 0x82, 0xB4):
        return 0
    for _ in range(1 + (p[1] >= 0xA0) + (p[1] >= 0xB0)):
        if not (tail := tail_size(p + size)):
            return 0
        size += tail
    return size


cdef inline bint is_mojibake(const uint8_t* text, Py_ssize_t at) noexcept nogil:
    cdef Py_UCS4 lead = decode(text + at, 2).point, tail = decode(text + at + 2, 3).point
    cdef int size = sequence_size(text + at)
    if lead == "â" and tail == "€":  # punctuation, whose last byte Windows-1252 may lack
        return True
    if not size:
        return False
    if sequence_size(text + at + size):  # a script other than Latin
        return True
    if lead in "ÂÃ":  # unless it is the last letter of a word in capitals
        return not is_a(text[at - 1], CAPITAL | WIDE) or is_a(text[at + size], LETTER)
    if lead in "ÄÅÆÈ":  # other Latin letters
        return is_a(text[at - 1], SMALL) or is_a(text[at + size], SMALL)
    return lead in "âïð" or lead == "á" and tail in "º»"  # signs, emoji and Vietnamese


cdef inline Hits may_be_mojibake(const uint8_t* p) noexcept nogil:
    return hits_equal(p, 0xC3) & ~hits_equal(p + 2, 0xC3) & (
        hits_between(p + 2, 0xC2, 0xCB) | hits_equal(p + 2, 0xE2)
    )


cdef inline Py_ssize_t count_mojibake(
    const uint8_t* text, Py_ssize_t at, Py_ssize_t end
) noexcept nogil:
    cdef Py_ssize_t count = 0
    cdef uint64_t leads
    while at < end:
        leads = bytes_where(may_be_mojibake, text + at) & low_bits(end - at)
        while leads:
            count += is_mojibake(text, at + trailing_zeros(leads))
            leads &= leads - 1
        at += 64
    return count
