"""One byte that sums up all that the dictionary found for a string. Odd codes accept."""

cdef enum:
    REJECTED = 0
    ACCEPTED = 1
    FIRST_GRADE = 2  # from here, 2 * grade + whether the filter matched
    DENIED = 250
    IMPOSSIBLE = 252
    NO_VALUE = 254
    LISTED = 255
