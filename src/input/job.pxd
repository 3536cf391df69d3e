"""What a call is to compute, and its pulse: the pause for Ctrl-C and for other threads."""

from cpython.exc cimport PyErr_CheckSignals
from cpython.ref cimport PyObject

from input.column cimport Column, holds_objects


cdef enum Kind:
    PREDICT
    PROBABILITY
    PLAUSIBILITY
    CLASSIFY
    HASH
    OBSERVE  # what the stream learner counts
    TRACE
    SCAN

# What training can collect for each row.
cdef enum Form:
    NORMAL_FORM
    SYMBOL_FORM  # in the model's alphabet, with a boundary after it
    CODE_FORM  # as the model's first junk scorer reads it, with an edge after it

cdef enum:
    PULSE_BYTES = 1 << 22  # a few milliseconds of work

cdef struct Job:
    Kind kind
    const float* by_code  # PROBABILITY: the answer for each evidence code
    PyObject* listing  # SCAN: where to append the tokens, or NULL
    float junk_below  # in nats
    Py_ssize_t work
    bint unreadable  # some row was not UTF-8, or was cut short


cdef inline int take_pulse(const Column* column) except -1 with gil:
    if holds_objects(column):
        with nogil:
            pass
    if column.cancelled:
        raise KeyboardInterrupt
    return PyErr_CheckSignals()


cdef inline int count_work(Job* job, const Column* column, Py_ssize_t work) except -1 nogil:
    job.work += work
    if job.work >= PULSE_BYTES:
        job.work = 0
        take_pulse(column)
    return 0


cdef inline Py_ssize_t work_of(Py_ssize_t size, Py_ssize_t rows) noexcept nogil:
    """A row costs about as much as 8 bytes of text."""
    return size + 8 * rows
