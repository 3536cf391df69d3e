"""The dictionary half of the pipeline: normal forms in, one evidence code a row out."""

from libc.stdint cimport uint8_t, uint32_t

from block cimport ABSENT, IMPOSSIBLE, LISTED, LONGEST_KEY, NO_VALUE, Block, Ranges
from bloom cimport bloom_probe
from model cimport Model
from wordset cimport set_has
from xxh3 cimport hash_keys


cdef inline void hash_ranges(Block* block, const Ranges* ranges) noexcept nogil:
    hash_keys(block.hash, block.slots, block.text, ranges.start, ranges.size, block.count)


cdef inline void find_listed(Block* block, const Model* model) noexcept nogil:
    cdef int i
    for i in range(block.count):
        if set_has(&model.listed, block.hash[i], block.text + block.word.start[i], block.word.size[i]):
            block.evidence[i] = LISTED


cdef inline void rule_out(Block* block) noexcept nogil:
    """Overrule the filter for rows that can be no key at all."""
    cdef int i, count = block.count
    cdef uint8_t code
    for i in range(count):
        code = block.evidence[i]
        if (block.state[i] != 0) | (<uint32_t>(block.word.size[i] - 1) >= LONGEST_KEY):
            code = IMPOSSIBLE
        block.evidence[i] = NO_VALUE if block.state[i] & ABSENT else code


cdef inline int look_up(Block* block, const Model* model) except -1 nogil:
    hash_ranges(block, &block.word)
    bloom_probe(&model.bloom, block.hash, block.evidence, block.count)
    if model.listed.count:
        find_listed(block, model)
    rule_out(block)
    return 0
