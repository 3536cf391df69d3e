"""One field of each JSON Lines record, as packed UTF-8, without the GIL.

A JSON library builds Python objects, which takes longer than scanning their text does, and only
one thread can do it at a time. This reader builds none. It vouches for a record that is valid and
has a string or null at the path. It declines any other, for the library to read or to explain.
"""

from libc.stdint cimport int32_t, uint8_t, uint32_t, uint64_t
from libc.string cimport memcmp, memcpy, memmove, memset

from input.lines cimport holds_utf8, is_blank
from support.buffers cimport address
from support.simd cimport bytes_between, low_bits, trailing_zeros, unlikely
from support.utf8 cimport encode


cpdef enum State:
    TEXT
    BLANK
    DECLINED

cdef enum:
    WIDTH = 64
    DEEPEST = 64
    NO_PATH = -1  # in place of a path's size: this value is not on the way to the field

cdef struct Reader:
    const uint8_t* at
    const uint8_t* end  # of the record
    const uint8_t* limit  # of what may be read
    uint8_t* out  # strings are decoded to here; it stays past the last one only for the field
    const uint8_t* path_end
    uint8_t* found  # the field's text, or NULL
    uint8_t* found_end

cdef uint8_t[256] ESCAPES
for name, meaning in zip(b'"\\/bfnrt', b'"\\/\b\f\n\r\t'):
    ESCAPES[name] = meaning
cdef int32_t[256] HEX = [b"0123456789abcdef".find(bytes([byte]).lower()) for byte in range(256)]

SLACK = WIDTH


cdef inline bint take(Reader* r, uint8_t wanted) noexcept nogil:
    if r.at < r.end and r.at[0] == wanted:
        r.at += 1
        return True
    return False


cdef inline bint take_word(Reader* r, const char* word, Py_ssize_t size) noexcept nogil:
    if r.end - r.at >= size and memcmp(r.at, word, size) == 0:
        r.at += size
        return True
    return False


cdef inline bint take_digits(Reader* r) noexcept nogil:
    cdef const uint8_t* start = r.at
    while r.at < r.end and c"0" <= r.at[0] <= c"9":
        r.at += 1
    return r.at > start


cdef inline void skip_space(Reader* r) noexcept nogil:
    while r.at < r.end and r.at[0] in b" \t\r\n":
        r.at += 1


cdef inline bint take_mark(Reader* r, uint8_t wanted) noexcept nogil:
    skip_space(r)
    return take(r, wanted)


cdef inline int32_t code_unit(const Reader* r, const uint8_t* p) noexcept nogil:
    """The value of a \\u escape at p, or a negative number."""
    if r.end - p < 6 or p[0] != c"\\" or p[1] != c"u":
        return -1
    return HEX[p[2]] * 4096 | HEX[p[3]] * 256 | HEX[p[4]] * 16 | HEX[p[5]]


cdef inline int read_unicode_escape(Reader* r, const uint8_t* p, uint8_t** out) noexcept nogil:
    """Write the character at p, which may be a surrogate pair. Return its escaped size, or 0."""
    cdef int32_t low, point = code_unit(r, p)
    if point >> 10 == 0xD800 >> 10 and (low := code_unit(r, p + 6)) >> 10 == 0xDC00 >> 10:
        out[0] += encode(out[0], 0x10000 + ((point & 1023) << 10 | low & 1023))
        return 12
    if point < 0:
        return 0
    out[0] += encode(out[0], point)
    return 6


cdef inline uint8_t* read_string(Reader* r) noexcept nogil:
    """Decode from after the opening quote to r.out, and return the end of that, or NULL.

    A control character is an error. Each record ends in one, so no string runs into the next.
    """
    cdef uint8_t padded[2 * WIDTH]
    cdef const uint8_t* p = r.at
    cdef const uint8_t* text
    cdef uint8_t* out = r.out
    cdef uint64_t stops
    cdef uint32_t stop, done, size
    while True:
        text = p
        if unlikely(r.limit - p < 2 * WIDTH):
            text = <uint8_t*>memcpy(memset(padded, 0, 2 * WIDTH), p, r.limit - p)
        stops = (
            bytes_between(text, 0, 31)
            | bytes_between(text, c'"', c'"')
            | bytes_between(text, c"\\", c"\\")
        )
        done = 0
        while stops:
            stop = trailing_zeros(stops)
            memcpy(out, text + done, WIDTH)
            out += stop - done
            if text[stop] != c"\\":
                r.at = p + stop + 1
                return out if text[stop] == c'"' else NULL
            if ESCAPES[text[stop + 1]]:
                out[0], size = ESCAPES[text[stop + 1]], 2
                out += 1
            elif not (size := read_unicode_escape(r, p + stop, &out)):
                return NULL
            done = stop + size
            stops &= ~low_bits(done)
        if done < WIDTH:
            memcpy(out, text + done, WIDTH)
            out, done = out + WIDTH - done, WIDTH
        p += done


cdef inline bint read_number(Reader* r) noexcept nogil:
    """NaN and Infinity are no JSON, but Python writes them."""
    take(r, c"-")
    if not (take(r, c"0") or take_digits(r)):
        return take_word(r, b"NaN", 3) or take_word(r, b"Infinity", 8)
    if take(r, c".") and not take_digits(r):
        return False
    if take(r, c"e") or take(r, c"E"):
        take(r, c"+") or take(r, c"-")
        return take_digits(r)
    return True


cdef bint read_object(Reader* r, Py_ssize_t left, int depth) noexcept nogil:
    """Of the keys that the path's last `left` bytes start with, the longest and last one wins."""
    cdef Py_ssize_t size, rest, longest = 0
    cdef uint8_t* key_end
    if take_mark(r, c"}"):
        return True
    while True:
        if not (take_mark(r, c'"') and (key_end := read_string(r)) and take_mark(r, c":")):
            return False
        size, rest = key_end - r.out, NO_PATH
        if longest <= size <= left and memcmp(r.out, r.path_end - left, size) == 0:
            if size == left or r.path_end[size - left] == c".":
                longest, rest, r.found = size, max(left - size - 1, 0), NULL
        if not read_value(r, rest, depth + 1):
            return False
        if not take_mark(r, c","):
            return take(r, c"}")


cdef bint read_value(Reader* r, Py_ssize_t left, int depth) noexcept nogil:
    """It is the field if no bytes of the path are left."""
    cdef uint8_t* end = r.out
    if take_mark(r, c'"'):
        end = read_string(r)
    elif not take_word(r, b"null", 4):
        if depth == DEEPEST:
            return False
        if take(r, c"{"):
            return read_object(r, left or NO_PATH, depth)
        if not take(r, c"["):
            return take_word(r, b"true", 4) or take_word(r, b"false", 5) or read_number(r)
        if take_mark(r, c"]"):
            return True
        while read_value(r, NO_PATH, depth + 1):
            if not take_mark(r, c","):
                return take(r, c"]")
        return False
    if left == 0 and end != NULL:
        r.found, r.found_end, r.out = r.out, end, end
    return end != NULL


cdef inline State read_record(Reader* r, Py_ssize_t path_size) noexcept nogil:
    """Leave the field's text, and nothing else, before r.out."""
    cdef uint8_t* start = r.out
    if is_blank(r.at, r.end):
        return BLANK
    r.found = NULL
    take_word(r, b"\xef\xbb\xbf", 3)
    cdef bint is_valid = take_mark(r, c"{") and read_object(r, path_size, 0)
    skip_space(r)
    r.out = start
    if not is_valid or r.at != r.end or r.found == NULL:
        return DECLINED
    if r.found != start:
        memmove(start, r.found, r.found_end - r.found)
    r.out += r.found_end - r.found
    return TEXT


def extract(bytes data, const int32_t[::1] bounds, bytes path, texts, int32_t[::1] offsets, states):
    """Fill the texts, their offsets and a State for the lines between `bounds`.

    `texts` needs as many bytes as the lines have, and SLACK.
    """
    cdef Py_ssize_t row, count = len(bounds) - 1, path_size = len(path)
    cdef const uint8_t* start = <uint8_t*>address(data, bounds[count], False)
    cdef uint8_t* out = <uint8_t*>address(texts, bounds[count] - bounds[0] + WIDTH, True)
    cdef uint8_t* state = <uint8_t*>address(states, count, True)
    cdef Reader r
    cdef bint all_utf8
    r.out, r.limit, r.path_end = out, start + bounds[count], <const uint8_t*>path + path_size
    offsets[0] = 0
    with nogil:
        all_utf8 = holds_utf8(start + bounds[0], r.limit)
        for row in range(count):
            r.at, r.end = start + bounds[row], start + bounds[row + 1]
            state[row] = DECLINED
            if all_utf8 or holds_utf8(r.at, r.end):
                state[row] = read_record(&r, path_size)
            offsets[row + 1] = r.out - out
