"""A document's quality, and the reason for it, from its row of counts."""

from libc.stdint cimport int64_t

from documents.columns cimport (
    ALL_CHARACTERS, CHARACTERS, DEBRIS_ERRORS, ENCODING_ERRORS, ERRORS, FOREIGN_ERRORS,
    FOREIGN_WORDS, LOOPED, MOJIBAKE, RUN_TOGETHER, SPACED_SIGN_ERRORS, SPACED_STOPS,
    SPACING_ERRORS,
)
from documents.words.kinds cimport ERROR_STEPS
from junk.reasons cimport (
    ENCODING, GIBBERISH, NO_REASON, NO_TEXT, OTHER_LANGUAGE, REPETITION, SPACING, UNKNOWN_WORDS,
    Reason,
)
from junk.verdict cimport JUNK, NO_LETTERS, WORD


cdef enum:
    # One garbled character in so many halves quality. Two on a page then lose it, since they show
    # that all of it was decoded wrongly, while a book may quote a few.
    MOJIBAKE_SPAN = 500

    WORD_LENGTH = 6  # characters, with its space

    # Per cent. The guide's strictest and mildest thresholds.
    GOOD = 90
    LOST = 70

# Quality is the product of these.
cdef struct Factors:
    double words
    double encoding
    double loops


cdef inline bint has_letters(const int64_t* row) noexcept nogil:
    return row[0] > row[NO_LETTERS]


cdef inline int64_t spacing_correction(const int64_t* row) noexcept nogil:
    """The errors to add for what only the whole text shows.

    A space before punctuation is no error if it is there throughout. One very long unknown token
    may be a rare word, but a text that is mostly such has lost its spaces.
    """
    cdef int64_t lost_spaces = 0
    if 2 * row[RUN_TOGETHER] > row[CHARACTERS]:
        lost_spaces = row[RUN_TOGETHER] // WORD_LENGTH
    return ERROR_STEPS * lost_spaces - (row[SPACED_SIGN_ERRORS] if row[SPACED_STOPS] > 0 else 0)


cdef inline Factors factors_of(const int64_t* row) noexcept nogil:
    """That of words is the chance that five characters in a row, about a word, are all right."""
    cdef double right = 0, size = max(row[ALL_CHARACTERS], 1)
    cdef double errors = row[ERRORS] + spacing_correction(row)
    if has_letters(row):
        right = 1 - errors / (<double>ERROR_STEPS * row[CHARACTERS])
        right = min(max(right, 0), 1)  # a text that is cleaner than usual has errors under 0
    return Factors(
        right * right * right * right * right,
        size / (size + <double>MOJIBAKE_SPAN * row[MOJIBAKE]),
        max(1 - row[LOOPED] / size, 0),
    )


cdef inline Reason cause_of_unknown_words(const int64_t* row) noexcept nogil:
    """Misreadings seldom make another language's commonest words, and among many, some are junk.

    With a tenth of its letters replaced, English has one junk token in 11 unknown ones. Clean
    German or Italian under `en` has under one in 60. Long lists hold most of a neighbour's
    commonest words, so each that is left unknown counts for half of those 60.
    """
    cdef int64_t lettered = row[0] - row[NO_LETTERS], unknown = lettered - row[WORD]
    cdef bint is_readable = 60 * (row[JUNK] + 1) <= unknown + 30 * row[FOREIGN_WORDS]
    if 4 * unknown >= lettered and (is_readable or 12 * row[FOREIGN_WORDS] >= unknown):
        return OTHER_LANGUAGE
    return GIBBERISH if 3 * row[JUNK] > 2 * lettered else UNKNOWN_WORDS


cdef inline Reason reason_of(const int64_t* row, Factors factors) noexcept nogil:
    """Mojibake and loops make other errors too, so either is the reason if it loses a page."""
    cdef double worst = min(factors.encoding, factors.loops)
    if <float>(factors.words * factors.encoding * factors.loops) >= <float>(GOOD / 100.0):
        return NO_REASON
    if worst < LOST / 100.0 or worst < factors.words:
        return ENCODING if factors.encoding < factors.loops else REPETITION
    if not has_letters(row):
        return NO_TEXT
    cdef int64_t errors[<int>NO_TEXT]
    cdef int reason, largest = UNKNOWN_WORDS
    for reason in range(<int>NO_TEXT):
        errors[reason] = 0
    errors[<int>ENCODING] = row[ENCODING_ERRORS]
    errors[<int>GIBBERISH] = row[DEBRIS_ERRORS]
    errors[<int>SPACING] = row[SPACING_ERRORS] + row[SPACED_SIGN_ERRORS] + spacing_correction(row)
    errors[<int>OTHER_LANGUAGE] = row[FOREIGN_ERRORS]
    errors[<int>cause_of_unknown_words(row)] += row[ERRORS] - (
        row[ENCODING_ERRORS] + row[DEBRIS_ERRORS] + row[SPACING_ERRORS] + row[FOREIGN_ERRORS]
        + row[SPACED_SIGN_ERRORS]
    )
    for reason in range(<int>GIBBERISH, <int>NO_TEXT):
        largest = reason if errors[reason] > errors[largest] else largest
    return <Reason>largest
