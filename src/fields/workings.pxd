"""The junk score's workings on one field, for `explain`."""

from libc.stdint cimport int32_t, uint32_t

from documents.words.variants cimport Piece, given_row
from fields.appeal cimport Appeal, trace_origins
from fields.judge cimport Fields
from fields.rescoring cimport excused_share
from junk.features cimport WEIGHT_STEPS
from junk.score cimport Sums, score_rows


cdef inline list report_parts(Fields* fields):
    """Each part of a block's only row, which has just been scored: its bytes, score and share."""
    cdef Appeal* appeal = &fields.appeal
    cdef Sums* sums = &appeal.verdicts.sums
    cdef Piece given = given_row(appeal.rows, 0)
    cdef const uint32_t* bounds = sums.parts.bounds
    cdef int32_t share
    cdef Py_ssize_t i
    if not appeal.verdicts.readers[0]:
        return []
    appeal.verdicts.letters.count = 1
    appeal.verdicts.letters.rows_are_parts = False  # so that even one part is listed
    score_rows(sums, &appeal.verdicts.letters, appeal.scorer)
    appeal.traced = -1
    trace_origins(appeal, 0)
    parts = []
    for i in range(sums.parts.count):
        share = sums.totals[i + 1] - sums.totals[i]
        if appeal.rules.apply:
            share = excused_share(appeal, 0, i)
        parts.append((
            given.text[appeal.origins[bounds[2 * i]]:appeal.origins[bounds[2 * i + 1]]],
            <double>sums.part_scores[i] / WEIGHT_STEPS,
            <double>share / WEIGHT_STEPS,
        ))
    return parts
