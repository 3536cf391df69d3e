"""Is a token a compound: several words, its members, end to end?

A model from a Hunspell dictionary knows which forms may begin, continue and end a compound. One
filter holds them all, with a member's hash multiplied by an odd number for its role. Any other
model joins its own words, with the language's links between them.
"""

from libc.stdint cimport uint8_t, uint32_t, uint64_t

from dictionary.bloom cimport bloom_has
from dictionary.xxh3 cimport hash_key
from documents.words.kinds cimport RARE, UNRATED
from documents.words.lexicon cimport Lexicon, count_characters, rate_key
from documents.words.rules cimport among
from support.simd cimport leading_zeros, trailing_zeros
from support.utf8 cimport continues


cdef enum:
    FIRST_MEMBER = 1
    MIDDLE_MEMBER = 3
    LAST_MEMBER = 5
    NO_COMPOUND = 7  # a whole word that is forbidden, though its members may join

# A typo nearly always splits into short or rare words, so the shorter a member, the commoner it
# must be. bench/studies/languages.py measures how many get through.
cdef enum:
    # A member of this many letters must be above RARE. Each letter fewer needs one tier more.
    ANY_TIER_LENGTH = 6
    SHORTEST_MEMBER = 3  # a member of just this length must not be UNRATED,
    LONG_COMPOUND = 10  # and its compound must have this many letters
    LONGEST_LINK = 2
    LONGEST_ENDING = 12  # bytes


cdef inline bint has_role(
    const Lexicon* lexicon, const uint8_t* text, uint32_t size, uint64_t role
) noexcept nogil:
    return bloom_has(&lexicon.rules.members, hash_key(text, size) * role)


cdef inline int is_member(
    const Lexicon* lexicon, const uint8_t* text, uint32_t size, uint64_t role, int whole_length
) except -1 nogil:
    if lexicon.rules.members.blocks:
        return has_role(lexicon, text, size, role)
    cdef int tier, length = count_characters(text, size)
    if length < SHORTEST_MEMBER + (whole_length < LONG_COMPOUND):
        return False
    if (tier := rate_key(lexicon, text, size)) == UNRATED:
        return length > SHORTEST_MEMBER
    return tier > RARE + max(ANY_TIER_LENGTH - length, 0)


cdef inline int is_compound(
    const Lexicon* lexicon, const uint8_t* text, uint32_t size
) except -1 nogil:
    """For a normal form of under 64 bytes."""
    cdef uint64_t starts = 1  # where a member may start
    cdef uint32_t start, end, link
    cdef int length = count_characters(text, size)
    cdef bint by_role = lexicon.rules.members.blocks
    while starts:
        start = trailing_zeros(starts)
        starts &= starts - 1
        if start and is_member(lexicon, text + start, size - start, LAST_MEMBER, length):
            return not (by_role and has_role(lexicon, text, size, NO_COMPOUND))
        for end in range(start + 1, size):
            if continues(text[end]) or not is_member(
                lexicon, text + start, end - start, MIDDLE_MEMBER if start else FIRST_MEMBER, length
            ):
                continue
            starts |= 1ULL << end
            for link in range(1, 1 if by_role else min(size - end, LONGEST_LINK + 1u)):
                starts |= <uint64_t>among(&lexicon.rules.links, text + end, link) << end + link
    return False


cdef inline int has_endings(
    const Lexicon* lexicon, const uint8_t* text, uint32_t size
) except -1 nogil:
    """Whether a normal form of under 64 bytes is a word and then some of the language's endings."""
    cdef uint64_t ends = 1ULL << size  # the places after which there are only endings
    cdef uint32_t start, end
    while ends:
        end = 63 - leading_zeros(ends)
        ends ^= 1ULL << end
        if end < size and rate_key(lexicon, text, end):
            return True
        for start in range(max(end, LONGEST_ENDING + 1u) - LONGEST_ENDING, end):
            if not continues(text[start]):
                if bloom_has(&lexicon.rules.endings, hash_key(text + start, end - start)):
                    ends |= 1ULL << start
    return False
