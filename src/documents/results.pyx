"""What a scan found, as the objects that users get."""

cimport numpy as cnp
from cpython.exc cimport PyErr_CheckSignals
from libc.stdint cimport int64_t

from documents.scan cimport COUNTS, SPAN_FIELDS
from junk.verdict cimport NO_LETTERS, WORD
from support.buffers cimport address

cnp.import_array()


def known_shares(counts):
    """From the rows of counts that a scan writes."""
    cdef cnp.npy_intp row, count = len(counts)
    cdef const int64_t* numbers = <const int64_t*>address(counts, 8 * COUNTS * count, False)
    shares = cnp.PyArray_EMPTY(1, &count, cnp.NPY_FLOAT64, False)
    cdef double* out = <double*>cnp.PyArray_DATA(shares)
    for row in range(count):
        out[row] = <double>numbers[WORD] / (numbers[0] - numbers[NO_LETTERS])
        numbers += COUNTS
    return shares


def make_spans(rows, type span, tuple verdicts not None):
    """Turn rows of three int64 into named tuples, whose last field is one of `verdicts`."""
    cdef Py_ssize_t i, count = len(rows)
    cdef const int64_t* numbers = <const int64_t*>address(rows, 8 * SPAN_FIELDS * count, False)
    cdef list spans = []
    new = tuple.__new__
    for i in range(count):
        spans.append(new(span, (numbers[0], numbers[1], verdicts[numbers[2]])))
        numbers += SPAN_FIELDS
        if not i & 4095:
            PyErr_CheckSignals()
    return spans
