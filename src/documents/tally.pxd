"""JudgedTokens tokens to their document's row. Every column is a sum, so pieces add up."""

from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t, uint64_t
from libc.string cimport memset

from documents.columns cimport (
    CHARACTERS, DEBRIS_ERRORS, ERRORS, REPEATED, SPACED_SIGN_ERRORS, SPACED_STOPS
)
from documents.faults.causes cimport tally_cause
from documents.judge cimport JudgedTokens
from documents.tokens.marks cimport (
    BLANK, LONE_SIGNS, STOPS, STRAY_SIGNS, Marks, bitmap, follows, precedes
)
from documents.tokens.tokenise cimport Tokens
from documents.words.kinds cimport KINDS
from documents.words.rules cimport TextRules
from junk.verdict cimport NO_LETTERS, OTHER_SCRIPT, PLAUSIBLE, WORD
from support.simd cimport bytes_among, bytes_between, low_bits, popcount, trailing_zeros, unlikely


cdef enum:
    RUN = 4  # a repeat is at least this many tokens in a row that came before
    MEMORY_BITS = 15

# A tokeniser puts a space before every stop, and ends no line within a sentence. In the lines of a
# printed page such spaces are misreadings. Abbreviations and headings make a few exceptions.
cdef enum:
    SPACED_STOPS_PER_EXCEPTION = 4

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
    int64_t* row, Repeats* repeats, const TextRules* rules, const Tokens* tokens,
    const JudgedTokens* judged, Py_ssize_t first, Py_ssize_t end,
) noexcept nogil:
    cdef const int64_t* costs = rules.costs
    cdef uint64_t inside, unknown, run = repeats.run
    cdef int64_t cost = 0
    cdef uint32_t slot, entry, document = repeats.document
    cdef Py_ssize_t at, repeated = 0, last_repeated = first - 1 - repeats.fresh
    cdef int verdict
    row[0] += end - first
    for at in range(first, end, 64):
        inside = low_bits(end - at)
        for verdict in range(WORD, NO_LETTERS + 1):
            row[verdict] += popcount(bytes_between(judged.verdicts + at, verdict, verdict) & inside)
        unknown = bytes_between(judged.verdicts + at, PLAUSIBLE, OTHER_SCRIPT) & inside
        while unknown:
            tally_cause(row, rules, tokens, judged, at + trailing_zeros(unknown))
            unknown &= unknown - 1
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
    int64_t* row, const TextRules* rules, const Marks* marks, const uint8_t* given,
    uint32_t start, uint32_t end,
) noexcept nogil:
    cdef const uint64_t* blank = bitmap(marks, BLANK)
    cdef uint64_t inside, strays, stops, line_ends
    cdef int64_t stray = 0, lone = 0, spaced_stops = 0, close_stops = 0, wraps = 0
    cdef Py_ssize_t i
    while start < end:
        i, inside = start >> 6, low_bits(end - start) << (start & 63)
        strays = bitmap(marks, STRAY_SIGNS)[i] & inside
        stops = bitmap(marks, STOPS)[i] & precedes(blank, i) & inside
        stray += popcount(strays)
        lone += popcount(bitmap(marks, LONE_SIGNS)[i] & inside)
        spaced_stops += popcount(stops & strays)
        close_stops += popcount(stops & ~follows(blank, i))
        line_ends = bytes_between(given + 64 * i + 1, 10, 13) & ~blank[i] & inside
        wraps += popcount(line_ends & ~bytes_among(given + 64 * i, b".!?\"') \r\n"))
        start = (start | 63) + 1
    row[ERRORS] += rules.stray_sign_errors * stray + rules.lone_sign_errors * lone
    row[DEBRIS_ERRORS] += rules.stray_sign_errors * (stray - spaced_stops)
    row[SPACED_SIGN_ERRORS] += rules.stray_sign_errors * spaced_stops
    row[SPACED_SIGN_ERRORS] += rules.lone_sign_errors * lone
    row[SPACED_STOPS] += spaced_stops - SPACED_STOPS_PER_EXCEPTION * (close_stops + wraps)
