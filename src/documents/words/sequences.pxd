"""Is an unlisted token spelled like the model's words?

A short list lacks most inflected forms, but it holds their stems and endings in other words. So
such a form seldom has a sequence of four characters that no listed word has, and a misreading
usually has several. The model keeps a bit for the hash of each sequence in its list.
"""

from libc.stdint cimport uint8_t, uint32_t, uint64_t

from support.buffers cimport readable
from support.utf8 cimport Decoded, decode


cdef enum:
    SEQUENCE_SHIFT = 16  # a sequence is 64 bits: the low 16 of each character, the latest lowest

cdef struct Sequences:
    const uint8_t* bits
    uint64_t count  # of the bits; 0 if the model has none


cdef inline uint64_t spreading_factor() noexcept nogil:
    """2^64 over the golden ratio. A product with it depends, in its high bits, on every bit."""
    return 0x9E3779B97F4A7C15ULL


cdef inline int bind_sequences(Sequences* sequences, bits) except -1:
    if bits is not None:
        sequences.bits = <uint8_t*>readable(bits, 1)
        sequences.count = min(8 * len(bits), 1 << 32)
    return 0


cdef inline bint is_seen(const Sequences* sequences, uint64_t sequence) noexcept nogil:
    cdef uint64_t bit = (sequence * spreading_factor() >> 32) * sequences.count >> 32
    return sequences.bits[bit >> 3] >> (bit & 7) & 1


cdef inline int count_unseen(
    const Sequences* sequences, const uint8_t* text, uint32_t size
) noexcept nogil:
    """Of the sequences that end at each character, and at the word's end. Both ends read as 0."""
    cdef uint64_t sequence = 0
    cdef uint32_t at = 0
    cdef int unseen = 0
    cdef Decoded found
    while at < size:
        found = decode(text + at, size - at)
        at += found.size
        sequence = sequence << SEQUENCE_SHIFT | found.point & 0xFFFF
        unseen += not is_seen(sequences, sequence)
    return unseen + (not is_seen(sequences, sequence << SEQUENCE_SHIFT))
