"""Normal forms to symbols: one byte a character, numbered by the model's alphabet.

The rows are laid end to end with a BOUNDARY before, between and after them. A word's
bigrams, start and end included, are then just the adjacent pairs of one range.
"""

from libc.stdint cimport uint8_t, uint32_t
from libc.string cimport memcpy, memset

from support.block cimport ROOM, SLACK, TEXT_BYTES, Ranges, any_between, ranges_from
from support.buffers cimport readable
from support.simd cimport high_bits32, map_ascii, pad32, unlikely
from support.utf8 cimport Decoded, decode
from text.characters cimport base_letter, character
from text.normalise cimport Words


cdef enum:
    BOUNDARY = 0
    OTHER = 1
    FIRST_LETTER = 2
    MOST_SYMBOLS = 64
    MAPPED = 255  # map_ascii turns MAPPED - symbol into that symbol, and so 0xFF into BOUNDARY
    MARGIN = 16  # boundaries ahead of the first word, for stages that look back

cdef struct Alphabet:
    uint8_t ascii[256]  # ASCII to symbol, then MAPPED - symbol to symbol
    const uint8_t* symbol_at  # by code point, up to `points`; 0 if absent
    uint32_t points
    int count
    int shift  # log2 of a bigram table's row

cdef struct Symbols:
    Ranges ranges  # in data
    uint8_t data[TEXT_BYTES]
    uint32_t size
    int count


cdef inline int bind_alphabet(Alphabet* alphabet, table) except -1:
    alphabet.count, alphabet.shift = table.symbol_count, table.shift
    memcpy(alphabet.ascii, readable(table.ascii, sizeof(alphabet.ascii)), sizeof(alphabet.ascii))
    alphabet.points = len(table.symbol_at)
    alphabet.symbol_at = <uint8_t*>readable(table.symbol_at, alphabet.points)
    return 0


cdef inline int unmapped(const Alphabet* alphabet, uint32_t point) except -1 nogil:
    """A character as a byte that the ASCII map will turn into its symbol."""
    if point < 128:
        return point
    if point < alphabet.points and alphabet.symbol_at[point]:
        return MAPPED - alphabet.symbol_at[point]
    return base_letter(character(point)) or MAPPED - OTHER


cdef inline Py_ssize_t copy_wide(
    uint8_t* out, const Alphabet* alphabet, const uint8_t* text, uint32_t size
) except -1 nogil:
    cdef uint32_t at = 0, count = 0
    cdef Decoded found
    while at < size:
        found = decode(text + at, size - at)
        out[count] = unmapped(alphabet, found.point)
        at += found.size
        count += 1
    return count


cdef inline Py_ssize_t copy_rows(
    Symbols* symbols, const Words* words, const Alphabet* alphabet, bint ascii_only
) except -1 nogil:
    """Lay out the rows for the ASCII map, and return where they end."""
    cdef uint8_t* data = symbols.data
    cdef const uint8_t* word
    cdef size_t size, at = MARGIN
    cdef uint32_t starts[ROOM]
    cdef Py_ssize_t i, count = words.count
    for i in range(count):
        word = words.text + words.word.start[i]
        size = words.word.size[i]
        pad32(data + at, word, size & 63)
        if unlikely(size > 31 or not ascii_only and high_bits32(word) & (1ULL << size) - 1):
            if any_between(word, size, 0x80, 0xFF):
                size = copy_wide(data + at, alphabet, word, size)
            else:
                memcpy(data + at, word, size)
            data[at + size] = MAPPED - BOUNDARY
        starts[i] = at  # one store, since stores are what this loop waits for
        at += size + 1
    starts[count] = at
    ranges_from(&symbols.ranges, starts, count)
    symbols.count = count
    return at


cdef inline int to_symbols(
    Symbols* symbols, const Words* words, const Alphabet* alphabet
) except -1 nogil:
    cdef Py_ssize_t base, end
    memset(symbols.data, MAPPED - BOUNDARY, MARGIN)
    # A constant argument gives each case a loop of its own.
    if words.ascii_only:
        end = copy_rows(symbols, words, alphabet, True)
    else:
        end = copy_rows(symbols, words, alphabet, False)
    memset(symbols.data + end, MAPPED - BOUNDARY, SLACK)
    for base in range(0, end + 64, 64):
        map_ascii(symbols.data + base, alphabet.ascii)
    symbols.size = end
    return 0
