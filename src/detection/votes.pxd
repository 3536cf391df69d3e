"""From the words of windows to a language.

A window's score for a language is the sum of its words' weights there: a naive Bayes classifier.
UNDETERMINED competes like a language, with a score that every word adds to, so a language wins only
if enough of the words are its own.

A text of several windows is put to a vote. Each language loses what it lags behind the window's
winner, but no more than the window's letters. So a clear window is one vote, however common its
words are, and a quotation cannot outweigh more text than itself. Between near twins the lags are
small, and add up as the scores would.
"""

from libc.stdint cimport uint8_t, uint16_t, uint32_t

from detection.table cimport COLUMNS, UNDETERMINED, Table
from detection.windows cimport WHOLE
from detection.words cimport CODE, PLAIN, Word
from support.simd cimport RowSums, add_row, no_rows, store_row_sums


cdef enum:
    # With under a quarter of the score that it needed, a language is no nearer than any other.
    NEAR_ENOUGH = 4
    LEAST_LEAD = 200  # letters: a few words amid markup must not end a vote

# How one caller chooses among the columns.
cdef struct Choice:
    uint16_t priors[COLUMNS]
    uint8_t served[COLUMNS]  # 0 or 1

cdef struct Window:
    uint16_t sums[COLUMNS]
    uint32_t cost  # the score of UNDETERMINED
    uint32_t letters
    uint32_t code_letters

cdef struct Votes:
    uint32_t lags[COLUMNS]
    uint32_t sums[COLUMNS]
    uint32_t cost
    uint32_t cast

# The column that won; and that if it is served, else the nearest served one or UNDETERMINED.
cdef packed struct Answer:
    uint8_t language
    uint8_t nearest


cdef inline void add_words(
    Window* window, const Table* table, Word* words, Py_ssize_t count
) noexcept nogil:
    cdef RowSums sums = no_rows()
    cdef uint32_t cost = 0, letters = 0, all_letters = 0
    cdef uint16_t times
    cdef Py_ssize_t i
    if count and words[0].times != CODE:  # a sentence's first capital is no sign of a name
        words[0].times = PLAIN
    for i in range(count):
        times = words[i].times
        add_row(&sums, table.weights + COLUMNS * words[i].row, times)
        cost += times * (table.costs[words[i].length] + table.strange_cost * words[i].strange)
        letters += words[i].letters * (times != CODE)
        all_letters += words[i].letters
    store_row_sums(window.sums, sums)
    window.cost, window.letters, window.code_letters = cost, letters, all_letters - letters


cdef inline void score(uint16_t* scores, const Window* window, const Choice* choice) noexcept nogil:
    """A language that has none of the words gets nothing, whatever its prior."""
    cdef uint16_t cost = min(window.cost, 0xFFFFu), column, own
    for column in range(COLUMNS):
        own = (window.sums[column] + choice.priors[column]) & -<uint16_t>(window.sums[column] != 0)
        scores[column] = own | cost & -<uint16_t>(column == UNDETERMINED)


cdef inline uint8_t highest(const uint32_t* values) noexcept nogil:
    """The first column with the highest value. Values are under 2 ** 26."""
    cdef uint32_t best = 0
    cdef int column
    for column in range(COLUMNS):
        best = max(best, <uint32_t>(values[column] * COLUMNS + (COLUMNS - 1 - column)))
    return COLUMNS - 1 - best % COLUMNS


cdef inline Answer with_nearest(
    uint8_t language, uint32_t* sums, uint32_t cost, const Choice* choice
) noexcept nogil:
    cdef int column
    if choice.served[language]:
        return Answer(language, language)
    for column in range(COLUMNS):
        sums[column] *= choice.served[column]
    column = highest(sums)
    return Answer(language, column if NEAR_ENOUGH * sums[column] >= cost else UNDETERMINED)


cdef inline Answer judge_alone(const Window* window, const Choice* choice) noexcept nogil:
    cdef uint16_t scores[COLUMNS]
    cdef uint32_t wide[COLUMNS]
    cdef int column
    score(scores, window, choice)
    for column in range(COLUMNS):
        wide[column] = scores[column]
    cdef uint8_t language = highest(wide)
    for column in range(COLUMNS):
        wide[column] = window.sums[column]
    return with_nearest(language, wide, window.cost, choice)


cdef inline void vote(
    Votes* votes, const Window* window, uint32_t stands_for, const Choice* choice
) noexcept nogil:
    """Words amid code are likely code too, so a window counts by its share of prose."""
    cdef uint16_t scores[COLUMNS]
    cdef uint16_t column, best = 0
    cdef uint32_t letters = window.letters
    cdef uint32_t prose = letters * letters // max(letters + window.code_letters, 1u)
    cdef uint16_t most = prose * stands_for // WHOLE
    score(scores, window, choice)
    for column in range(COLUMNS):
        best = max(best, scores[column])
    for column in range(COLUMNS):
        votes.lags[column] += min(<uint16_t>(best - scores[column]), most)
        votes.sums[column] += window.sums[column]
    votes.cost += window.cost
    votes.cast += most


cdef inline uint8_t leader(uint32_t* lead, const Votes* votes) noexcept nogil:
    cdef uint32_t standing[COLUMNS]
    cdef int column
    for column in range(COLUMNS):
        standing[column] = votes.cast - votes.lags[column]
    column = highest(standing)
    lead[0], standing[column] = standing[column], 0
    lead[0] -= standing[highest(standing)]
    return column


cdef inline bint is_decisive(uint32_t lead, const Votes* votes, uint32_t rounds) noexcept nogil:
    """Whether a lead is about as large as one round's votes: in the first, nearly all of them."""
    return lead >= LEAST_LEAD and 8 * lead * rounds >= 7 * votes.cast
