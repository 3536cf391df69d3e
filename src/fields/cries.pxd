"""Laughter and stretched words, which people mean although they repeat. Text is in normal form."""

from libc.stdint cimport uint8_t, uint32_t, uint64_t
from libc.string cimport memcpy

from documents.faults.loops cimport repeats_until
from documents.markup.reading cimport ALPHANUMERIC, WIDE, is_a
from documents.words.rules cimport among
from documents.words.variants cimport Piece, places_of
from fields.rules cimport FieldRules
from support.simd cimport low_bits
from support.utf8 cimport Decoded, decode


cdef enum:
    LONGEST_CRY = 24  # letters; more is a key that was held down, or pasted
    SHORTEST_STRETCH = 3  # words have double letters
    LONGEST_STRETCH = 10
    MOST_STRETCHES = 2  # mash has more
    RUN_UP = 2  # letters that may come before a laugh, as in "muahaha"
    SHORTEST_RUN_UP_LAUGH = 7  # bytes in all; mash has shorter ones by chance


cdef inline bint is_laughter(const FieldRules* rules, Piece text) noexcept nogil:
    """Whether its letters are just those of one laugh. If that has two, none comes thrice in a row.

    Spaces and punctuation are passed over.
    """
    cdef uint32_t at = 0, first = 0, other = 0, last = 0, run = 0, longest_run = 0, letters = 0
    cdef Decoded found
    while at < text.size:
        found = decode(text.text + at, text.size - at)
        at += found.size
        if not is_a(text.text[at - 1], ALPHANUMERIC | WIDE):
            continue
        first = first or found.point
        if found.point != first:
            other = other or found.point
        letters += 1
        if found.point not in (first, other) or letters > LONGEST_CRY:
            return False
        run, last = run * (found.point == last) + 1, found.point
        longest_run = max(longest_run, run)
    if other and longest_run >= SHORTEST_STRETCH:
        return False
    cdef uint64_t pair = <uint64_t>max(first, other) << 32 | min(first, other)
    return among(&rules.laughs, <uint8_t*>&pair, sizeof(pair))


cdef inline bint ends_in_laughter(const FieldRules* rules, Piece word) noexcept nogil:
    if word.size < SHORTEST_RUN_UP_LAUGH or places_of(word, c"a", c"z") != low_bits(word.size):
        return False
    return is_laughter(rules, Piece(word.text + RUN_UP, word.size - RUN_UP))


cdef inline uint32_t unstretch(uint8_t* out, Piece word, uint32_t kept) noexcept nogil:
    """Write the word with so many letters of each stretch, and return its size; 0 if it has none.

    People stretch a word's first letter only in a cry, as in "aaah" and "oooh".
    """
    cdef uint32_t width, run, at = 0, size = 0, stretches = 0, letters = 0
    while at < word.size:
        width = decode(word.text + at, word.size - at).size
        run = (repeats_until(word.text, at + width, word.size, width) - at) // width
        if run >= SHORTEST_STRETCH:
            if run > LONGEST_STRETCH:
                return 0
            if at == 0 and (run == word.size or word.text[word.size - 1] != c"h"):
                return 0
            stretches += 1
        memcpy(out + size, word.text + at, width * run)
        size += width * (kept if run >= SHORTEST_STRETCH else run)
        at, letters = at + run * width, letters + run
    return size if 0 < stretches <= MOST_STRETCHES and letters <= LONGEST_CRY else 0
