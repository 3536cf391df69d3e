"""Is a string listed? Normal forms in, one evidence code a row out."""

from libc.stdint cimport uint8_t, uint32_t, uint64_t

from dictionary.akimov cimport (
    StemRules, StemFaults, Votes, bind_stem_rules, bind_votes, check_stems, votes_probe
)
from dictionary.bloom cimport Bloom, bind_bloom, bloom_has, bloom_probe
from dictionary.evidence cimport ACCEPTED, DENIED, IMPOSSIBLE, LISTED, NO_VALUE
from dictionary.grader cimport Grader, Grades, bind_grader, grade_rows
from dictionary.key cimport Affixes, Stems, bind_affixes, find_keys
from dictionary.ribbon cimport Ribbon, bind_ribbon, ribbon_probe
from dictionary.wordset cimport WordSet, bind_set, set_has
from dictionary.xxh3 cimport hash_key, hash_keys, hash_stripe
from input.column cimport Text
from input.rows cimport ABSENT, Rows
from support.block cimport LONGEST_KEY, ROOM, Ranges, Upcoming
from support.simd cimport add_between32, pad32_backwards
from text.normalise cimport Words, normalise
from text.symbols cimport Alphabet, bind_alphabet


# A stage that the model lacks is left zeroed.
cdef struct Dictionary:
    Alphabet alphabet
    bint keeps_dots  # see Words
    WordSet listed
    WordSet denied

    # A model holds either whole words, in one or two Bloom filters,
    Bloom bloom
    Bloom joined

    # or stems, in ribbon planes or in Akimov's filter.
    Affixes affixes
    uint32_t key_letters
    Grader grader
    Ribbon ribbon
    StemRules stem_rules
    Votes votes

cdef struct Lookup:
    uint64_t hash[ROOM]  # of the whole word
    uint64_t key_hash[ROOM]
    uint8_t evidence[ROOM]
    Stems stems
    Grades grades
    StemFaults checked


cdef inline int bind_dictionary(Dictionary* dictionary, tables) except -1:
    if tables.alphabet is not None:
        bind_alphabet(&dictionary.alphabet, tables.alphabet)
    cdef int shift = dictionary.alphabet.shift
    dictionary.keeps_dots = tables.keeps_dots
    bind_bloom(&dictionary.bloom, tables.bloom)
    bind_bloom(&dictionary.joined, tables.joined)
    bind_ribbon(&dictionary.ribbon, tables.ribbon)
    if tables.listed is not None:
        bind_set(&dictionary.listed, tables.listed)
    if tables.denied is not None:
        bind_set(&dictionary.denied, tables.denied)
    if tables.key is not None:
        dictionary.key_letters = tables.key.most_letters
        bind_affixes(&dictionary.affixes, tables.key.tries, shift)
    if tables.grader is not None:
        bind_grader(&dictionary.grader, tables.grader, shift)
    if tables.stem_rules is not None:
        bind_stem_rules(&dictionary.stem_rules, tables.stem_rules, shift)
    if tables.votes is not None:
        bind_votes(&dictionary.votes, tables.votes)
    return 0


cdef inline bint has_filter(const Dictionary* dictionary) noexcept nogil:
    return dictionary.bloom.blocks or dictionary.grader.grades or dictionary.votes.size


cdef inline void hash_ranges(
    uint64_t* hashes, const Words* words, const Ranges* ranges
) noexcept nogil:
    hash_keys(hashes, words.text, ranges.start, ranges.size, words.count, words.upcoming)


cdef inline int look_up_stems(
    Lookup* found, const Words* words, const Dictionary* dictionary
) except -1 nogil:
    cdef const Alphabet* alphabet = &dictionary.alphabet
    find_keys(&found.stems, words, alphabet, &dictionary.affixes, dictionary.key_letters)
    hash_ranges(found.key_hash, words, &found.stems.key)
    if dictionary.stem_rules.present:
        check_stems(found.evidence, &found.checked, &found.stems, &dictionary.stem_rules, alphabet)
        votes_probe(&dictionary.votes, found.key_hash, found.evidence, words.count)
    else:
        grade_rows(found.evidence, &found.grades, &found.stems, &dictionary.grader, alphabet)
        ribbon_probe(
            &dictionary.ribbon, found.key_hash, found.grades.depth, found.evidence, words.count
        )
    return 0


cdef inline void find_joined(Lookup* found, const Bloom* joined, int count) noexcept nogil:
    cdef uint8_t matches[ROOM]
    cdef int i
    bloom_probe(joined, found.hash, matches, count)
    for i in range(count):
        found.evidence[i] |= matches[i]


cdef inline void find_in_set(
    Lookup* found, const Words* words, const WordSet* keys, uint8_t code
) noexcept nogil:
    cdef int i
    for i in range(words.count):
        if set_has(keys, found.hash[i], words.text + words.word.start[i], words.word.size[i]):
            found.evidence[i] = code


cdef inline void rule_out(Lookup* found, const Words* words) noexcept nogil:
    """Overrule the filter for rows that can be no key at all."""
    cdef Py_ssize_t i, count = words.count
    cdef uint8_t code
    for i in range(count):
        code = found.evidence[i]
        if (words.state[i] != 0) | (<uint32_t>(words.word.size[i] - 1) >= LONGEST_KEY):
            code = IMPOSSIBLE
        found.evidence[i] = NO_VALUE if words.state[i] & ABSENT else code


cdef inline int look_up(
    Lookup* found, const Words* words, const Dictionary* dictionary, bint hash_words
) except -1 nogil:
    """`hash_words` asks for found.hash even if the filter has no use for whole words."""
    if hash_words or dictionary.bloom.blocks or dictionary.listed.count or dictionary.denied.count:
        hash_ranges(found.hash, words, &words.word)
    if dictionary.bloom.blocks:
        bloom_probe(&dictionary.bloom, found.hash, found.evidence, words.count)
    else:
        look_up_stems(found, words, dictionary)
    if dictionary.joined.blocks:
        find_joined(found, &dictionary.joined, words.count)
    if dictionary.listed.count:
        find_in_set(found, words, &dictionary.listed, LISTED)
    if dictionary.denied.count:
        find_in_set(found, words, &dictionary.denied, DENIED)
    rule_out(found, words)
    return 0


cdef inline uint8_t probe_filters(
    const Dictionary* dictionary, uint64_t hash, const uint8_t* key, uint32_t size
) noexcept nogil:
    """The evidence on one key, in a Bloom model."""
    if dictionary.listed.count and set_has(&dictionary.listed, hash, key, size):
        return LISTED
    if dictionary.denied.count and set_has(&dictionary.denied, hash, key, size):
        return DENIED
    if dictionary.joined.blocks and bloom_has(&dictionary.joined, hash):
        return ACCEPTED
    return bloom_has(&dictionary.bloom, hash)


cdef inline int look_up_plain(const Dictionary* dictionary, const Text* text) noexcept nogil:
    """Look up one short ASCII string in a Bloom model. Return -1 if it may need trimming."""
    cdef uint8_t word[64]
    cdef uint32_t size = text.length
    if size == 0 or text.data[0] <= 32 or text.data[size - 1] <= 32:
        return -1
    pad32_backwards(word, text.data, size)
    add_between32(word, word, c"A", c"Z", c"a" - c"A")
    return probe_filters(dictionary, hash_stripe(word), word, size) & 1


cdef inline int is_known(
    Lookup* found, Words* words, const Dictionary* dictionary, const uint8_t* raw, uint32_t size
) except -1 nogil:
    """Look up one string, which must have SLACK readable bytes after it."""
    cdef Rows rows
    cdef const uint8_t* key
    rows.count, rows.raw, rows.raw_size, rows.upcoming = 1, raw, size, Upcoming(raw, raw, 0, 0)
    rows.given.start[0], rows.given.size[0], rows.state[0] = 0, size, 0
    normalise(words, &rows)
    if dictionary.bloom.blocks:  # one key has no use for the loops that overlap many lookups
        key, size = words.text + words.word.start[0], words.word.size[0]
        found.evidence[0] = probe_filters(dictionary, hash_key(key, size), key, size)
        rule_out(found, words)
    else:
        look_up(found, words, dictionary, False)
    return found.evidence[0] & 1
