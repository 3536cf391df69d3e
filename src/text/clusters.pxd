"""The normal forms of clusters: a character with the marks or jamo that may join or reorder on it.

unicodedata decides each one, with the GIL. A language has few of them, so the answers are kept.
Threads share the table: an entry is whole before it is published, and never changes or goes.
"""

from libc.stdint cimport uint8_t, uint32_t, uint64_t
from libc.stdlib cimport malloc
from libc.string cimport memcpy

from support.block cimport GROWTH
from support.simd cimport copy32, exchange, fold_product, load64, low_bits, unlikely


cdef enum:
    LONGEST_KEPT = 16  # bytes

cdef struct Cluster:
    uint64_t given[2]  # padded with 0xFF
    uint8_t normal[32]
    uint32_t size
    bint keeps_dots

cdef extern from *:
    """
    #define CLUSTER_BITS 16 /* Korean has 11,172 syllables */
    #define CLUSTER_PROBES 8 /* a cluster that finds this many slots taken is not kept */
    static void *volatile cluster_slots[(1 << CLUSTER_BITS) + CLUSTER_PROBES]
        __attribute__((unused));
    """
    enum:
        SLOT_BITS "CLUSTER_BITS"
        PROBES "CLUSTER_PROBES"
    void** cluster_slots


cdef inline Py_ssize_t derive_cluster(
    uint8_t* out, const uint8_t* raw, uint32_t size, bint keeps_dots
) except -1 with gil:
    from wordclf_fast._native.unicode import fold
    cdef bytes normal = fold(raw[:size].decode("utf-8", "replace"), keeps_dots).encode()
    size = min(len(normal), GROWTH * size)
    memcpy(out, <const char*>normal, size)
    return size


cdef inline Py_ssize_t fold_cluster(
    uint8_t* out, const uint8_t* raw, uint32_t size, bint keeps_dots
) except -1 nogil:
    """Write the normal form, and return its size. It may write 32 bytes."""
    cdef uint64_t low = load64(raw) | ~low_bits(8 * size)
    cdef uint64_t high = load64(raw + 8) | ~low_bits(8 * (size - min(size, 8u)))
    cdef size_t slot, first = (
        fold_product(low, high ^ 0xD1B54A32D192ED03ULL) * 0x9E3779B97F4A7C15ULL >> 64 - SLOT_BITS
    )
    cdef Cluster* known
    for slot in range(first, first + PROBES * (size <= LONGEST_KEPT)):
        known = <Cluster*>cluster_slots[slot]
        if unlikely(known == NULL):
            size = derive_cluster(out, raw, size, keeps_dots)
            if size <= sizeof(known.normal) and (known := <Cluster*>malloc(sizeof(Cluster))):
                known.given[0], known.given[1] = low, high
                known.size, known.keeps_dots = size, keeps_dots
                memcpy(known.normal, out, size)
                exchange(<void**>&cluster_slots[slot], known)
            return size
        if (known.given[0] == low) & (known.given[1] == high) & (known.keeps_dots == keeps_dots):
            copy32(out, known.normal)
            return known.size
    return derive_cluster(out, raw, size, keeps_dots)
