"""The table by which text without spaces is cut into words.

It holds each listed word of such a script, and each prefix of one, by a hash of their code points
that grows a point at a time. So a search from one place ends as soon as no word can go on.
"""

from libc.stdint cimport uint8_t, uint16_t, uint32_t, uint64_t

from documents.words.sequences cimport spreading_factor
from documents.words.tagged cimport TaggedTable, bind_tagged, find_payload
from support.buffers cimport address, readable
from text.characters cimport SCRIPTS


# A payload's fields. A prefix that is no word has only the first.
cdef enum:
    IS_PREFIX = 1  # some longer word starts so
    DOUBT_AT = 1  # 4 bits: how much likelier the word is by accident than on purpose; see kinds.pxd
    COMMONNESS_AT = 5  # 6 bits: its Zipf value in COMMONNESS_STEPS, and at least 1
    PAYLOAD_BITS = 11

cdef enum:
    COMMONNESS_STEPS = 8
    LONGEST_SEGMENT = 15  # code points; a longer entry of a list is a phrase
    SINGLE_POINTS = 1 << 16

cdef struct Segmenter:
    const uint8_t* scripts  # by script number, whether its text is cut; NULL if none is
    TaggedTable words
    TaggedTable added  # the user's listed and denied words
    uint16_t* singles  # the payload of each string of one point under SINGLE_POINTS


cdef inline uint64_t extend_hash(uint64_t hash, uint32_t point) noexcept nogil:
    """The hash of a string, from that of all but its last point. The empty string's is 0."""
    hash = (hash + point) * spreading_factor()
    return hash ^ hash >> 32


cdef inline uint32_t find_word(const Segmenter* segmenter, uint64_t hash) noexcept nogil:
    """A string's payload, or 0."""
    cdef uint32_t added, payload = find_payload(&segmenter.words, hash, (1 << PAYLOAD_BITS) - 1)
    if not segmenter.added.windows:
        return payload
    added = find_payload(&segmenter.added, hash, (1 << PAYLOAD_BITS) - 1)
    return (added if added > IS_PREFIX else payload) | (added | payload) & IS_PREFIX


cdef inline uint32_t find_single(const Segmenter* segmenter, uint32_t point) noexcept nogil:
    """The payload of a string of one point. Half of all lookups are such, so they have a table."""
    if point < SINGLE_POINTS:
        return segmenter.singles[point]
    return find_word(segmenter, extend_hash(0, point))


cdef inline int bind_segmenter(Segmenter* segmenter, table) except -1:
    cdef int point
    if table is None:
        return 0
    segmenter.scripts = <uint8_t*>readable(table.scripts, SCRIPTS)
    bind_tagged(&segmenter.words, table.words)
    bind_tagged(&segmenter.added, table.added)
    segmenter.singles = <uint16_t*>address(table.singles, sizeof(uint16_t) * SINGLE_POINTS, True)
    for point in range(1, SINGLE_POINTS):
        segmenter.singles[point] = find_word(segmenter, extend_hash(0, point))
    return 0
