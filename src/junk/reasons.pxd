"""Why a field is junk, or what cost a document most. Users store these numbers."""

cdef enum Reason:
    NO_REASON = 0
    GIBBERISH = 1
    REPETITION = 2
    ENCODING = 3
    PLACEHOLDER = 4
    LOOK_ALIKE = 5
    ON_DENY_LIST = 6
    UNKNOWN_WORDS = 7
    SPACING = 8
    OTHER_LANGUAGE = 9
    NO_TEXT = 10
