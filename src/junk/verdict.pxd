"""The last stage: a verdict for each row.

The bigram sum is usually decisive: a high one for any string, a very low one for a plain run of
letters. The rest go on to compound.pxd. Either way, a string is junk if its evidence is under the
threshold.
"""

from libc.math cimport NAN
from libc.stdint cimport int32_t, uint8_t, uint32_t, uint64_t

from dictionary.evidence cimport NO_VALUE
from input.rows cimport ABSENT, INVALID, Rows
from junk.composition cimport Composition, survey_ascii, survey_wide
from junk.compound cimport (
    CAPITAL, LONGEST_ACRONYM, SEPARATOR, Junk, mash_score, meant_score, part_score
)
from support.block cimport ROOM, TEXT_BYTES, rounded, rows_between
from support.simd cimport bytes_between, low_bits
from text.bigram cimport EVEN_ODDS, STEPS_PER_NAT, table_sums
from text.normalise cimport Words
from text.symbols cimport Symbols, pick_all, to_symbols


cdef enum:
    MISSING = 0
    WORD = 1
    PLAUSIBLE = 2
    JUNK = 3
    OTHER_SCRIPT = 4
    NO_LETTERS = 5

# In sixteenths of a nat.
cdef enum:
    SURE_PER_LETTER = 3
    HOPELESS = -160
    HOPELESS_PER_LETTER = -8
    ACCENTED = 32  # noise and mash have no accents; foreign names do

# What a row needs after its bigram sum.
cdef enum:
    ONE_PART = 1
    EXAMINE = 2

cdef struct Verdicts:
    uint8_t verdict[ROOM]
    int32_t sums[ROOM]
    Symbols symbols
    uint8_t terms[TEXT_BYTES]


cdef inline bint is_sure(int score, int size) noexcept nogil:
    return score >= SURE_PER_LETTER * size


cdef inline bint is_hopeless(int score, int size) noexcept nogil:
    return (score < HOPELESS + HOPELESS_PER_LETTER * size) & (size > LONGEST_ACRONYM)


cdef inline int examine(
    Verdicts* out, const Rows* rows, const Words* words, const Junk* junk, int j, float junk_below
) except -1 nogil:
    cdef uint32_t row = out.symbols.picked[j], size = out.symbols.ranges.size[j]
    cdef const uint8_t* symbols = out.symbols.data + out.symbols.ranges.start[j]
    cdef uint8_t* kinds = out.terms
    cdef Composition mix
    if words.state[row] == INVALID:
        return JUNK
    if words.word.start[row] <= rows.raw_size and size == words.word.size[row]:
        mix = survey_ascii(kinds, rows.raw + words.word.start[row], size, junk)
    else:
        survey_wide(&mix, kinds, rows, words, &out.symbols, junk, j)
    kinds[size] = SEPARATOR
    if mix.foreign > mix.own:
        return OTHER_SCRIPT
    if mix.own == 0:
        return NO_LETTERS
    if mix.mixed:
        return JUNK

    cdef bint one_case = mix.capitals == mix.own or mix.capitals == (kinds[0] == CAPITAL)
    cdef bint plain = one_case and not (mix.breaks or mix.foreign)
    if (
        is_sure(out.sums[j], size)
        or plain
        and not mix.accented
        and is_hopeless(out.sums[j], size)
    ):
        return PLAUSIBLE + (out.sums[j] < junk_below)
    junk_below -= ACCENTED * mix.accented
    cdef int meant = meant_score(junk, symbols, kinds, size, True)
    cdef int mash = mash_score(junk, symbols, kinds, size)
    if meant - mash < junk_below and not one_case:
        meant = meant_score(junk, symbols, kinds, size, False)
    return PLAUSIBLE + (meant - mash < junk_below)


cdef inline int list_doubtful(
    uint32_t* doubtful, const Verdicts* out, bint latin, float junk_below
) noexcept nogil:
    """A short cut through `examine`: an ASCII string that has a letter and a sure sum is done."""
    cdef uint8_t done[ROOM]
    cdef Py_ssize_t j, count = out.symbols.count
    for j in range(rounded(count, 64)):
        done[j] = (
            latin
            & (<uint8_t>(out.symbols.initial[j] - c"a") < 26)
            & is_sure(out.sums[j], out.symbols.ranges.size[j])
            & (out.sums[j] >= junk_below)
        )
    return rows_between(doubtful, done, count, 0, 0)


cdef inline uint8_t route(const Verdicts* out, const Rows* rows, bint latin, int j) noexcept nogil:
    """Another, without a branch, for short strings of small ASCII letters and apostrophes."""
    cdef uint32_t row = out.symbols.picked[j], size = rows.given.size[row]
    cdef const uint8_t* raw = rows.raw + rows.given.start[row]
    cdef uint64_t letters = bytes_between(raw, c"a", c"z"), inside = low_bits(size)
    cdef uint64_t others = inside & ~letters
    cdef int score = out.sums[j]
    cdef bint plain = latin & (others != inside) & (size <= 64)
    plain &= (others & ~bytes_between(raw, 39, 39) == 0) & (not is_sure(score, size))
    cdef bint hopeless = plain & is_hopeless(score, size)
    return (EXAMINE - (plain & (others == 0))) * (not hopeless)


cdef inline uint8_t judge_one_part(
    const Verdicts* out, const Junk* junk, int j, float junk_below
) noexcept nogil:
    cdef uint32_t size = out.symbols.ranges.size[j]
    cdef const uint8_t* symbols = out.symbols.data + out.symbols.ranges.start[j]
    cdef int meant = part_score(junk, symbols, size)
    if meant < junk_below:
        return JUNK
    return PLAUSIBLE + (meant - mash_score(junk, symbols, NULL, size) < junk_below)


cdef inline int give_verdicts(
    Verdicts* out, const Rows* rows, const Words* words, const uint8_t* evidence, const Junk* junk,
    float junk_below
) except -1 nogil:
    cdef uint32_t chosen[ROOM]
    cdef uint32_t doubtful[ROOM]
    cdef uint8_t routes[ROOM]
    cdef bint latin = junk.alphabet.latin
    cdef int i, j, count = words.count
    cdef uint8_t code
    for i in range(count):
        code = evidence[i]
        out.verdict[i] = MISSING if code == NO_VALUE else PLAUSIBLE - (code & 1)
    count = rows_between(out.symbols.picked, out.verdict, count, PLAUSIBLE, PLAUSIBLE)
    out.symbols.count = count
    if count == 0:
        return 0
    junk_below *= STEPS_PER_NAT
    to_symbols(&out.symbols, words, &junk.alphabet, True)
    table_sums(out.sums, out.terms, &out.symbols, &junk.alphabet, junk.bigrams, EVEN_ODDS)
    count = list_doubtful(doubtful, out, latin, junk_below)
    for i in range(count):
        j = doubtful[i]
        routes[i] = route(out, rows, latin, j)
        out.verdict[out.symbols.picked[j]] = PLAUSIBLE + (out.sums[j] < junk_below)
    for i in range(rows_between(chosen, routes, count, ONE_PART, ONE_PART)):
        j = doubtful[chosen[i]]
        out.verdict[out.symbols.picked[j]] = judge_one_part(out, junk, j, junk_below)
    for i in range(rows_between(chosen, routes, count, EXAMINE, EXAMINE)):
        j = doubtful[chosen[i]]
        out.verdict[out.symbols.picked[j]] = examine(out, rows, words, junk, j, junk_below)
    return 0


cdef inline int write_plausibility(
    float* scores, Verdicts* out, const Words* words, const Junk* junk
) except -1 nogil:
    cdef int i
    pick_all(&out.symbols, words.count)
    to_symbols(&out.symbols, words, &junk.alphabet, False)
    table_sums(out.sums, out.terms, &out.symbols, &junk.alphabet, junk.log_odds, EVEN_ODDS)
    for i in range(words.count):
        scores[i] = NAN if words.state[i] & ABSENT else out.sums[i] * (<float>1 / STEPS_PER_NAT)
    return 0
