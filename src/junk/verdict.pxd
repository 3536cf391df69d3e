"""The last stage: a score and a verdict for each row."""

from libc.stdint cimport int8_t, uint8_t, uint32_t
from libc.string cimport memset

from dictionary.evidence cimport DENIED, NO_VALUE
from input.rows cimport Rows
from junk.codes cimport DENIED_ROW, LETTERLESS, LOOPED, NO_FINDING, NOT_UTF8, SYMBOLS
from junk.features cimport WEIGHT_STEPS, WEIGHTS, bare_feature_set, feature_set
from junk.letters cimport Letters, lay_out
from junk.score cimport Scorer, Sums, score_rows
from junk.transcripts cimport (
    MOST_SCORERS, READINGS, Script, Scripts, Transcripts, transcribe_rows
)
from support.block cimport ROOM, rounded, rows_between, unbounded
from support.buffers cimport address, readable
from text.characters cimport SCRIPTS
from text.normalise cimport Words


cdef enum:
    MISSING = 0
    WORD = 1
    PLAUSIBLE = 2
    JUNK = 3
    OTHER_SCRIPT = 4
    NO_LETTERS = 5

cdef enum:
    RULED_OUT = -1000  # the score of junk that needs no tables: far below any useful threshold

cdef struct Junk:
    Scripts scripts
    Scorer scorers[MOST_SCORERS]  # one for each script

cdef struct Verdicts:
    uint8_t verdict[ROOM]
    uint8_t finding[ROOM]
    uint8_t readers[ROOM]  # the number of the script that reads each row; 0 if none is to
    bint is_plain  # whether every row is its own transcript, so that none was written
    Sums sums
    Letters letters
    Transcripts transcripts


cdef inline int bind_junk(Junk* junk, junk_table) except -1:
    cdef Scripts* scripts = &junk.scripts
    cdef Scorer* scorer
    if not 0 < junk_table.own <= len(junk_table.scorers) <= MOST_SCORERS:
        raise ValueError(f"the kernel takes from 1 to {MOST_SCORERS} junk scorers")
    scripts.own = junk_table.own
    scripts.readings = <uint32_t*>address(junk_table.readings, sizeof(uint32_t) * READINGS, True)
    for table in junk_table.scorers:
        if table.features not in (feature_set(), bare_feature_set()):
            raise ValueError(f"the kernel computes no junk features named {table.features!r}")
        scripts.each[scripts.count] = Script(
            ascii=<uint8_t*>readable(table.ascii, 256),
            symbol_at=<uint8_t*>readable(table.symbol_at, len(table.symbol_at)),
            points=len(table.symbol_at),
            numbers=<uint8_t*>readable(junk_table.scorer_of_script, SCRIPTS),
            number=scripts.count + 1,
            latin=table.latin,
        )
        scorer = &junk.scorers[scripts.count]
        scorer.weights = <int8_t*>readable(table.weights, WEIGHTS)
        scorer.ngrams = <uint8_t*>readable(table.ngrams, SYMBOLS * SYMBOLS * SYMBOLS)
        scorer.patterns = <uint8_t*>readable(table.patterns, 256 * 256)
        scorer.shift = table.shift
        scripts.count += 1
    return 0


cdef inline int choose_readers(
    Verdicts* out, const Rows* rows, const Words* words, const uint8_t* evidence, const Junk* junk
) except -1 nogil:
    """Settle the rows that are missing or that the evidence accepts. Give the others a reader."""
    cdef Py_ssize_t i, count = words.count
    memset(out.finding, NO_FINDING, unbounded(ROOM))
    for i in range(rounded(count, 64)):
        out.readers[i] = (evidence[i] != NO_VALUE) & ~evidence[i]
    for i in range(rounded(count, 64)):
        out.verdict[i] = WORD * (evidence[i] & 1)
    out.is_plain = words.ascii_only and junk.scripts.each[0].latin
    if not out.is_plain:
        transcribe_rows(&out.transcripts, out.readers, rows, &junk.scripts)
    return 0


cdef inline int pick_rows(
    Verdicts* out, const Rows* rows, const Junk* junk, int place
) noexcept nogil:
    """Lay out the rows that the script in this place reads, and return how many there are."""
    cdef Letters* letters = &out.letters
    cdef int j
    letters.count = rows_between(letters.picked, out.readers, rows.count, place + 1, place + 1)
    if letters.count:
        for j in range(4):
            letters.picked[letters.count + j] = ROOM - 1
        lay_out(
            letters, rows, NULL if out.is_plain else &out.transcripts,
            junk.scripts.each[place].ascii,
        )
    return letters.count


cdef inline void overrule(
    Verdicts* out, float* scores, int row, uint8_t finding, float junk_below
) noexcept nogil:
    """Give a row the verdict of a finding, unless it has a higher one."""
    if finding <= out.finding[row]:
        return
    out.finding[row] = finding
    if finding < LOOPED:
        out.verdict[row] = NO_LETTERS if finding == LETTERLESS else OTHER_SCRIPT
        return
    if scores != NULL:
        scores[row] = RULED_OUT
    if RULED_OUT < junk_below or finding >= NOT_UTF8:
        out.verdict[row] = JUNK


cdef inline void judge_picked(
    Verdicts* out, float* scores, uint8_t passing, float junk_below
) noexcept nogil:
    """From the picked rows' scores to their verdicts: JUNK, `passing`, or that of a finding."""
    cdef Letters* letters = &out.letters
    cdef uint32_t chosen[ROOM]
    cdef uint8_t verdicts[ROOM]
    cdef Py_ssize_t j, k, count = letters.count
    for j in range(rounded(count, 64)):
        verdicts[j] = JUNK if out.sums.scores[j] < junk_below * WEIGHT_STEPS else passing
    for j in range(0, count, 4):  # past the last row, `picked` names an unused slot of `verdict`
        for k in range(4):
            out.verdict[letters.picked[j + k]] = verdicts[j + k]
    for j in range(count if scores != NULL else 0):
        scores[letters.picked[j]] = out.sums.scores[j] * (<float>1 / WEIGHT_STEPS)
    for j in range(rows_between(chosen, letters.findings, count, 1, 255)):
        overrule(out, scores, letters.picked[chosen[j]], letters.findings[chosen[j]], junk_below)


cdef inline void rule_out_denied(
    Verdicts* out, float* scores, const uint8_t* evidence, int count, float junk_below
) noexcept nogil:
    cdef uint32_t denied[ROOM]
    cdef int i
    for i in range(rows_between(denied, evidence, count, DENIED, DENIED)):
        overrule(out, scores, denied[i], DENIED_ROW, junk_below)


cdef inline int give_verdicts(
    Verdicts* out, float* scores, const Rows* rows, const Words* words, const uint8_t* evidence,
    const Junk* junk, float junk_below
) except -1 nogil:
    """Judge tokens of running text: by the tables of the model's own scripts, and nothing else.

    `scores` gets those of the rows that the evidence does not accept, in nats.
    """
    cdef uint32_t foreign[ROOM]
    cdef int i, own = junk.scripts.own
    choose_readers(out, rows, words, evidence, junk)
    for i in range(own):
        if pick_rows(out, rows, junk, i):
            score_rows(&out.sums, &out.letters, &junk.scorers[i])
            judge_picked(out, scores, PLAUSIBLE, junk_below)
    for i in range(rows_between(foreign, out.readers, words.count, own + 1, 255)):
        out.verdict[foreign[i]] = OTHER_SCRIPT
    rule_out_denied(out, scores, evidence, words.count, junk_below)
    return 0
