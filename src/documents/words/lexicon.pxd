"""Does a token count as a word in running text, and how common is it?

Nine tokens in ten are settled by one slot of the table of tiers, which holds the common words
alone. Only the others go on to the dictionary.
"""

from libc.stdint cimport uint8_t, uint32_t, uint64_t

from dictionary.bloom cimport bloom_has, fetch_block
from dictionary.evidence cimport ACCEPTED, IMPOSSIBLE, LISTED, REJECTED
from dictionary.lookup cimport Dictionary, Lookup, hash_ranges, is_known, look_up, probe_filters
from dictionary.xxh3 cimport hash_key
from documents.words.kinds cimport RARE, SEGMENT, UNKNOWN, UNRATED
from documents.words.rules cimport SHORT, TIER_MASK, TextRules
from documents.words.tagged cimport TaggedTable, fetch_window, find_payload, first_slot, untagged
from support.block cimport LONGEST_KEY, ROOM, rounded, rows_between
from support.simd cimport prefetch
from support.utf8 cimport count_characters
from text.normalise cimport Words


# Scratch space to look up one string, without disturbing the block that is being judged.
cdef struct SingleLookup:
    Words words
    Lookup found

cdef struct Lexicon:
    const Dictionary* dictionary
    const TextRules* rules
    SingleLookup* single


cdef inline int knows(const Lexicon* lexicon, const uint8_t* text, uint32_t size) except -1 nogil:
    cdef SingleLookup* single = lexicon.single
    single.words.keeps_dots = lexicon.dictionary.keeps_dots
    return is_known(&single.found, &single.words, lexicon.dictionary, text, size)


cdef inline uint32_t find_tier(const TaggedTable* tiers, uint64_t hash) noexcept nogil:
    return find_payload(tiers, hash, TIER_MASK)


cdef inline bint is_quoted(const TextRules* rules, uint64_t hash) noexcept nogil:
    return rules.quoted.blocks and bloom_has(&rules.quoted, hash)


cdef inline bint holds_whole_words(const Dictionary* dictionary) noexcept nogil:
    return dictionary.bloom.blocks


cdef inline bint tiers_suffice(const Lexicon* lexicon) noexcept nogil:
    """Whether the dictionary is sure to accept every word that has a tier."""
    if lexicon.dictionary.denied.count:
        return False
    return lexicon.rules.tiers.windows and holds_whole_words(lexicon.dictionary)


cdef inline bint tiers_hold_all_but_rare(const Lexicon* lexicon) noexcept nogil:
    """Whether a string that the table of tiers lacks is sure to be RARE or UNKNOWN."""
    return tiers_suffice(lexicon) and lexicon.rules.other_tier == RARE and not (
        lexicon.dictionary.listed.count
    )


cdef inline uint8_t tier_of_other(
    const TextRules* rules, uint64_t hash, uint32_t length, uint8_t evidence
) noexcept nogil:
    """The tier of a token that the table of tiers lacks, or UNKNOWN.

    Big lists hold nearly every short string, so a short word must be common, or added by the user.
    """
    if evidence == LISTED:
        return UNRATED
    if rules.common.blocks and length <= SHORT:
        evidence &= bloom_has(&rules.common, hash)
    return rules.other_tier * (evidence & 1)


cdef inline uint8_t tier_of(
    const TextRules* rules, uint64_t hash, uint32_t length, uint8_t evidence
) noexcept nogil:
    cdef uint8_t tier = find_tier(&rules.tiers, hash) if rules.tiers.windows else UNKNOWN
    return tier * (evidence & 1) or tier_of_other(rules, hash, length, evidence)


cdef inline int rate_key(const Lexicon* lexicon, const uint8_t* key, uint32_t size) except -1 nogil:
    """The tier of one string in normal form."""
    cdef uint8_t evidence, tier
    if not 0 < size <= LONGEST_KEY:
        return UNKNOWN
    cdef uint64_t hash = hash_key(key, size)
    if tiers_suffice(lexicon) and (tier := find_tier(&lexicon.rules.tiers, hash)):
        return tier
    if holds_whole_words(lexicon.dictionary):
        evidence = probe_filters(lexicon.dictionary, hash, key, size)
    else:
        knows(lexicon, key, size)
        evidence = lexicon.single.found.evidence[0]
    if not evidence & 1:
        return UNKNOWN
    return tier_of(lexicon.rules, hash, count_characters(key, size), evidence)


cdef inline void rate_by_tiers(
    uint8_t* tiers, Lookup* found, const Lexicon* lexicon, const Words* words,
    const uint8_t* lengths, const uint8_t* shapes
) noexcept nogil:
    cdef TaggedTable table = lexicon.rules.tiers
    cdef const Dictionary* dictionary = lexicon.dictionary
    cdef uint32_t tier
    cdef uint32_t entries[ROOM]
    cdef uint32_t rows[ROOM]
    cdef Py_ssize_t i, row, missed, count = words.count
    hash_ranges(found.hash, words, &words.word)
    for i in range(count):
        entries[i] = first_slot(&table, found.hash[i])
        prefetch(table.slots + entries[i])
    for i in range(count):  # plain loads beat the gather that a compiler would make of this
        (<volatile uint32_t*>entries)[i] = untagged(
            table.slots[entries[i]], found.hash[i], TIER_MASK
        )
    for i in range(rounded(count, 64)):
        tier = entries[i] if (entries[i] <= TIER_MASK) & (words.word.size[i] <= LONGEST_KEY) else 0
        tiers[i] = tier | (shapes[i] >= SEGMENT)
        found.evidence[i] = ACCEPTED
    missed, count = rows_between(rows, tiers, count, UNKNOWN, UNKNOWN), 0
    for i in range(missed):
        fetch_window(&table, found.hash[rows[i]])
        fetch_block(&dictionary.bloom, found.hash[rows[i]])
    for i in range(missed):
        row = rows[count] = rows[i]
        tiers[row] = find_tier(&table, found.hash[row]) * (words.word.size[row] <= LONGEST_KEY)
        count += tiers[row] == UNKNOWN
    for i in range(count):
        row = rows[i]
        found.evidence[row] = IMPOSSIBLE
        if words.word.size[row] <= LONGEST_KEY:
            found.evidence[row] = probe_filters(
                dictionary, found.hash[row], words.text + words.word.start[row],
                words.word.size[row],
            )
        tiers[row] = tier_of_other(
            lexicon.rules, found.hash[row], lengths[row], found.evidence[row]
        )


cdef inline int rate_by_dictionary(
    uint8_t* tiers, Lookup* found, const Lexicon* lexicon, const Words* words,
    const uint8_t* lengths
) except -1 nogil:
    cdef const TextRules* rules = lexicon.rules
    cdef uint32_t rows[ROOM]
    cdef uint8_t longest = 255 if rules.tiers.windows else SHORT if rules.common.blocks else 0
    cdef Py_ssize_t i, row, count = words.count
    look_up(found, words, lexicon.dictionary, True)
    for i in range(rounded(count, 64)):
        tiers[i] = UNRATED * (found.evidence[i] & 1)
    for i in range(rows_between(rows, lengths, count, 0, longest)):
        row = rows[i]
        tiers[row] = tier_of(rules, found.hash[row], lengths[row], found.evidence[row])
    return 0


cdef inline int rate_rows(
    uint8_t* tiers, Lookup* found, const Lexicon* lexicon, const Words* words,
    const uint8_t* lengths, const uint8_t* shapes
) except -1 nogil:
    """Write each row's tier, hash and evidence. The evidence accepts just the rows with a tier.

    A segment was looked up when it was cut, so of its row only the hash and DENIED are to be used.
    """
    cdef Py_ssize_t i
    cdef uint8_t evidence
    if tiers_suffice(lexicon):
        rate_by_tiers(tiers, found, lexicon, words, lengths, shapes)
    else:
        rate_by_dictionary(tiers, found, lexicon, words, lengths)
    for i in range(rounded(words.count, 64)):
        evidence = found.evidence[i]
        found.evidence[i] = REJECTED if evidence & (tiers[i] == UNKNOWN) else evidence
    return 0
