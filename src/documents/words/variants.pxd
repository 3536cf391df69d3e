"""A second chance for a token that is not listed: it may be a variant of words that are."""

from libc.stdint cimport uint8_t, uint32_t, uint64_t
from libc.string cimport memcmp, memcpy

from documents.words.compounds cimport has_endings, is_compound
from documents.words.kinds cimport COMPOUND, UNKNOWN
from documents.words.lexicon cimport Lexicon, knows, rate_key
from documents.words.rules cimport TextRules, among
from input.rows cimport Rows
from support.block cimport SLACK
from support.simd cimport (
    Hits, bytes_between, bytes_where, hits_between, hits_equal, leading_zeros, low_bits,
    trailing_zeros,
)
from support.utf8 cimport Decoded, decode, encode
from text.normalise cimport Words


cdef enum:
    LONGEST_VARIED = 63  # bytes, so that a 64-bit mask has a bit for each

cdef struct Piece:
    const uint8_t* text
    uint32_t size


cdef inline Piece given_row(const Rows* rows, Py_ssize_t row) noexcept nogil:
    return Piece(rows.raw + rows.given.start[row], rows.given.size[row])


cdef inline Piece normal_row(const Words* words, Py_ssize_t row) noexcept nogil:
    return Piece(&words.text[words.word.start[row]], words.word.size[row])


cdef inline uint64_t places_of(Piece piece, uint8_t low, uint8_t high) noexcept nogil:
    return bytes_between(piece.text, low, high) & low_bits(piece.size)


cdef inline Piece strip_clitics(const TextRules* rules, Piece word) noexcept nogil:
    """Turn l'homme into homme, and kubectl's into kubectl. Elision needs a vowel or h after it."""
    cdef uint64_t apostrophes = places_of(word, 39, 39)
    cdef uint32_t at
    while apostrophes:
        at = trailing_zeros(apostrophes) + 1
        if not (word.text[at] >= 0x80 or word.text[at] in b"aehiouy"):
            break
        if not among(&rules.elided, word.text, at - 1):
            break
        word = Piece(word.text + at, word.size - at)
        apostrophes >>= at
    if apostrophes:
        at = 64 - leading_zeros(apostrophes)
        if rules.any_enclitic or among(&rules.enclitic, word.text + at, word.size - at):
            word.size = at - 1
    return word


cdef inline bint is_gender_sign(uint8_t byte) noexcept nogil:
    return byte in b":*_"


cdef inline Piece drop_gender_sign(uint8_t* out, Piece word) noexcept nogil:
    """Lehrer:innen is a word if Lehrerinnen is."""
    cdef uint64_t signs = places_of(word, c"*", c":") | places_of(word, c"_", c"_")
    signs &= places_of(word, c"i", c"i") >> 1 & places_of(word, c"n", c"n") >> 2 & ~1ULL
    if not signs or not is_gender_sign(word.text[trailing_zeros(signs)]):
        return word
    cdef uint32_t at = trailing_zeros(signs)
    memcpy(out, word.text, at)
    memcpy(out + at, word.text + at + 1, word.size - at - 1)
    return Piece(out, word.size - 1)


cdef inline bint is_pointing(uint32_t point) noexcept nogil:
    """The marks that word lists leave out: those of Hebrew and Arabic, stress, and joiners."""
    return (
        0x591 <= point <= 0x5C7
        or 0x64B <= point <= 0x65F
        or 0x6D6 <= point <= 0x6ED
        or point in (0x300, 0x301, 0x640, 0x670, 0x200C, 0x200D)
    )


cdef inline Hits odd_leads(const uint8_t* p) noexcept nogil:
    """The first bytes of all wide characters but the usual letters, which spell_plainly keeps."""
    return hits_between(p, 0xC0, 0xFF) & ~(
        hits_equal(p, 0xC3) & ~hits_equal(p + 1, 0xA6)  # Latin-1 but for æ
        | hits_between(p, 0xC4, 0xC5) & ~hits_equal(p + 1, 0x93)  # the next block but for œ
        | hits_between(p, 0xCE, 0xD0) | hits_equal(p, 0xD8)
        | hits_equal(p, 0xD1) & hits_between(p + 1, 0x80, 0x8F)  # Cyrillic
        | hits_equal(p, 0xD7) & hits_between(p + 1, 0x90, 0xAA)  # Hebrew
        | hits_equal(p, 0xD9) & hits_between(p + 1, 0x81, 0x8A)  # Arabic
        | hits_between(p, 0xE0, 0xE1)  # the scripts of India, and Vietnamese
    )


cdef inline bint may_not_be_plain(Piece word) noexcept nogil:
    return bytes_where(odd_leads, word.text) & low_bits(word.size) != 0


cdef inline uint32_t spell_plainly(uint8_t* out, Piece word, bint old_print) noexcept nogil:
    """Drop pointing, and on request replace the forms of older print. It never lengthens a word."""
    cdef uint32_t at = 0, size = 0
    cdef Decoded found
    while at < word.size:
        found = decode(word.text + at, word.size - at)
        at += found.size
        if old_print and found.point in (0xE6, 0x153):  # æ and œ
            out[size], out[size + 1] = c"a" if found.point == 0xE6 else c"o", c"e"
            size += 2
        elif old_print and found.point == 0x364 and size and out[size - 1] in b"aou":  # an umlaut
            found.point = 0xE4 if out[size - 1] == c"a" else 0xF6 if out[size - 1] == c"o" else 0xFC
            size += encode(out + size - 1, found.point) - 1
        elif old_print and found.point == 0xA75B:  # r rotunda
            size += encode(out + size, c"r")
        elif found.point == 0x671:  # alef wasla
            size += encode(out + size, 0x627)
        elif found.point in (0x450, 0x45D):  # ѐ and ѝ, whose stress marks compose
            size += encode(out + size, 0x435 if found.point == 0x450 else 0x438)
        elif not is_pointing(found.point):
            size += encode(out + size, found.point)
    return size


cdef inline int rate_with_ligature(const Lexicon* lexicon, Piece word) except -1 nogil:
    cdef uint8_t joined[LONGEST_VARIED + SLACK]
    cdef uint64_t pairs = places_of(word, c"o", c"o") & places_of(word, c"e", c"e") >> 1
    if not pairs:
        return UNKNOWN
    memcpy(joined, word.text, word.size)
    encode(joined + trailing_zeros(pairs), 0x153)
    return rate_key(lexicon, joined, word.size)


cdef inline int rate_dotless(const Lexicon* lexicon, Piece given) except -1 nogil:
    """Read I as a dotless i, as in Turkish. The normal form has lost that, so use `given`."""
    cdef uint8_t lowered[2 * LONGEST_VARIED + SLACK]
    cdef const Words* words = &lexicon.single.words
    cdef uint32_t at, size = 0
    if given.size > LONGEST_VARIED or not places_of(given, c"I", c"I"):
        return UNKNOWN
    for at in range(given.size):
        if given.text[at] == c"I":
            size += encode(lowered + size, 0x131)
        else:
            lowered[size] = given.text[at]
            size += 1
    knows(lexicon, lowered, size)
    size = min(words.word.size[0], <uint32_t>LONGEST_VARIED)
    memcpy(lowered, words.text + words.word.start[0], size)
    cdef Piece word = strip_clitics(lexicon.rules, Piece(&lowered[0], size))
    return rate_key(lexicon, word.text, word.size)


cdef inline int rate_respelled(const Lexicon* lexicon, Piece word, Piece given) except -1 nogil:
    """The rest of rate_variants, for a token without its clitics."""
    cdef const TextRules* rules = lexicon.rules
    cdef uint8_t respelled[LONGEST_VARIED + SLACK]
    cdef uint8_t joined[LONGEST_VARIED + SLACK]
    cdef uint32_t size = word.size
    cdef int tier = UNKNOWN
    cdef bint differs = False
    if rules.gender_signs:
        word = drop_gender_sign(joined, word)
    if word.size < size:
        tier = rate_key(lexicon, word.text, word.size)
    cdef Piece plain = word
    if not tier and rules.pointing and places_of(word, 0x80, 0xFF) and may_not_be_plain(word):
        plain = Piece(&respelled[0], spell_plainly(respelled, word, rules.old_print))
        differs = plain.size != word.size or memcmp(plain.text, word.text, word.size)
    if differs:
        tier = rate_key(lexicon, plain.text, plain.size)
    if not tier and rules.ligature:
        tier = rate_with_ligature(lexicon, word)
    if not tier and rules.dotless:
        tier = rate_dotless(lexicon, given)
    if not tier and rules.endings.blocks and has_endings(lexicon, word.text, word.size):
        return COMPOUND
    if not tier and (rules.compounds or rules.members.blocks):
        if is_compound(lexicon, word.text, word.size):
            return COMPOUND
        if differs and is_compound(lexicon, plain.text, plain.size):
            return COMPOUND
    return tier


cdef inline int rate_variants(const Lexicon* lexicon, Piece normal, Piece given) except -1 nogil:
    """The kind of word that a token is a variant of, or UNKNOWN."""
    cdef int tier
    if normal.size > LONGEST_VARIED:
        return UNKNOWN
    cdef Piece word = strip_clitics(lexicon.rules, normal)
    if word.size < normal.size and (tier := rate_key(lexicon, word.text, word.size)):
        return tier
    return rate_respelled(lexicon, word, given)


cdef inline int rate_with_stop(const Lexicon* lexicon, Piece normal) except -1 nogil:
    """Some lists hold an abbreviation only with its full stop."""
    cdef uint8_t stopped[LONGEST_VARIED + SLACK]
    if normal.size > LONGEST_VARIED:
        return UNKNOWN
    memcpy(stopped, normal.text, LONGEST_VARIED)
    stopped[normal.size] = c"."
    return rate_key(lexicon, stopped, normal.size + 1)
