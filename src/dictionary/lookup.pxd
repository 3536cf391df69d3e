"""The dictionary half of the pipeline: normal forms in, one evidence code a row out."""

from libc.stdint cimport uint8_t, uint32_t, uint64_t

from support.block cimport ABSENT, IMPOSSIBLE, LISTED, LONGEST_KEY, NO_VALUE, Block, Ranges, pick_all
from dictionary.bloom cimport bloom_has, bloom_probe
from input.column cimport Text
from dictionary.key cimport SUFFIX, cut_keys, strip_affixes
from model cimport Model
from text.normalise cimport normalise
from dictionary.ribbon cimport ribbon_probe
from dictionary.grader cimport grade_rows
from dictionary.akimov cimport check_shapes, votes_probe
from support.simd cimport add_between32, pad32_backwards
from text.symbols cimport spell
from dictionary.wordset cimport set_has
from dictionary.xxh3 cimport hash_keys, hash_stripe


cdef inline void hash_ranges(uint64_t* hashes, Block* block, const Ranges* ranges) noexcept nogil:
    hash_keys(
        hashes, block.slots, block.text, ranges.start, ranges.size, block.count, block.upcoming
    )


cdef inline int look_up_stems(Block* block, const Model* model) except -1 nogil:
    cdef int i, count = block.count
    pick_all(block)
    spell(block, &model.alphabet, False)
    for i in range(count):
        block.stem.start[i] = block.spelling.start[i]
        block.stem.size[i] = block.spelling.size[i]
    strip_affixes(&model.affixes, SUFFIX, block.symbols, block.stem.start, block.stem.size, count)
    cut_keys(block, model.key_letters)
    hash_ranges(block.key_hash, block, &block.key)
    if model.shape.present:
        check_shapes(block, &model.shape, &model.alphabet)
        votes_probe(&model.votes, block.key_hash, block.evidence, count)
    else:
        grade_rows(block, &model.scorer, &model.alphabet)
        ribbon_probe(&model.ribbon, block.key_hash, block.depth, block.evidence, count)
    return 0


cdef inline void find_listed(Block* block, const Model* model) noexcept nogil:
    cdef int i
    for i in range(block.count):
        if set_has(
            &model.listed, block.hash[i], block.text + block.word.start[i], block.word.size[i]
        ):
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


cdef inline int look_up(Block* block, const Model* model, bint hash_words) except -1 nogil:
    """`hash_words` asks for block.hash even if the filter has no use for whole words."""
    if hash_words or model.bloom.blocks or model.listed.count:
        hash_ranges(block.hash, block, &block.word)
    if model.bloom.blocks:
        bloom_probe(&model.bloom, block.hash, block.evidence, block.count)
    else:
        look_up_stems(block, model)
    if model.listed.count:
        find_listed(block, model)
    rule_out(block)
    return 0


cdef inline int look_up_plain(const Model* model, const Text* text) noexcept nogil:
    """One short ASCII string in a Bloom model, without a block. -1 if it may need trimming."""
    cdef uint8_t word[64]
    cdef uint32_t size = text.length
    if size == 0 or text.data[0] <= 32 or text.data[size - 1] <= 32:
        return -1
    pad32_backwards(word, text.data, size)
    add_between32(word, word, c"A", c"Z", 32)
    cdef uint64_t hash = hash_stripe(word)
    if model.listed.count and set_has(&model.listed, hash, word, size):
        return True
    return bloom_has(&model.bloom, hash)


cdef inline int is_known(
    Block* block, const Model* model, const uint8_t* raw, uint32_t size
) except -1 nogil:
    """Look up one string, which must have SLACK readable bytes after it."""
    block.count = 1
    block.raw, block.raw_size = raw, size
    block.given.start[0], block.given.size[0], block.state[0] = 0, size, 0
    normalise(block, False)
    look_up(block, model, False)
    return block.evidence[0] & 1
