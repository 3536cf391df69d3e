"""A second look at the fields that score low, for what the tables cannot see."""

from libc.math cimport ceil
from libc.stdint cimport INT32_MIN, int32_t, uint8_t, uint32_t

from documents.markup.reading cimport SMALL, holds, is_a
from documents.words.variants cimport Piece
from fields.appeal cimport Appeal, ascii_row, normal_part, rate_word
from fields.excuses cimport is_excused
from junk.features cimport SEVERAL_AT, WEIGHT_STEPS
from junk.parts cimport is_repeated_part, parts_before
from junk.score cimport Scorer, Sums
from junk.verdict cimport Verdicts
from support.block cimport LONGEST_KEY, ROOM, SLACK, rounded, rows_between


cdef enum:
    # Only a field under this score is looked at, and excuses raise it no higher. It is above any
    # threshold that spares names, and most fields of several real parts are above it.
    DOUBTFUL = 4 * WEIGHT_STEPS
    STRAY_KEY_COST = 3 * WEIGHT_STEPS  # sinks short mash, and spares a list of two plausible names
    FAR = 1 << 24  # nats; past any score, and yet in range of 32 bits


cdef inline int32_t fair_share(const Scorer* scorer) noexcept nogil:
    """What an excused part counts for: enough that two of them make a score of 0."""
    return max((1 - scorer.weights[<int>SEVERAL_AT]) // 2, 0)


cdef inline int32_t excused_share(Appeal* appeal, int picked, Py_ssize_t part) except? -1 nogil:
    """What one of a picked row's several parts counts for."""
    cdef Verdicts* out = appeal.verdicts
    cdef const uint32_t* bounds = out.sums.parts.bounds + 2 * part
    cdef int32_t share = out.sums.totals[part + 1] - out.sums.totals[part]
    cdef int32_t fair = fair_share(appeal.scorer)
    if share >= fair:
        return share
    cdef bint is_repeated = is_repeated_part(&out.sums.parts, &out.letters, part)
    return fair if is_excused(appeal, picked, bounds[0], bounds[1], is_repeated) else share


cdef inline int excuse_several(
    Appeal* appeal, int picked, Py_ssize_t first, Py_ssize_t end, int32_t hopeless
) except -1 nogil:
    """Start as if every part were excused, and stop once the score falls under `hopeless`."""
    cdef Sums* sums = &appeal.verdicts.sums
    cdef int32_t share, fair = fair_share(appeal.scorer)
    cdef int32_t score = appeal.scorer.weights[<int>SEVERAL_AT]
    cdef Py_ssize_t part
    for part in range(first, end):
        score += max(sums.totals[part + 1] - sums.totals[part], fair)
    for part in range(first, end):
        if score < hopeless:
            break
        share = excused_share(appeal, picked, part)
        score += min(share - fair, 0)
    sums.scores[picked] = min(score, <int32_t>DOUBTFUL)
    return 0


cdef inline int has_stray_key(
    Appeal* appeal, int picked, Py_ssize_t first, Py_ssize_t end
) except -1 nogil:
    """Whether ; or [ runs on into small letters that are no word. Mash hits those keys."""
    cdef const uint8_t* given = ascii_row(appeal, picked)
    cdef const uint32_t* bounds = appeal.verdicts.sums.parts.bounds
    cdef uint8_t text[LONGEST_KEY + SLACK]
    cdef uint32_t at, size
    cdef Py_ssize_t part
    for part in range(first, end if given != NULL else first):
        at = bounds[2 * part] - appeal.verdicts.letters.ranges.start[picked]
        if at and given[at - 1] in b";[" and is_a(given[at], SMALL):
            size = normal_part(text, appeal, picked, bounds[2 * part], bounds[2 * part + 1])
            if not (size and rate_word(appeal, Piece(&text[0], size))):
                return True
    return False


cdef inline int excuse_one(
    Appeal* appeal, int picked, uint32_t start, uint32_t end
) except -1 nogil:
    cdef int32_t* score = appeal.verdicts.sums.scores + picked
    if score[0] < 0 and is_excused(appeal, picked, start, end, False):
        score[0] = 0
    return 0


cdef inline int rescore_row(Appeal* appeal, int picked, int32_t hopeless) except -1 nogil:
    cdef Verdicts* out = appeal.verdicts
    cdef uint32_t start = out.letters.ranges.start[picked]
    cdef uint32_t end = start + out.letters.ranges.size[picked]
    if out.letters.rows_are_parts:
        return excuse_one(appeal, picked, start, end)
    cdef const uint32_t* bounds = out.sums.parts.bounds
    cdef Py_ssize_t first = parts_before(&out.sums.parts, start)
    cdef Py_ssize_t last = parts_before(&out.sums.parts, end)
    if last - first == 1:
        excuse_one(appeal, picked, bounds[2 * first], bounds[2 * first + 1])
    elif last > first:
        excuse_several(appeal, picked, first, last, hopeless)
    if appeal.may_have_stray_keys and out.sums.scores[picked] >= hopeless:
        out.sums.scores[picked] -= STRAY_KEY_COST * has_stray_key(appeal, picked, first, last)
    return 0


cdef inline bint may_have_stray_keys(const Appeal* appeal) noexcept nogil:
    cdef const uint8_t* raw = appeal.rows.raw
    cdef uint32_t size = appeal.rows.raw_size
    if appeal.verdicts.letters.rows_are_parts or not appeal.script.latin:
        return False
    return holds(raw, 0, size, c";") or holds(raw, 0, size, c"[")


cdef inline int rescore(Appeal* appeal, float junk_below, bint needs_scores) except -1 nogil:
    """If only verdicts are needed, a score need only end on the right side of the threshold."""
    cdef Verdicts* out = appeal.verdicts
    cdef int32_t passing = <int32_t>ceil(min(max(junk_below, -FAR), FAR) * WEIGHT_STEPS)
    cdef int32_t limit = 0 if out.letters.rows_are_parts else DOUBTFUL, hopeless = INT32_MIN
    cdef uint8_t is_low[ROOM]
    cdef uint32_t low[ROOM]
    cdef Py_ssize_t j, count = out.letters.count
    appeal.may_have_stray_keys = may_have_stray_keys(appeal)
    if not needs_scores:
        hopeless = passing - appeal.scorer.shift
        limit = min(limit, hopeless + STRAY_KEY_COST * appeal.may_have_stray_keys)
    appeal.traced = -1
    for j in range(rounded(count, 64)):
        is_low[j] = (out.sums.scores[j] < limit) & (out.letters.findings[j] == 0)
    for j in range(rows_between(low, is_low, count, True, True)):
        rescore_row(appeal, low[j], hopeless)
    return 0
