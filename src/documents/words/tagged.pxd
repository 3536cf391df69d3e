"""A hash table that keeps a few bits for each key, its payload, and not the key itself.

A slot holds the low half of a key's hash, its tag, with the payload in place of the lowest bits.
The high half picks a window of slots, which one vector compare searches. A free slot is 0.
"""

from libc.stdint cimport uint32_t, uint64_t

from support.buffers cimport readable
from support.simd cimport find_tag, prefetch


cdef enum:
    WINDOW_SLOTS = 16

cdef struct TaggedTable:
    const uint32_t* slots
    uint64_t windows  # how many slots a window may start at; 0 if the model has no such table


cdef inline int bind_tagged(TaggedTable* table, slots) except -1:
    if slots is not None:
        table.slots = <uint32_t*>readable(slots, sizeof(uint32_t) * WINDOW_SLOTS)
        table.windows = len(slots) // sizeof(uint32_t) - (WINDOW_SLOTS - 1)
    return 0


cdef inline uint32_t first_slot(const TaggedTable* table, uint64_t hash) noexcept nogil:
    return (hash >> 32) * <uint32_t>table.windows >> 32


cdef inline void fetch_window(const TaggedTable* table, uint64_t hash) noexcept nogil:
    prefetch(table.slots + first_slot(table, hash))
    prefetch(table.slots + first_slot(table, hash) + WINDOW_SLOTS - 1)


cdef inline uint32_t untagged(uint32_t entry, uint64_t hash, uint32_t mask) noexcept nogil:
    """The payload, whose bits `mask` has; or more than `mask`, if the entry is another key's."""
    return entry ^ (<uint32_t>hash & ~mask)


cdef inline uint32_t find_payload(
    const TaggedTable* table, uint64_t hash, uint32_t mask
) noexcept nogil:
    """0 if the table lacks the key."""
    cdef const uint32_t* window = table.slots + first_slot(table, hash)
    cdef uint32_t slot = find_tag(window, <uint32_t>hash & ~mask, mask)
    cdef uint32_t payload = untagged(window[slot % WINDOW_SLOTS], hash, mask)
    return payload * (payload <= mask)
