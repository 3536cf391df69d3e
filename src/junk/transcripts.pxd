"""Choose the tables that are to read a row, and write it as bytes that map_ascii makes codes of.

An ASCII row under a Latin model is its own transcript. Nearly every other row has the letters of
one script alone, and takes one lookup a character. Only rows that mix scripts are counted out.
"""

from libc.stdint cimport uint8_t, uint32_t, uint64_t
from libc.string cimport memset

from input.rows cimport Rows
from junk.codes cimport (
    CAPITAL, CODED, DISGUISED, MOST_CODES, MOSTLY_FOREIGN, NO_FINDING, NOT_UTF8, RARE_LETTER, SMALL
)
from junk.disguise cimport is_disguised
from support.block cimport ROOM, SLACK, any_between, rows_between, unbounded
from support.simd cimport high_bits32, low_bits, trailing_zeros, unlikely
from support.utf8 cimport REPLACEMENT, Decoded, decode
from text.characters cimport (
    DIGIT, LETTER, MARK, UPPER, base_letter, character, flags, normal_size, script
)


cdef enum:
    MOST_SCORERS = 12
    NO_SCRIPT = -1  # of a character that is no letter; a letter that no scorer reads has number 0

# A reading is what a character adds to a transcript. Its lowest byte is the one to write.
cdef enum:
    WRITTEN = 1 << 8  # else it is passed over, as most marks are
    IRREGULAR = 1 << 9  # it takes several bytes, or may be invalid
    WIDE = 1 << 10  # it is outside ASCII
    SIGN = 1 << 11  # it is that and no letter, or is a letter that Windows-1252 added
    MET = 1 << 12  # so that no reading is 0
    NUMBERS_AT = 16  # from here, one bit says the number of its script
    READINGS = 1 << 16  # code points that have one; the others are irregular

# How one scorer reads characters.
cdef struct Script:
    const uint8_t* ascii  # for map_ascii
    const uint8_t* symbol_at  # by code point, up to `points`; 0 if absent
    uint32_t points
    const uint8_t* numbers  # by Unicode script: the number of the Script for it, or 0
    uint8_t number  # 1 + its place in Scripts
    bint latin  # whether it reads ASCII letters

cdef struct Scripts:
    Script each[MOST_SCORERS]
    int count
    int own  # the first so many are the model's; the others only screen fields
    uint32_t* readings  # by code point; 0 until it is first met

cdef struct Transcripts:
    const uint8_t* text[ROOM]
    uint32_t size[ROOM]
    uint8_t finding[ROOM]
    uint8_t is_wide[ROOM]  # it has a character outside ASCII
    uint8_t has_signs[ROOM]  # as all mojibake does
    uint8_t written[MOST_CODES + SLACK]


cdef inline uint8_t symbol_of(const Script* own, uint32_t point) noexcept nogil:
    return own.symbol_at[point] if point < own.points else 0


cdef inline int write_character(
    uint8_t* out, const Script* own, uint32_t point, uint64_t entry
) noexcept nogil:
    """Write up to 4 bytes for the ASCII map, and return how many. A mark may have none."""
    cdef uint32_t k, traits = flags(entry), size = normal_size(entry)
    cdef uint8_t symbol = symbol_of(own, point), case = CAPITAL if traits & UPPER else SMALL
    if symbol:
        out[0] = CODED - (symbol | case)
        return 1
    if traits & MARK or size == 0:
        return 0
    if traits & LETTER and own.numbers[script(entry)] != own.number:
        out[0] = c" "
    elif not entry & 0x80808080u and (traits & LETTER or size == 1):  # its normal form is ASCII
        for k in range(size):
            out[k] = <uint8_t>(entry >> 8 * k) ^ (c"a" ^ c"A") * (case == CAPITAL)
        return size
    elif base_letter(entry):
        out[0] = base_letter(entry) ^ (c"a" ^ c"A") * (case == CAPITAL)
    elif traits & LETTER:
        out[0] = CODED - (RARE_LETTER | case)
    else:
        out[0] = c"0" if traits & DIGIT else c" "
    return 1


cdef inline Py_ssize_t write_characters(
    uint8_t* out, uint32_t* origins, const Script* own, const uint8_t* raw, uint32_t size
) except -1 nogil:
    """Write any row, and return its length.

    `origins` is NULL, or gets the place in `raw` that each byte came from, and then `size`.
    """
    cdef uint32_t k, written, at = 0, count = 0
    cdef Decoded found
    while at < size:
        found = decode(raw + at, size - at)
        written = write_character(out + count, own, found.point, character(found.point))
        for k in range(written if origins != NULL else 0):
            origins[count + k] = at
        at += found.size
        count += written
    if origins != NULL:
        origins[count] = size
    return count


cdef inline int script_number(const Scripts* scripts, uint32_t point) except -2 nogil:
    """A vowel sign that has a symbol counts as a letter of that symbol's script."""
    cdef uint64_t entry = character(point)
    cdef int i
    if flags(entry) & LETTER:
        return scripts.each[0].numbers[script(entry)]
    for i in range(scripts.count if flags(entry) & MARK else 0):
        if symbol_of(&scripts.each[i], point):
            return i + 1
    return NO_SCRIPT


cdef inline uint32_t learn_reading(const Scripts* scripts, uint32_t point) except 0 nogil:
    """Threads may race here, but they all store the same."""
    cdef uint8_t written[8]
    cdef int number = script_number(scripts, point)
    cdef const Script* reader = &scripts.each[max(number - 1, 0)]
    cdef int size = write_character(written, reader, point, character(point))
    cdef uint32_t reading = MET | WIDE * (point >= 0x80)
    if size > 1 or point == REPLACEMENT:
        reading |= IRREGULAR
    if point >= 0x80 and (number == NO_SCRIPT or point < 0xC0 or <Py_UCS4>point in "ƒŠŒŽšœžŸ"):
        reading |= SIGN
    if size:
        reading |= WRITTEN | written[0]
    if number != NO_SCRIPT:
        reading |= 1u << NUMBERS_AT + number
    scripts.readings[point] = reading
    return reading


cdef inline int commonest(const uint32_t* letters, int first, int last) noexcept nogil:
    cdef int number, best = first
    for number in range(first, last + 1):
        if letters[number] > letters[best]:
            best = number
    return best


cdef inline int choose_script(
    uint8_t* finding, const Scripts* scripts, const uint8_t* raw, uint32_t size
) except -1 nogil:
    """The number of the script with the most letters: one of the model's, if those have half."""
    cdef uint32_t letters[MOST_SCORERS + 1]
    cdef uint32_t at = 0
    cdef int number, surplus = 0  # of foreign letters over the model's
    cdef Decoded found
    memset(letters, 0, sizeof(letters))
    while at < size:
        found = decode(raw + at, size - at)
        at += found.size
        if found.point == REPLACEMENT and found.size == 1:
            finding[0] = NOT_UTF8
        elif (number := script_number(scripts, found.point)) != NO_SCRIPT:
            letters[number] += 1
            surplus += -1 if 1 <= number <= scripts.own else 1
    cdef int own = commonest(letters, 1, scripts.own)
    if not finding[0] and is_disguised(raw, size, scripts.each[0].numbers, own):
        finding[0] = DISGUISED
    if finding[0] or surplus <= 0:
        return own
    if scripts.count > scripts.own:
        number = commonest(letters, scripts.own + 1, scripts.count)
        if letters[number]:
            return number
    finding[0] = MOSTLY_FOREIGN
    return own


cdef inline int transcribe(
    Transcripts* out, int row, uint8_t* written, const Scripts* scripts, const uint8_t* raw,
    uint32_t size
) except -1 nogil:
    """Write one row at `written`, and return the number of the script that is to read it."""
    cdef const uint32_t* readings = scripts.readings
    cdef uint32_t reading, at = 0, count = 0, seen = 0
    cdef Decoded found
    while at < size:
        found = decode(raw + at, size - at)
        at += found.size
        reading = readings[found.point] if found.point < READINGS else IRREGULAR | WIDE
        if unlikely(reading == 0):
            reading = learn_reading(scripts, found.point)
        written[count] = reading
        count += reading & WRITTEN != 0
        seen |= reading
    cdef uint32_t numbers = seen >> NUMBERS_AT & ~1u
    cdef int number = trailing_zeros(numbers) if numbers else 1
    cdef bint has_unread = seen >> NUMBERS_AT & 1  # letters that no scorer reads, such as Han
    cdef bint is_mixed = numbers & (numbers - 1) or has_unread and numbers and number <= scripts.own
    out.is_wide[row], out.has_signs[row] = seen & WIDE != 0, seen & SIGN != 0
    if is_mixed or seen & IRREGULAR:
        number = choose_script(out.finding + row, scripts, raw, size)
        count = write_characters(written, NULL, &scripts.each[number - 1], raw, size)
    elif has_unread and not numbers:
        out.finding[row] = MOSTLY_FOREIGN
    out.text[row], out.size[row] = written, count
    return number


cdef inline bint is_ascii(const uint8_t* text, uint32_t size) noexcept nogil:
    if unlikely(size > 32):
        return not any_between(text, size, 0x80, 0xFF)
    return not high_bits32(text) & low_bits(size)


cdef inline int transcribe_rows(
    Transcripts* out, uint8_t* readers, const Rows* rows, const Scripts* scripts
) except -1 nogil:
    """Take the rows whose reader is 1, and put the number of each one's script in its place."""
    cdef uint32_t chosen[ROOM]
    cdef uint8_t* written = out.written
    cdef const uint8_t* raw
    cdef uint32_t row, size
    cdef bint latin_first = scripts.each[0].latin
    cdef int i
    memset(out.finding, NO_FINDING, unbounded(ROOM))
    memset(out.is_wide, False, unbounded(ROOM))
    memset(out.has_signs, False, unbounded(ROOM))
    for i in range(rows_between(chosen, readers, rows.count, 1, 1)):
        row = chosen[i]
        raw, size = rows.raw + rows.given.start[row], rows.given.size[row]
        out.text[row], out.size[row] = raw, size
        if not (latin_first and is_ascii(raw, size)):
            readers[row] = transcribe(out, row, written, scripts, raw, size)
            written += out.size[row]
    return 0
