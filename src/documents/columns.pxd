"""The columns of a document's counts: 0 is all tokens, and a verdict's number its own tokens."""

from junk.verdict cimport NO_LETTERS


cdef enum:
    CHARACTERS = NO_LETTERS + 1  # of the tokens, each with one space
    ERRORS = CHARACTERS + 1  # expected, in ERROR_STEPS
    REPEATED = ERRORS + 1
    COUNTS = REPEATED + 1
