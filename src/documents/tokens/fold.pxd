"""A block of tokens to their normal forms.

text/normalise.pxd would give the same. But tokens need no trimming, and the bytes between them
do not matter.
"""

from libc.stdint cimport uint8_t, uint32_t, uint64_t
from libc.string cimport memset

from documents.tokens.marks cimport TOKEN, bitmap
from documents.tokens.tokenise cimport Tokens, tokens_before
from input.rows cimport Rows
from support.bitmap cimport next_bit
from support.block cimport ROWS, Upcoming, rounded, unbounded
from support.simd cimport add_between, bytes_between
from text.in_place cimport fold_in_place
from text.normalise cimport Words, rewrite


cdef inline int fold_wide(
    Words* words, const Rows* rows, const Tokens* tokens, Py_ssize_t first, uint32_t base
) except -1 nogil:
    cdef uint32_t row, at = rows.given.start[0], size = rows.raw_size
    if not fold_in_place(words.unfinished, words.text, 0, size):
        return 0
    while (at := next_bit(words.unfinished, True, at, size)) < size:
        row = tokens_before(tokens, base + at + 1) - 1 - first
        rewrite(words, rows, row)
        at = max(at + 1, rows.given.start[row] + rows.given.size[row])
    return 0


cdef inline int read_tokens(
    Words* words, Rows* rows, const Tokens* tokens, Py_ssize_t first, int count
) except -1 nogil:
    cdef const uint32_t* edges = tokens.edges + 2 * first
    cdef uint32_t base = edges[0] & ~63u, size = edges[2 * count - 1] - base
    cdef const uint64_t* token = bitmap(&tokens.marks, TOKEN) + base // 64
    cdef const uint8_t* raw = tokens.marks.text + base
    cdef uint64_t high = 0
    cdef uint32_t start, end
    cdef Py_ssize_t i
    rows.raw, rows.raw_size = raw, size
    words.count = rows.count = count
    words.upcoming = rows.upcoming = Upcoming(raw, tokens.next_text + base, 0, size // count + 1)
    words.text_size = size + 1
    memset(rows.state, 0, unbounded(ROWS))
    memset(words.state, 0, unbounded(ROWS))
    for i in range(rounded(count, 16)):
        start, end = edges[2 * i], edges[2 * i + 1]
        words.word.start[i] = rows.given.start[i] = start - base
        words.word.size[i] = rows.given.size[i] = end - start
    for i in range(size // 64 + 1):
        add_between(words.text + 64 * i, raw + 64 * i, c"A", c"Z", 32)
        words.unfinished[i] = bytes_between(raw + 64 * i, 0x80, 0xFF) & token[i]
        high |= words.unfinished[i]
    words.ascii_only = not high
    return fold_wide(words, rows, tokens, first, base) if high else 0
