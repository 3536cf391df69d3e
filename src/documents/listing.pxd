"""Judged tokens to arrays that grow: every token's place, or the text of the unknown ones."""

from cpython.ref cimport PyObject
from libc.stdint cimport int64_t, uint8_t, uint32_t
from libc.string cimport memcpy

from documents.judge cimport JudgedTokens
from documents.prose cimport Continuations, continuations_before
from documents.tokens.fold cimport read_tokens
from documents.tokens.tokenise cimport Tokens
from junk.verdict cimport OTHER_SCRIPT, PLAUSIBLE
from support.block cimport ROOM, ROWS, rows_between
from support.buffers cimport address
from text.normalise cimport Words


# The columns of a listing of places. A listing of text has just one column, of bytes.
cdef enum:
    STARTS
    ENDS
    VERDICTS
    KINDS_FOUND
    PLACE_COLUMNS

# `owner` is a scanning.tokens.Columns.
cdef struct Listing:
    PyObject* owner
    uint8_t* columns[PLACE_COLUMNS]
    bint of_places
    Py_ssize_t count
    Py_ssize_t capacity


cdef inline int grow(Listing* listing, Py_ssize_t needed) except -1 with gil:
    """Tell the owner how many rows are filled, and have it make room for `needed` in all.

    The pointers into its arrays hold until the next call.
    """
    owner = <object>listing.owner
    owner.count = listing.count
    cdef list arrays = owner.reserve(needed)
    listing.capacity = len(arrays[0])
    listing.of_places = len(arrays) == PLACE_COLUMNS
    for i, array in enumerate(arrays[:PLACE_COLUMNS]):
        size = max(needed, listing.capacity) * (8 if listing.of_places and i <= ENDS else 1)
        listing.columns[<int>i] = <uint8_t*>address(array, size, True)
    return 0


cdef inline int open_listing(Listing* listing, PyObject* owner) except -1 with gil:
    listing.owner, listing.count = owner, (<object>owner).count
    return grow(listing, listing.count)


cdef inline int make_room(Listing* listing, Py_ssize_t more) except -1 nogil:
    if listing.count + more > listing.capacity:
        grow(listing, listing.count + more)
    return 0


cdef inline uint32_t place(const Continuations* found, uint32_t at) noexcept nogil:
    """A place in the buffer in characters or, if `found` is NULL, in bytes."""
    if found == NULL:
        return at
    return at - continuations_before(found, at)


cdef inline int list_places(
    Listing* listing, const Tokens* tokens, const JudgedTokens* judged, Py_ssize_t first,
    Py_ssize_t count, const Continuations* wide, int64_t offset,
) except -1 nogil:
    make_room(listing, count)
    cdef int64_t* starts = <int64_t*>listing.columns[STARTS] + listing.count
    cdef int64_t* ends = <int64_t*>listing.columns[ENDS] + listing.count
    cdef const uint32_t* edges = tokens.edges + 2 * first
    cdef Py_ssize_t i
    if wide == NULL:  # this loop is vectorised
        for i in range(count):
            starts[i], ends[i] = offset + edges[2 * i], offset + edges[2 * i + 1]
    else:
        for i in range(count):
            starts[i] = offset + place(wide, edges[2 * i])
            ends[i] = offset + place(wide, edges[2 * i + 1])
    memcpy(listing.columns[VERDICTS] + listing.count, judged.verdicts + first, count)
    memcpy(listing.columns[KINDS_FOUND] + listing.count, judged.kinds + first, count)
    listing.count += count
    return 0


cdef inline void move_last_end(Listing* listing, int64_t end) noexcept nogil:
    (<int64_t*>listing.columns[ENDS])[listing.count - 1] = end


cdef inline int list_unknown(
    Listing* listing, Words* words, const Tokens* tokens, JudgedTokens* judged, Py_ssize_t first,
    Py_ssize_t end,
) except -1 nogil:
    """Append the normal form of each token that has letters and is no word, one to a line."""
    cdef uint32_t rows[ROOM]
    cdef Py_ssize_t i, size, count, block
    while first < end:
        block = min(end - first, ROWS)
        count = rows_between(rows, judged.verdicts + first, block, PLAUSIBLE, OTHER_SCRIPT)
        if count:
            read_tokens(words, &judged.rows, tokens, first, block)
        for i in range(count):
            size = words.word.size[rows[i]]
            make_room(listing, size + 1)
            memcpy(listing.columns[0] + listing.count, words.text + words.word.start[rows[i]], size)
            listing.columns[0][listing.count + size] = 10
            listing.count += size + 1
        first += block
    return 0
