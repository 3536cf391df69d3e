"""What a scan found, as the objects that users get."""

cimport numpy as cnp
from cpython.exc cimport PyErr_CheckSignals
from libc.stdint cimport int64_t

from support.buffers cimport address

cnp.import_array()


def known_shares(counts):
    """From rows of six int64, which start with tokens and words, and end with no_letters."""
    cdef cnp.npy_intp row, count = len(counts)
    cdef const int64_t* numbers = <const int64_t*>address(counts, 48 * count, False)
    shares = cnp.PyArray_EMPTY(1, &count, cnp.NPY_FLOAT64, False)
    cdef double* out = <double*>cnp.PyArray_DATA(shares)
    for row in range(count):
        out[row] = <double>numbers[6 * row + 1] / (numbers[6 * row] - numbers[6 * row + 5])
    return shares


def make_spans(rows, type span, tuple verdicts not None):
    """Turn rows of three int64 into named tuples, whose last field is one of `verdicts`."""
    cdef Py_ssize_t i, count = len(rows)
    cdef const int64_t* numbers = <const int64_t*>address(rows, 24 * count, False)
    cdef list spans = []
    new = tuple.__new__
    for i in range(count):
        spans.append(new(span, (numbers[3 * i], numbers[3 * i + 1], verdicts[numbers[3 * i + 2]])))
        if not i & 4095:
            PyErr_CheckSignals()
    return spans
