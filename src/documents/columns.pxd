"""The columns of a document's counts: 0 is all tokens, and a verdict's number its own tokens."""

from junk.verdict cimport NO_LETTERS


cdef enum:
    CHARACTERS = NO_LETTERS + 1  # of the tokens, each with one space
    ERRORS  # expected, in ERROR_STEPS

    # Shares of ERRORS, by cause.
    ENCODING_ERRORS
    DEBRIS_ERRORS  # hashes, base64 and stray signs
    SPACING_ERRORS
    FOREIGN_ERRORS
    SPACED_SIGN_ERRORS  # punctuation between spaces

    SPACED_STOPS  # positive if the text has a space before its stops throughout
    RUN_TOGETHER  # characters of the unknown tokens that are very long
    FOREIGN_WORDS  # unknown tokens that are common words of another language

    # Characters of the text as it was given.
    ALL_CHARACTERS
    PASSED_OVER
    LOOPED
    MOJIBAKE  # each is what one character became

    REPEATED
    COUNTS
