"""The stages joined: take a column through them block by block, and write one job's output."""

from cpython.exc cimport PyErr_CheckSignals
from libc.math cimport NAN
from libc.stdint cimport uint8_t, uint32_t, uint64_t
from libc.string cimport memcpy

from bigram cimport EVEN_ODDS, PER_NAT, table_sums
from block cimport ABSENT, CUT_SHORT, INVALID, Block, any_between, pick_all
from column cimport Column, holds_objects
from lookup cimport hash_ranges, look_up
from model cimport Model
from normalise cimport normalise
from read cimport read_block
from spell cimport spell
from verdict cimport give_verdicts


# What to compute for each row. The numbers are those of wordclf_fast.batch.Job.
cdef enum Kind:
    PREDICT
    PROBABILITY
    PLAUSIBILITY
    CLASSIFY
    HASH
    SIGHT
    TRACE
    SCAN

cdef enum:
    PULSE_BYTES = 1 << 23  # a few milliseconds of work

cdef struct Job:
    Kind kind
    const float* by_code  # PROBABILITY: the answer for each evidence code
    float junk_below  # in units of the log-odds table
    Py_ssize_t work
    bint all_readable


cdef inline int take_pulse(const Column* column) except -1 with gil:
    if holds_objects(column):
        with nogil:  # give other threads their turn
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


cdef inline int write_plausibility(float* out, Block* block, const Model* model) except -1 nogil:
    cdef int i
    pick_all(block)
    spell(block, &model.alphabet)
    table_sums(block.sums, block, &model.alphabet, model.log_odds, EVEN_ODDS)
    for i in range(block.count):
        out[i] = NAN if block.state[i] & ABSENT else block.sums[i] * (<float>1 / PER_NAT)
    return 0


cdef inline void write_sightings(uint64_t* out, const Block* block) noexcept nogil:
    """A word's hash, with its size and evidence code in place of the lowest two bytes."""
    cdef int i
    for i in range(block.count):
        out[i] = block.hash[i] >> 16 << 16 | min(block.word.size[i], 255u) << 8 | block.evidence[i]


cdef inline int answer(uint8_t* out, Block* block, const Model* model, const Job* job) except -1 nogil:
    cdef int i, count = block.count
    if job.kind == PLAUSIBILITY:
        return write_plausibility(<float*>out, block, model)
    if job.kind == HASH:
        hash_ranges(block, &block.word)
        memcpy(out, block.hash, 8 * count)
        return 0
    look_up(block, model)
    if job.kind == PREDICT:
        for i in range(count):
            out[i] = block.evidence[i] & 1
    elif job.kind == PROBABILITY:
        for i in range(count):
            (<float*>out)[i] = job.by_code[block.evidence[i]]
    elif job.kind == CLASSIFY:
        give_verdicts(block, model, job.junk_below)
        memcpy(out, block.verdict, count)
    elif job.kind == SIGHT:
        write_sightings(<uint64_t*>out, block)
    return 0


cdef inline int run_rows(
    uint8_t* out,
    uint32_t row_size,
    Block* block,
    const Model* model,
    Job* job,
    const Column* column,
    Py_ssize_t row,
    Py_ssize_t end,
) except -1 nogil:
    while row < end:
        read_block(block, column, row, end)
        normalise(block, False)
        if any_between(block.state, block.count, INVALID, INVALID | CUT_SHORT):
            job.all_readable = False
        answer(out, block, model, job)
        out += block.count * row_size
        row += block.count
        count_work(job, column, block.text_size + 8 * block.count)
    return 0
