"""Source: a Column that keeps its memory alive. Packer: a copy of its rows."""

from itertools import islice

cimport cython
cimport numpy as cnp
from cpython.bytearray cimport PyByteArray_AS_STRING
from cpython.exc cimport PyErr_CheckSignals
from cpython.list cimport PyList_GetSlice
from cpython.memoryview cimport PyMemoryView_FromObject, PyMemoryView_GET_BUFFER
from cpython.pycapsule cimport PyCapsule_New
from cpython.pyport cimport PY_SSIZE_T_MAX
from cpython.ref cimport PyObject
from cpython.unicode cimport PyUnicode_DecodeUTF8, PyUnicode_New
from libc.stdint cimport int64_t, uint8_t, uint64_t
from libc.string cimport memcpy

from input.column cimport (
    AS_BYTES,
    AS_MISSING,
    AS_TEXT,
    FIXED_BYTES,
    FIXED_UCS4,
    OBJECTS,
    OFFSETS,
    SEQUENCE,
    Column,
    PyUnicode_DATA,
    Text,
    changed_size,
    fetch_object,
    holds_bytes,
    holds_objects,
    locate,
    object_pointers,
    offset_at,
    write_utf8,
)
from input.job cimport work_of
from input.lock cimport ListLock, lock_list, unlock_list
from support.buffers cimport address, reserve
from support.simd cimport load64, pad32_backwards, prefetch


# NumPy's own declarations of these start at 2.3, which Python 3.10 cannot have.
cdef extern from "numpy/arrayobject.h" nogil:
    ctypedef struct PyArray_StringDTypeObject
    ctypedef struct npy_string_allocator
    ctypedef struct npy_packed_static_string
    ctypedef struct npy_static_string:
        size_t size
        const char* buf

    npy_string_allocator* NpyString_acquire_allocator(const PyArray_StringDTypeObject* dtype)
    void NpyString_release_allocator(npy_string_allocator* allocator)
    int NpyString_load(
        npy_string_allocator* allocator,
        const npy_packed_static_string* packed,
        npy_static_string* string,
    )

cnp.import_array()

cdef enum:
    STRINGS_AT_ONCE = 4096
    ROWS_AHEAD = 16

cdef uint64_t TOP_BITS = 0x8080808080808080


@cython.final
cdef class Source:
    cdef Column column
    cdef list owners  # of the memory that `column` points into
    cdef readonly object capsule

    def __cinit__(self, Py_ssize_t count, Py_ssize_t first_row, owner=None):
        self.column.count = count
        self.column.first_row = first_row
        self.owners = [owner]
        self.capsule = PyCapsule_New(&self.column, "wordclf_fast.Column", NULL)

    def __len__(self):
        return self.column.count

    @property
    def needs_gil(self):
        return self.column.layout >= OBJECTS

    @property
    def is_list(self):
        return self.column.sequence != NULL and type(<object>self.column.sequence) is list

    @property
    def is_binary(self):
        """Whether the column's type is one of bytes, not of text."""
        return self.column.is_binary

    @property
    def cancelled(self):
        return self.column.cancelled

    def cancel(self):
        """Make the calls that other threads run on this source return soon."""
        self.column.cancelled = True

    def is_larger_than(self, Py_ssize_t size):
        """Whether the rows are more work than so many bytes of text. It reads only that far."""
        cdef Text text
        cdef Py_ssize_t row = 0
        cdef ListLock lock
        lock_list(&lock, self.column.sequence)
        try:
            while size >= 0 and row < self.column.count:
                locate(&text, &self.column, row)
                size -= work_of(text.length if text.data != NULL else 0, 1)
                row += 1
        finally:
            unlock_list(&lock, self.column.sequence)
        return size < 0

    def chosen(self, rows):
        """The objects in the rows that an int64 array lists, as a source of their own."""
        cdef Py_ssize_t i, count = len(rows)
        cdef const int64_t* row = <const int64_t*>address(rows, 8 * count, False)
        cdef const Column* column = &self.column
        cdef list items = [None] * count  # beforehand, since to allocate could run Python code
        cdef PyObject* item
        cdef ListLock lock
        if not holds_objects(column):
            raise TypeError("the rows are no objects")
        lock_list(&lock, column.sequence)
        try:
            for i in range(count):
                if not 0 <= row[i] < column.count:
                    raise IndexError(f"there is no row {row[i]}")
                item = <PyObject*>load64(object_pointers(column) + row[i] * column.stride)
                if item != NULL:
                    items[i] = <object>item
        finally:
            unlock_list(&lock, column.sequence)
        return self.stand_in(items, 0)

    def snapshot(self, Py_ssize_t first, Py_ssize_t end):
        """Some rows of a list, in a new list that no other thread can change or lock."""
        if not self.is_list:
            raise TypeError("only a list has a snapshot")
        items = PyList_GetSlice(<object>self.column.sequence, first, end)
        if len(items) != end - first or len(<object>self.column.sequence) != self.column.count:
            changed_size()
        return self.stand_in(items, self.column.first_row + first)

    cdef Source stand_in(self, list items, Py_ssize_t first_row):
        """A source of some of the rows, which is cancelled with this one."""
        cdef Source rows = from_sequence(items, first_row)
        rows.owners.append(self)
        rows.column.original = self.column.original or &self.column
        return rows

    cdef const uint8_t* hold(self, buffer, Py_ssize_t size) except NULL:
        """A held view stops the owner from freeing or resizing the buffer."""
        view = PyMemoryView_FromObject(buffer)
        self.owners.append(view)
        return <const uint8_t*>address(view, size, False)


def from_sequence(items, Py_ssize_t first_row):
    if type(items) not in (list, tuple):
        raise TypeError("expected a list or tuple")
    cdef Source source = Source(len(items), first_row, items)
    source.column.layout = SEQUENCE
    source.column.sequence = <PyObject*>items
    source.column.stride = sizeof(PyObject*)
    return source


def take(iterator, Py_ssize_t count):
    """Up to `count` items. Threads that share the iterator take turns, with or without a GIL."""
    cdef list items = []
    with cython.critical_section(iterator):
        for item in islice(iterator, count):
            items.append(item)
    return items


def from_array(cnp.ndarray array not None, Py_ssize_t first_row):
    """Wrap a one-dimensional array of dtype S, U or O, in native byte order."""
    cdef Source source = Source(len(array), first_row, array)
    source.column.layout = {"S": FIXED_BYTES, "U": FIXED_UCS4, "O": OBJECTS}[array.dtype.kind]
    source.column.is_binary = source.column.layout == FIXED_BYTES
    source.column.rows = <const uint8_t*>cnp.PyArray_DATA(array)
    source.column.stride = cnp.PyArray_STRIDE(array, 0)
    source.column.cell_size = cnp.PyArray_ITEMSIZE(array)
    return source


def from_offsets(
    data, offsets, Py_ssize_t width, validity, Py_ssize_t skip, Py_ssize_t count,
    Py_ssize_t first_row
):
    cdef Source source = Source(count, first_row)
    source.column.layout = OFFSETS
    source.column.rows = source.hold(offsets, (skip + count + 1) * width) + skip * width
    source.column.stride = width
    source.column.data = source.hold(data, 0)
    source.column.data_size = PyMemoryView_GET_BUFFER(source.owners[len(source.owners) - 1]).len
    if validity is not None:
        source.column.validity = source.hold(validity, (skip + count + 7) // 8)
        source.column.validity_offset = skip
    return source


cdef struct Strings:
    const PyArray_StringDTypeObject* dtype
    const uint8_t* first
    Py_ssize_t stride
    npy_static_string absent  # for a missing value; its buf is NULL if that stays missing
    Py_ssize_t wanted  # the size of the string that did not fit


cdef Py_ssize_t copy_strings(
    uint8_t* data, Py_ssize_t room, int64_t* offsets, uint8_t* given_as, Strings* strings,
    Py_ssize_t count,
) noexcept nogil:
    """Copy as many as fit, from `offsets[0]` on. Return how many, or -1 if one is damaged."""
    cdef npy_string_allocator* allocator = NpyString_acquire_allocator(strings.dtype)
    cdef npy_static_string string
    cdef Py_ssize_t i = 0
    cdef int outcome = 0
    while i < count:
        outcome = NpyString_load(
            allocator, <npy_packed_static_string*>(strings.first + i * strings.stride), &string
        )
        if outcome:
            string = strings.absent
        strings.wanted = string.size
        if outcome < 0 or strings.wanted > room - offsets[i]:
            break
        if string.size:
            memcpy(data + offsets[i], string.buf, string.size)
        offsets[i + 1] = offsets[i] + string.size
        given_as[i] = AS_TEXT if not outcome or string.buf != NULL else AS_MISSING
        i += 1
    NpyString_release_allocator(allocator)
    return -1 if outcome < 0 else i


@cython.final
cdef class Packer:
    """Growing buffers of UTF-8, of int64 offsets, and of a byte a row for Column.given_as."""

    cdef readonly bytearray data, offsets, given_as
    cdef Py_ssize_t size, count, room

    def __cinit__(self):
        self.data = bytearray()
        self.offsets = bytearray(8)
        self.given_as = bytearray()

    cdef int make_room(self, Py_ssize_t rows) except -1:
        self.room = max(self.room, self.count + rows)
        reserve(self.offsets, 8 * self.room + 8)
        return reserve(self.given_as, self.room)

    cdef inline int append(self, const Text* text, const Column* column, Py_ssize_t row) except -1:
        cdef int64_t end = self.size
        cdef uint8_t* out
        cdef uint8_t given_as = AS_MISSING
        if text.data != NULL:
            given_as = AS_BYTES if holds_bytes(column, row) else AS_TEXT
            reserve(self.data, end + 32 + text.length * (4 if text.unit else 1))
            out = <uint8_t*>PyByteArray_AS_STRING(self.data) + end
            if text.unit == 0 and text.length <= 32 and text.before + text.length >= 32:
                pad32_backwards(out, text.data, text.length)  # memcpy would branch on the length
                end += text.length
            else:
                end += write_utf8(out, text, 0, text.length)
        if self.count == self.room:
            self.make_room(self.room // 2 + 128)
        PyByteArray_AS_STRING(self.given_as)[self.count] = given_as
        self.size, self.count = end, self.count + 1
        memcpy(PyByteArray_AS_STRING(self.offsets) + 8 * self.count, &end, 8)
        return 0

    def add(
        self, Source source not None, Py_ssize_t first, Py_ssize_t end,
        Py_ssize_t limit=PY_SSIZE_T_MAX,
    ):
        """Copy rows until `end`, or until there are `limit` bytes. Return the next row."""
        cdef Text text
        cdef const Column* column = &source.column
        cdef Py_ssize_t stride = column.stride
        end = min(end, column.count)
        self.make_room(min(end - first, limit // 8))
        cdef ListLock lock
        lock_list(&lock, column.sequence)
        try:
            while 0 <= first < end and self.size + 8 * self.count < limit:
                if holds_objects(column):
                    fetch_object(object_pointers(column) + first * stride, stride, end - first)
                locate(&text, column, first)
                self.append(&text, column, first)
                first += 1
                if not first & 4095 or text.data != NULL and text.length > 4095:
                    PyErr_CheckSignals()
        finally:
            unlock_list(&lock, column.sequence)
        return first

    def add_chosen(self, Source source not None, rows, Py_ssize_t limit=PY_SSIZE_T_MAX):
        """As `add`, for the rows that an int64 array lists, with -1 for a missing value."""
        cdef Py_ssize_t i, count = len(rows)
        cdef const int64_t* chosen = <const int64_t*>address(rows, 8 * count, False)
        cdef int64_t row
        cdef Text text
        self.make_room(min(count, limit // 8))
        for i in range(count):
            if i + 2 * ROWS_AHEAD < count:
                fetch_rows(&source.column, chosen[i + ROWS_AHEAD], chosen[i + 2 * ROWS_AHEAD])
            row = chosen[i]
            text.data = NULL
            if not -1 <= row < source.column.count:
                raise IndexError(f"there is no row {row}")
            if row >= 0:
                locate(&text, &source.column, row)
            self.append(&text, &source.column, row)
            if self.size >= limit:
                return i + 1
            if not i & 4095:
                PyErr_CheckSignals()
        return count

    def add_strings(self, cnp.ndarray array not None, Py_ssize_t first, Py_ssize_t limit):
        """As `add`, from an array of StringDType.

        No Python may run while NumPy's allocator is held, so all room is made beforehand.
        """
        if array.dtype.kind != "T":
            raise TypeError("expected StringDType")
        # A string as the missing value's marker stands for itself.
        marker = getattr(array.dtype, "na_object", "")
        cdef bytes default = marker.encode() if isinstance(marker, str) else None
        cdef Strings strings
        strings.dtype = <PyArray_StringDTypeObject*>cnp.PyArray_DESCR(array)
        strings.stride, strings.wanted = cnp.PyArray_STRIDE(array, 0), 0
        strings.absent = npy_static_string(0, NULL)
        if default is not None:
            strings.absent = npy_static_string(len(default), default)
        cdef Py_ssize_t count, room
        cdef uint8_t* data
        cdef uint8_t* given_as
        cdef int64_t* offsets
        while 0 <= first < cnp.PyArray_DIM(array, 0) and self.size + 9 * self.count < limit:
            count = min(cnp.PyArray_DIM(array, 0) - first, <Py_ssize_t>STRINGS_AT_ONCE)
            self.make_room(count)
            reserve(self.data, self.size + max(strings.wanted, 16 * count))
            data, room = self.data, len(self.data)
            offsets = <int64_t*>PyByteArray_AS_STRING(self.offsets) + self.count
            given_as = <uint8_t*>PyByteArray_AS_STRING(self.given_as) + self.count
            strings.first = <const uint8_t*>cnp.PyArray_GETPTR1(array, first)
            with nogil:  # whoever holds the allocator may be waiting for the GIL
                count = copy_strings(data, room, offsets, given_as, &strings, count)
            if count < 0:
                raise ValueError("a string of the array cannot be read")
            self.size, self.count, first = offsets[count], self.count + count, first + count
        return first

    def finish(self):
        del self.data[self.size:]
        del self.offsets[8 * self.count + 8:]
        del self.given_as[self.count:]
        self.room = self.count

    def source(self, Py_ssize_t first_row):
        """The rows, for a kernel to read. No more can be added."""
        cdef Py_ssize_t row
        cdef bytearray validity = bytearray(self.count // 8 + 1)
        cdef char* bits = validity
        cdef Source rows = from_offsets(
            self.data, self.offsets, 8, validity, 0, self.count, first_row
        )
        rows.column.given_as = rows.hold(self.given_as, self.count)
        for row in range(self.count):
            bits[row >> 3] |= (rows.column.given_as[row] != AS_MISSING) << (row & 7)
        return rows


cdef inline void fetch_rows(const Column* column, size_t near, size_t far) noexcept:
    """A row out of order misses the cache twice. Prefetch `far`'s offset, and `near`'s bytes."""
    if column.layout == OFFSETS and max(near, far) < <size_t>column.count:
        prefetch(column.rows + far * column.stride)
        near = <size_t>column.data + offset_at(column.rows, column.stride, near + 1)
        prefetch(<void*>(near - 1))
        prefetch(<void*>(near - 32))


def decode_rows(Source source not None):
    """The rows of a UTF-8 source as str or None."""
    cdef Text text
    cdef Py_ssize_t row
    cdef list rows = [None] * source.column.count
    for row in range(source.column.count):
        locate(&text, &source.column, row)
        if text.data != NULL:
            rows[row] = decode(&text)
        if not row & 4095:
            PyErr_CheckSignals()
    return rows


cdef inline str decode(const Text* text):
    """Python's decoder takes longer to set itself up than to read a word of ASCII."""
    cdef const uint8_t* p
    cdef str ascii
    if 1 < text.length <= 32 and text.before + text.length >= 32:
        p = text.data + text.length - 32  # a fixed width needs no loop, and neighbours do no harm
        if not (load64(p) | load64(p + 8) | load64(p + 16) | load64(p + 24)) & TOP_BITS:
            ascii = PyUnicode_New(text.length, 127)
            memcpy(PyUnicode_DATA(<PyObject*>ascii), text.data, text.length)
            return ascii
    return PyUnicode_DecodeUTF8(<char*>text.data, text.length, "surrogateescape")
