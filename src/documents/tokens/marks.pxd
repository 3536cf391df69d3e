"""Running text to bitmaps, with one bit a byte.

Vector compares set the bits of ASCII, and of accented Latin and Cyrillic letters. Bit arithmetic
then finds the rare places that need a closer look. Other characters are visited one by one.
"""

from libc.stdint cimport uint8_t, uint32_t, uint64_t
from libc.string cimport memset

from documents.words.kinds cimport BROKEN
from documents.words.rules cimport TextRules, occurs_in_words
from support.bitmap cimport bit_at, set_bits, spilled, spread, words_with_bits
from support.block cimport BITMAP_WORDS, RAW_BYTES
from support.simd cimport (
    Hits, bytes_between, bytes_where, hits_among, hits_between, hits_equal, load32, low_bits,
    trailing_zeros,
)
from support.utf8 cimport REPLACEMENT, Decoded, continues, decode, point_of_three
from text.characters cimport (
    APOSTROPHE, DIGIT, HYPHEN, LETTER, MARK, SPACE, UPPER, character, flags, is_space, normal_size,
    spaces,
)
from text.pages cimport LETTERS, PageHits, search_page


cdef enum Bitmap:
    TOKEN
    BLANK
    HYPHENS  # those that follow a token, and so may break a word at a line's end
    WORD_PUNCTUATION  # punctuation that some word of the model holds
    SHAPE_HINTS  # bytes that suggest that their chunk has a shape: see shapes.pxd
    STRAY_SIGNS  # what clean prose seldom has: a capital in a word, a space before a stop, a brace
    LONE_SIGNS  # any other punctuation with white space on both sides
    SPLIT  # where a token starts, even if another ends there
    SHAPED  # where `shapes` has an entry
    RUNS  # letters of a script without spaces, which segments.pxd cuts
    EDGES  # where a run of TOKEN starts or ends
    STOPS  # full stops and commas
    # Only for `mark`.
    OTHERS  # neither printable ASCII nor white space
    SMALL_LETTERS
    CAPITAL_LETTERS
    DIGITS
    SIGNS
    APOSTROPHES
    QUESTION_MARKS
    SYMBOLS  # those that prose has no use for
    BITMAPS

cdef enum:
    MARGIN = 8  # words ahead of a bitmap, so that a loop may look back
    LONGEST_UNREADABLE = 8  # characters; a longer run has lost its spaces, and is several tokens

cdef struct Marks:
    uint64_t bits[<int>BITMAPS][MARGIN + BITMAP_WORDS]
    uint8_t shapes[RAW_BYTES]
    uint8_t* text
    uint32_t size


cdef inline uint64_t* bitmap(const Marks* marks, Bitmap which) noexcept nogil:
    return <uint64_t*>&marks.bits[<int>which][MARGIN]


cdef inline bint in_token(const Marks* marks, uint32_t at) noexcept nogil:
    return bit_at(bitmap(marks, TOKEN), at)


cdef inline void set_bit(Marks* marks, Bitmap which, uint32_t at) noexcept nogil:
    bitmap(marks, which)[at >> 6] |= 1ULL << (at & 63)


cdef inline void set_shape(Marks* marks, uint32_t at, uint8_t shape) noexcept nogil:
    if not bit_at(bitmap(marks, SHAPED), at) or marks.shapes[at] < shape:
        marks.shapes[at] = shape
    set_bit(marks, SHAPED, at)


cdef inline uint64_t follows(const uint64_t* bits, Py_ssize_t i) noexcept nogil:
    """The bytes that come just after one of `bits`."""
    return bits[i] << 1 | bits[i - 1] >> 63


cdef inline uint64_t precedes(const uint64_t* bits, Py_ssize_t i) noexcept nogil:
    return bits[i] >> 1 | bits[i + 1] << 63


cdef inline bint is_digit(uint8_t byte) noexcept nogil:
    return <uint8_t>(byte - c"0") < 10


cdef inline bint is_private(uint32_t point) noexcept nogil:
    """A private-use character, or one of the boxes that stand for a missing glyph."""
    return 0xE000 <= point < 0xF900 or point >= 0xF0000 or point in (0x25A0, 0x25A1, 0xFFFC)


cdef inline bint is_unreadable(uint32_t point) noexcept nogil:
    """A control character, or what is left of one that could not be decoded."""
    if point < 0xA0:
        return not is_space(point) if point < 32 else point >= 0x7F and point != 0x85
    return REPLACEMENT <= point <= 0xFFFF


cdef inline int is_hyphen(uint32_t point) except -1 nogil:
    """Older print and its transcripts also break words with =, ¬ and ⸗."""
    return point in (c"=", 0xAC, 0x2E17) or flags(character(point)) & HYPHEN != 0


cdef inline uint32_t point_at(const Marks* marks, uint32_t at) noexcept nogil:
    """A run reads as white space, but as no plain space."""
    if at >= marks.size:
        return c" "
    if bit_at(bitmap(marks, RUNS), at):
        return c"\t"
    return decode(marks.text + at, marks.size - at).point


cdef inline Decoded decode_before(const uint8_t* text, Py_ssize_t end) noexcept nogil:
    cdef Py_ssize_t start = end - 1
    if end <= 0:
        return Decoded(c" ", 0)
    while start > max(end - 4, 0) and continues(text[start]):
        start -= 1
    cdef Decoded found = decode(text + start, end - start)
    return found if start + found.size == end else Decoded(REPLACEMENT, 1)


cdef inline int starts_token(uint32_t point) except -1 nogil:
    return flags(character(point)) & (LETTER | DIGIT) != 0 or is_unreadable(point)


cdef inline int is_bullet(const Marks* marks, uint32_t at, uint32_t end) except -1 nogil:
    """Whether a private character that follows no token is a list's bullet, and no lost letter."""
    cdef uint32_t following = point_at(marks, end)
    if at and bit_at(bitmap(marks, RUNS), at - 1):
        return False
    if at and marks.text[at - 1] == c" " and is_private(decode_before(marks.text, at - 1).point):
        return False
    if following == c" ":
        return not is_private(point_at(marks, end + 1))
    if flags(character(following)) & (UPPER | DIGIT):
        return True
    return not (starts_token(following) or is_private(following))


cdef inline int keep_letters(
    PageHits* kept, const uint8_t* p, uint64_t leads, int size
) except -1 nogil:
    """Of the first bytes of some characters of one size, find the letters' and the marks'."""
    cdef uint64_t lowest, letters = 0, marks = 0
    cdef uint32_t given, found
    while leads:
        given, lowest = load32(p + trailing_zeros(leads)), leads & -leads
        if size == 2:
            found = flags(character((given & 31) << 6 | given >> 8 & 63))
        else:
            found = flags(character(point_of_three(given)))
        letters |= lowest * (found & LETTER != 0)
        marks |= lowest * (found & MARK != 0)
        leads ^= lowest
    kept[0] = PageHits(letters, marks, size)
    return 0


cdef inline Hits letter_leads(const uint8_t* p) noexcept nogil:
    """Characters that start with C2 or E2 are mostly punctuation, and come singly."""
    cdef Hits triples = hits_between(p, 0xE1, 0xED) & ~hits_equal(p, 0xE2)
    triples |= hits_equal(p, 0xE0) & hits_between(p + 1, 0xA0, 0xBF)
    triples &= ~(hits_equal(p, 0xED) & hits_between(p + 1, 0xA0, 0xBF))  # surrogates
    return hits_between(p + 1, 0x80, 0xBF) & (
        hits_between(p, 0xC3, 0xDF) | triples & hits_between(p + 2, 0x80, 0xBF)
    )


cdef inline void mark_characters(
    Marks* marks, Py_ssize_t i, uint64_t leads, int size
) noexcept nogil:
    """Move some characters, which start in word `i` of the bitmaps, from OTHERS to TOKEN."""
    bitmap(marks, TOKEN)[i] |= spread(leads, size)
    bitmap(marks, TOKEN)[i + 1] |= spilled(leads, size)
    bitmap(marks, OTHERS)[i] &= ~spread(leads, size)
    bitmap(marks, OTHERS)[i + 1] &= ~spilled(leads, size)


cdef inline void mark_found(Marks* marks, Py_ssize_t i, PageHits found) noexcept nogil:
    """Mark the letters, and the marks that follow a letter or other token."""
    cdef uint64_t in_marks = spread(found.in_second_set, found.size)
    cdef uint64_t first = found.in_second_set & (
        follows(bitmap(marks, TOKEN), i) | found.in_first_set << found.size
    )
    # The carry of an addition runs from the first mark through those that follow it.
    cdef uint64_t attached = found.in_second_set & ((in_marks + first) ^ in_marks)
    mark_characters(marks, i, found.in_first_set | attached, found.size)


cdef inline int mark_letters(Marks* marks) except -1 nogil:
    """Mark the other letters of two or three bytes, and their marks, with no branch on each."""
    cdef const uint64_t* others = bitmap(marks, OTHERS)
    cdef uint64_t leads, triples
    cdef PageHits found
    cdef const uint8_t* p
    cdef uint32_t chosen[BITMAP_WORDS]
    cdef Py_ssize_t i, j
    for j in range(words_with_bits(chosen, others, 0, marks.size // 64 + 1)):
        i, p = chosen[j], marks.text + 64 * chosen[j]
        if not (leads := others[i] & bytes_where(letter_leads, p)):
            continue
        triples = bytes_between(p, 0xE0, 0xFF)
        leads &= precedes(others, i) & (~triples | others[i] >> 2 | others[i + 1] << 62)
        search_page(&found, p, others[i], LETTERS)
        mark_found(
            marks, i, PageHits(found.in_first_set & leads, found.in_second_set & leads, found.size)
        )
        if leads & others[i] & ~triples:
            keep_letters(&found, p, leads & others[i] & ~triples, 2)
            mark_found(marks, i, found)
        if leads & others[i] & triples:
            keep_letters(&found, p, leads & others[i] & triples, 3)
            mark_found(marks, i, found)
    return 0


cdef inline int mark_others(Marks* marks, const TextRules* rules) except -1 nogil:
    """Mark the characters that the vector compares left."""
    cdef const uint64_t* others = bitmap(marks, OTHERS)
    cdef uint64_t entry, left
    cdef uint32_t chosen[BITMAP_WORDS]
    cdef Py_ssize_t j
    cdef uint32_t i, traits, at, end = 0, run = 0, run_end = 0
    cdef bint joined
    cdef Decoded found
    for j in range(words_with_bits(chosen, others, 0, marks.size // 64 + 1)):
        i = chosen[j]
        left = others[i] & ~low_bits(end - min(end, 64 * i))
        while left:
            at = 64 * i + trailing_zeros(left)
            found = decode(marks.text + at, marks.size - at)
            entry = character(found.point)
            traits, end = flags(entry), at + found.size
            left &= ~low_bits(end - 64 * i)
            if traits & (LETTER | DIGIT):
                set_bits(bitmap(marks, TOKEN), at, end)
                continue
            joined = at > 0 and in_token(marks, at - 1)
            if is_unreadable(found.point) or (
                is_private(found.point) and (joined or not is_bullet(marks, at, end))
            ):
                joined, run = True, run + 1 if at == run_end else 1
                if run > LONGEST_UNREADABLE and not continues(marks.text[at]):
                    set_bit(marks, SPLIT, at)
                    run = 1
                if run == 1:
                    set_shape(marks, at, BROKEN)
                run_end = end
            elif traits & APOSTROPHE:
                joined = joined and starts_token(point_at(marks, end))
            else:
                joined = joined and (traits & MARK != 0 or normal_size(entry) == 0)
                if is_hyphen(found.point):
                    set_bit(marks, HYPHENS, at)
            if joined:
                set_bits(bitmap(marks, TOKEN), at, end)
            elif traits & SPACE:
                set_bits(bitmap(marks, BLANK), at, end)
            elif occurs_in_words(rules, decode(<uint8_t*>&entry, 4).point):
                set_bits(bitmap(marks, WORD_PUNCTUATION), at, end)
    return 0


cdef inline Hits rare_signs(const uint8_t* p) noexcept nogil:
    return hits_among(p, b"=?^{|}~")


cdef inline void mark_rare_signs(Marks* marks, Py_ssize_t words) noexcept nogil:
    """Sort the rare signs, which mark_ascii leaves together in SYMBOLS."""
    cdef uint64_t equals, questions
    cdef uint64_t* symbols = bitmap(marks, SYMBOLS)
    cdef uint32_t chosen[BITMAP_WORDS]
    cdef Py_ssize_t i, j
    memset(bitmap(marks, QUESTION_MARKS), 0, sizeof(uint64_t) * words)
    for j in range(words_with_bits(chosen, symbols, 0, words)):
        i = chosen[j]
        equals = bytes_between(marks.text + 64 * i, c"=", c"=") & symbols[i]
        questions = bytes_between(marks.text + 64 * i, c"?", c"?") & symbols[i]
        bitmap(marks, HYPHENS)[i] |= equals
        bitmap(marks, QUESTION_MARKS)[i] = questions
        symbols[i] ^= equals | questions


cdef inline bint mark_ascii(Marks* marks, const TextRules* rules, Py_ssize_t words) noexcept nogil:
    """Mark the ASCII characters by their class. Return whether the text has any OTHERS."""
    cdef uint8_t lowest = rules.punctuation.lowest, highest = rules.punctuation.highest
    cdef uint64_t inside, blank, printable, hyphens, others = 0
    cdef uint32_t size = marks.size
    cdef const uint8_t* text = marks.text
    cdef const uint8_t* p
    cdef Py_ssize_t i
    for i in range(words):
        p = text + 64 * i
        inside = low_bits(size - 64 * i)
        blank = bytes_where(spaces, p) | ~inside
        printable = bytes_between(p, 33, 126) & inside
        hyphens = bytes_between(p, c"-", c"-")
        bitmap(marks, SMALL_LETTERS)[i] = bytes_between(p, c"a", c"z")
        bitmap(marks, CAPITAL_LETTERS)[i] = bytes_between(p, c"A", c"Z")
        bitmap(marks, DIGITS)[i] = bytes_between(p, c"0", c"9")
        bitmap(marks, BLANK)[i] = blank
        bitmap(marks, SIGNS)[i] = printable & ~hyphens
        bitmap(marks, APOSTROPHES)[i] = bytes_between(p, 39, 39)
        bitmap(marks, STOPS)[i] = bytes_between(p, c",", c".") & ~hyphens
        bitmap(marks, HYPHENS)[i] = hyphens & inside
        bitmap(marks, SYMBOLS)[i] = bytes_where(rare_signs, p) & inside
        bitmap(marks, WORD_PUNCTUATION)[i] = bytes_between(p, lowest, highest) & printable
        bitmap(marks, OTHERS)[i] = ~(blank | printable)
        others |= ~(blank | printable)
    return others != 0


cdef inline Hits usual_pairs(const uint8_t* p) noexcept nogil:
    """The first bytes of the letters from U+00C0 to U+027F, and from U+0400 to U+047F."""
    cdef Hits signs = hits_equal(p, 0xC3) & (hits_equal(p + 1, 0x97) | hits_equal(p + 1, 0xB7))
    cdef Hits leads = hits_between(p, 0xC3, 0xC9) | hits_between(p, 0xD0, 0xD1)
    return leads & hits_between(p + 1, 0x80, 0xBF) & ~signs  # × and ÷


cdef inline void mark_pairs(Marks* marks, Py_ssize_t words) noexcept nogil:
    cdef uint64_t* others = bitmap(marks, OTHERS)
    cdef uint64_t leads, pairs, carry = 0
    cdef uint32_t chosen[BITMAP_WORDS]
    cdef Py_ssize_t i, j
    for j in range(words_with_bits(chosen, others, 0, words)):
        i = chosen[j]
        leads = bytes_where(usual_pairs, marks.text + 64 * i) & precedes(others, i)
        pairs, carry = spread(leads, 2) | carry, spilled(leads, 2)
        bitmap(marks, TOKEN)[i] |= pairs
        others[i] &= ~pairs


cdef inline void relate_ascii(Marks* marks, Py_ssize_t words) noexcept nogil:
    cdef const uint64_t* small = bitmap(marks, SMALL_LETTERS)
    cdef const uint64_t* capitals = bitmap(marks, CAPITAL_LETTERS)
    cdef const uint64_t* digits = bitmap(marks, DIGITS)
    cdef const uint64_t* stops = bitmap(marks, STOPS)
    cdef const uint64_t* blank = bitmap(marks, BLANK)
    cdef const uint64_t* symbols = bitmap(marks, SYMBOLS)
    cdef uint64_t inner_capitals, alphanumeric, early
    cdef Py_ssize_t i
    for i in range(words):
        alphanumeric = small[i] | capitals[i] | digits[i]
        inner_capitals = capitals[i] & follows(small, i)
        early = stops[i] & follows(blank, i) & ~(precedes(stops, i) | precedes(digits, i))
        bitmap(marks, TOKEN)[i] = alphanumeric & ~blank[i]
        bitmap(marks, HYPHENS)[i] &= precedes(blank, i)
        bitmap(marks, SIGNS)[i] &= ~(
            alphanumeric | stops[i] & follows(digits, i) & precedes(digits, i)
        )
        bitmap(marks, STRAY_SIGNS)[i] = inner_capitals | early | symbols[i] & ~follows(symbols, i)
        bitmap(marks, LONE_SIGNS)[i] = follows(blank, i) & precedes(blank, i) & ~(
            alphanumeric | blank[i] | bitmap(marks, OTHERS)[i] | bitmap(marks, STRAY_SIGNS)[i]
        )
        bitmap(marks, SHAPE_HINTS)[i] = ~blank[i] & (
            inner_capitals
            | digits[i] & (follows(small, i) | follows(capitals, i))
            | (small[i] | capitals[i]) & follows(digits, i)
            | bitmap(marks, QUESTION_MARKS)[i] & follows(bitmap(marks, QUESTION_MARKS), i)
        )


cdef inline void relate_tokens(Marks* marks, Py_ssize_t words) noexcept nogil:
    cdef uint64_t* token = bitmap(marks, TOKEN)
    cdef uint64_t* inner = bitmap(marks, APOSTROPHES)
    cdef uint64_t ahead
    cdef Py_ssize_t i
    for i in range(words):
        ahead = precedes(token, i)
        inner[i] &= follows(token, i) & ahead
        bitmap(marks, SHAPE_HINTS)[i] |= (
            bitmap(marks, SIGNS)[i] & ~inner[i] & ahead & ~follows(bitmap(marks, BLANK), i)
        )
        bitmap(marks, HYPHENS)[i] &= follows(token, i)
        # A word's own full stop is looked for later, and only if it is unknown without one.
        bitmap(marks, WORD_PUNCTUATION)[i] &= ~(
            token[i] | inner[i] | bitmap(marks, STOPS)[i] & ~ahead
        )
    for i in range(words):
        token[i] |= inner[i]


cdef inline bint begin_marks(
    Marks* marks, const TextRules* rules, uint8_t* text, uint32_t size
) noexcept nogil:
    """Mark what vector compares can. Return whether there may be OTHERS left."""
    cdef Py_ssize_t which, words = size // 64 + 1
    marks.text, marks.size = text, size
    for which in range(<int>BITMAPS):
        marks.bits[which][MARGIN - 1] = marks.bits[which][MARGIN + words] = -(which == <int>BLANK)
    memset(bitmap(marks, SPLIT), 0, sizeof(uint64_t) * words)
    memset(bitmap(marks, SHAPED), 0, sizeof(uint64_t) * words)
    memset(bitmap(marks, RUNS), 0, sizeof(uint64_t) * words)
    cdef bint others = mark_ascii(marks, rules, words)
    mark_rare_signs(marks, words)
    relate_ascii(marks, words)
    if others:
        mark_pairs(marks, words)
    return others


cdef inline int finish_marks(Marks* marks, const TextRules* rules, bint others) except -1 nogil:
    if others:
        mark_letters(marks)
        mark_others(marks, rules)
    relate_tokens(marks, marks.size // 64 + 1)
    return 0


cdef inline int mark(
    Marks* marks, const TextRules* rules, uint8_t* text, uint32_t size
) except -1 nogil:
    return finish_marks(marks, rules, begin_marks(marks, rules, text, size))
