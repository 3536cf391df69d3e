"""A language's rules for a string that stands alone, as in `predict`: l'homme is a word too."""

from libc.stdint cimport uint8_t, uint32_t

from dictionary.evidence cimport ACCEPTED, DENIED
from documents.words.lexicon cimport Lexicon, holds_whole_words
from documents.words.variants cimport given_row, normal_row, rate_variants
from input.rows cimport Rows
from support.block cimport ROOM, rounded, rows_between
from text.normalise cimport Words


cdef inline int accept_variants(
    uint8_t* evidence, const Lexicon* lexicon, const Words* words, const Rows* given
) except -1 nogil:
    """Give each rejected row that is a variant of a word the evidence of that word."""
    cdef uint8_t rejected[ROOM]
    cdef uint32_t rows[ROOM]
    cdef Py_ssize_t i, row
    for i in range(rounded(words.count, 64)):
        rejected[i] = (evidence[i] < DENIED) & ~evidence[i]
    for i in range(rows_between(rows, rejected, words.count, 1, 1)):
        row = rows[i]
        if not rate_variants(lexicon, normal_row(words, row), given_row(given, row)):
            continue
        if holds_whole_words(lexicon.dictionary) or not lexicon.single.found.evidence[0] & 1:
            evidence[row] = ACCEPTED
        else:
            evidence[row] = lexicon.single.found.evidence[0]  # the last lookup's, with its grade
    return 0
