"""One byte that sums up all that the dictionary found for a string. Odd codes accept."""

cdef enum:
    REJECTED = 0
    ACCEPTED = 1
    FIRST_GRADE = 2  # from here, 2 * grade + whether the filter matched
    DENIED = 250  # in the exact set of denied strings
    IMPOSSIBLE = 252  # empty, too long or not UTF-8
    NO_VALUE = 254  # a missing value
    LISTED = 255  # in the exact set of added words
