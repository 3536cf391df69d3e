"""Raw strings to the codes that the junk score reads: a symbol and a class for each character.

The picked rows are laid end to end, each followed by a boundary. White space, punctuation and the
letters of other scripts are boundaries too, and cut a row into parts.
"""

from libc.stdint cimport uint8_t, uint32_t, uint64_t
from libc.string cimport memcpy, memset

from input.rows cimport Rows
from support.block cimport RAW_BYTES, ROOM, SLACK, Ranges, any_between, ranges_from
from support.simd cimport bytes_between, high_bits32, low_bits, map_ascii, pad32, popcount, unlikely
from support.utf8 cimport REPLACEMENT, Decoded, decode
from text.characters cimport (
    CASED,
    DIGIT,
    LETTER,
    LOOKALIKE,
    MARK,
    UPPER,
    base_letter,
    character,
    flags,
    normal_size,
    script,
)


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

# Findings: facts about a row that settle its verdict, whatever its score.
cdef enum:
    NO_FINDING = 0
    MOSTLY_FOREIGN = 1
    DISGUISED = 2  # a letter of another script stands in for one that looks the same
    NOT_UTF8 = 3
    LETTERLESS = 4
    ON_DENY_LIST = 5

# How one of the model's scripts is read.
cdef struct Script:
    const uint8_t* ascii  # for map_ascii
    const uint8_t* symbol_at  # by code point, up to `points`; 0 if absent
    uint32_t points
    const uint8_t* numbers  # by Unicode script: the number of the model's Script for it, or 0
    uint8_t number
    bint latin

cdef struct Letters:
    uint8_t codes[MOST_CODES + 2 * SLACK]
    uint32_t picked[ROOM]  # which rows to take
    Ranges ranges  # of each picked row in `codes`
    uint8_t findings[ROOM]
    int count
    uint32_t end
    bint rows_are_parts  # whether each row is exactly one part
    uint64_t in_part[CODE_WORDS]  # a bit for each code that is no edge
    uint64_t row_ends[CODE_WORDS]

# Which scripts the current run of letters uses, to find look-alike letters.
cdef struct ScriptMix:
    uint32_t own  # letters of the scorer's script
    uint32_t foreign
    uint32_t lookalikes  # among the foreign
    uint32_t trail  # for each of the last letters, two bits: OWN_SMALL, FOREIGN_CASED or 0
    bint enclosed  # a foreign letter has stood between two of the script's own small ones

cdef enum:
    OWN_SMALL = 1
    FOREIGN_CASED = 2
    ENCLOSED = OWN_SMALL << 4 | FOREIGN_CASED << 2 | OWN_SMALL


cdef inline void add_letter(ScriptMix* mix, uint32_t traits, bint own) noexcept nogil:
    mix.own += own
    mix.foreign += not own
    mix.lookalikes += not own and traits & LOOKALIKE != 0
    mix.trail <<= 2
    mix.trail |= OWN_SMALL * (not traits & UPPER) if own else FOREIGN_CASED * (traits & CASED != 0)
    mix.enclosed |= mix.trail & 63 == ENCLOSED


cdef inline bint is_disguised(const ScriptMix* mix) noexcept nogil:
    """Brands and units mix scripts too, so foreign letters must be enclosed or all look-alikes."""
    return mix.enclosed or mix.own and mix.foreign and mix.lookalikes == mix.foreign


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


cdef inline Py_ssize_t write_wide(
    uint8_t* out, uint8_t* finding, uint32_t* origins, const Script* own, const uint8_t* raw,
    uint32_t size
) except -1 nogil:
    """Write a row of any characters for the ASCII map, and return its length.

    `origins` is NULL, or gets the place in `raw` that each code came from.
    """
    cdef uint32_t k, traits, written, at = 0, count = 0
    cdef int surplus = 0  # of foreign letters over the model's
    cdef bint disguised = False, invalid = False
    cdef ScriptMix mix = ScriptMix(0, 0, 0, 0, False)
    cdef uint64_t entry
    cdef Decoded found
    while at < size:
        found = decode(raw + at, size - at)
        invalid |= found.point == REPLACEMENT and found.size == 1
        entry = character(found.point)
        traits = flags(entry)
        written = write_character(out + count, own, found.point, entry)
        if traits & LETTER:
            add_letter(&mix, traits, own.numbers[script(entry)] == own.number)
            surplus += -1 if own.numbers[script(entry)] else 1
        elif written and not traits & MARK:
            disguised |= is_disguised(&mix)
            mix = ScriptMix(0, 0, 0, 0, False)
        if unlikely(origins != NULL):
            for k in range(written):
                origins[count + k] = at
        at += found.size
        count += written
    if invalid:
        finding[0] = NOT_UTF8
    elif disguised or is_disguised(&mix):
        finding[0] = DISGUISED
    elif surplus > 0:
        finding[0] = MOSTLY_FOREIGN
    return count


cdef inline Py_ssize_t copy_raw_rows(
    Letters* letters, const Rows* rows, const Script* own, bint all_plain
) except -1 nogil:
    """Lay out the picked rows for the ASCII map, and return where they end.

    `all_plain` promises ASCII rows and a Latin script.
    """
    cdef uint8_t* codes = letters.codes
    cdef const uint8_t* text = rows.raw
    cdef const uint8_t* raw
    cdef size_t row, size, at = 0
    cdef bint latin = own.latin
    cdef uint32_t starts[ROOM]
    cdef Py_ssize_t j, count = letters.count
    for j in range(count):
        row = letters.picked[j]
        raw, size = text + rows.given.start[row], rows.given.size[row]
        pad32(codes + at, raw, size & 63)
        if unlikely(
            size > 31 or not all_plain and (not latin or high_bits32(raw) & (1ULL << size) - 1)
        ):
            if all_plain or latin and not any_between(raw, size, 0x80, 0xFF):
                memcpy(codes + at, raw, size)
            else:
                size = write_wide(codes + at, letters.findings + j, NULL, own, raw, size)
            codes[at + size] = CODED - EDGE
        starts[j] = at
        at += size + 1
    starts[count] = at
    ranges_from(&letters.ranges, starts, count)
    return at


cdef inline void map_codes(Letters* letters, const uint8_t* ascii) noexcept nogil:
    """Turn the bytes into codes, and find the parts and the rows that have no letter."""
    cdef Py_ssize_t base, place, end = letters.end, row = 0
    cdef uint64_t ends, starts, edges, others, reached, odd = 0, carry = 1
    cdef uint8_t* codes
    for base in range(0, end, 64):
        codes = letters.codes + base
        ends = bytes_between(codes, CODED - EDGE, CODED - EDGE)
        map_ascii(codes, ascii)
        edges = bytes_between(codes, EDGE, EDGE) | bytes_between(codes, JOINER, JOINER)
        letters.in_part[base >> 6], letters.row_ends[base >> 6] = ~edges, ends
        # A 1 that is added at a row's start is carried to its end, unless a letter stops it.
        others, starts = ~(ends | bytes_between(codes, SMALL, NUMBER - 1)), ends << 1 | carry
        reached = others + starts
        carry = ends >> 63 | (reached < others)
        reached &= ends & low_bits(end - base)
        odd |= edges & ~ends | reached & starts
        while unlikely(reached != 0):
            place = row + popcount(ends & ~reached & (reached - 1))
            letters.findings[place] = letters.findings[place] or LETTERLESS
            reached &= reached - 1
        row += popcount(ends)
    letters.rows_are_parts = not odd


cdef inline int lay_out(
    Letters* letters, const Rows* rows, const Script* own, bint ascii_only
) except -1 nogil:
    memset(letters.findings, NO_FINDING, ROOM)
    if ascii_only and own.latin:  # a constant argument gives each case a loop of its own
        letters.end = copy_raw_rows(letters, rows, own, True)
    else:
        letters.end = copy_raw_rows(letters, rows, own, False)
    memset(letters.codes + letters.end, CODED - EDGE, SLACK)
    map_codes(letters, own.ascii)
    return 0


cdef inline bint is_letter(uint8_t code) noexcept nogil:
    return <uint8_t>(code - SMALL) < NUMBER - SMALL
