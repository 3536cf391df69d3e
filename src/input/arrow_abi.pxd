"""Arrow's C data interface: its structs, and a Column that reads an array's buffers in place.

The structs hold no buffer sizes, so the producer is trusted for those, as the interface requires.
"""

from libc.stdint cimport int64_t, uint8_t
from libc.stdlib cimport atol

from input.column cimport FIXED_BYTES, OFFSETS, VIEWS, Column, offset_at


cdef struct ArrowSchema:
    const char* format
    const char* name
    const char* metadata
    int64_t flags
    int64_t n_children
    ArrowSchema** children
    ArrowSchema* dictionary
    void (*release)(ArrowSchema*) noexcept
    void* private_data

cdef struct ArrowArray:
    int64_t length
    int64_t null_count
    int64_t offset
    int64_t n_buffers
    int64_t n_children
    const uint8_t** buffers
    ArrowArray** children
    ArrowArray* dictionary
    void (*release)(ArrowArray*) noexcept
    void* private_data

cdef struct ArrowArrayStream:
    int (*get_schema)(ArrowArrayStream*, ArrowSchema*) noexcept
    int (*get_next)(ArrowArrayStream*, ArrowArray*) noexcept
    const char* (*get_last_error)(ArrowArrayStream*) noexcept
    void (*release)(ArrowArrayStream*) noexcept
    void* private_data


cdef inline const uint8_t* zeros() noexcept:
    return <const uint8_t*><const char*>b"\0\0\0\0\0\0\0\0"


cdef inline const uint8_t* buffer_of(const ArrowArray* array, int64_t index) except NULL:
    """A producer may leave out a buffer that is empty."""
    if not 0 <= index < array.n_buffers:
        raise ValueError("an Arrow array has too few buffers for its type")
    return array.buffers[index] if array.buffers[index] != NULL else zeros()


cdef inline int point_at_rows(Column* column, const ArrowArray* array, int64_t stride) except -1:
    column.rows, column.stride = buffer_of(array, 1) + stride * array.offset, stride
    column.validity = array.buffers[0] if array.null_count else NULL
    column.validity_offset, column.count = array.offset, array.length
    return 0


cdef inline int point_at_strings(
    Column* column, const ArrowArray* array, const char* format
) except -1:
    column.is_binary = format[0] in b"zZw" or format[0] == b"v" and format[1] == b"z"
    if format[0] == b"v":
        column.layout = VIEWS
        point_at_rows(column, array, 16)
        buffer_of(array, 2)
        # Then come the buffers that views point into, and their sizes. Inline strings read slot 0.
        column.buffers, column.buffer_count = array.buffers + 2, max(array.n_buffers - 3, 1)
        column.buffer_sizes = zeros()
        if array.n_buffers > 3:
            column.buffer_sizes = buffer_of(array, array.n_buffers - 1)
    elif format[0] == b"w":
        column.layout, column.cell_size = FIXED_BYTES, atol(format + 2)
        point_at_rows(column, array, column.cell_size)
    else:
        column.layout, column.data = OFFSETS, buffer_of(array, 2)
        point_at_rows(column, array, 8 if format[0] in b"UZ" else 4)
        if array.length:
            column.data_size = offset_at(column.rows, column.stride, array.length)
    return 0
