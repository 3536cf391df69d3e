"""The kinds of token. Each kind, at each length, has its own expected number of errors."""

cdef enum:
    UNKNOWN = 0  # only while a token is being judged

    # Words. The tiers of commonness run from RARE to just under UNRATED.
    RARE = 1
    UNRATED = 7  # the model does not say how common it is
    RARE_NAME = 8
    COMPOUND = 9

    # Tokens whose shape gives their verdict. Where two shapes meet, the later one holds.
    INITIALS = 10
    NUMBER = 11
    ADDRESS = 12
    SHREDDED = 13
    BROKEN = 14

    FOREIGN = 15

    # The rest are UNLISTED + LIKELIHOODS * spelling + likelihood.
    UNLISTED = 16
    LIKELIHOODS = 4
    KINDS = 32

# Spellings.
cdef enum:
    SMALL = 0
    CAPITALISED = 1
    CAPITALS = 2
    WITH_DIGITS = 3

cdef enum:
    LENGTHS = 256  # longer tokens are treated alike
    ERROR_STEPS = 1024  # expected errors are whole numbers of such fractions
