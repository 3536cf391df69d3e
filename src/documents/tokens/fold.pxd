"""A block of tokens to their normal forms.

text/normalise.pxd would give the same. Tokens need no trimming, the bytes between them do not
matter, and most letters past ASCII are small ones that stay as they are, so this skips all those.
"""

from libc.stdint cimport uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memcpy, memset

from documents.tokens.marks cimport BITMAP_WORDS, TOKEN, bitmap
from documents.tokens.tokenise cimport Tokens, tokens_before
from input.rows cimport Rows
from support.bitmap cimport next_bit
from support.block cimport ROWS, Upcoming, rounded
from support.simd cimport add_between, bytes_between
from support.utf8 cimport continues
from text.normalise cimport Words, folded_pairs, learn_pair, rewrite


cdef inline uint64_t small_leads(const uint8_t* p) noexcept nogil:
    """The first bytes of à to ÿ, and of the small letters from U+0430 to U+045F."""
    return (
        bytes_between(p, 0xC3, 0xC3) & bytes_between(p + 1, 0xA0, 0xBF)
        | bytes_between(p, 0xD0, 0xD0) & bytes_between(p + 1, 0xB0, 0xBF)
        | bytes_between(p, 0xD1, 0xD1) & bytes_between(p + 1, 0x80, 0x9F)
    )


cdef inline int fold_pair(uint8_t* text) except -1 nogil:
    """Return whether this was a character of two bytes, as its normal form is."""
    cdef uint16_t pair
    if not (0xC2 <= text[0] <= 0xDF and continues(text[1])):
        return False
    memcpy(&pair, text, 2)
    pair = folded_pairs[pair] or learn_pair(pair)
    if pair > 1:
        memcpy(text, &pair, 2)
    return pair > 1


cdef inline int fold_wide(
    Words* words, const Rows* rows, const Tokens* tokens, Py_ssize_t first, uint32_t base
) except -1 nogil:
    cdef const uint64_t* token = bitmap(&tokens.marks, TOKEN) + base // 64
    cdef uint64_t unsure[BITMAP_WORDS + 8]
    cdef uint64_t leads, carry = 0
    cdef uint32_t i, row, at = rows.given.start[0], size = rows.raw_size
    for i in range(size // 64 + 1):
        leads = small_leads(rows.raw + 64 * i)
        unsure[i] = bytes_between(rows.raw + 64 * i, 0x80, 0xFF) & token[i]
        unsure[i] &= ~(leads | leads << 1 | carry)
        carry = leads >> 63
    while (at := next_bit(unsure, True, at, size)) < size:
        if fold_pair(words.text + at):
            at += 2
            continue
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
    cdef Py_ssize_t i
    rows.raw, rows.raw_size = raw, size
    words.count = rows.count = count
    words.upcoming = rows.upcoming = Upcoming(raw, raw, 0, 0)
    words.text_size = size + 1
    memset(rows.state, 0, ROWS)
    memset(words.state, 0, ROWS)
    for i in range(rounded(count, 16)):
        words.word.start[i] = rows.given.start[i] = edges[2 * i] - base
        words.word.size[i] = rows.given.size[i] = edges[2 * i + 1] - edges[2 * i]
    for i in range(size // 64 + 1):
        add_between(words.text + 64 * i, raw + 64 * i, c"A", c"Z", 32)
        high |= bytes_between(raw + 64 * i, 0x80, 0xFF) & token[i]
    words.ascii_only = not high
    return fold_wide(words, rows, tokens, first, base) if high else 0
