"""Running text to tokens.

The tokens are the runs of a bitmap. Only the rare places that need more than marks.pxd gives are
visited one by one: hyphens at the end of a line, punctuation that some word of the model holds,
and chunks that may have a shape. Text without spaces is cut apart from the rest, by segments.pxd.
"""

from libc.stdint cimport uint8_t, uint32_t, uint64_t
from libc.string cimport memset

from documents.tokens.hyphens cimport rejoin
from documents.tokens.marks cimport (
    BLANK, EDGES, HYPHENS, RUNS, SHAPE_HINTS, SHAPED, SPLIT, TOKEN, WORD_PUNCTUATION, Marks,
    begin_marks, bitmap, finish_marks, follows, in_token,
)
from documents.tokens.segments cimport Segments, cut_runs, restore_runs
from documents.tokens.shapes cimport find_shapes
from documents.words.lexicon cimport Lexicon, knows
from documents.words.rules cimport occurs_in_words
from support.bitmap cimport after_last_bit, bit_at, bits_before, next_bit, run_edges, set_bits
from support.block cimport BITMAP_WORDS, LONGEST_KEY, RAW_BYTES, ROOM
from support.simd cimport bit_positions, low_bits, popcount, trailing_zeros, unlikely
from support.utf8 cimport continues


cdef enum:
    LONGEST_CHUNK = 2 * LONGEST_KEY
    MOST_OUTER = 6  # bytes of punctuation tried at each end of a chunk
    MOST_TOKENS = RAW_BYTES + ROOM

cdef struct Tokens:
    Marks marks
    uint32_t edges[2 * MOST_TOKENS]  # where tokens start and end
    uint32_t edges_before[BITMAP_WORDS]  # how many of `edges` lie before each 64 bytes
    uint8_t shapes[MOST_TOKENS]  # one of the shapes of kinds.pxd, a segment's kind, or 0
    Py_ssize_t count
    const uint8_t* next_text  # where the next buffer's probably comes from; it is only prefetched


cdef inline bint may_be_in_word(
    const Marks* marks, const Lexicon* lexicon, uint32_t at
) noexcept nogil:
    if in_token(marks, at):
        return True
    if marks.text[at] < 0x80:
        return occurs_in_words(lexicon.rules, marks.text[at])
    return bit_at(bitmap(marks, WORD_PUNCTUATION), at)


cdef inline int keep_whole(
    Marks* marks, const Lexicon* lexicon, uint32_t start, uint32_t end
) except -1 nogil:
    """Make one token of a chunk that the model knows, such as C++. Return whether it was known.

    The punctuation at the chunk's ends is dropped a byte at a time, until what is left is known.
    """
    cdef uint64_t* token = bitmap(marks, TOKEN)
    cdef uint32_t at, first, last, core = next_bit(token, True, start, end), core_end = end
    if core == end:
        core = start
    else:
        core_end = after_last_bit(token, True, end, core)
    for at in range(core, core_end):
        if not may_be_in_word(marks, lexicon, at):
            return False
    first, last = core, core_end
    while first > start and core - first < MOST_OUTER and may_be_in_word(marks, lexicon, first - 1):
        first -= 1
    while last < end and last - core_end < MOST_OUTER and may_be_in_word(marks, lexicon, last):
        last += 1
    for start in range(first, core + 1):
        for end in range(last, core_end - 1, -1):
            if next_bit(token, False, start, end) == end or continues(marks.text[start]):
                break
            if knows(lexicon, marks.text + start, end - start):
                set_bits(token, start, end)
                return True
    return False


cdef inline int visit_chunks(Marks* marks, const Lexicon* lexicon) except -1 nogil:
    cdef const uint64_t* blank = bitmap(marks, BLANK)
    cdef uint32_t start, end = 0, size = marks.size
    cdef uint32_t sign = next_bit(bitmap(marks, WORD_PUNCTUATION), True, 0, size)
    cdef uint32_t hint = next_bit(bitmap(marks, SHAPE_HINTS), True, 0, size)
    while min(sign, hint) < size:
        if sign < size and not may_be_in_word(marks, lexicon, sign):
            sign = next_bit(bitmap(marks, WORD_PUNCTUATION), True, sign + 1, size)
            continue
        start = after_last_bit(blank, True, min(sign, hint), end)
        end = next_bit(blank, True, min(sign, hint), size)
        if not (
            sign < end and end - start <= LONGEST_CHUNK and keep_whole(marks, lexicon, start, end)
        ) and hint < end:
            find_shapes(marks, lexicon.rules, start, end)
        if sign < end:
            sign = next_bit(bitmap(marks, WORD_PUNCTUATION), True, end, size)
        if hint < end:
            hint = next_bit(bitmap(marks, SHAPE_HINTS), True, end, size)
    return 0


cdef inline void list_edges(Tokens* tokens) noexcept nogil:
    cdef const uint64_t* token = bitmap(&tokens.marks, TOKEN)
    cdef uint64_t* edges = bitmap(&tokens.marks, EDGES)
    cdef uint64_t* splits = bitmap(&tokens.marks, SPLIT)
    cdef uint64_t left
    cdef Py_ssize_t i, count = 0, words = tokens.marks.size // 64 + 1
    for i in range(words):
        edges[i] = run_edges(token[i], token[i - 1])
        splits[i] &= token[i] & follows(token, i)
    for i in range(words):
        tokens.edges_before[i] = count
        if not unlikely(splits[i] != 0):
            count += bit_positions(tokens.edges + count, edges[i], 64 * i)
            continue
        left = edges[i] | splits[i]
        while left:
            tokens.edges[count] = tokens.edges[count + 1] = 64 * i + trailing_zeros(left)
            count += 1 + (splits[i] & left & -left != 0)
            left &= left - 1
    tokens.count = count // 2


cdef inline Py_ssize_t tokens_before(const Tokens* tokens, uint32_t at) noexcept nogil:
    """How many of the tokens start before a place in their text."""
    cdef uint32_t edges = bits_before(bitmap(&tokens.marks, EDGES), tokens.edges_before, at)
    cdef uint64_t splits = bitmap(&tokens.marks, SPLIT)[at >> 6] & low_bits(at & 63)
    return (edges + 1) // 2 + popcount(splits)


cdef inline void list_shapes(Tokens* tokens) noexcept nogil:
    cdef const uint64_t* shaped = bitmap(&tokens.marks, SHAPED)
    cdef uint32_t at = 0, size = tokens.marks.size
    cdef Py_ssize_t token
    memset(tokens.shapes, 0, tokens.count)
    while (at := next_bit(shaped, True, at, size)) < size:
        token = tokens_before(tokens, at + 1) - 1
        tokens.shapes[token] = max(tokens.shapes[token], tokens.marks.shapes[at])
        at += 1


cdef inline void list_segments(Tokens* tokens) noexcept nogil:
    cdef const Marks* marks = &tokens.marks
    cdef uint32_t start
    cdef Py_ssize_t token
    for token in range(tokens.count):
        start = tokens.edges[2 * token]
        tokens.shapes[token] |= marks.shapes[start] * bit_at(bitmap(marks, RUNS), start)


cdef inline int tokenise(
    Tokens* tokens, Segments* segments, const Lexicon* lexicon, uint8_t* text, uint32_t size
) except -1 nogil:
    cdef Marks* marks = &tokens.marks
    cdef uint32_t at = 0
    cdef bint others = begin_marks(marks, lexicon.rules, text, size)
    cdef bint segmented = others and lexicon.rules.segmenter.scripts != NULL
    if segmented:
        cut_runs(marks, segments, &lexicon.rules.segmenter)
    finish_marks(marks, lexicon.rules, others)
    while (at := next_bit(bitmap(marks, HYPHENS), True, at, size)) < size:
        rejoin(marks, lexicon, at)
        at += 1
    visit_chunks(marks, lexicon)
    if segmented:
        restore_runs(marks)
    list_edges(tokens)
    list_shapes(tokens)
    if segmented:
        list_segments(tokens)
    return 0
