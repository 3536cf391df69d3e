"""A part of a field, taken back from its codes to its text and to the dictionary."""

from libc.stdint cimport uint8_t, uint32_t
from libc.string cimport memcpy

from dictionary.evidence cimport LISTED
from dictionary.lookup cimport probe_filters
from dictionary.xxh3 cimport hash_key
from documents.words.kinds cimport UNKNOWN
from documents.words.lexicon cimport Lexicon, holds_whole_words, knows, rate_key
from documents.words.rules cimport SHORT
from documents.words.variants cimport Piece, given_row, normal_row
from fields.rules cimport FieldRules, is_listed_mash
from input.rows cimport Rows
from junk.codes cimport MOST_CODES
from junk.score cimport Scorer
from junk.transcripts cimport Script, write_characters
from junk.verdict cimport Verdicts
from support.block cimport LONGEST_KEY
from support.simd cimport add_between


# The stages that a field's parts go through again.
cdef struct Appeal:
    Verdicts* verdicts
    const Rows* rows
    Lexicon lexicon
    const FieldRules* rules
    const Script* script
    const Scorer* scorer
    bint may_have_stray_keys  # in the block
    int traced  # the picked row that `origins` is of, or -1
    uint32_t origins[MOST_CODES + 1]  # the place in the given row that each code came from
    uint8_t rewritten[MOST_CODES]


cdef inline const uint8_t* ascii_row(const Appeal* appeal, int picked) noexcept nogil:
    """A picked row as it was given, if that has a byte for each code; else NULL."""
    cdef const Verdicts* verdicts = appeal.verdicts
    cdef uint32_t row = verdicts.letters.picked[picked]
    cdef const uint8_t* given = given_row(appeal.rows, row).text
    return given if verdicts.is_plain or verdicts.transcripts.text[row] == given else NULL


cdef inline int trace_origins(Appeal* appeal, int picked) except -1 nogil:
    cdef Piece given = given_row(appeal.rows, appeal.verdicts.letters.picked[picked])
    if appeal.traced != picked:
        write_characters(appeal.rewritten, appeal.origins, appeal.script, given.text, given.size)
        appeal.traced = picked
    return 0


cdef inline int normal_part(
    uint8_t* out, Appeal* appeal, int picked, uint32_t start, uint32_t end
) except -1 nogil:
    """Write the normal form of some codes of a picked row. Return its size; 0 if over a key's."""
    cdef const Verdicts* verdicts = appeal.verdicts
    cdef uint32_t at, row = verdicts.letters.picked[picked]
    cdef uint32_t first = verdicts.letters.ranges.start[picked]
    cdef Piece given = given_row(appeal.rows, row)
    start, end = start - first, end - first
    if end - start > LONGEST_KEY:
        return 0
    if ascii_row(appeal, picked) != NULL:
        for at in range(0, end - start, 64):
            add_between(out + at, given.text + start + at, c"A", c"Z", c"a" - c"A")
        return end - start
    trace_origins(appeal, picked)
    start, end = appeal.origins[start], appeal.origins[end]
    knows(&appeal.lexicon, given.text + start, end - start)
    cdef Piece normal = normal_row(&appeal.lexicon.single.words, 0)
    if normal.size > LONGEST_KEY:
        return 0
    memcpy(out, normal.text, normal.size)
    return normal.size


cdef inline int rate_word(const Appeal* appeal, Piece word) except -1 nogil:
    """Its tier as in running text, or UNKNOWN if that says nothing of whether it was meant.

    Most parts that come here are no words, so the filter is asked before the tiers are.
    """
    cdef const Lexicon* lexicon = &appeal.lexicon
    cdef uint8_t evidence
    cdef bint by_chance = False
    if holds_whole_words(lexicon.dictionary):
        evidence = probe_filters(
            lexicon.dictionary, hash_key(word.text, word.size), word.text, word.size
        )
    else:
        knows(lexicon, word.text, word.size)
        evidence = lexicon.single.found.evidence[0]
        by_chance = word.size <= SHORT  # a model on a budget accepts most short strings
    if not evidence & 1 or evidence != LISTED and (by_chance or is_listed_mash(appeal.rules, word)):
        return UNKNOWN
    return rate_key(lexicon, word.text, word.size)
