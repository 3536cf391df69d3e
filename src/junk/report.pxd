"""The junk score's workings on one row, for `explain`."""

from libc.stdint cimport uint8_t, uint32_t

from input.rows cimport Rows
from junk.features cimport WEIGHT_STEPS
from junk.letters cimport lay_out, write_wide
from junk.score cimport Scorer, score_rows
from junk.verdict cimport Junk, Verdicts, choose_scorer


cdef inline tuple report_parts(Verdicts* out, const Rows* rows, const Junk* junk):
    """The first row's finding, and each part's start and end in bytes, score and share in nats."""
    cdef const Scorer* scorer = &junk.scorers[choose_scorer(junk, rows, 0)]
    cdef uint32_t size = rows.given.size[0]
    cdef bytearray room = bytearray(sizeof(uint32_t) * (2 * size + 1))
    cdef uint32_t* origins = <uint32_t*><char*>room
    cdef uint8_t finding
    cdef const uint8_t* raw = rows.raw + rows.given.start[0]
    origins[write_wide(out.letters.codes, &finding, origins, &scorer.script, raw, size)] = size
    out.letters.count, out.letters.picked[0] = 1, 0
    lay_out(&out.letters, rows, &scorer.script, False)
    out.letters.rows_are_parts = False  # so that even one part is listed
    score_rows(&out.sums, &out.letters, scorer)
    cdef Py_ssize_t i
    parts = []
    for i in range(out.sums.parts.count):
        parts.append((
            origins[out.sums.parts.bounds[2 * i]],
            origins[out.sums.parts.bounds[2 * i + 1]],
            <double>out.sums.part_scores[i] / WEIGHT_STEPS,
            <double>(out.sums.totals[i + 1] - out.sums.totals[i]) / WEIGHT_STEPS,
        ))
    return out.letters.findings[0], parts
