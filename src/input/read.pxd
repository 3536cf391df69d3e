"""Stage 1: bring the next rows of a column into a block, as UTF-8."""

from cpython.ref cimport PyObject
from libc.stdint cimport uint8_t, uint32_t, uint64_t
from libc.string cimport memcpy, memset

from input.column cimport (
    FIXED_UCS4,
    INLINE_BYTES,
    OFFSETS,
    VIEWS,
    Column,
    Text,
    bad_offsets,
    fetch_object,
    holds_objects,
    is_valid,
    locate,
    locate_fixed,
    locate_object,
    locate_short_ascii,
    locate_view,
    object_pointers,
    offset_at,
    write_utf8,
)
from input.lock cimport ListLock, lock_list, unlock_list
from input.rows cimport ABSENT, CUT_SHORT, Rows
from support.block cimport BLOCK_BYTES, LONGEST_STRING, RAW_BYTES, ROOM, ROWS, SLACK, Upcoming
from support.simd cimport copy32, load64, low_bits, narrow32, prefetch, unlikely
from support.utf8 cimport CODE_POINTS, Decoded, continues, decode, encode_pairs


cdef extern from "Python.h" nogil:
    bint Py_UNICODE_ISSPACE(uint32_t point)

cdef enum:
    FULL = RAW_BYTES - BLOCK_BYTES  # `copied` fills from the top, down to here

cdef struct Reader:
    Rows rows
    uint8_t copied[RAW_BYTES + SLACK]  # for input that cannot be read in place
    uint8_t spare[4 * LONGEST_STRING + SLACK]


cdef inline void mark_absent(
    Reader* reader, const Column* shared, Py_ssize_t row, Py_ssize_t count
) noexcept nogil:
    cdef Column column = shared[0]  # a local copy stays in registers
    cdef Py_ssize_t i
    if column.validity != NULL:
        for i in range(count):
            reader.rows.state[i] |= ABSENT * (not is_valid(&column, row + i))


cdef inline Text without_indent(Text text) noexcept nogil:
    """Skip leading white space, so that it takes up none of what is read of a long string."""
    cdef uint32_t point
    cdef Decoded found
    while text.length:
        if text.unit:
            point = 0
            memcpy(&point, text.data, text.unit)
            found = Decoded(point, 1)
        else:
            found = decode(text.data, min(text.length, 4))
        if found.point >= CODE_POINTS or not Py_UNICODE_ISSPACE(found.point):
            break
        text.data += found.size * max(text.unit, 1)
        text.length -= found.size
    return text


cdef inline uint32_t size_to_read(const uint8_t* utf8, Py_ssize_t size) noexcept nogil:
    """A long string is cut between characters, or it would seem to be invalid."""
    cdef uint32_t cut = LONGEST_STRING
    if size <= LONGEST_STRING:
        return size
    while cut > LONGEST_STRING - 3 and continues(utf8[cut]):
        cut -= 1
    return cut


cdef inline int read_in_place(
    Reader* reader, const Column* column, Py_ssize_t row, int count
) except -1 nogil:
    cdef uint32_t* starts = reader.rows.given.start
    cdef uint32_t* sizes = reader.rows.given.size
    cdef Py_ssize_t i, stride = column.stride
    cdef const uint8_t* rows = column.rows + row * stride
    cdef uint64_t start, size, wide = 0
    cdef uint64_t first = offset_at(rows, stride, 0), last = offset_at(rows, stride, count)
    cdef uint32_t narrow = 0
    cdef Text text
    while count > 1 and last - first > BLOCK_BYTES:
        count >>= 1
        last = offset_at(rows, stride, count)
    size = min(last - first, <uint64_t>LONGEST_STRING)
    for i in range(count):
        start = offset_at(rows, stride, i) - first
        starts[i], wide = start, wide | start
    starts[0], starts[count] = 0, size
    for i in range(count):
        sizes[i] = starts[i + 1] - starts[i]
        narrow |= sizes[i]
    if unlikely((wide | narrow) >> 31 != 0 or not first <= last <= <uint64_t>column.data_size):
        for i in range(count):
            locate(&text, column, row + i)
        return bad_offsets(column, row)
    if unlikely(last - first > size):  # then it is the only row
        text = without_indent(Text(column.data + first, last - first, 0, 0))
        first, size = last - text.length, size_to_read(text.data, text.length)
        sizes[0], reader.rows.state[0] = size, CUT_SHORT * (text.length > LONGEST_STRING)
    mark_absent(reader, column, row, count)
    reader.rows.upcoming = Upcoming(
        rows + count * stride, column.data + last, stride, <uint32_t>size // count + 1
    )
    reader.rows.count = count
    reader.rows.raw = column.data + first
    reader.rows.raw_size = size
    if last + SLACK > <uint64_t>column.data_size:  # vector loads would pass the owner's buffer
        reader.rows.raw = <uint8_t*>memcpy(reader.copied, reader.rows.raw, size)
    return 0


cdef inline uint32_t prepend_latin1(uint8_t* end, const uint8_t* points, int count) noexcept nogil:
    """Write UTF-8 backwards from `end`, and return its size. It may write one byte below that.

    Accents fall anywhere in a word, so a branch on each letter would often be mispredicted.
    """
    cdef uint8_t* out = end
    cdef uint32_t point, is_pair
    while count:
        count -= 1
        point = points[count]
        is_pair = point >> 7
        (out - 2)[0], (out - 1)[0] = 0xC0 | point >> 6, point & ~(is_pair << 6)
        out -= 1 + is_pair
    return end - out


cdef inline uint32_t prepend_any(
    Reader* reader, int i, uint32_t cursor, Text text
) noexcept nogil:
    if text.length > LONGEST_STRING // 4:  # it may not fit, at four bytes a character
        text = without_indent(text)
    cdef const uint8_t* data = text.data
    cdef Py_ssize_t size = text.length
    if text.unit == 1 and size <= 32:
        return prepend_latin1(reader.copied + cursor, data, size)
    if text.unit == 2 and size <= 32 and text.before + 2 * size >= 64:
        if encode_pairs(reader.copied + cursor - 64, data + 2 * size - 64, 32 - size):
            return 2 * size
    if text.unit:
        data = reader.spare
        size = write_utf8(reader.spare, &text, 0, min(size, LONGEST_STRING + 1))
    if size > LONGEST_STRING:
        size = size_to_read(data, size)
        reader.rows.state[i] = CUT_SHORT
    memcpy(reader.copied + cursor - size, data, size)
    return size


cdef inline uint32_t prepend(
    Reader* reader, int i, uint32_t cursor, const Text* text
) noexcept nogil:
    """Copy a string to just below `cursor`, and return the new cursor.

    The buffer fills from the top down so that a short string can travel as the 32 bytes that
    end where it ends: those are its owner's to read, and the surplus lands on free space.
    """
    cdef uint32_t size = 0
    if text.data == NULL:
        reader.rows.state[i] = ABSENT
    elif unlikely(text.unit or text.length > 32 or text.before < 32):
        size = prepend_any(reader, i, cursor, text[0])
    else:
        size = text.length
        copy32(reader.copied + cursor - 32, text.data + size - 32)
    reader.rows.given.start[i] = cursor - size
    reader.rows.given.size[i] = size
    return cursor - size


cdef inline void finish_copy(Reader* reader, int count, uint32_t cursor) noexcept nogil:
    cdef int i
    for i in range(count):
        reader.rows.given.start[i] -= cursor
    reader.rows.count = count
    reader.rows.raw = reader.copied + cursor
    reader.rows.raw_size = RAW_BYTES - cursor


cdef inline uint32_t prepend_object(
    Reader* reader, int i, uint32_t cursor, PyObject* item, Py_ssize_t row
) except 0 nogil:
    cdef Text text
    locate_object(&text, item, row)
    return prepend(reader, i, cursor, &text)


cdef inline int read_objects(
    Reader* reader, const Column* column, Py_ssize_t row, int count
) except -1 nogil:
    cdef Py_ssize_t stride = column.stride, left = column.count - row
    cdef const uint8_t* pointers = object_pointers(column) + row * stride
    cdef PyObject* item
    cdef uint32_t cursor = RAW_BYTES
    cdef int i = 0
    cdef Text text
    while i < count and cursor > FULL:
        fetch_object(pointers + i * stride, stride, left - i)
        item = <PyObject*>load64(pointers + i * stride)
        if unlikely(not locate_short_ascii(&text, item)):
            cursor = prepend_object(reader, i, cursor, item, column.first_row + row + i)
            pointers = object_pointers(column) + row * stride  # Python code may have run
        else:
            cursor = prepend(reader, i, cursor, &text)
        i += 1
    finish_copy(reader, i, cursor)
    return 0


cdef inline bint read_short_views(
    Reader* reader, const Column* column, Py_ssize_t row, Py_ssize_t count
) noexcept nogil:
    """Copy the views whole, and after them the one stretch of a buffer that holds the long rows.

    Return False if there is no such stretch.
    """
    cdef const uint8_t* views = column.rows + 16 * row
    cdef uint64_t* slots = <uint64_t*>reader.copied
    cdef uint32_t* starts = reader.rows.given.start
    cdef uint32_t* sizes = reader.rows.given.size
    cdef uint32_t indices[ROOM]
    cdef uint32_t outside, longest = 0, index = 0, lowest_index = -1, first = -1, last = 0
    cdef uint64_t head, tail, inside
    cdef size_t stretch = 0
    cdef const uint8_t* buffer = reader.copied
    cdef Py_ssize_t i
    for i in range(count):
        head, tail = load64(views + 16 * i), load64(views + 16 * i + 8)
        sizes[i], indices[i], starts[i] = head, tail, tail >> 32
        # All but the short rows' text is blanked: it could pass for spaces or wide characters.
        inside = -<uint64_t>(<uint32_t>head <= INLINE_BYTES)
        slots[2 * i], slots[2 * i + 1] = head & ~0xFFFFFFFFULL & inside, tail & inside
    for i in range(count):
        outside = -(sizes[i] > INLINE_BYTES)
        longest = max(longest, sizes[i])
        index = max(index, indices[i] & outside)
        lowest_index = min(lowest_index, indices[i] | ~outside)
        first, last = min(first, starts[i] | ~outside), max(last, starts[i] & outside)
    if longest > LONGEST_STRING // ROWS:  # views may overlap, so the stretch is no bound
        return False
    if longest > INLINE_BYTES:
        stretch = <size_t>last + longest - first
        if stretch > LONGEST_STRING or lowest_index < index or index >= column.buffer_count:
            return False
        if first + stretch > load64(column.buffer_sizes + 8 * index):
            return False
        buffer = column.buffers[index] + first
    for i in range(count):
        starts[i] = starts[i] - first + 16 * count if sizes[i] > INLINE_BYTES else 16 * i + 4
    memcpy(reader.copied + 16 * count, buffer, stretch)
    mark_absent(reader, column, row, count)
    reader.rows.upcoming = Upcoming(
        views + 16 * count, buffer + stretch, 16, stretch // count + 1
    )
    reader.rows.count, reader.rows.raw = count, reader.copied
    reader.rows.raw_size = 16 * count + stretch
    return True


cdef inline int read_views(
    Reader* reader, const Column* shared, Py_ssize_t row, int count
) except -1 nogil:
    cdef Column column = shared[0]
    cdef uint32_t cursor = RAW_BYTES
    cdef int i = 0
    cdef Text text
    if read_short_views(reader, &column, row, count):
        return 0
    while i < count and cursor > FULL:
        text.data = NULL
        if is_valid(&column, row + i):
            locate_view(&text, &column, row + i)
        prefetch(column.rows + 16 * (row + i + ROWS))
        prefetch(text.data + 1024)
        cursor = prepend(reader, i, cursor, &text)
        i += 1
    finish_copy(reader, i, cursor)
    return 0


cdef inline int read_cells(
    Reader* reader, const Column* column, Py_ssize_t row, int count
) except -1 nogil:
    cdef uint32_t cursor = RAW_BYTES
    cdef int i = 0
    cdef Text text
    cdef uint8_t narrow[64]
    cdef bint packed_points = column.layout == FIXED_UCS4 and column.stride == column.cell_size
    memset(narrow, 0, 32)
    while i < count and cursor > FULL:
        locate_fixed(&text, column, row + i)
        prefetch(text.data + 16 * column.stride)
        if packed_points and text.length <= 32 and (column.count - row - i) * column.stride >= 128:
            if not narrow32(narrow + 32, text.data, 4) & low_bits(text.length):
                text = Text(data=&narrow[32], length=text.length, unit=0, before=32)
        cursor = prepend(reader, i, cursor, &text)
        i += 1
    mark_absent(reader, column, row, i)
    finish_copy(reader, i, cursor)
    return 0


cdef inline int read_block(
    Reader* reader, const Column* column, Py_ssize_t row, Py_ssize_t end
) except -1 nogil:
    """Take at least one row and at most ROWS, from `row` up to `end`."""
    cdef int count = min(end - row, ROWS)
    cdef ListLock lock
    memset(reader.rows.state, 0, ROWS)
    reader.rows.upcoming = Upcoming(&reader.copied[0], &reader.copied[0], 0, 0)
    if column.layout == OFFSETS:
        return read_in_place(reader, column, row, count)
    if holds_objects(column):
        lock_list(&lock, column.sequence)
        try:
            return read_objects(reader, column, row, count)
        finally:
            unlock_list(&lock, column.sequence)
    if column.layout == VIEWS:
        return read_views(reader, column, row, count)
    return read_cells(reader, column, row, count)
