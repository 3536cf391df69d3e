"""What kinds of character a string holds: case, script, digits and separators."""

from libc.stdint cimport uint8_t, uint32_t, uint64_t
from libc.string cimport memcpy

from input.rows cimport Rows
from junk.compound cimport CAPITAL, LOWER, NUMBER, SEPARATOR, Junk
from support.simd cimport bytes_between, low_bits, map_ascii, popcount
from support.utf8 cimport Decoded, decode
from text.characters cimport (
    DIGIT, LETTER, MARK, UPPER, base_letter, character, flags, normal_size, script
)
from text.normalise cimport Words
from text.symbols cimport OTHER, Symbols


cdef struct Composition:
    uint32_t own  # letters of the model's scripts
    uint32_t foreign
    uint32_t capitals
    uint32_t breaks  # characters that are no letter or apostrophe
    bint mixed  # a foreign letter touches one of the model's own
    bint accented


cdef inline Composition survey_ascii(
    uint8_t* kinds, const uint8_t* raw, uint32_t size, const Junk* junk
) noexcept nogil:
    cdef Composition mix = Composition(0, 0, 0, 0, False, False)
    cdef uint32_t base
    cdef uint64_t inside, capitals, letters
    for base in range(0, size, 64):
        inside = low_bits(size - base)
        capitals = bytes_between(raw + base, c"A", c"Z") & inside
        letters = bytes_between(raw + base, c"a", c"z") & inside | capitals
        mix.own += popcount(letters)
        mix.capitals += popcount(capitals)
        mix.breaks += popcount(inside & ~letters & ~bytes_between(raw + base, 39, 39))
        memcpy(kinds + base, raw + base, 64)
        map_ascii(kinds + base, junk.kinds)
    if not junk.alphabet.latin:
        mix.own, mix.foreign = 0, mix.own
    return mix


cdef inline int survey_wide(
    Composition* mix, uint8_t* kinds, const Rows* rows, const Words* words, const Symbols* symbols,
    const Junk* junk, int j
) except -1 nogil:
    """Read the normal form. Its letters take their case from the raw string's, in step."""
    cdef uint32_t row = symbols.picked[j], k, at = 0, raw_at = 0, owed = 0
    cdef uint32_t size = words.word.size[row], raw_size = rows.given.size[row]
    cdef const uint8_t* text = words.text + words.word.start[row]
    cdef const uint8_t* raw = rows.raw + rows.given.start[row]
    cdef uint64_t entry, source = 0
    cdef int side, last_side = 0
    cdef Decoded found
    mix[0] = Composition(0, 0, 0, 0, False, False)
    for k in range(symbols.ranges.size[j]):
        found = decode(text + at, size - at)
        at += found.size
        entry = character(found.point)
        if flags(entry) & MARK:
            kinds[k] = SEPARATOR
            if k and symbols.data[symbols.ranges.start[j] + k] != OTHER:
                kinds[k] = kinds[k - 1]
            continue
        if not flags(entry) & LETTER:
            kinds[k] = NUMBER if flags(entry) & DIGIT else SEPARATOR
            mix.breaks += found.point != 39
            last_side = 0
            continue
        mix.accented |= found.size > 1 and base_letter(entry) != 0
        while owed == 0 and raw_at < raw_size:
            found = decode(raw + raw_at, raw_size - raw_at)
            raw_at += found.size
            source = character(found.point)
            if flags(source) & LETTER:  # a ligature stands for several ASCII letters
                owed = normal_size(source) if <uint8_t>source < 0x80 else 1
        owed -= owed > 0
        side = 1 if junk.alphabet.own_script[script(entry)] else -1
        mix.mixed |= side == -last_side
        last_side = side
        if side < 0:
            mix.foreign += 1
            kinds[k] = SEPARATOR
        else:
            mix.own += 1
            kinds[k] = CAPITAL if flags(source) & UPPER else LOWER
            mix.capitals += kinds[k] == CAPITAL
    return 0
