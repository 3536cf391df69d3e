"""The kinds of token. Each kind, at each length, has its own expected number of errors."""

cdef enum:
    UNKNOWN = 0  # only while a token is being judged

    # Words. The tiers of commonness run from RARE to just under UNRATED.
    RARE = 1
    UNRATED = 7  # the model does not say how common it is
    RARE_NAME = 8  # a RARE word with a capital
    COMPOUND = 9

    # Tokens whose shape gives their verdict. A token with two shapes takes the higher number.
    INITIALS = 10
    NUMBER = 11
    ADDRESS = 12
    SPACED_OUT = 13  # a letter of "t h e"
    BROKEN = 14  # a placeholder, a hash, base64, or a token with an unreadable character

    FOREIGN = 15  # of another script

    # The rest are UNLISTED + LIKELIHOODS * spelling + likelihood.
    UNLISTED = 16
    LIKELIHOODS = 4  # bands of the junk score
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
