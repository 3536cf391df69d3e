"""The codes that the junk score reads, and the findings that overrule it."""

from libc.stdint cimport uint8_t

from support.block cimport RAW_BYTES


# A code is a symbol, with its class (small letter, capital, digit or other) in the two bits above.
cdef enum:
    EDGE = 0  # of a part
    QUOTE = 1  # an apostrophe
    NUMERAL = 2
    RARE_LETTER = 3
    FIRST_GROUP = 4  # each further symbol stands for a group of like letters
    SYMBOL_BITS = 5
    SYMBOLS = 1 << SYMBOL_BITS
    SMALL = 1 << SYMBOL_BITS
    CAPITAL = 2 << SYMBOL_BITS
    NUMBER = 3 << SYMBOL_BITS
    JOINER = NUMBER | EDGE  # a hyphen or an underscore, which keyboard mash seldom has

cdef enum:
    # map_ascii turns the byte CODED - code into that code, so padding of 0xFF becomes an EDGE.
    CODED = 255
    MOST_CODES = 2 * RAW_BYTES  # two bytes can stand for three ASCII characters
    CODE_WORDS = (MOST_CODES >> 6) + 10

# Findings: facts about a row that settle its verdict, whatever the tables say. The highest wins.
cdef enum:
    NO_FINDING = 0
    LETTERLESS = 1
    MOSTLY_FOREIGN = 2  # and no tables read those letters

    # These are junk, and score RULED_OUT.
    LOOPED = 3
    FILLER = 4  # a placeholder
    DISGUISED = 5  # a letter of another script stands in for one that looks the same
    MISDECODED = 6  # mojibake, or U+FFFD

    # And these are junk even under a threshold that is lower still.
    NOT_UTF8 = 7
    DENIED_ROW = 8


cdef inline bint is_letter(uint8_t code) noexcept nogil:
    return <uint8_t>(code - SMALL) < NUMBER - SMALL
