"""Words that are broken at the end of a line."""

from libc.stdint cimport uint8_t, uint32_t
from libc.string cimport memcpy

from documents.tokens.marks cimport (
    BLANK, TOKEN, WORD_PUNCTUATION, Marks, bitmap, in_token, is_digit
)
from documents.words.lexicon cimport Lexicon, knows
from support.bitmap cimport after_last_bit, clear_bits, next_bit, set_bits
from support.block cimport LONGEST_KEY, SLACK
from support.utf8 cimport decode


cdef enum:
    LONGEST_GAP = 64  # bytes from a hyphen to the rest of its word
    LONGEST_BEFORE_EQUALS = 24  # a longer string that ends in = is base64


cdef inline int is_one_word(
    const Marks* marks, const Lexicon* lexicon, uint32_t hyphen, uint32_t rest, bint doubtful
) except -1 nogil:
    """Whether the tokens around a hyphen at a line's end are the halves of one word.

    They may instead be two, as in well-known. `doubtful` asks for more proof, since a blank line
    follows or the hyphen is an equals sign.
    """
    cdef uint8_t joined[2 * LONGEST_KEY + SLACK]
    cdef uint32_t left = hyphen - after_last_bit(
        bitmap(marks, TOKEN), False, hyphen, hyphen - min(hyphen, <uint32_t>LONGEST_KEY)
    )
    cdef uint32_t right = (
        next_bit(bitmap(marks, TOKEN), False, rest, min(marks.size, rest + LONGEST_KEY)) - rest
    )
    if marks.text[hyphen] == c"=" and left > LONGEST_BEFORE_EQUALS:
        return False
    memcpy(joined, marks.text + hyphen - left, left)
    memcpy(joined + left, marks.text + rest, right)
    if knows(lexicon, joined, left + right):
        return True
    if doubtful and c"A" <= joined[left] <= c"Z":
        return False
    return not (knows(lexicon, joined + left, right) and (doubtful or knows(lexicon, joined, left)))


cdef inline int rejoin(Marks* marks, const Lexicon* lexicon, uint32_t hyphen) except -1 nogil:
    """Make a broken word one token: overwrite the break with what normalisation will drop."""
    cdef uint8_t* text = marks.text
    cdef uint32_t at, rest = hyphen + decode(text + hyphen, marks.size - hyphen).size, breaks = 0
    if is_digit(text[hyphen - 1]):
        return 0
    while rest < min(marks.size, hyphen + LONGEST_GAP) and text[rest] in b" \t\r\n\f":
        breaks += text[rest] in b"\n\f" or text[rest] == 13 and text[rest + 1] != 10
        rest += 1
    if breaks == 0 or not in_token(marks, rest) or is_digit(text[rest]):
        return 0
    cdef bint soft = in_token(marks, hyphen), doubtful = breaks > 1 or text[hyphen] == c"="
    if not (soft and not doubtful or is_one_word(marks, lexicon, hyphen, rest, doubtful)):
        return 0
    at = hyphen
    if (rest - at) & 1:
        memcpy(text + at, b"\xe2\x80\x8b", 3)  # zero-width space
        at += 3
    while at < rest:
        memcpy(text + at, b"\xc2\xad", 2)  # soft hyphen
        at += 2
    set_bits(bitmap(marks, TOKEN), hyphen, rest)
    clear_bits(bitmap(marks, BLANK), hyphen, rest)
    clear_bits(bitmap(marks, WORD_PUNCTUATION), hyphen, rest)
    return 0
