"""The stages joined: take a column through them block by block, and write one job's output."""

from libc.math cimport NAN
from libc.stdint cimport int32_t, int64_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memcpy, memset

from text.bigram cimport EVEN_ODDS, PER_NAT, table_sums
from support.block cimport ABSENT, CUT_SHORT, INVALID, Block, any_between, pick_all
from input.column cimport Column
from input.job cimport CLASSIFY, HASH, PLAUSIBILITY, PREDICT, PROBABILITY, SCAN, SIGHT, Job, count_work
from dictionary.lookup cimport hash_ranges, look_up
from model cimport Model
from text.normalise cimport normalise
from input.read cimport read_block
from documents.scan cimport scan_rows
from dictionary.grader cimport FEATURES
from dictionary.akimov cimport SUMS
from text.symbols cimport spell
from junk.verdict cimport give_verdicts


# What each stage found for one row, for training and for `explain`. batch.TRACE mirrors it.
cdef packed struct Trace:
    uint64_t key_hash
    uint32_t key_start  # in bytes, within the normal form
    uint32_t key_size
    uint32_t stem_size  # in characters
    int32_t cost
    int32_t sums[SUMS]
    uint16_t features[FEATURES]
    uint8_t faults
    uint8_t evidence


cdef inline int write_plausibility(float* out, Block* block, const Model* model) except -1 nogil:
    cdef int i
    pick_all(block)
    spell(block, &model.alphabet, False)
    table_sums(block.sums, block, &model.alphabet, model.log_odds, EVEN_ODDS)
    for i in range(block.count):
        out[i] = NAN if block.state[i] & ABSENT else block.sums[i] * (<float>1 / PER_NAT)
    return 0


cdef inline void write_sightings(uint64_t* out, const Block* block) noexcept nogil:
    """A word's hash, with its size and evidence code in place of the lowest two bytes."""
    cdef int i
    for i in range(block.count):
        out[i] = block.hash[i] >> 16 << 16 | min(block.word.size[i], 255u) << 8 | block.evidence[i]


cdef inline void write_traces(Trace* out, const Block* block, const Model* model) noexcept nogil:
    cdef int i, which
    memset(out, 0, block.count * sizeof(Trace))
    for i in range(block.count):
        out[i].evidence = block.evidence[i]
        if model.bloom.blocks:
            out[i].key_hash, out[i].key_size = block.hash[i], block.word.size[i]
            continue
        out[i].key_hash, out[i].key_size = block.key_hash[i], block.key.size[i]
        out[i].key_start = block.key.start[i] - block.word.start[i]
        out[i].stem_size = block.stem.size[i]
        if model.shape.present:
            out[i].faults = block.faults[i]
            for which in range(SUMS):
                out[i].sums[which] = block.shape_sums[which][i]
        else:
            out[i].cost = block.sums[i]
            for which in range(FEATURES):
                out[i].features[which] = block.features[which][i]


cdef inline int answer(
    uint8_t* out, Block* block, const Model* model, const Job* job
) except -1 nogil:
    cdef int i, count = block.count
    if job.kind == PLAUSIBILITY:
        return write_plausibility(<float*>out, block, model)
    if job.kind == HASH:
        hash_ranges(block.hash, block, &block.word)
        memcpy(out, block.hash, 8 * count)
        return 0
    look_up(block, model, job.kind == SIGHT)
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
    else:
        write_traces(<Trace*>out, block, model)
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
    if job.kind == SCAN:
        return scan_rows(<int64_t*>out, block, model, job, column, row, end)
    while row < end:
        read_block(block, column, row, end)
        normalise(block, False)
        job.unreadable |= any_between(block.state, block.count, INVALID, INVALID | CUT_SHORT)
        answer(out, block, model, job)
        out += block.count * row_size
        row += block.count
        count_work(job, column, block.text_size + 8 * block.count)
    return 0
