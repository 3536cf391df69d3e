"""One field of each JSON Lines record, as packed UTF-8, without the GIL.

A JSON library builds Python objects, which takes longer than scanning their text does, and only
one thread can do it at a time. This reader builds none. It alone decides whether a record is valid,
and it accepts what Python's json module does.
"""

from cpython.bytes cimport PyBytes_FromStringAndSize
from libc.stdint cimport int32_t, uint8_t, uint32_t, uint64_t
from libc.string cimport memcmp, memcpy, memmove, memset

from input.lines cimport holds_utf8, is_blank
from support.buffers cimport address
from support.simd cimport bytes_between, low_bits, trailing_zeros, unlikely
from support.utf8 cimport encode

import numpy as np


cpdef enum State:  # of a line
    TEXT
    NULL_VALUE  # at the field, or on the way to it
    OTHER_VALUE
    NO_FIELD
    BLANK
    INVALID

cdef enum:
    WIDTH = 64
    DEEPEST = 1000  # levels of nesting, as in Python
    OFF_THE_PATH = -1  # in place of a position on the path

# At position `at` on the path, a member with this key or an item with this index leads to `next`.
cdef struct Step:
    const char* key
    Py_ssize_t key_size
    Py_ssize_t index
    int at
    int next

cdef struct Reader:
    const uint8_t* at
    const uint8_t* end  # of the record
    const uint8_t* limit  # of what may be read
    uint8_t* out  # strings are decoded to here; it stays past the last one only for the field
    const Step* steps  # in order of preference
    int step_count
    int path_end  # the position at which a value is the field
    State state
    uint8_t* text  # the field's, if the state is TEXT
    uint8_t* text_end
    uint8_t padded[2 * WIDTH]  # a copy of the last bytes before `limit`

cdef uint8_t[256] ESCAPES
cdef uint8_t letter, meaning
for letter, meaning in zip(b'"\\/bfnrt', b'"\\/\b\f\n\r\t'):
    ESCAPES[letter] = meaning
cdef int32_t[256] HEX = [b"0123456789abcdef".find(bytes([byte]).lower()) for byte in range(256)]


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
    cdef const uint8_t* p = r.at
    cdef const uint8_t* text
    cdef uint8_t* out = r.out
    cdef uint64_t stops
    cdef uint32_t stop, done, size
    while True:
        text = p
        if unlikely(r.limit - p < 2 * WIDTH):
            text = <uint8_t*>memcpy(memset(r.padded, 0, 2 * WIDTH), p, r.limit - p)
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


cdef bint read_object(Reader* r, int position, int depth) noexcept nogil:
    """The most preferred key wins. Of two that are the same, the last one does."""
    cdef int i, onward, best = r.step_count - 1
    cdef uint8_t* key_end
    cdef const Step* step
    if take_mark(r, c"}"):
        return True
    while True:
        if not (take_mark(r, c'"') and (key_end := read_string(r)) and take_mark(r, c":")):
            return False
        onward = OFF_THE_PATH
        for i in range(best + 1 if position != OFF_THE_PATH else 0):
            step = r.steps + i
            if step.at == position and step.key_size == key_end - r.out:
                if memcmp(r.out, step.key, step.key_size) == 0:
                    best, onward = i, step.next
        if not read_value(r, onward, depth + 1):
            return False
        if not take_mark(r, c","):
            return take(r, c"}")


cdef bint read_array(Reader* r, int position, int depth) noexcept nogil:
    cdef Py_ssize_t index = 0
    cdef int i, onward
    if take_mark(r, c"]"):
        return True
    while True:
        onward = OFF_THE_PATH
        for i in range(r.step_count if position != OFF_THE_PATH else 0):
            if r.steps[i].at == position and r.steps[i].index == index:
                onward = r.steps[i].next
        if not read_value(r, onward, depth + 1):
            return False
        if not take_mark(r, c","):
            return take(r, c"]")
        index += 1


cdef bint read_value(Reader* r, int position, int depth) noexcept nogil:
    """Return whether it is valid. If it is on the path, set the reader's state."""
    cdef uint8_t* end
    if position != OFF_THE_PATH:
        r.state = OTHER_VALUE if position == r.path_end else NO_FIELD
    if take_mark(r, c'"'):
        if (end := read_string(r)) and position == r.path_end:
            r.state, r.text, r.text_end, r.out = TEXT, r.out, end, end
        return end != NULL
    if take_word(r, b"null", 4):
        if position != OFF_THE_PATH:
            r.state = NULL_VALUE
        return True
    if take(r, c"{"):
        return depth < DEEPEST and read_object(r, position, depth)
    if take(r, c"["):
        return depth < DEEPEST and read_array(r, position, depth)
    return take_word(r, b"true", 4) or take_word(r, b"false", 5) or read_number(r)


cdef inline State read_record(Reader* r) noexcept nogil:
    """Leave the field's text, and nothing else, before r.out. Stop at the last brace or a fault."""
    cdef uint8_t* start = r.out
    if is_blank(r.at, r.end):
        return BLANK
    r.state = NO_FIELD
    take_word(r, b"\xef\xbb\xbf", 3)
    cdef bint is_valid = take_mark(r, c"{") and read_object(r, 0, 0)
    cdef const uint8_t* after_brace = r.at
    skip_space(r)
    r.out = start
    if not is_valid or r.at != r.end:
        return INVALID
    r.at = after_brace - 1
    if r.state == TEXT:
        if r.text != start:
            memmove(start, r.text, r.text_end - r.text)
        r.out += r.text_end - r.text
    return r.state


def extract(bytes data, const int32_t[::1] bounds, list choices):
    """Read the lines between `bounds`. `choices` are those of a DottedPath.

    Return the fields' texts, their offsets, each line's State, and where in the data each record
    has its last brace or its first fault.
    """
    cdef Py_ssize_t row, count = len(bounds) - 1
    cdef const uint8_t* start = <uint8_t*>address(data, bounds[count], False)
    found = (
        np.empty(bounds[count] - bounds[0] + WIDTH, np.uint8),
        np.zeros(count + 1, np.int32),
        np.full(count, INVALID, np.uint8),
        np.empty(count, np.int32),
    )
    cdef uint8_t[::1] texts = found[0], states = found[2]
    cdef int32_t[::1] offsets = found[1], stops = found[3]
    keys = [
        (key.encode("utf-8", "surrogatepass"), at, onward)
        for at, options in enumerate(choices)
        for key, onward in options
    ]
    cdef bytearray memory = bytearray(len(keys) * sizeof(Step))
    cdef Step* steps = <Step*><char*>memory
    for row, (key, at, onward) in enumerate(keys):
        index = int(key[:18]) if key.isdigit() and key == b"%d" % int(key[:18]) else -1
        steps[row] = Step(key, len(key), index, at, onward)
    cdef Reader r
    cdef bint all_utf8
    r.out, r.limit = &texts[0], start + bounds[count]
    r.steps, r.step_count, r.path_end = steps, len(keys), len(choices)
    with nogil:
        all_utf8 = holds_utf8(start + bounds[0], r.limit)
        for row in range(count):
            r.at, r.end = start + bounds[row], start + bounds[row + 1]
            if all_utf8 or holds_utf8(r.at, r.end):
                states[row] = read_record(&r)
            offsets[row + 1], stops[row] = r.out - &texts[0], min(r.at, r.end) - start
    return found


def members(bytes record, Py_ssize_t at):
    """The members of the object, or the items of the array, at a place in a valid record.

    Each is its key or index as a string, where it starts, where its value starts and ends, and
    that value's UTF-8 if it is a string.
    """
    cdef const uint8_t* start = record
    cdef bytes scratch = PyBytes_FromStringAndSize(NULL, len(record) + WIDTH)
    cdef Reader r
    r.at, r.end, r.limit = start + at, start + len(record), start + len(record)
    r.step_count, r.path_end, r.out = 0, 0, scratch
    cdef bint is_object = take(&r, c"{")
    found = []
    if not (is_object or take(&r, c"[")) or take_mark(&r, c"}") or take(&r, c"]"):
        return found
    while not found or take_mark(&r, c","):
        skip_space(&r)
        key, first = str(len(found)), r.at - start
        if is_object:
            key = read_text(&r).decode("utf-8", "surrogatepass")
            take_mark(&r, c":")
            skip_space(&r)
        value = r.at - start
        text = read_text(&r)
        found.append((key, first, value, r.at - start, text))
    return found


cdef bytes read_text(Reader* r):
    """Read any value. Return its UTF-8 if it is a string, and otherwise None."""
    cdef uint8_t* start = r.out
    read_value(r, 0, 0)
    r.out = start
    return start[:r.text_end - start] if r.state == TEXT else None
