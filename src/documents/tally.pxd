"""Judged tokens to their document's row. Every column is a sum, so pieces add up."""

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
from support.block cimport BITMAP_WORDS
from support.simd cimport (
    Hits, bytes_between, bytes_where, hits_among, hits_between, low_bits, popcount, trailing_zeros,
    unlikely,
)


cdef enum:
    RUN = 4  # a repeat is at least this many tokens in a row that came before
    MEMORY_BITS = 15

# A tokeniser puts a space before every stop, and ends no line within a sentence. In the lines of a
# printed page such spaces are misreadings. Abbreviations and headings make a few exceptions.
cdef enum:
    SPACED_STOPS_PER_EXCEPTION = 4

# The sorts of sign that are counted.
cdef enum:
    STRAY
    LONE
    SPACED_STOP
    CLOSE_STOP
    WRAP
    SORTS

# Running totals over the buffer, so that a short document's counts need no loop.
cdef struct SignWord:
    uint64_t bits[SORTS]  # for 64 bytes
    uint32_t before[SORTS]

cdef struct Signs:
    SignWord words[BITMAP_WORDS]
    uint32_t tallied[SORTS]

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
    cdef uint64_t inside, words, unknown, run = repeats.run
    cdef int64_t cost = 0
    cdef uint32_t slot, entry, document = repeats.document
    cdef Py_ssize_t at, token, repeated = 0, last_repeated = first - 1 - repeats.fresh
    row[0] += end - first
    for at in range(first, end, 64):
        inside = low_bits(end - at)
        words = bytes_between(judged.verdicts + at, WORD, WORD) & inside
        unknown = bytes_between(judged.verdicts + at, PLAUSIBLE, OTHER_SCRIPT) & inside
        row[WORD] += popcount(words)
        row[NO_LETTERS] += popcount(inside ^ words ^ unknown)
        while unknown:
            token, unknown = at + trailing_zeros(unknown), unknown & (unknown - 1)
            row[judged.verdicts[token]] += 1
            tally_cause(row, rules, tokens, judged, token)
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


cdef inline Hits wraps(const uint8_t* p) noexcept nogil:
    """The last bytes of lines that end within a sentence."""
    return hits_between(p + 1, 10, 13) & ~hits_among(p, b".!?\"') \r\n")


cdef inline void find_signs(Signs* signs, const Marks* marks, const uint8_t* given) noexcept nogil:
    cdef const uint64_t* blank = bitmap(marks, BLANK)
    cdef uint64_t stops
    cdef SignWord word
    cdef int sort
    cdef Py_ssize_t i
    memset(word.before, 0, sizeof(word.before))
    for i in range(marks.size // 64 + 1):
        stops = bitmap(marks, STOPS)[i] & precedes(blank, i)
        word.bits[STRAY] = bitmap(marks, STRAY_SIGNS)[i]
        word.bits[LONE] = bitmap(marks, LONE_SIGNS)[i]
        word.bits[SPACED_STOP] = stops & word.bits[STRAY]
        word.bits[CLOSE_STOP] = stops & ~follows(blank, i)
        word.bits[WRAP] = bytes_where(wraps, given + 64 * i) & ~blank[i]
        for sort in range(SORTS):
            signs.words[i].bits[sort] = word.bits[sort]
            signs.words[i].before[sort] = word.before[sort]
            word.before[sort] += popcount(word.bits[sort])
    memset(signs.tallied, 0, sizeof(signs.tallied))


cdef inline void tally_signs(
    int64_t* row, Signs* signs, const TextRules* rules, uint32_t end
) noexcept nogil:
    """Add the signs from where the last call ended."""
    cdef const SignWord* word = &signs.words[end >> 6]
    cdef int64_t found[SORTS]
    cdef uint32_t total
    cdef int sort
    for sort in range(SORTS):
        total = word.before[sort] + popcount(word.bits[sort] & low_bits(end & 63))
        found[sort], signs.tallied[sort] = total - signs.tallied[sort], total
    cdef int64_t debris = rules.stray_sign_errors * (found[STRAY] - found[SPACED_STOP])
    cdef int64_t spaced = (
        rules.stray_sign_errors * found[SPACED_STOP] + rules.lone_sign_errors * found[LONE]
    )
    row[ERRORS] += debris + spaced
    row[DEBRIS_ERRORS] += debris
    row[SPACED_SIGN_ERRORS] += spaced
    row[SPACED_STOPS] += found[SPACED_STOP] - SPACED_STOPS_PER_EXCEPTION * (
        found[CLOSE_STOP] + found[WRAP]
    )
