"""What a scan found, as the objects that users get."""

cimport numpy as cnp
from cpython.exc cimport PyErr_CheckSignals
from libc.stdint cimport int64_t, uint8_t

from documents.columns cimport ALL_CHARACTERS, COUNTS, PASSED_OVER, REPEATED
from documents.scores cimport Factors, factors_of, has_letters, reason_of
from junk.verdict cimport NO_LETTERS, WORD
from support.buffers cimport readable

cdef extern from "Python.h":
    void PyObject_GC_UnTrack(void* tracked)

cnp.import_array()


def scores(counts):
    """known_share, quality, repeated_share, prose_share and reason, from a scan's counts."""
    cdef cnp.npy_intp i, count = len(counts)
    cdef const int64_t* row = <const int64_t*>readable(counts, sizeof(int64_t) * COUNTS * count)
    cdef Factors factors
    known = cnp.PyArray_ZEROS(1, &count, cnp.NPY_FLOAT64, False)
    qualities = cnp.PyArray_ZEROS(1, &count, cnp.NPY_FLOAT32, False)
    repeated = cnp.PyArray_ZEROS(1, &count, cnp.NPY_FLOAT32, False)
    prose = cnp.PyArray_ZEROS(1, &count, cnp.NPY_FLOAT32, False)
    reasons = cnp.PyArray_ZEROS(1, &count, cnp.NPY_UINT8, False)
    for i in range(count):
        factors = factors_of(row)
        (<float*>cnp.PyArray_DATA(qualities))[i] = factors.words * factors.encoding * factors.loops
        (<uint8_t*>cnp.PyArray_DATA(reasons))[i] = reason_of(row, factors)
        if has_letters(row):
            (<double*>cnp.PyArray_DATA(known))[i] = <double>row[WORD] / (row[0] - row[NO_LETTERS])
        if row[0]:
            (<float*>cnp.PyArray_DATA(repeated))[i] = <double>row[REPEATED] / row[0]
            (<float*>cnp.PyArray_DATA(prose))[i] = (
                1 - <double>row[PASSED_OVER] / max(row[ALL_CHARACTERS], 1)
            )
        row += COUNTS
    return known, qualities, repeated, prose, reasons


def make_spans(starts, ends, codes, type span, tuple verdicts not None):
    """Turn three columns into named tuples, whose last field is one of `verdicts`."""
    cdef Py_ssize_t i, count = len(codes)
    cdef const int64_t* start = <const int64_t*>readable(starts, sizeof(int64_t) * count)
    cdef const int64_t* end = <const int64_t*>readable(ends, sizeof(int64_t) * count)
    cdef const uint8_t* code = <const uint8_t*>readable(codes, count)
    cdef list spans = []
    new = tuple.__new__
    for i in range(count):
        made = new(span, (start[i], end[i], verdicts[code[i]]))
        # It can be in no cycle, and collections that went over every span would not be linear.
        PyObject_GC_UnTrack(<void*>made)
        spans.append(made)
        if not i & 4095:
            PyErr_CheckSignals()
    return spans
