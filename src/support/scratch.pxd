"""Scratch memory of one size. One piece is kept between calls, to save its page faults."""

from libc.stdlib cimport free, malloc

from support.simd cimport exchange


cdef enum:
    CACHE_LINE = 64

cdef extern from *:
    """
    static void *idle_scratch __attribute__((unused));
    """
    void* idle_scratch


cdef inline void* take_scratch(size_t size) except NULL:
    cdef void** start = <void**>exchange(&idle_scratch, NULL)
    if start != NULL:
        return start
    cdef void* memory = malloc(size + CACHE_LINE)
    if memory == NULL:
        raise MemoryError
    start = <void**>((<size_t>memory + CACHE_LINE) & -<size_t>CACHE_LINE)
    (start - 1)[0] = memory
    return start


cdef inline void release_scratch(void* start) noexcept:
    cdef void** displaced = <void**>exchange(&idle_scratch, start)
    if displaced != NULL:
        free((displaced - 1)[0])
