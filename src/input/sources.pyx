"""Source: a Column that keeps its memory alive. Packer: a copy of its rows."""

cimport cython
cimport numpy as cnp
from cpython.bytearray cimport PyByteArray_AS_STRING
from cpython.exc cimport PyErr_CheckSignals
from cpython.mem cimport PyMem_Calloc, PyMem_Free
from cpython.memoryview cimport PyMemoryView_FromObject, PyMemoryView_GET_BUFFER
from cpython.pycapsule cimport PyCapsule_New
from cpython.ref cimport PyObject
from libc.stdint cimport int64_t, uint8_t
from libc.string cimport memcpy

from support.buffers cimport address, reserve
from input.column cimport (
    FIXED_BYTES,
    FIXED_UCS4,
    OBJECTS,
    OFFSETS,
    SEQUENCE,
    VIEWS,
    Column,
    Text,
    fetch_object,
    holds_objects,
    locate,
    object_pointers,
    write_utf8,
)
from support.simd cimport pad32_backwards


# NumPy's own declarations of these start at 2.3, which Python 3.10 cannot have.
cdef extern from "numpy/arrayobject.h":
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

cdef int64_t NO_BYTES = 0


cdef class Source:
    cdef Column column
    cdef list held
    cdef readonly object capsule

    def __cinit__(self, Py_ssize_t count, Py_ssize_t first_row):
        self.column.count = count
        self.column.first_row = first_row
        self.held = []
        self.capsule = PyCapsule_New(&self.column, "wordclf_fast.Column", NULL)

    def __dealloc__(self):
        PyMem_Free(self.column.buffers)

    def __len__(self):
        return self.column.count

    @property
    def needs_gil(self):
        return self.column.layout >= OBJECTS

    @property
    def cancelled(self):
        """Set this to make the calls that other threads run on this source return soon."""
        return self.column.cancelled

    @cancelled.setter
    def cancelled(self, bint value):
        self.column.cancelled = value

    cdef const uint8_t* hold(self, buffer, Py_ssize_t size) except NULL:
        """A held view stops the owner from freeing or resizing the buffer."""
        view = PyMemoryView_FromObject(buffer)
        self.held.append(view)
        return <const uint8_t*>address(view, size, False)

    cdef Py_ssize_t hold_whole(self, buffer, const uint8_t** start) except -1:
        """Set `start`, and return the buffer's size."""
        start[0] = self.hold(buffer, 0)
        return PyMemoryView_GET_BUFFER(self.held[len(self.held) - 1]).len

    cdef int set_validity(self, validity, Py_ssize_t offset) except -1:
        if validity is not None:
            self.column.validity = self.hold(validity, (offset + self.column.count + 7) // 8)
            self.column.validity_offset = offset
        return 0


def from_sequence(items, Py_ssize_t first_row):
    if type(items) not in (list, tuple):
        raise TypeError("expected a list or tuple")
    cdef Source source = Source(len(items), first_row)
    source.held.append(items)
    source.column.layout = SEQUENCE
    source.column.sequence = <PyObject*>items
    source.column.stride = sizeof(PyObject*)
    return source


def from_array(cnp.ndarray array not None, Py_ssize_t first_row):
    """Wrap a one-dimensional array of kind S, U or O, in native byte order."""
    cdef Source source = Source(len(array), first_row)
    source.held.append(array)
    source.column.layout = {"S": FIXED_BYTES, "U": FIXED_UCS4, "O": OBJECTS}[array.dtype.kind]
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
    source.column.data_size = source.hold_whole(data, &source.column.data)
    source.set_validity(validity, skip)
    return source


def from_views(
    views, list buffers, validity, Py_ssize_t skip, Py_ssize_t count, Py_ssize_t first_row
):
    cdef Source source = Source(count, first_row)
    cdef Py_ssize_t i, slots = max(len(buffers), 1)  # inline strings read slot 0
    source.column.layout = VIEWS
    source.column.rows = source.hold(views, 16 * (skip + count)) + 16 * skip
    source.column.buffers = <const uint8_t**>PyMem_Calloc(slots, 16)
    if source.column.buffers == NULL:
        raise MemoryError
    cdef int64_t* sizes = <int64_t*>(source.column.buffers + slots)
    for i in range(len(buffers)):
        sizes[i] = source.hold_whole(buffers[i], &source.column.buffers[i])
    source.column.buffer_sizes = <const uint8_t*>sizes
    source.column.buffer_count = slots
    source.set_validity(validity, skip)
    return source


@cython.final
cdef class Packer:
    """Growing buffers of UTF-8, of int64 offsets, and of one byte a row that says it is present."""

    cdef readonly bytearray data, offsets, present
    cdef Py_ssize_t size, count, room

    def __cinit__(self):
        self.data = bytearray()
        self.offsets = bytearray(8)
        self.present = bytearray()

    cdef int make_room(self, Py_ssize_t rows) except -1:
        self.room = max(self.room, self.count + rows)
        reserve(self.offsets, 8 * self.room + 8)
        return reserve(self.present, self.room)

    cdef inline int append(self, const Text* text) except -1:
        cdef int64_t end = self.size
        cdef uint8_t* out
        if text.data != NULL:
            reserve(self.data, end + 32 + text.length * (4 if text.unit else 1))
            out = <uint8_t*>PyByteArray_AS_STRING(self.data) + end
            if text.unit == 0 and text.length <= 32 and text.before + text.length >= 32:
                pad32_backwards(out, text.data, text.length)  # memcpy would branch on the length
                end += text.length
            else:
                end += write_utf8(out, text, 0, text.length)
        if self.count == self.room:
            self.make_room(self.room // 2 + 128)
        PyByteArray_AS_STRING(self.present)[self.count] = text.data != NULL
        self.size, self.count = end, self.count + 1
        memcpy(PyByteArray_AS_STRING(self.offsets) + 8 * self.count, &end, 8)
        return 0

    def add(self, Source source not None, Py_ssize_t first, Py_ssize_t end, Py_ssize_t limit):
        """Copy rows until `end`, or until there are `limit` bytes. Return the next row."""
        cdef Text text
        cdef const Column* column = &source.column
        cdef Py_ssize_t stride = column.stride
        end = min(end, column.count)
        self.make_room(min(end - first, limit // 8))
        while 0 <= first < end and self.size + 8 * self.count < limit:
            if holds_objects(column):
                fetch_object(object_pointers(column) + first * stride, stride, end - first)
            locate(&text, column, first)
            self.append(&text)
            first += 1
            if not first & 4095 or text.data != NULL and text.length > 4095:
                PyErr_CheckSignals()
        return first

    def add_chosen(self, Source source not None, rows):
        """Copy the rows that an int64 array lists, with -1 for a missing value."""
        cdef Py_ssize_t i, count = len(rows)
        cdef const int64_t* chosen = <const int64_t*>address(rows, 8 * count, False)
        cdef int64_t row
        cdef Text text
        for i in range(count):
            row = chosen[i]
            text.data = NULL
            if not -1 <= row < source.column.count:
                raise IndexError(f"there is no row {row}")
            if row >= 0:
                locate(&text, &source.column, row)
            self.append(&text)
            if not i & 4095:
                PyErr_CheckSignals()

    def add_strings(self, cnp.ndarray array not None, Py_ssize_t first, Py_ssize_t limit):
        """As `add`, from an array of StringDType."""
        if array.dtype.kind != "T":
            raise TypeError("expected StringDType")
        # A string as the missing value's marker stands for itself.
        marker = getattr(array.dtype, "na_object", "")
        cdef bytes default = marker.encode() if isinstance(marker, str) else None
        cdef npy_static_string string
        cdef int outcome
        cdef Text text
        cdef npy_string_allocator* allocator = NpyString_acquire_allocator(
            <PyArray_StringDTypeObject*>cnp.PyArray_DESCR(array)
        )
        text.unit = text.before = 0
        try:
            while first < cnp.PyArray_DIM(array, 0) and self.size + 9 * self.count < limit:
                outcome = NpyString_load(
                    allocator, <npy_packed_static_string*>cnp.PyArray_GETPTR1(array, first),
                    &string,
                )
                if outcome < 0:
                    raise ValueError(f"row {first} of the array cannot be read")
                text.data = <const uint8_t*>(string.buf if string.size else <char*>&NO_BYTES)
                text.length = string.size
                if outcome and default is None:
                    text.data = NULL
                elif outcome:
                    text.data = default
                    text.length = len(default)
                self.append(&text)
                first += 1
        finally:
            NpyString_release_allocator(allocator)
        return first

    def finish(self):
        del self.data[self.size:]
        del self.offsets[8 * self.count + 8:]
        del self.present[self.count:]
        self.room = self.count

    def source(self, Py_ssize_t first_row):
        """The rows, for a kernel to read. No more can be added."""
        cdef Py_ssize_t row
        cdef bytearray validity = bytearray(self.count // 8 + 1)
        cdef char* bits = validity
        for row in range(self.count):
            bits[row >> 3] |= PyByteArray_AS_STRING(self.present)[row] << (row & 7)
        return from_offsets(self.data, self.offsets, 8, validity, 0, self.count, first_row)


def decode_rows(Source source not None):
    """The rows of a UTF-8 source as str or None."""
    cdef Text text
    cdef Py_ssize_t row
    cdef list rows = []
    for row in range(source.column.count):
        locate(&text, &source.column, row)
        if text.data == NULL:
            rows.append(None)
        else:
            rows.append(text.data[:text.length].decode("utf-8", "surrogateescape"))
        if not row & 4095:
            PyErr_CheckSignals()
    return rows
