"""The last stage: a verdict for each row."""

from libc.stdint cimport uint8_t

from bigram cimport EVEN_ODDS, table_sums
from block cimport NO_VALUE, Block, rows_between
from model cimport Model
from spell cimport spell


cdef enum:
    MISSING = 0
    WORD = 1
    PLAUSIBLE = 2
    JUNK = 3
    OTHER_SCRIPT = 4
    NO_LETTERS = 5


cdef inline int give_verdicts(Block* block, const Model* model, float junk_below) except -1 nogil:
    cdef int i, count = block.count
    cdef uint8_t code
    for i in range(count):
        code = block.evidence[i]
        block.verdict[i] = MISSING if code == NO_VALUE else PLAUSIBLE - (code & 1)
    block.picked_count = rows_between(block.picked, block.verdict, count, PLAUSIBLE, PLAUSIBLE)
    spell(block, &model.alphabet)
    table_sums(block.sums, block, &model.alphabet, model.log_odds, EVEN_ODDS)
    for i in range(block.picked_count):
        block.verdict[block.picked[i]] = PLAUSIBLE + (block.sums[i] < junk_below)
    return 0
