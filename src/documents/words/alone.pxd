"""A language's rules for a string that stands alone, as in `predict`: l'homme is a word too."""

from libc.stdint cimport uint8_t, uint32_t

from dictionary.evidence cimport ACCEPTED, DENIED
from documents.words.lexicon cimport Lexicon, holds_whole_words
from documents.words.rules cimport TextRules
from documents.words.variants cimport (
    Piece, given_row, may_not_be_plain, normal_row, places_of, rate_variants
)
from input.rows cimport Rows
from support.block cimport ROOM, rounded, rows_between
from text.normalise cimport Words


cdef inline bint may_be_variant(const TextRules* rules, Piece normal, Piece given) noexcept nogil:
    """Most strings have no sign that a rule needs, and are passed over at little cost."""
    if rules.members.blocks or rules.endings.blocks or places_of(normal, 39, c"_"):
        return True
    if rules.dotless and places_of(given, c"I", c"I"):
        return True
    return rules.pointing and may_not_be_plain(normal)


cdef inline int accept_variants(
    uint8_t* evidence, const Lexicon* lexicon, const Words* words, const Rows* given
) except -1 nogil:
    """Give each rejected row that is a variant of a word the evidence of that word."""
    cdef uint8_t rejected[ROOM]
    cdef uint32_t rows[ROOM]
    cdef Py_ssize_t i, row
    cdef Piece normal, raw
    for i in range(rounded(words.count, 64)):
        rejected[i] = (evidence[i] < DENIED) & ~evidence[i]
    for i in range(rows_between(rows, rejected, words.count, 1, 1)):
        row = rows[i]
        normal, raw = normal_row(words, row), given_row(given, row)
        if not (may_be_variant(lexicon.rules, normal, raw) and rate_variants(lexicon, normal, raw)):
            continue
        if holds_whole_words(lexicon.dictionary) or not lexicon.single.found.evidence[0] & 1:
            evidence[row] = ACCEPTED
        else:
            evidence[row] = lexicon.single.found.evidence[0]  # the last lookup's, with its grade
    return 0
