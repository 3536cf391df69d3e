"""The last stage: a score and a verdict for each row."""

from libc.math cimport NAN
from libc.stdint cimport int8_t, uint8_t, uint32_t
from libc.string cimport memset

from dictionary.evidence cimport DENIED, NO_VALUE
from input.rows cimport ABSENT, Rows
from junk.features cimport WEIGHT_STEPS, WEIGHTS, feature_set
from junk.letters cimport (
    DISGUISED, LETTERLESS, MOSTLY_FOREIGN, ON_DENY_LIST, SYMBOLS, Letters, Script, lay_out
)
from junk.score cimport Scorer, Sums, score_rows
from support.block cimport ROOM, rounded, rows_between
from support.buffers cimport readable
from support.utf8 cimport Decoded, decode
from text.characters cimport LETTER, SCRIPTS, character, flags, script
from text.normalise cimport Words


cdef enum:
    MISSING = 0
    WORD = 1
    PLAUSIBLE = 2
    JUNK = 3
    OTHER_SCRIPT = 4
    NO_LETTERS = 5

cdef enum:
    MOST_SCORERS = 4  # Latin, Cyrillic, Greek, and one for all other scripts
    RULED_OUT = -1000  # the score of junk that needs no tables: far below any useful threshold

cdef struct Junk:
    Scorer scorers[MOST_SCORERS]  # Latin comes first
    int count

cdef struct Verdicts:
    uint8_t verdict[ROOM]
    Sums sums
    Letters letters


cdef inline int bind_junk(Junk* junk, junk_table) except -1:
    cdef Scorer* scorer
    for table in junk_table.scorers[:MOST_SCORERS]:
        if table.features != feature_set():
            raise ValueError(f"the kernel computes no junk features named {table.features!r}")
        scorer = &junk.scorers[junk.count]
        junk.count += 1
        scorer.script = Script(
            ascii=<uint8_t*>readable(table.ascii, 256),
            symbol_at=<uint8_t*>readable(table.symbol_at, len(table.symbol_at)),
            points=len(table.symbol_at),
            numbers=<uint8_t*>readable(junk_table.scorer_of_script, SCRIPTS),
            number=junk.count,
            latin=table.latin,
        )
        scorer.weights = <int8_t*>readable(table.weights, WEIGHTS)
        scorer.ngrams = <uint8_t*>readable(table.ngrams, SYMBOLS * SYMBOLS * SYMBOLS)
        scorer.patterns = <uint8_t*>readable(table.patterns, 256 * 256)
    return 0


cdef inline int choose_scorer(const Junk* junk, const Rows* rows, int row) except -1 nogil:
    """The number of the scorer whose script has the most of a row's letters."""
    cdef uint32_t letters[MOST_SCORERS + 1]
    cdef const uint8_t* raw = rows.raw + rows.given.start[row]
    cdef uint32_t at = 0, size = rows.given.size[row] if junk.count > 1 else 0
    cdef int number, best = 0
    cdef Decoded found
    memset(letters, 0, sizeof(letters))
    while at < size:
        found = decode(raw + at, size - at)
        at += found.size
        if flags(character(found.point)) & LETTER:
            letters[junk.scorers[0].script.numbers[script(character(found.point))]] += 1
    for number in range(1, junk.count):
        if letters[number + 1] > letters[best + 1]:
            best = number
    return best


cdef inline void judge_row(
    Verdicts* out, float* scores, int row, uint8_t finding, float junk_below
) noexcept nogil:
    """Overrule the tables for a row with a finding."""
    if finding == LETTERLESS or finding == MOSTLY_FOREIGN:
        out.verdict[row] = NO_LETTERS if finding == LETTERLESS else OTHER_SCRIPT
    else:
        if scores != NULL:
            scores[row] = RULED_OUT
        out.verdict[row] = PLAUSIBLE + (RULED_OUT < junk_below or finding > DISGUISED)


cdef inline int judge_picked(
    Verdicts* out, float* scores, const Rows* rows, const Scorer* scorer, bint ascii_only,
    float junk_below
) except -1 nogil:
    cdef Letters* letters = &out.letters
    cdef uint32_t chosen[ROOM]
    cdef uint8_t verdicts[ROOM]
    cdef Py_ssize_t j, k, count = letters.count
    for j in range(4):
        letters.picked[count + j] = ROOM - 1
    lay_out(letters, rows, &scorer.script, ascii_only)
    score_rows(&out.sums, letters, scorer)
    for j in range(rounded(count, 64)):
        verdicts[j] = PLAUSIBLE + (out.sums.scores[j] < junk_below * WEIGHT_STEPS)
    for j in range(0, count, 4):  # past the last row, `picked` names an unused slot of `verdict`
        for k in range(4):
            out.verdict[letters.picked[j + k]] = verdicts[j + k]
    for j in range(count if scores != NULL else 0):
        scores[letters.picked[j]] = out.sums.scores[j] * (<float>1 / WEIGHT_STEPS)
    for j in range(rows_between(chosen, letters.findings, count, 1, 255)):
        judge_row(out, scores, letters.picked[chosen[j]], letters.findings[chosen[j]], junk_below)
    return 0


cdef inline int give_verdicts(
    Verdicts* out, float* scores, const Rows* rows, const Words* words, const uint8_t* evidence,
    const Junk* junk, float junk_below
) except -1 nogil:
    """Score the rows that the evidence does not accept. `scores`, in nats, may be NULL."""
    cdef uint8_t readers[ROOM]  # 1 + the number of each row's scorer, or 0
    cdef uint32_t denied[ROOM]
    cdef Py_ssize_t i, count = words.count
    for i in range(rounded(count, 64)):
        readers[i] = (evidence[i] != NO_VALUE) & ~evidence[i]
    for i in range(rounded(count, 64)):
        out.verdict[i] = WORD * (evidence[i] & 1)
    if junk.count > 1 and not (words.ascii_only and junk.scorers[0].script.latin):
        for i in range(count):
            if readers[i]:
                readers[i] += choose_scorer(junk, rows, i)
    for i in range(junk.count):
        out.letters.count = rows_between(out.letters.picked, readers, count, i + 1, i + 1)
        if out.letters.count:
            judge_picked(out, scores, rows, &junk.scorers[i], words.ascii_only, junk_below)
    for i in range(rows_between(denied, evidence, count, DENIED, DENIED)):
        judge_row(out, scores, denied[i], ON_DENY_LIST, junk_below)
    return 0


cdef inline int write_scores(
    float* scores, Verdicts* out, const Rows* rows, const Words* words, const uint8_t* evidence,
    const Junk* junk
) except -1 nogil:
    """Score every row. A row that the evidence accepts would be skipped, so it must accept none."""
    cdef int i
    give_verdicts(out, scores, rows, words, evidence, junk, 0)
    for i in range(words.count):
        scores[i] = NAN if words.state[i] & ABSENT else scores[i]
    return 0
