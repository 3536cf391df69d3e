"""JudgedTokens tokens to their document's row. Every column is a sum, so pieces add up."""

from libc.stdint cimport int32_t, int64_t, uint32_t, uint64_t
from libc.string cimport memset

from documents.columns cimport CHARACTERS, ERRORS, REPEATED
from documents.judge cimport JudgedTokens
from documents.tokens.marks cimport LONE_SIGNS, STRAY_SIGNS, Marks, bitmap
from documents.words.kinds cimport KINDS
from documents.words.rules cimport TextRules
from junk.verdict cimport NO_LETTERS, WORD
from support.simd cimport bytes_between, low_bits, popcount, unlikely


cdef enum:
    RUN = 4  # a repeat is at least this many tokens in a row that came before
    MEMORY_BITS = 15

# The runs seen so far. A new run takes an old one's slot, so distant runs are forgotten.
cdef struct Repeats:
    uint32_t seen[1 << MEMORY_BITS]
    uint32_t document  # is mixed into the entries, so that they need no clearing between documents
    uint64_t run  # a rolling hash of the last RUN tokens
    Py_ssize_t fresh  # the tokens since the last repeated one


cdef inline void forget_all(Repeats* repeats) noexcept nogil:
    memset(repeats, 0, sizeof(Repeats))


cdef inline void forget_document(Repeats* repeats) noexcept nogil:
    repeats.document += 0x9E3779B9u
    repeats.run = repeats.fresh = 0


cdef inline void tally(
    int64_t* row, Repeats* repeats, const int64_t* costs, const JudgedTokens* judged,
    Py_ssize_t first, Py_ssize_t end,
) noexcept nogil:
    cdef uint64_t inside, run = repeats.run
    cdef int64_t cost = 0
    cdef uint32_t slot, entry, document = repeats.document
    cdef Py_ssize_t at, repeated = 0, last_repeated = first - 1 - repeats.fresh
    cdef int verdict
    row[0] += end - first
    for at in range(first, end, 64):
        inside = low_bits(end - at)
        for verdict in range(WORD, NO_LETTERS + 1):
            row[verdict] += popcount(bytes_between(judged.verdicts + at, verdict, verdict) & inside)
    for at in range(first, end):  # one loop, so that the costs are added while the memory is read
        cost += costs[KINDS * <size_t>judged.lengths[at] + judged.kinds[at]]
        run = (run << 64 // RUN) + judged.hashes[at]
        slot, entry = run >> 64 - MEMORY_BITS, (run >> 32 - MEMORY_BITS) ^ document
        if unlikely(repeats.seen[slot] == entry):
            repeated += min(at - last_repeated, RUN)
            last_repeated = at
        repeats.seen[slot] = entry
    repeats.run, repeats.fresh = run, end - 1 - last_repeated
    row[CHARACTERS] += (cost - <int32_t>cost) >> 32
    row[ERRORS] += <int32_t>cost
    row[REPEATED] += repeated


cdef inline void tally_marks(
    int64_t* row, const TextRules* rules, const Marks* marks, uint32_t start, uint32_t end
) noexcept nogil:
    cdef uint64_t inside
    while start < end:
        inside = low_bits(end - start) << (start & 63)
        row[ERRORS] += (
            rules.stray_sign_errors * popcount(bitmap(marks, STRAY_SIGNS)[start >> 6] & inside)
            + rules.lone_sign_errors * popcount(bitmap(marks, LONE_SIGNS)[start >> 6] & inside)
        )
        start = (start | 63) + 1
