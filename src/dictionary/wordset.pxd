"""An exact set of keys beside the filter: open addressing over their hashes, then their bytes."""

from libc.stdint cimport int64_t, uint8_t, uint32_t, uint64_t
from libc.string cimport memcmp


cdef struct WordSet:
    uint32_t* slots  # 1 + a key's number, or 0; never full
    uint32_t mask
    Py_ssize_t count
    const uint64_t* hashes
    const uint8_t* data
    const int64_t* offsets


cdef inline void index_keys(WordSet* words) noexcept nogil:
    cdef uint32_t i, slot
    for i in range(words.count):
        slot = words.hashes[i] & words.mask
        while words.slots[slot]:
            slot = (slot + 1) & words.mask
        words.slots[slot] = i + 1


cdef inline bint set_has(
    const WordSet* words, uint64_t hash, const uint8_t* key, uint32_t size
) noexcept nogil:
    cdef uint32_t i, slot = hash & words.mask
    while words.slots[slot]:
        i = words.slots[slot] - 1
        if words.hashes[i] == hash and words.offsets[i + 1] - words.offsets[i] == size:
            if not memcmp(words.data + words.offsets[i], key, size):
                return True
        slot = (slot + 1) & words.mask
    return False
