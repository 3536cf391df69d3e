"""How one run of input strings lies in memory, and how to find a row in it.

The owner of a column may change it during a call, so every offset is copied, then checked.
"""

from cpython.pycapsule cimport PyCapsule_GetPointer
from cpython.ref cimport PyObject
from libc.math cimport isnan
from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t
from libc.string cimport memcpy, strcmp, strncmp

from support.simd cimport bytes_between, leading_zeros, load64, prefetch, unlikely
from support.utf8 cimport encode_all


cdef extern from "Python.h" nogil:
    # Declared nogil so that one `locate` serves every layout. Object layouts keep the GIL.
    bint PyUnicode_Check(PyObject* o)
    bint PyUnicode_CheckExact(PyObject* o)
    bint PyUnicode_IS_COMPACT_ASCII(PyObject* o)
    bint PyUnicode_IS_COMPACT(PyObject* o)
    bint PyUnicode_IS_ASCII(PyObject* o)
    int PyUnicode_KIND(PyObject* o)
    void* PyUnicode_DATA(PyObject* o)
    Py_ssize_t PyUnicode_GET_LENGTH(PyObject* o)
    bint PyBytes_Check(PyObject* o)
    char* PyBytes_AS_STRING(PyObject* o)
    Py_ssize_t PyBytes_GET_SIZE(PyObject* o)
    bint PyFloat_Check(PyObject* o)
    double PyFloat_AsDouble(PyObject* o)
    Py_ssize_t PySequence_Fast_GET_SIZE(PyObject* o)
    PyObject** PySequence_Fast_ITEMS(PyObject* o)
    PyObject* Py_None
    PyObject* PyThreadState_GetDict()

    ctypedef struct PyASCIIObject:
        pass
    ctypedef struct TypeObject "PyTypeObject":
        const char* tp_name
        const TypeObject* tp_base
    TypeObject* Py_TYPE(PyObject* o)


cdef enum:
    INLINE_BYTES = 12  # an Arrow view holds a string this short itself
    OBJECTS_AHEAD = 128

# Values of Column.given_as.
cdef enum:
    AS_MISSING = 0
    AS_TEXT = 1
    AS_BYTES = 2

cdef enum Layout:
    OFFSETS  # UTF-8 bytes, and int32 or int64 offsets into them
    VIEWS  # Arrow's 16-byte string views
    FIXED_BYTES  # NumPy's S, and Arrow's fixed-size binary
    FIXED_UCS4  # NumPy's U
    OBJECTS  # a strided array of object pointers
    SEQUENCE  # a list or tuple

cdef struct Column:
    Layout layout
    Py_ssize_t count
    Py_ssize_t first_row  # the number of row 0 within the whole input, for messages
    const uint8_t* rows  # offsets, views, fixed-width cells or pointers
    Py_ssize_t stride
    Py_ssize_t cell_size
    PyObject* sequence
    const uint8_t* data
    Py_ssize_t data_size
    const uint8_t** buffers  # what views point into
    const uint8_t* buffer_sizes
    Py_ssize_t buffer_count
    const uint8_t* validity  # Arrow's bitmap, or NULL
    Py_ssize_t validity_offset
    bint is_binary  # every row was given as bytes, not as text
    const uint8_t* given_as  # for a copy: how each row was given; else NULL
    bint cancelled
    const Column* original  # for a snapshot: the column whose `cancelled` it heeds; else NULL

cdef struct Text:
    const uint8_t* data  # NULL for a missing value
    Py_ssize_t length  # in units
    int unit  # bytes per code point, or 0 for UTF-8
    Py_ssize_t before  # how many bytes ahead of `data` may be read


cdef inline Column* column_of(source) except NULL:
    return <Column*>PyCapsule_GetPointer(source.capsule, "wordclf_fast.Column")


cdef inline bint holds_objects(const Column* column) noexcept nogil:
    return column.layout >= OBJECTS


cdef inline bint is_valid(const Column* column, Py_ssize_t row) noexcept nogil:
    row += column.validity_offset
    return column.validity == NULL or column.validity[row >> 3] >> (row & 7) & 1


cdef inline int64_t offset_at(const uint8_t* rows, Py_ssize_t stride, Py_ssize_t i) noexcept nogil:
    cdef int32_t narrow
    if stride == 8:
        return <int64_t>load64(rows + 8 * i)
    memcpy(&narrow, rows + 4 * i, 4)
    return narrow


cdef inline int bad_offsets(const Column* column, Py_ssize_t row) except -1 with gil:
    raise ValueError(
        f"invalid offsets at row {column.first_row + row}: "
        "they must not decrease, and must stay within the data"
    )


cdef inline int changed_size() except -1 with gil:
    raise RuntimeError("the list changed size during the call")


cdef inline bint is_missing(PyObject* item) noexcept nogil:
    """None, NaN, pd.NA or pd.NaT. Runs no Python code, which could change the list."""
    cdef const char* name = Py_TYPE(item).tp_name
    cdef bint is_real = not (strncmp(name, "numpy.float", 11) and strcmp(name, "numpy.longdouble"))
    if PyFloat_Check(item) or is_real:
        return isnan(PyFloat_AsDouble(item))
    return not strcmp(name, "NAType") or not strcmp(name, "NaTType")


cdef inline bint is_number_or_date(PyObject* item) except -1:
    """Types are known by name, so that none of their modules has to be imported."""
    cdef const TypeObject* kind = Py_TYPE(item)
    while kind != NULL:
        if <bytes>kind.tp_name in (
            b"int", b"float", b"datetime.date", b"datetime.time", b"datetime.timedelta",
            b"decimal.Decimal", b"numpy.number", b"numpy.bool", b"numpy.datetime64",
        ):
            return True
        kind = kind.tp_base
    return False


cdef inline int locate_as_text(Text* text, PyObject* item, Py_ssize_t row) except -1 with gil:
    """A number or a date is read as `str` writes it. That may run Python code.

    The thread keeps the text alive until it next comes here.
    """
    value = <object>item
    if not is_number_or_date(item):
        raise TypeError(
            f"row {row} has type {type(value).__name__}; "
            "expected str, bytes, a number, a date or a missing value"
        )
    cdef bytes written = str(value).encode()
    (<dict>PyThreadState_GetDict())["wordclf_fast.text"] = written
    text.data, text.length = written, len(written)
    if written in (b"NaT", b"NaN"):  # NumPy's missing time, and Decimal's missing number
        text.data = NULL
    return 0


cdef inline bint locate_short_ascii(Text* text, PyObject* item) noexcept nogil:
    """The commonest case by far: an ASCII str of up to 32 characters, just after its header."""
    if item == NULL or not (PyUnicode_CheckExact(item) and PyUnicode_IS_COMPACT_ASCII(item)):
        return False
    text[0] = Text(<uint8_t*>item + sizeof(PyASCIIObject), PyUnicode_GET_LENGTH(item), 0, 32)
    return <size_t>text.length <= 32


cdef inline int locate_object(Text* text, PyObject* item, Py_ssize_t row) except -1 nogil:
    text.unit = 0
    text.before = 0
    if item == NULL or item == Py_None:
        text.data = NULL
    elif PyUnicode_Check(item):
        text.data = <const uint8_t*>PyUnicode_DATA(item)
        text.length = PyUnicode_GET_LENGTH(item)
        if not PyUnicode_IS_ASCII(item):
            text.unit = PyUnicode_KIND(item)
        if PyUnicode_IS_COMPACT(item):
            text.before = text.data - <const uint8_t*>item
    elif PyBytes_Check(item):
        text.data = <const uint8_t*>PyBytes_AS_STRING(item)
        text.length = PyBytes_GET_SIZE(item)
        text.before = text.data - <const uint8_t*>item
    elif is_missing(item):
        text.data = NULL
    else:
        locate_as_text(text, item, row)
    return 0


cdef inline int locate_view(Text* text, const Column* column, Py_ssize_t row) except -1 nogil:
    """The choice between the view and a buffer is made without a branch."""
    cdef uint32_t view[4]
    memcpy(view, column.rows + 16 * row, 16)
    cdef size_t outside = -<size_t>(view[0] > INLINE_BYTES)
    cdef size_t index = view[2] & outside, offset = view[3] & outside
    if unlikely(index >= <size_t>column.buffer_count):
        return bad_offsets(column, row)
    if unlikely((offset + view[0]) & outside > load64(column.buffer_sizes + 8 * index)):
        return bad_offsets(column, row)
    text.data = <const uint8_t*>(
        (<size_t>column.buffers[index] + offset) & outside
        | <size_t>(column.rows + 16 * row + 4) & ~outside
    )
    text.before = offset | (16 * row + 4) & ~outside
    text.length = view[0]
    text.unit = 0
    return 0


cdef inline void locate_fixed(Text* text, const Column* column, Py_ssize_t row) noexcept nogil:
    """A cell is padded with zeros, so look for its last other byte."""
    cdef const uint8_t* cell = column.rows + row * column.stride
    cdef Py_ssize_t size = column.cell_size
    cdef size_t used = 0
    text.before = row * size if column.stride == size else 0
    while size > 0 and size + text.before >= 64 and not used:
        size -= 64
        used = bytes_between(cell + size, 1, 255)
    if used:
        size += 64 - leading_zeros(used)
    else:
        while size > 0 and not cell[size - 1]:
            size -= 1
    size = max(size, 0)
    text.data = cell
    text.unit = 4 if column.layout == FIXED_UCS4 else 0
    text.length = (size + 3) // 4 if text.unit else size


cdef inline const uint8_t* object_pointers(const Column* column) except NULL nogil:
    """The rows' object pointers, which are valid until Python code next runs."""
    if column.layout == OBJECTS:
        return column.rows
    if PySequence_Fast_GET_SIZE(column.sequence) != column.count:
        changed_size()
    return <const uint8_t*>PySequence_Fast_ITEMS(column.sequence)


cdef inline int holds_bytes(const Column* column, Py_ssize_t row) except -1 nogil:
    """Whether a row that has a value was given as bytes, so that places in it count bytes."""
    if holds_objects(column):
        return PyBytes_Check(<PyObject*>load64(object_pointers(column) + row * column.stride))
    return column.is_binary or column.given_as != NULL and column.given_as[row] == AS_BYTES


cdef inline void fetch_object(
    const uint8_t* pointer, Py_ssize_t stride, Py_ssize_t rows_left
) noexcept nogil:
    """Prefetch the object that lies OBJECTS_AHEAD rows on."""
    cdef size_t later
    if rows_left > OBJECTS_AHEAD:
        later = load64(pointer + OBJECTS_AHEAD * stride)
        prefetch(<void*>later)
        prefetch(<void*>(later + 63))


cdef inline int locate(Text* text, const Column* column, Py_ssize_t row) except -1 nogil:
    """Among objects, a text is valid only until the next is located, or Python code runs."""
    cdef int64_t start, end
    if holds_objects(column):
        return locate_object(
            text,
            <PyObject*>load64(object_pointers(column) + row * column.stride),
            column.first_row + row,
        )
    if not is_valid(column, row):
        text.data = NULL
    elif column.layout == VIEWS:
        return locate_view(text, column, row)
    elif column.layout == OFFSETS:
        start = offset_at(column.rows, column.stride, row)
        end = offset_at(column.rows, column.stride, row + 1)
        if not 0 <= start <= end <= column.data_size:
            return bad_offsets(column, row)
        text[0] = Text(data=column.data + start, length=end - start, unit=0, before=start)
    else:
        locate_fixed(text, column, row)
    return 0


cdef inline Py_ssize_t write_utf8(
    uint8_t* out, const Text* text, Py_ssize_t first, Py_ssize_t count
) noexcept nogil:
    """Write `count` units of a string, at most 4 bytes each, and return the number of bytes."""
    if text.unit == 0:
        memcpy(out, text.data + first, count)
        return count
    if text.unit == 1:
        return encode_all(out, text.data + first, 1, count)
    if text.unit == 2:
        return encode_all(out, text.data + 2 * first, 2, count)
    return encode_all(out, text.data + 4 * first, 4, count)
