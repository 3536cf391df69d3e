"""Whole fields to their verdicts, scores and reasons: the junk tables, and the rules on top."""

from libc.math cimport NAN
from libc.stdint cimport uint8_t, uint32_t
from libc.string cimport memcpy, memset

from dictionary.evidence cimport LISTED, NO_VALUE, REJECTED
from documents.faults.mojibake cimport count_mojibake
from documents.words.variants cimport Piece, given_row, normal_row
from fields.appeal cimport Appeal
from fields.placeholders cimport ends_like_filler, is_placeholder, lorem_starts
from fields.repetition cimport (
    FEWEST_SIGNS, SHORTEST_CHECKED, SHORTEST_FIELD, Run, find_run, is_loop, may_have_run
)
from fields.rescoring cimport rescore
from fields.rules cimport (
    MAY_BE_FILLED, MAY_BE_MASH, MAY_BE_STOCK, FieldRules, hints_for, is_listed_mash
)
from junk.codes cimport (
    DENIED_ROW, DISGUISED, FILLER, LETTERLESS, LOOPED, MISDECODED, MOSTLY_FOREIGN, NO_FINDING,
    NOT_UTF8,
)
from junk.features cimport WEIGHT_STEPS
from junk.reasons cimport (
    ENCODING, GIBBERISH, LOOK_ALIKE, NO_REASON, ON_DENY_LIST, PLACEHOLDER, REPETITION
)
from junk.score cimport score_rows
from junk.verdict cimport (
    JUNK, NO_LETTERS, OTHER_SCRIPT, PLAUSIBLE, WORD, Junk, Verdicts, choose_readers,
    judge_picked, overrule, pick_rows, rule_out_denied,
)
from support.block cimport LONGEST_STRING, ROOM, SLACK, rounded, rows_between
from support.simd cimport bytes_equal, low_bits
from text.normalise cimport Words


# Beside its hints, why a row is worth a look.
cdef enum:
    IS_LONG = 32
    HAS_SIGNS = 64

# Rows of the FIELDS job's answer.
cdef struct Field:
    float score
    uint8_t verdict
    uint8_t reason

cdef struct Fields:
    Appeal appeal
    const Words* words
    const Junk* junk
    float scores[ROOM]
    uint8_t hints[ROOM]
    uint8_t standing[ROOM]  # the evidence, with the rows that are to be scored all rejected
    uint8_t padded[LONGEST_STRING + 2 * SLACK]


cdef inline void find_hints(Fields* fields) noexcept nogil:
    cdef const Words* words = fields.words
    cdef const FieldRules* rules = fields.appeal.rules
    cdef Py_ssize_t i
    for i in range(words.count):  # plain loads beat the gathers that a compiler would make of this
        (<volatile uint8_t*>fields.hints)[i] = hints_for(rules, normal_row(words, i))


cdef inline int is_misdecoded(Fields* fields, Piece given) except -1 nogil:
    """Mojibake is known by its neighbours, so the row is copied away from the other rows."""
    cdef uint8_t* text = fields.padded + SLACK
    cdef const uint8_t* p
    cdef uint32_t at = 0
    cdef bint has_lead = False
    while at < given.size:
        p = given.text + at
        if (
            bytes_equal(p, 0xEF) & bytes_equal(p + 1, 0xBF) & bytes_equal(p + 2, 0xBD)
            & low_bits(max(given.size - at, 2u) - 2)
        ):
            return True
        has_lead |= bytes_equal(p, 0xC3) & low_bits(given.size - at) != 0
        at += 64
    if not has_lead:
        return False
    memcpy(text, given.text, given.size)
    memset(text + given.size, c" ", 32)
    fields.padded[SLACK - 1] = c" "
    return count_mojibake(text, 0, given.size) != 0


cdef inline uint8_t cleared_suspicions(const FieldRules* rules, Piece field) noexcept nogil:
    """A first look that clears nearly every row, and has no branch to mispredict."""
    cdef bint may_be_long_junk = may_have_run(field) | (lorem_starts(field) != 0)
    return IS_LONG * (not may_be_long_junk) | MAY_BE_FILLED * (not ends_like_filler(rules, field))


cdef inline int finding_of(Fields* fields, int row, uint8_t suspicions) except -1 nogil:
    cdef const FieldRules* rules = fields.appeal.rules
    cdef Piece field = normal_row(fields.words, row)
    cdef Run run
    if suspicions & HAS_SIGNS and is_misdecoded(fields, given_row(fields.appeal.rows, row)):
        return MISDECODED
    if is_placeholder(rules, field, suspicions):
        return FILLER
    if suspicions & IS_LONG and find_run(&run, field) and is_loop(rules, field, &run):
        return LOOPED
    return NO_FINDING


cdef inline int apply_rules(Fields* fields, float* scores, float junk_below) except -1 nogil:
    """Rule out the loops, placeholders and wrong encodings among the rows that were scored."""
    cdef Verdicts* out = fields.appeal.verdicts
    cdef const Words* words = fields.words
    cdef uint8_t suspicions[ROOM]
    cdef uint32_t rows[ROOM]
    cdef uint8_t size, shortest, found, is_unusual
    cdef uint8_t wide = not words.ascii_only  # if not, the transcripts may be an earlier block's
    cdef Py_ssize_t i, row
    for i in range(rounded(max(words.count, 1), 64)):
        size = min(words.word.size[i], 255u)
        is_unusual = (out.verdict[i] == NO_LETTERS) | (wide & out.transcripts.is_wide[i])
        shortest = FEWEST_SIGNS if is_unusual else SHORTEST_CHECKED
        found = fields.hints[i] & (MAY_BE_FILLED | MAY_BE_STOCK)
        found |= IS_LONG if size >= shortest else 0
        found |= HAS_SIGNS if wide & out.transcripts.has_signs[i] else 0
        suspicions[i] = found if out.readers[i] else 0
    for i in range(rows_between(rows, suspicions, words.count, 1, 255)):
        row = rows[i]
        suspicions[row] &= ~cleared_suspicions(fields.appeal.rules, normal_row(words, row))
    for i in range(rows_between(rows, suspicions, words.count, 1, 255)):
        row = rows[i]
        overrule(out, scores, row, finding_of(fields, row, suspicions[row]), junk_below)
    return 0


cdef inline int score_fields(Fields* fields, float* scores, float junk_below) except -1 nogil:
    """Judge the rows that `standing` does not accept."""
    cdef Appeal* appeal = &fields.appeal
    cdef Verdicts* out = appeal.verdicts
    cdef const Junk* junk = fields.junk
    cdef Py_ssize_t i, j
    choose_readers(out, appeal.rows, fields.words, fields.standing, junk)
    for i in range(1 if out.is_plain else junk.scripts.count):
        if not pick_rows(out, appeal.rows, junk, i):
            continue
        appeal.script = &junk.scripts.each[i]
        appeal.scorer = &junk.scorers[i]
        score_rows(&out.sums, &out.letters, appeal.scorer)
        if appeal.rules.apply:
            rescore(appeal, junk_below, scores != NULL)
        for j in range(out.letters.count if appeal.scorer.shift else 0):
            out.sums.scores[j] += appeal.scorer.shift
        judge_picked(out, scores, PLAUSIBLE if i < junk.scripts.own else OTHER_SCRIPT, junk_below)
    if appeal.rules.apply:
        apply_rules(fields, scores, junk_below)
    return 0


cdef inline int find_listed_mash(
    uint32_t* mash, const Fields* fields, const uint8_t* evidence
) noexcept nogil:
    """List the rows that only the dictionary's mash makes words, and return how many."""
    cdef uint8_t marks[ROOM]
    cdef Py_ssize_t i, row, count = 0
    for i in range(rounded(fields.words.count, 64)):
        marks[i] = fields.hints[i] & MAY_BE_MASH
    for i in range(rows_between(mash, marks, fields.words.count, MAY_BE_MASH, MAY_BE_MASH)):
        row = mash[count] = mash[i]
        if evidence[row] & 1 and evidence[row] != LISTED:
            count += is_listed_mash(fields.appeal.rules, normal_row(fields.words, row))
    return count


cdef inline float even_score(const Fields* fields) noexcept nogil:
    return fields.appeal.rules.even_score * (<float>1 / WEIGHT_STEPS)


cdef inline void settle_scores(Fields* fields, const uint8_t* evidence) noexcept nogil:
    """Words do not score under even odds, and rows that no table reads score just that."""
    cdef const Verdicts* out = fields.appeal.verdicts
    cdef float score, even = even_score(fields)
    cdef bint has_rules = fields.appeal.rules.apply, is_unread, is_low_word
    cdef Py_ssize_t i
    for i in range(rounded(fields.words.count, 64)):
        score = fields.scores[i]
        is_unread = (out.finding[i] == LETTERLESS) | (out.finding[i] == MOSTLY_FOREIGN)
        is_low_word = (out.verdict[i] == WORD) & (score < even)
        score = even if has_rules & (is_unread | is_low_word) else score
        fields.scores[i] = NAN if evidence[i] == NO_VALUE else score


cdef inline int judge_fields(
    Fields* fields, const uint8_t* evidence, float junk_below, bint needs_scores
) except -1 nogil:
    """Write each row's verdict and finding, and if need be its score."""
    cdef Verdicts* out = fields.appeal.verdicts
    cdef uint32_t mash[ROOM]
    cdef uint8_t is_word[ROOM]
    cdef Py_ssize_t i, count = fields.words.count
    cdef int mash_count = 0
    if fields.appeal.rules.apply:
        find_hints(fields)
        mash_count = find_listed_mash(mash, fields, evidence)
    cdef float* scores = &fields.scores[0] if needs_scores or mash_count else NULL
    for i in range(rounded(count, 64)):
        is_word[i] = evidence[i] & 1
        fields.standing[i] = REJECTED if is_word[i] & needs_scores else evidence[i]
    for i in range(mash_count):
        fields.standing[mash[i]] = REJECTED
    score_fields(fields, scores, junk_below)
    if fields.appeal.lexicon.dictionary.denied.count:
        rule_out_denied(out, scores, evidence, count, junk_below)
    for i in range(mash_count):
        is_word[mash[i]] = scores[mash[i]] >= even_score(fields)
    for i in range(rounded(count, 64)):
        out.verdict[i] = WORD if is_word[i] else out.verdict[i]
    if needs_scores:
        settle_scores(fields, evidence)
    return 0


cdef inline uint8_t reason_of(const Fields* fields, int row) noexcept nogil:
    """Why a row is junk. Where the tables said so, it is repetition if it has a run."""
    cdef uint8_t finding = fields.appeal.verdicts.finding[row]
    cdef Piece field = normal_row(fields.words, row)
    cdef Run run
    if finding == DENIED_ROW:
        return ON_DENY_LIST
    if finding in (NOT_UTF8, MISDECODED):
        return ENCODING
    if finding == DISGUISED:
        return LOOK_ALIKE
    if finding == FILLER:
        return PLACEHOLDER
    if finding == LOOPED or field.size >= SHORTEST_FIELD and find_run(&run, field):
        return REPETITION
    return GIBBERISH


cdef inline void write_reasons(uint8_t* reasons, const Fields* fields) noexcept nogil:
    cdef uint32_t rows[ROOM]
    cdef int i, count = fields.words.count
    memset(reasons, NO_REASON, count)
    for i in range(rows_between(rows, fields.appeal.verdicts.verdict, count, JUNK, JUNK)):
        reasons[rows[i]] = reason_of(fields, rows[i])


cdef inline void write_fields(Field* out, const Fields* fields) noexcept nogil:
    cdef uint8_t reasons[ROOM]
    cdef int i
    write_reasons(reasons, fields)
    memset(out, 0, sizeof(Field) * fields.words.count)
    for i in range(fields.words.count):
        out[i].score, out[i].verdict = fields.scores[i], fields.appeal.verdicts.verdict[i]
        out[i].reason = reasons[i]
