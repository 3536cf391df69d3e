"""Letters of one script that pose as another's, as a Cyrillic a does in "paypal"."""

from libc.stdint cimport uint8_t, uint32_t, uint64_t

from support.utf8 cimport Decoded, decode
from text.characters cimport (
    CASED, LETTER, LOOKALIKE, MARK, UPPER, character, flags, normal_size, script
)


# Which scripts the current run of letters uses.
cdef struct ScriptMix:
    uint32_t own  # letters of the scorer's script, if that has capitals
    uint32_t foreign
    uint32_t lookalikes  # among the foreign
    uint32_t trail  # for each of the last letters, two bits: OWN_SMALL, FOREIGN_CASED or 0
    bint enclosed  # a foreign letter has stood between two of the script's own small ones

cdef enum:
    OWN_SMALL = 1
    FOREIGN_CASED = 2
    ENCLOSED = OWN_SMALL << 4 | FOREIGN_CASED << 2 | OWN_SMALL


cdef inline void add_letter(ScriptMix* mix, uint32_t traits, bint own) noexcept nogil:
    cdef bint cased = traits & CASED != 0
    mix.own += own and cased
    mix.foreign += not own
    mix.lookalikes += not own and traits & LOOKALIKE != 0
    mix.trail <<= 2
    mix.trail |= cased * (OWN_SMALL * (not traits & UPPER) if own else FOREIGN_CASED)
    mix.enclosed |= mix.trail & 63 == ENCLOSED


cdef inline bint is_disguise(const ScriptMix* mix) noexcept nogil:
    """Brands and units mix scripts too, so foreign letters must be enclosed or all look-alikes."""
    return mix.enclosed or mix.own and mix.foreign and mix.lookalikes == mix.foreign


cdef inline int is_disguised(
    const uint8_t* raw, uint32_t size, const uint8_t* numbers, uint8_t own
) except -1 nogil:
    """Whether a word of the string is. Its script is the one whose number in `numbers` is `own`."""
    cdef ScriptMix mix = ScriptMix(0, 0, 0, 0, False)
    cdef uint32_t at = 0
    cdef uint64_t entry
    cdef Decoded found
    while at < size:
        found = decode(raw + at, size - at)
        at += found.size
        entry = character(found.point)
        if flags(entry) & LETTER:
            add_letter(&mix, flags(entry), numbers[script(entry)] == own)
        elif normal_size(entry) and not flags(entry) & MARK:
            if is_disguise(&mix):
                return True
            mix = ScriptMix(0, 0, 0, 0, False)
    return is_disguise(&mix)
