"""A document's row: all its tokens, those of each verdict from WORD on, and then these."""

from junk.verdict cimport NO_LETTERS


cdef enum:
    CHARACTERS = NO_LETTERS + 1  # of the tokens, each with one space
    ERRORS = CHARACTERS + 1  # expected, in ERROR_STEPS
    REPEATED = ERRORS + 1
    COUNTS = REPEATED + 1
