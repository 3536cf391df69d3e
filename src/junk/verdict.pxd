"""The last stage: a verdict for each row.

The bigram sum is usually decisive: a high one for any string, a very low one for a plain run of
letters. The rest go on to compound.pxd. Either way, a string is junk if its evidence is under the
threshold.
"""

from libc.stdint cimport uint8_t, uint32_t, uint64_t

from text.bigram cimport EVEN_ODDS, table_sums
from support.block cimport INVALID, NO_VALUE, ROOM, Block, rounded, rows_between
from junk.composition cimport Census, survey_ascii, survey_wide
from junk.compound cimport CAPITAL, LONGEST_ACRONYM, SEPARATOR, mash_score, meant_score, part_score
from model cimport Model
from support.simd cimport bytes_between, low_bits
from text.symbols cimport spell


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


cdef inline bint is_sure(int score, int size) noexcept nogil:
    return score >= SURE_PER_LETTER * size


cdef inline bint is_hopeless(int score, int size) noexcept nogil:
    return (score < HOPELESS + HOPELESS_PER_LETTER * size) & (size > LONGEST_ACRONYM)


cdef inline int examine(Block* block, const Model* model, int j, float junk_below) except -1 nogil:
    cdef uint32_t row = block.picked[j], size = block.spelling.size[j]
    cdef const uint8_t* symbols = block.symbols + block.spelling.start[j]
    cdef uint8_t* kinds = block.terms
    cdef Census census
    if block.state[row] == INVALID:
        return JUNK
    if block.word.start[row] <= block.raw_size and size == block.word.size[row]:
        census = survey_ascii(kinds, block.raw + block.word.start[row], size, model)
    else:
        survey_wide(&census, kinds, block, model, j)
    kinds[size] = SEPARATOR
    if census.foreign > census.own:
        return OTHER_SCRIPT
    if census.own == 0:
        return NO_LETTERS
    if census.mixed:
        return JUNK

    cdef bint one_case = census.capitals == census.own or census.capitals == (kinds[0] == CAPITAL)
    cdef bint plain = one_case and not (census.breaks or census.foreign)
    if (
        is_sure(block.sums[j], size)
        or plain
        and not census.accented
        and is_hopeless(block.sums[j], size)
    ):
        return PLAUSIBLE + (block.sums[j] < junk_below)
    junk_below -= ACCENTED * census.accented
    cdef int meant = meant_score(&model.spelling, symbols, kinds, size, True)
    cdef int mash = mash_score(&model.spelling, symbols, kinds, size)
    if meant - mash < junk_below and not one_case:
        meant = meant_score(&model.spelling, symbols, kinds, size, False)
    return PLAUSIBLE + (meant - mash < junk_below)


cdef inline int list_doubtful(
    uint32_t* doubtful, const Block* block, bint latin, float junk_below
) noexcept nogil:
    """A short cut through `examine`: an ASCII string that has a letter and a sure sum is done."""
    cdef uint8_t done[ROOM]
    cdef Py_ssize_t j, count = block.picked_count
    for j in range(rounded(count, 64)):
        done[j] = (
            latin
            & (<uint8_t>(block.initial[j] - c"a") < 26)
            & is_sure(block.sums[j], block.spelling.size[j])
            & (block.sums[j] >= junk_below)
        )
    return rows_between(doubtful, done, count, 0, 0)


cdef inline uint8_t route(const Block* block, bint latin, int j) noexcept nogil:
    """Another, without a branch, for short strings of small ASCII letters and apostrophes."""
    cdef uint32_t row = block.picked[j], size = block.given.size[row]
    cdef const uint8_t* raw = block.raw + block.given.start[row]
    cdef uint64_t letters = bytes_between(raw, c"a", c"z"), inside = low_bits(size)
    cdef uint64_t others = inside & ~letters
    cdef int score = block.sums[j]
    cdef bint plain = latin & (others != inside) & (size <= 64)
    plain &= (others & ~bytes_between(raw, 39, 39) == 0) & (not is_sure(score, size))
    cdef bint hopeless = plain & is_hopeless(score, size)
    return (EXAMINE - (plain & (others == 0))) * (not hopeless)


cdef inline uint8_t judge_one_part(
    const Block* block, const Model* model, int j, float junk_below
) noexcept nogil:
    cdef uint32_t size = block.spelling.size[j]
    cdef const uint8_t* symbols = block.symbols + block.spelling.start[j]
    cdef int meant = part_score(&model.spelling, symbols, size)
    if meant < junk_below:
        return JUNK
    return PLAUSIBLE + (meant - mash_score(&model.spelling, symbols, NULL, size) < junk_below)


cdef inline int give_verdicts(Block* block, const Model* model, float junk_below) except -1 nogil:
    cdef uint32_t rows[ROOM]
    cdef uint32_t doubtful[ROOM]
    cdef uint8_t routes[ROOM]
    cdef bint latin = model.alphabet.latin
    cdef int i, j, count = block.count
    cdef uint8_t code
    for i in range(count):
        code = block.evidence[i]
        block.verdict[i] = MISSING if code == NO_VALUE else PLAUSIBLE - (code & 1)
    count = rows_between(block.picked, block.verdict, count, PLAUSIBLE, PLAUSIBLE)
    block.picked_count = count
    if count == 0:
        return 0
    spell(block, &model.alphabet, True)
    table_sums(block.sums, block, &model.alphabet, model.spelling.bigrams, EVEN_ODDS)
    count = list_doubtful(doubtful, block, latin, junk_below)
    for i in range(count):
        j = doubtful[i]
        routes[i] = route(block, latin, j)
        block.verdict[block.picked[j]] = PLAUSIBLE + (block.sums[j] < junk_below)
    for i in range(rows_between(rows, routes, count, ONE_PART, ONE_PART)):
        j = doubtful[rows[i]]
        block.verdict[block.picked[j]] = judge_one_part(block, model, j, junk_below)
    for i in range(rows_between(rows, routes, count, EXAMINE, EXAMINE)):
        j = doubtful[rows[i]]
        block.verdict[block.picked[j]] = examine(block, model, j, junk_below)
    return 0
