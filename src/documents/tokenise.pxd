"""Running text to tokens.

The text becomes a bitmap with one bit a byte, set within tokens; the tokens are its runs. Vector
compares set the bits of ASCII letters and digits, and bit arithmetic adds inner apostrophes.
Only the rare places that need more are visited one by one: characters past ASCII, hyphens at the
end of a line, and punctuation that some word of the model holds.
"""

from libc.stdint cimport uint8_t, uint32_t, uint64_t
from libc.string cimport memcpy

from dictionary.lookup cimport Dictionary, Lookup, is_known
from documents.rules cimport Punctuation
from support.bitmap cimport after_last_bit, bit_at, next_bit, set_bits
from support.block cimport LONGEST_KEY, RAW_BYTES, SLACK
from support.simd cimport bit_positions, bytes_between, low_bits, popcount, trailing_zeros
from support.utf8 cimport REPLACEMENT, Decoded, continues, decode
from text.characters cimport (
    APOSTROPHE, DIGIT, HYPHEN, LETTER, MARK, SPACE, character, flags, normal_size
)
from text.normalise cimport Words


# The bitmaps of Tokens.marks.
cdef enum:
    TOKEN = 0
    BLANK = 1
    HELD = 2  # punctuation that may be part of a word
    HYPHENS = 3
    APOSTROPHES = 4
    EDGES = 4  # once the apostrophes are done with

cdef enum:
    LONGEST_CHUNK = 2 * LONGEST_KEY
    LONGEST_GAP = 64
    MOST_EDGE = 6  # bytes of punctuation tried at each end of a chunk
    BITMAP_WORDS = (RAW_BYTES >> 6) + 2

cdef struct Tokens:
    uint64_t marks[5][BITMAP_WORDS]  # a bit for each byte of the text
    uint32_t edges[RAW_BYTES + 64]  # where tokens start and end
    uint32_t edges_before[BITMAP_WORDS]  # each 64 bytes

# The model, and room that the tokeniser may overwrite to ask it about a string.
cdef struct Vocabulary:
    const Dictionary* dictionary
    const Punctuation* punctuation
    Words* words
    Lookup* found


cdef inline int knows(const Vocabulary* known, const uint8_t* text, uint32_t size) except -1 nogil:
    return is_known(known.found, known.words, known.dictionary, text, size)


cdef inline int starts_token(const uint8_t* text, uint32_t left) except -1 nogil:
    """Bytes that are not UTF-8 stay within their token, and make it junk."""
    if left == 0:
        return False
    cdef Decoded found = decode(text, left)
    return found.point == REPLACEMENT or flags(character(found.point)) & (LETTER | DIGIT) != 0


cdef inline bint is_held(const Punctuation* held, uint64_t entry) noexcept nogil:
    return held.wide if <uint8_t>entry >= 0x80 else held.ascii[<uint8_t>entry]


cdef inline int mark_wide(
    Tokens* tokens, const Vocabulary* known, const uint8_t* text, uint32_t size, uint32_t at
) except -1 nogil:
    """Mark the run of non-ASCII characters that starts at `at`, and return its end."""
    cdef uint64_t entry
    cdef uint32_t kind, end
    cdef bint joined = at > 0 and bit_at(tokens.marks[TOKEN], at - 1)
    cdef Decoded found
    while at < size and text[at] >= 0x80:
        found = decode(text + at, size - at)
        entry = character(found.point)
        kind, end = flags(entry), at + found.size
        if kind & HYPHEN:
            set_bits(tokens.marks[HYPHENS], at, at + 1)
        if kind & (LETTER | DIGIT) or found.point == REPLACEMENT:
            joined = True
        elif kind & APOSTROPHE:
            joined = joined and starts_token(text + end, size - end)
        else:
            joined = joined and (kind & MARK != 0 or normal_size(entry) == 0)
        if joined:
            set_bits(tokens.marks[TOKEN], at, end)
        elif kind & SPACE:
            set_bits(tokens.marks[BLANK], at, end)
        elif is_held(known.punctuation, entry):
            set_bits(tokens.marks[HELD], at, end)
        at = end
    return at


cdef inline int mark(
    Tokens* tokens, const Vocabulary* known, const uint8_t* text, uint32_t size
) except -1 nogil:
    cdef uint64_t* token = tokens.marks[TOKEN]
    cdef uint64_t* held = tokens.marks[HELD]
    cdef uint32_t i, at = 0, words = size // 64 + 1
    cdef uint64_t inside, high, before = 0, any_high = 0
    cdef uint8_t lowest = known.punctuation.lowest, highest = known.punctuation.highest
    cdef const uint8_t* p
    for i in range(words):
        p = text + 64 * i
        inside = low_bits(size - 64 * i)
        token[i] = inside & (
            bytes_between(p, c"a", c"z")
            | bytes_between(p, c"A", c"Z")
            | bytes_between(p, c"0", c"9")
        )
        tokens.marks[BLANK][i] = bytes_between(p, 0, 32) | ~inside
        tokens.marks[HYPHENS][i] = (
            bytes_between(p, c"-", c"-") & bytes_between(p + 1, 0, 32) & inside
        )
        tokens.marks[APOSTROPHES][i] = bytes_between(p, 39, 39)
        held[i] = bytes_between(p, lowest, highest) & inside & ~tokens.marks[BLANK][i]
        any_high |= bytes_between(p, 0x80, 0xFF) & inside
    token[words] = 0
    for i in range(words if any_high else 0):
        high = bytes_between(text + 64 * i, 0x80, 0xFF) & low_bits(size - 64 * i)
        while high := high & ~low_bits(at - min(at, 64 * i)):
            at = mark_wide(tokens, known, text, size, 64 * i + trailing_zeros(high))
    for i in range(words):
        inside = (token[i] << 1 | before) & (token[i] >> 1 | token[i + 1] << 63)
        before = token[i] >> 63
        token[i] |= tokens.marks[APOSTROPHES][i] & inside
        held[i] &= ~token[i]
    return 0


cdef inline int stands_apart(
    Tokens* tokens, const Vocabulary* known, const uint8_t* text, uint32_t size,
    uint32_t hyphen, uint32_t rest
) except -1 nogil:
    """Whether a hyphen joins two words, as in well-known, and does not merely break one."""
    cdef uint8_t joined[2 * LONGEST_KEY + SLACK]
    cdef uint32_t start = after_last_bit(
        tokens.marks[TOKEN], False, hyphen, hyphen - min(hyphen, <uint32_t>LONGEST_KEY)
    )
    cdef uint32_t left = hyphen - start
    cdef uint32_t right = (
        next_bit(tokens.marks[TOKEN], False, rest, min(size, rest + LONGEST_KEY)) - rest
    )
    memcpy(joined, text + start, left)
    memcpy(joined + left, text + rest, right)
    return (
        not knows(known, joined, left + right)
        and knows(known, joined, left)
        and knows(known, joined + left, right)
    )


cdef inline int rejoin(
    Tokens* tokens, const Vocabulary* known, uint8_t* text, uint32_t size, uint32_t hyphen
) except -1 nogil:
    """Bridge a hyphen at a line's end with characters that normalisation drops."""
    cdef uint32_t at, rest = hyphen + decode(text + hyphen, size - hyphen).size, breaks = 0
    if (
        hyphen == 0
        or not bit_at(tokens.marks[TOKEN], hyphen - 1)
        or c"0" <= text[hyphen - 1] <= c"9"
    ):
        return 0
    while rest < min(size, hyphen + LONGEST_GAP) and text[rest] in b" \t\r\n":
        breaks += text[rest] == 10 or text[rest] == 13 and text[rest + 1] != 10
        rest += 1
    if breaks != 1 or not bit_at(tokens.marks[TOKEN], rest) or c"0" <= text[rest] <= c"9":
        return 0
    if (
        not bit_at(tokens.marks[TOKEN], hyphen)
        and stands_apart(tokens, known, text, size, hyphen, rest)
    ):
        return 0
    at = hyphen
    if (rest - at) & 1:
        memcpy(text + at, b"\xe2\x80\x8b", 3)  # zero-width space
        at += 3
    while at < rest:
        memcpy(text + at, b"\xc2\xad", 2)  # soft hyphen
        at += 2
    set_bits(tokens.marks[TOKEN], hyphen, rest)
    return 0


cdef inline bint may_be_in_word(
    const Tokens* tokens, const Vocabulary* known, const uint8_t* text, uint32_t at
) noexcept nogil:
    if bit_at(tokens.marks[TOKEN], at):
        return True
    return bit_at(tokens.marks[HELD], at) and (
        text[at] >= 0x80 or known.punctuation.ascii[text[at]]
    )


cdef inline int keep_whole(
    Tokens* tokens, const Vocabulary* known, const uint8_t* text, uint32_t start, uint32_t end
) except -1 nogil:
    """Make one token of a chunk that the model knows, with as much edge punctuation as it knows."""
    cdef uint64_t* token = tokens.marks[TOKEN]
    cdef uint32_t at, first, last, core = next_bit(token, True, start, end), core_end = end
    if core == end:
        core = start
    else:
        core_end = after_last_bit(token, True, end, core)
    for at in range(core, core_end):
        if not may_be_in_word(tokens, known, text, at):
            return 0
    first, last = core, core_end
    while (
        first > start
        and core - first < MOST_EDGE
        and may_be_in_word(tokens, known, text, first - 1)
    ):
        first -= 1
    while last < end and last - core_end < MOST_EDGE and may_be_in_word(tokens, known, text, last):
        last += 1
    for start in range(first, core + 1):
        for end in range(last, core_end - 1, -1):
            if next_bit(token, False, start, end) == end or continues(text[start]):
                break
            if knows(known, text + start, end - start):
                set_bits(token, start, end)
                return 0
    return 0


cdef inline Py_ssize_t tokenise(
    Tokens* tokens, const Vocabulary* known, uint8_t* text, uint32_t size
) except -1 nogil:
    """Write each token's start and end to tokens.edges, and return the number of tokens."""
    cdef uint32_t i, start, end = 0, at, count = 0
    cdef uint64_t bits, before = 0
    mark(tokens, known, text, size)
    at = next_bit(tokens.marks[HYPHENS], True, 0, size)
    while at < size:
        rejoin(tokens, known, text, size, at)
        at = next_bit(tokens.marks[HYPHENS], True, at + 1, size)
    at = next_bit(tokens.marks[HELD], True, 0, size)
    while at < size:
        start = after_last_bit(tokens.marks[BLANK], True, at, end)
        end = next_bit(tokens.marks[BLANK], True, at, size)
        if end - start <= LONGEST_CHUNK:
            keep_whole(tokens, known, text, start, end)
        at = next_bit(tokens.marks[HELD], True, end, size)
    for i in range(size // 64 + 1):
        bits = tokens.marks[TOKEN][i]
        tokens.edges_before[i] = count
        tokens.marks[EDGES][i] = bits ^ (bits << 1 | before)
        count += bit_positions(tokens.edges + count, tokens.marks[EDGES][i], 64 * i)
        before = bits >> 63
    return count // 2


cdef inline Py_ssize_t tokens_before(const Tokens* tokens, uint32_t at) noexcept nogil:
    """How many of the tokens last found start before a place in their text."""
    cdef uint64_t edges = tokens.marks[EDGES][at >> 6] & low_bits(at & 63)
    return (tokens.edges_before[at >> 6] + popcount(edges) + 1) // 2


cdef inline Py_ssize_t last_cut(
    const uint8_t* text, Py_ssize_t first, Py_ssize_t end
) except -1 nogil:
    """The last place in a range where a chunk ends, unless in a hyphen; or 0."""
    cdef Py_ssize_t at, last
    for at in range(end - 1, max(first, 1) - 1, -1):
        if text[at] <= 32 and text[at - 1] > 32:
            last = at - 1
            while last > max(at - 4, 0) and continues(text[last]):
                last -= 1
            if not flags(character(decode(text + last, at - last).point)) & HYPHEN:
                return at
    return 0
