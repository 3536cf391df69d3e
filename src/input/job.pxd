"""What a call is to compute, and the regular pause in it for Ctrl-C and for other threads."""

from cpython.exc cimport PyErr_CheckSignals
from cpython.ref cimport PyObject

from input.column cimport Column, holds_objects


cdef enum JobNumber:
    PREDICT
    PROBABILITY
    PLAUSIBILITY
    CLASSIFY
    REASONS
    FIELDS  # the answers of the three jobs above
    HASH
    OBSERVE  # what the stream learner counts
    TRACE
    SCAN

# What training can collect for each row.
cdef enum Form:
    NORMAL_FORM
    SYMBOL_FORM  # in the model's alphabet, with a boundary after it
    CODE_FORM  # as an engine's only junk scorer reads it, with an edge after it

cdef enum:
    WORK_BETWEEN_PAUSES = 1 << 22  # in bytes of text: a few milliseconds

cdef struct Job:
    JobNumber number
    const float* by_code  # PROBABILITY: the answer for each evidence code
    PyObject* listing  # SCAN: where to append the tokens, or NULL
    float junk_below  # in nats
    Py_ssize_t work
    bint unreadable  # some row was not UTF-8, or was cut short


cdef inline int pause_for_others(const Column* column) except -1 with gil:
    """Let other threads have the GIL, and raise if the call was cancelled or a signal came."""
    if holds_objects(column):
        with nogil:
            pass
    if column.cancelled or column.original != NULL and column.original.cancelled:
        raise KeyboardInterrupt
    return PyErr_CheckSignals()


cdef inline int count_work(Job* job, const Column* column, Py_ssize_t work) except -1 nogil:
    job.work += work
    if job.work >= WORK_BETWEEN_PAUSES:
        job.work = 0
        pause_for_others(column)
    return 0


cdef inline Py_ssize_t work_of(Py_ssize_t size, Py_ssize_t rows) noexcept nogil:
    """A row costs about as much as 8 bytes of text."""
    return size + 8 * rows
