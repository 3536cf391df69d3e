"""Arrow and categorical columns, as sections that the kernel can read in place."""

cimport cython
cimport numpy as cnp
from cpython.exc cimport PyErr_CheckSignals
from cpython.pycapsule cimport PyCapsule_GetPointer
from libc.math cimport isnan
from libc.stdint cimport int8_t, int16_t, int64_t, uint8_t, uint16_t, uint32_t
from libc.string cimport memcmp, memcpy, strcmp

from input.arrow_abi cimport (
    ArrowArray, ArrowArrayStream, ArrowSchema, point_at_rows, point_at_strings, zeros
)
from input.column cimport OBJECTS, Column, Text, column_of, is_valid, locate, offset_at
from support.buffers cimport readable

from wordclf_fast._native.sources import Packer, Source

cnp.import_array()


cdef enum:  # a chunk this small is copied, since a call of the kernel would cost more
    FEW_ROWS = 64
    FEW_BYTES = 2048

cdef dict INTEGER_SIZES = {b"c": 1, b"s": 2, b"i": 4, b"l": 8}  # upper case is unsigned
cdef dict FLOAT_SIZES = {b"e": 2, b"f": 4, b"g": 8}
cdef dict TYPE_NAMES = {"b": "boolean", "d": "decimal", "t": "date or time", "+s": "struct"}


@cython.final
cdef class Coded:
    """A dictionary- or run-end-encoded column: each row stands for one of `values`."""

    cdef readonly object values
    cdef object owner
    cdef Column codes  # or the runs' ends
    cdef bint unsigned_codes, in_runs
    cdef Py_ssize_t count, skip

    def __len__(self):
        return self.count

    cdef inline int64_t code(self, Py_ssize_t i) noexcept:
        cdef const uint8_t* rows = self.codes.rows
        cdef int16_t short_code
        if self.codes.stride == 1:
            return <int64_t>rows[i] if self.unsigned_codes else <int64_t><int8_t>rows[i]
        if self.codes.stride == 2:
            memcpy(&short_code, rows + 2 * i, 2)
            return <int64_t><uint16_t>short_code if self.unsigned_codes else <int64_t>short_code
        if self.codes.stride == 4 and self.unsigned_codes:
            return <uint32_t>offset_at(rows, 4, i)
        return offset_at(rows, self.codes.stride, i)

    cdef Py_ssize_t run_of(self, Py_ssize_t row, Py_ssize_t low) noexcept:
        cdef Py_ssize_t middle, high = self.codes.count
        if low < high and self.code(low) > row:
            return low
        if low + 1 < high and self.code(low + 1) > row:
            return low + 1
        while low < high:
            middle = (low + high) // 2
            low, high = (low, middle) if self.code(middle) > row else (middle + 1, high)
        return low

    cpdef cnp.ndarray positions(self, Py_ssize_t first, Py_ssize_t end):
        """Where some rows are in `values`, or -1 if they are missing."""
        if not 0 <= first <= end <= self.count:
            raise IndexError("the rows are out of range")
        cdef cnp.npy_intp count = end - first
        cdef cnp.ndarray found = cnp.PyArray_EMPTY(1, &count, cnp.NPY_INT64, 0)
        cdef int64_t* out = <int64_t*>cnp.PyArray_DATA(found)
        cdef int64_t position = 0, values = len(self.values)
        cdef bint stray = False
        cdef Py_ssize_t row
        for row in range(first, end):
            if self.in_runs:
                position = self.run_of(self.skip + row, position)
            else:
                position = self.code(row) | -<int64_t>(not is_valid(&self.codes, row))
            stray |= not -1 <= position < values
            out[row - first] = position
        if stray:
            raise ValueError("a categorical column has a code outside its dictionary")
        return found


def from_codes(values, codes):
    """Wrap a Source and a contiguous array of signed positions in it, with -1 for missing."""
    cdef Coded coded = Coded()
    coded.values, coded.owner = values, memoryview(codes)
    coded.count, coded.codes.stride = len(codes), coded.owner.itemsize
    coded.codes.rows = <const uint8_t*>readable(coded.owner, coded.count * coded.codes.stride)
    return copy(Packer(), coded).source(0) if is_small(coded) else coded


@cython.final
@cython.internal
cdef class Exported:
    """Structs that a stream has handed over, which are ours to release."""

    cdef ArrowSchema schema
    cdef ArrowArray array

    def __dealloc__(self):
        if self.schema.release != NULL:
            self.schema.release(&self.schema)
        if self.array.release != NULL:
            self.array.release(&self.array)


@cython.final
@cython.internal
cdef class Reader:
    """Turns one column's chunks into `sections`."""

    cdef list sections
    cdef Py_ssize_t rows, first_copied
    cdef object packer, values
    cdef const ArrowArray* values_array  # which `values` keeps alive

    def __cinit__(self):
        self.sections = []

    cdef int add(self, const ArrowArray* array, const ArrowSchema* schema, owner) except -1:
        if not array.length:
            return 0
        section = self.section(array, schema, owner, self.rows)
        if (self.rows or type(section) is Coded) and is_small(section):
            if self.packer is None:
                self.packer, self.first_copied = Packer(), self.rows
            copy(self.packer, section)
        else:
            self.finish().append(section)
        self.rows += array.length
        return 0

    cdef list finish(self):
        if self.packer is not None:
            self.sections.append(self.packer.source(self.first_copied))
            self.packer = None
        return self.sections

    cdef section(self, const ArrowArray* array, const ArrowSchema* schema, owner, Py_ssize_t row):
        if array.length < 0 or array.offset < 0:
            raise ValueError("an Arrow array has a negative length or offset")
        if values_of(schema) != NULL:
            return self.coded(array, schema, owner)
        source = Source(array.length, row, owner)
        cdef Column* column = column_of(source)
        if schema.format[0] in b"nefg":
            if schema.format[0] != b"n":
                require_nan(array, FLOAT_SIZES[schema.format])
            column.layout, column.rows = OBJECTS, zeros()  # one NULL, with a stride of 0
        else:
            point_at_strings(column, array, schema.format)
        return source

    cdef Coded coded(self, const ArrowArray* array, const ArrowSchema* schema, owner):
        cdef Coded coded = Coded.__new__(Coded)
        cdef const ArrowArray* values = array.dictionary
        cdef const ArrowSchema* value_schema = values_of(schema)
        coded.owner, coded.count, coded.skip = owner, array.length, array.offset
        coded.in_runs = schema.dictionary == NULL
        if coded.in_runs and array.n_children == 2:
            values, array, schema = array.children[1], array.children[0], schema.children[0]
        if values == NULL:
            raise ValueError("an encoded Arrow array has no values")
        point_at_rows(&coded.codes, array, INTEGER_SIZES[(<bytes>schema.format).lower()])
        coded.unsigned_codes = schema.format[0] in b"CSIL"
        cdef bint are_views = value_schema.format[0] == b"v"
        if self.values is None or not is_same(values, self.values_array, are_views):
            section = self.section(values, value_schema, owner, 0)
            if type(section) is Coded:  # encoded twice
                section, values = copy(Packer(), section).source(0), NULL
            self.values, self.values_array = section, values
        coded.values = self.values
        return coded


cdef const ArrowSchema* values_of(const ArrowSchema* schema) noexcept:
    """The type beneath a dictionary's or a run-end encoding, or NULL."""
    if not strcmp(schema.format, "+r") and schema.n_children == 2:
        return schema.children[1]
    return schema.dictionary


cdef int require_strings(const ArrowSchema* schema) except -1:
    while values_of(schema) != NULL:
        schema = values_of(schema)
    if schema.format[0] in b"uUzZwnefg" or schema.format[0] == b"v" and schema.format[1] in b"uz":
        return 0
    cdef bytes format = schema.format
    name = TYPE_NAMES.get(format[:1].decode()) or TYPE_NAMES.get(format.decode(), "list or map")
    if format.lower() in INTEGER_SIZES:
        name = f"{'u' * format.isupper()}int{8 * INTEGER_SIZES[format.lower()]}"
    raise TypeError(f"expected one column of strings, not an Arrow {name}")


cdef int require_nan(const ArrowArray* array, int size) except -1:
    """Accept floats only if all are NaN: that is how an empty column of strings is often read."""
    cdef Column cells
    cdef uint16_t half = 0
    cdef float single = 0
    cdef double whole = 0
    cdef void* value = <void*>&half if size == 2 else <void*>&single if size == 4 else <void*>&whole
    cdef Py_ssize_t row
    point_at_rows(&cells, array, size)
    for row in range(cells.count):
        memcpy(value, cells.rows + size * row, size)
        if is_valid(&cells, row) and not (half & 0x7FFF > 0x7C00 or isnan(single) or isnan(whole)):
            raise TypeError(f"expected one column of strings, not an Arrow float{8 * size}")
    return 0


cdef bint is_same(const ArrowArray* a, const ArrowArray* b, bint are_views) noexcept:
    """Whether two chunks share one dictionary.

    The last buffer of string views is made anew for each export, so it is not compared.
    """
    return (
        b != NULL
        and (a.length, a.offset, a.n_buffers) == (b.length, b.offset, b.n_buffers)
        and a.n_buffers > 1
        and not memcmp(a.buffers, b.buffers, (a.n_buffers - are_views) * sizeof(void*))
    )


cdef bint is_small(section) except -1:
    cdef Py_ssize_t row, size = 0, count = len(section)
    cdef bint is_coded = type(section) is Coded
    cdef const Column* column = column_of((<Coded>section).values if is_coded else section)
    cdef int64_t position
    cdef Text text = Text(NULL, 0, 0, 0)
    if count > FEW_ROWS:
        return False
    positions = (<Coded>section).positions(0, count) if is_coded else None
    for row in range(count):
        position = (<int64_t*>cnp.PyArray_DATA(positions))[row] if is_coded else row
        if position >= 0:
            locate(&text, column, position)
            size += text.length if text.data != NULL else 0
    return size <= FEW_BYTES


cdef copy(packer, section):
    if type(section) is Coded:
        packer.add_chosen((<Coded>section).values, (<Coded>section).positions(0, len(section)))
    else:
        packer.add(section, 0, len(section))
    return packer


def from_array(column):
    """The sections of anything that has `__arrow_c_array__`."""
    schema_capsule, capsule = column.__arrow_c_array__()
    cdef ArrowSchema* schema = <ArrowSchema*>PyCapsule_GetPointer(schema_capsule, "arrow_schema")
    cdef ArrowArray* array = <ArrowArray*>PyCapsule_GetPointer(capsule, "arrow_array")
    cdef Reader reader = Reader.__new__(Reader)
    if schema.release == NULL or array.release == NULL:
        raise ValueError("the Arrow array has been released")
    require_strings(schema)
    reader.add(array, schema, capsule)
    return reader.finish()


def from_stream(column):
    """The sections of anything that has `__arrow_c_stream__`."""
    capsule = column.__arrow_c_stream__()
    cdef ArrowArrayStream* stream = <ArrowArrayStream*>PyCapsule_GetPointer(
        capsule, "arrow_array_stream"
    )
    cdef Exported chunk, described = Exported.__new__(Exported)
    cdef Reader reader = Reader.__new__(Reader)
    if stream.release == NULL:
        raise ValueError("the Arrow stream has been released")
    check(stream, stream.get_schema(stream, &described.schema))
    require_strings(&described.schema)
    while True:
        chunk = Exported.__new__(Exported)
        check(stream, stream.get_next(stream, &chunk.array))
        if chunk.array.release == NULL:
            return reader.finish()
        reader.add(&chunk.array, &described.schema, chunk)
        PyErr_CheckSignals()


cdef int check(ArrowArrayStream* stream, int status) except -1:
    cdef const char* message
    if status:
        message = stream.get_last_error(stream)
        cause = message.decode("utf-8", "replace") if message != NULL else f"error {status}"
        raise ValueError(f"the Arrow stream cannot be read: {cause}")
    return 0
