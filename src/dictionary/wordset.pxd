"""An exact set of keys beside the filter: open addressing over their hashes, then their bytes."""

from libc.stdint cimport int64_t, uint8_t, uint32_t, uint64_t
from libc.string cimport memcmp

from support.buffers cimport address, readable


cdef struct WordSet:
    uint32_t* slots  # 1 + a key's number, or 0; never full
    uint32_t mask
    Py_ssize_t count
    const uint64_t* hashes
    const uint8_t* data
    const int64_t* offsets


cdef inline int bind_set(WordSet* words, table) except -1:
    """The slots come zeroed, and are filled here."""
    cdef uint32_t i, slot
    words.count, words.mask = len(table.hashes), len(table.slots) - 1
    words.data = <uint8_t*>readable(table.data, table.offsets[words.count])
    words.offsets = <int64_t*>readable(table.offsets, 8 * words.count + 8)
    words.hashes = <uint64_t*>readable(table.hashes, 8 * words.count)
    words.slots = <uint32_t*>address(table.slots, 4 * max(len(table.slots), words.count + 1), True)
    for i in range(words.count):
        slot = words.hashes[i] & words.mask
        while words.slots[slot]:
            slot = (slot + 1) & words.mask
        words.slots[slot] = i + 1
    return 0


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
