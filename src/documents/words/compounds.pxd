"""Is a token a compound: several words, its members, end to end?

A model from a Hunspell dictionary knows which forms may begin, continue and end a compound. One
filter holds them all, with a member's hash multiplied by an odd number for its role. Any other
model joins its own words, with the language's links between them.
"""

from libc.stdint cimport uint8_t, uint32_t, uint64_t

from dictionary.bloom cimport bloom_has
from dictionary.xxh3 cimport hash_key
from documents.words.kinds cimport RARE, UNRATED
from documents.words.lexicon cimport Lexicon, find_tier, rate_key, tiers_hold_all_but_rare
from documents.words.rules cimport among
from documents.words.tagged cimport TaggedTable, fetch_window
from support.simd cimport leading_zeros, low_bits, popcount, trailing_zeros
from support.utf8 cimport continuations, continues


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

# A normal form of under 64 bytes, with a bit for each.
cdef struct Compound:
    const uint8_t* text
    uint64_t letters  # where its characters start
    uint64_t joints  # those of them that leave room for a last member
    int shortest  # letters in a member
    bint by_tiers  # the table of tiers alone says what may be a member


cdef inline bint has_role(
    const Lexicon* lexicon, const uint8_t* text, uint32_t size, uint64_t role
) noexcept nogil:
    return bloom_has(&lexicon.rules.members, hash_key(text, size) * role)


cdef inline bint is_common_enough(int tier, int length) noexcept nogil:
    if tier == UNRATED:
        return length > SHORTEST_MEMBER
    return tier > RARE + max(ANY_TIER_LENGTH - length, 0)


cdef inline int keep_members(
    uint64_t* ends, const Lexicon* lexicon, const Compound* word, uint32_t start, uint64_t role
) except -1 nogil:
    """Keep the ends at which a member from `start` may end.

    The tiers' slots are fetched first, and nothing branches on what they hold, so their cache
    misses overlap.
    """
    cdef const uint8_t* text = word.text + start
    cdef uint64_t left = ends[0], kept = 0
    cdef uint32_t end, size
    cdef int length
    cdef bint found
    cdef uint64_t hashes[64]
    cdef TaggedTable tiers = lexicon.rules.tiers
    while left and word.by_tiers:
        end, left = trailing_zeros(left), left & (left - 1)
        hashes[end] = hash_key(text, end - start)
        fetch_window(&tiers, hashes[end])
    left = ends[0]
    while left:
        end, left = trailing_zeros(left), left & (left - 1)
        size, length = end - start, popcount((word.letters & low_bits(end)) >> start)
        if word.by_tiers:
            found = is_common_enough(find_tier(&tiers, hashes[end]), length)
        elif lexicon.rules.members.blocks:
            found = has_role(lexicon, text, size, role)
        else:
            found = is_common_enough(rate_key(lexicon, text, size), length)
        kept |= <uint64_t>found << end
    ends[0] = kept
    return 0


cdef inline int add_next_starts(
    uint64_t* starts, const Lexicon* lexicon, const Compound* word, uint32_t start
) except -1 nogil:
    """Add the places at which a member may follow one from `start`, with or without a link."""
    cdef uint64_t ends = word.joints & ~low_bits(start)
    cdef uint32_t end
    cdef int _, link
    for _ in range(word.shortest):
        ends &= ends - 1
    keep_members(&ends, lexicon, word, start, MIDDLE_MEMBER if start else FIRST_MEMBER)
    starts[0] |= ends
    while ends and lexicon.rules.links.count and not lexicon.rules.members.blocks:
        end, ends = trailing_zeros(ends), ends & (ends - 1)
        for link in range(1, LONGEST_LINK + 1):
            starts[0] |= <uint64_t>among(&lexicon.rules.links, word.text + end, link) << end << link
    return 0


cdef inline int is_compound(
    const Lexicon* lexicon, const uint8_t* text, uint32_t size
) except -1 nogil:
    """For a normal form of under 64 bytes. Two members are tried first, then three, and so on."""
    cdef uint64_t left, end, letters = ~continuations(text) & low_bits(size)
    cdef uint64_t starts = 1, tried = 0  # where a member may start
    cdef bint by_role = lexicon.rules.members.blocks
    cdef int _, shortest = 1 if by_role else SHORTEST_MEMBER + (popcount(letters) < LONG_COMPOUND)
    cdef Compound word = Compound(
        text, letters, letters, shortest, not by_role and tiers_hold_all_but_rare(lexicon)
    )
    if popcount(letters) < 2 * shortest:
        return False
    for _ in range(shortest - 1):
        word.joints &= low_bits(63 - leading_zeros(word.joints))
    while left := starts:
        tried |= starts
        while left:
            add_next_starts(&starts, lexicon, &word, trailing_zeros(left))
            left &= left - 1
        left = starts = starts & word.joints & ~tried
        while left:
            end = 1ULL << size
            keep_members(&end, lexicon, &word, trailing_zeros(left), LAST_MEMBER)
            if end:
                return not (by_role and has_role(lexicon, text, size, NO_COMPOUND))
            left &= left - 1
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
