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

    # Unlisted tokens are UNLISTED + LIKELIHOODS * spelling + likelihood, but for those below.
    UNLISTED = 16
    LIKELIHOODS = 4  # bands of the junk score

    # A word of another language that clean prose quotes: English that the model's list holds only
    # for that reason, or a Latin word among another script.
    QUOTED = 32
    QUOTED_NAME = 33  # one with a capital

    # An unlisted token that is spelled like the list's words is FAMILIAR + UNSEEN_BANDS * spelling
    # + its unseen sequences, if it is SMALL or CAPITALISED. See sequences.pxd.
    FAMILIAR = 34
    UNSEEN_BANDS = 3

    # A word cut from text without spaces is SEGMENT + 2 * doubt, + 1 if it follows a fragment: a
    # segment that is unlisted or has one character. Damage leaves fragments side by side.
    SEGMENT = 40
    KINDS = 62

# A segment's doubt. From 0 to 7, it grows with how much more often its characters would meet by
# chance than its word is used. A character that is common within words and rare alone has much.
cdef enum:
    UNRATED_DOUBT = 8  # the model has no counts
    UNRATED_LETTERS_DOUBT = 9  # the same in an alphabet such as Thai, whose words are longer
    UNLISTED_DOUBT = 10

# Spellings.
cdef enum:
    SMALL = 0
    CAPITALISED = 1
    CAPITALS = 2
    WITH_DIGITS = 3

cdef enum:
    LENGTHS = 256  # longer tokens are treated alike
    ERROR_STEPS = 1024  # expected errors are whole numbers of such fractions
