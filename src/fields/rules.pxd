"""What the rules for whole fields look up. model/stages/fields.py has the lists."""

from libc.stdint cimport uint8_t, uint32_t, uint64_t

from dictionary.wordset cimport WordSet, bind_set, set_has
from dictionary.xxh3 cimport hash_key
from documents.words.rules cimport Strings, bind_strings
from documents.words.variants cimport Piece
from support.buffers cimport readable
from support.simd cimport bytes_equal, load32, low_bits


cdef enum:
    PHRASE_BYTES = 31
    MOST_PHRASES = 64  # in a list, so that one compare finds those with a first byte
    HINT_BITS = 12

# Hints: what a field may be, going by its opening bytes. Few fields get one.
cdef enum:
    MAY_BE_MASH = 1
    MAY_BE_COMPANION = 2
    MAY_BE_FILLED = 4  # with fillers
    MAY_BE_STOCK = 8  # or framed by an opening and a closing
    ENDS_FILLER = 16  # this one goes by the last three bytes

cdef struct Phrase:
    uint8_t text[PHRASE_BYTES]
    uint8_t size

cdef struct Phrases:
    const Phrase* items
    Py_ssize_t count
    uint8_t first_bytes[MOST_PHRASES]

cdef struct FieldRules:
    bint apply  # whether the model has these rules at all
    int even_score  # that of a field with nothing for or against it, in the junk score's steps
    WordSet mash  # the dictionary holds these, but as whole fields they are no words
    Phrases fillers
    Phrases companions  # count as fillers after one
    Phrases stock  # whole placeholders
    Phrases openings  # of placeholders
    Phrases closings  # one for each opening; an empty one lets anything follow
    Strings laughs  # each the code points of one or two letters, the higher in the high half
    uint8_t hints[1 << HINT_BITS]  # by hint_slot
    uint8_t first_byte_hints[256]  # for phrases of under four bytes


cdef inline uint32_t hint_slot(uint32_t opening, uint32_t size) noexcept nogil:
    """From the first four bytes of a text, as a number; or from the three of a shorter one."""
    opening &= 0xFFFFFFFFu if size > 3 else 0xFFFFFFu
    return opening * 0x9E3779B1u >> (32 - HINT_BITS)


cdef inline uint8_t hints_for(const FieldRules* rules, Piece field) noexcept nogil:
    cdef uint32_t opening = load32(field.text)
    return rules.hints[hint_slot(opening, field.size)] | rules.first_byte_hints[opening & 255]


cdef inline uint64_t starting_with(const Phrases* phrases, uint8_t byte) noexcept nogil:
    """A bit for each such phrase."""
    return bytes_equal(&phrases.first_bytes[0], byte) & low_bits(phrases.count)


cdef inline bint is_listed_mash(const FieldRules* rules, Piece word) noexcept nogil:
    return rules.mash.count and set_has(
        &rules.mash, hash_key(word.text, word.size), word.text, word.size
    )


cdef inline int bind_phrases(Phrases* phrases, data) except -1:
    cdef Py_ssize_t i
    phrases.count = len(data) // sizeof(Phrase)
    if phrases.count > MOST_PHRASES:
        raise ValueError(f"the kernel takes at most {MOST_PHRASES} phrases in a list")
    phrases.items = <Phrase*>readable(data, len(data))
    for i in range(phrases.count):
        phrases.first_bytes[i] = phrases.items[i].text[0]
    return 0


cdef inline void add_hints(FieldRules* rules, const Phrases* phrases, uint8_t hint) noexcept:
    cdef const Phrase* phrase
    cdef Py_ssize_t i
    for i in range(phrases.count):
        phrase = &phrases.items[i]
        if phrase.size < 4:
            rules.first_byte_hints[phrase.text[0]] |= hint
        else:
            rules.hints[hint_slot(load32(phrase.text), phrase.size)] |= hint


cdef inline void add_endings(FieldRules* rules, const Phrases* phrases) noexcept:
    cdef const Phrase* phrase
    cdef Py_ssize_t i
    for i in range(phrases.count):
        phrase = &phrases.items[i]
        rules.hints[hint_slot(load32(&phrase.text[max(phrase.size, 3) - 3]), 3)] |= ENDS_FILLER


cdef inline int bind_field_rules(FieldRules* rules, table) except -1:
    cdef Py_ssize_t i
    rules.apply, rules.even_score = True, table.even_score
    bind_phrases(&rules.fillers, table.fillers)
    bind_phrases(&rules.companions, table.companions)
    bind_phrases(&rules.stock, table.stock)
    bind_phrases(&rules.openings, table.openings)
    bind_phrases(&rules.closings, table.closings)
    bind_strings(&rules.laughs, table.laughs)
    if rules.closings.count != rules.openings.count:
        raise ValueError("each opening of a placeholder needs a closing")
    add_hints(rules, &rules.fillers, MAY_BE_FILLED)
    add_hints(rules, &rules.companions, MAY_BE_COMPANION)
    add_hints(rules, &rules.stock, MAY_BE_STOCK)
    add_hints(rules, &rules.openings, MAY_BE_STOCK)
    add_endings(rules, &rules.fillers)
    add_endings(rules, &rules.companions)
    if table.mash is not None:
        bind_set(&rules.mash, table.mash)
        for i in range(rules.mash.count):
            key = rules.mash.data[rules.mash.offsets[i]:rules.mash.offsets[i + 1]]
            rules.hints[hint_slot(int.from_bytes(key[:4], "little"), len(key))] |= MAY_BE_MASH
    return 0
