"""The words in one of wordfreq's lists, without a Python object for each.

A list is MessagePack: an array of entries for each band of commonness. Its markers say only "an
array starts" and "a string of so many bytes follows", so it can be read in pieces of any size.
"""

from libc.stdint cimport int32_t, uint8_t, uint32_t
from libc.string cimport memcpy

from support.buffers cimport readable
from support.utf8 cimport Decoded, decode

import numpy as np


cdef enum:
    # What a character may be in a word. Any other rules its entry out.
    LETTER = 1
    PUNCTUATION = 2  # between two letters
    CLASSIFIED = 0x10000  # no ready language has a letter beyond

cdef enum:
    SHORT_ARRAY = 0x90  # plus its count, to 15
    SHORT_STRING = 0xA0  # plus its size, to 31
    STRING_8 = 0xD9  # one byte of size follows
    STRING_16 = 0xDA
    ARRAY_16 = 0xDC
    ARRAY_32 = 0xDD

cdef struct Item:
    bint is_array
    uint32_t head  # bytes: the marker and any count
    uint32_t size  # of a string


cdef inline int read_item(Item* item, const uint8_t* at, Py_ssize_t left) except -1:
    """Return whether the bytes that are left hold all of it."""
    if SHORT_STRING <= at[0] < SHORT_STRING + 32:
        item[0] = Item(False, 1, at[0] - SHORT_STRING)
    elif at[0] == STRING_8:
        item[0] = Item(False, 2, at[1] if left >= 2 else 0)
    elif at[0] == STRING_16:
        item[0] = Item(False, 3, at[1] << 8 | at[2] if left >= 3 else 0)
    elif SHORT_ARRAY <= at[0] < SHORT_ARRAY + 16:
        item[0] = Item(True, 1, 0)
    elif at[0] == ARRAY_16 or at[0] == ARRAY_32:
        item[0] = Item(True, 3 if at[0] == ARRAY_16 else 5, 0)
    else:
        raise ValueError("one of wordfreq's lists holds something other than words")
    return item.head + item.size <= left


cdef inline int word_length(
    const uint8_t* text, uint32_t size, const uint8_t* classes, bint digits
) noexcept:
    """In characters, or 0 if the entry is no word. `digits` allows one from 1 to 9 at each end."""
    cdef uint32_t at = digits and size and c"1" <= text[0] <= c"9"
    cdef uint32_t end = size - (digits and size > at and c"1" <= text[size - 1] <= c"9")
    cdef int length = at + size - end
    cdef uint8_t kind, last = PUNCTUATION
    cdef Decoded found
    while at < end:
        found = decode(text + at, end - at)
        kind = classes[found.point] if found.point < CLASSIFIED else 0
        if not kind or kind & last & PUNCTUATION:
            return 0
        at, length, last = at + found.size, length + 1, kind
    return length if last == LETTER else 0


def character_classes(letters, str punctuation):
    """A class for each code point. `letters` has each range's first letter, and its last if any."""
    classes = np.zeros(CLASSIFIED, np.uint8)
    for first, last in letters:
        classes[ord(first):ord(last or first) + 1] = LETTER
    classes[[ord(mark) for mark in punctuation]] = PUNCTUATION
    return classes.tobytes()


def take_words(
    bytes piece, int band, const uint8_t[::1] shortest, int bands_with_digits, bytes classes
):
    """Read a piece of a list that starts within a band, or within band -1 if it is the first.

    `shortest` has the least length for each band. Return the words' UTF-8, sizes and bands;
    then the band that was reached, and the bytes that were read.
    """
    cdef const uint8_t* class_of = <const uint8_t*>readable(classes, CLASSIFIED)
    cdef const uint8_t* source = piece
    cdef Py_ssize_t at = 0, written = 0, count = 0, end = len(piece)
    utf8, columns = np.empty(end, np.uint8), np.empty((2, end // 2), np.int32)
    cdef uint8_t[::1] out = utf8
    cdef int32_t[:, ::1] sizes_and_bands = columns
    cdef const uint8_t* text
    cdef int length
    cdef Item item
    while at < end and band < len(shortest) and read_item(&item, source + at, end - at):
        text = source + at + item.head
        at += item.head + item.size
        band += item.is_array
        length = word_length(text, item.size, class_of, band < bands_with_digits)
        if length and band >= 0 and length >= shortest[band]:
            memcpy(&out[written], text, item.size)
            sizes_and_bands[0, count], sizes_and_bands[1, count] = item.size, band
            written, count = written + item.size, count + 1
    return utf8[:written], *columns[:, :count].copy(), band, at
