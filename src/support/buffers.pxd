"""Checked pointers into Python's buffers."""

from cpython.buffer cimport PyBUF_SIMPLE, PyBUF_WRITABLE, PyBuffer_Release, PyObject_GetBuffer
from cpython.bytearray cimport PyByteArray_GET_SIZE, PyByteArray_Resize


cdef inline void* address(buffer, Py_ssize_t size, bint writable) except NULL:
    """The start of a contiguous buffer of at least `size` bytes, which the caller keeps alive."""
    cdef Py_buffer view
    PyObject_GetBuffer(buffer, &view, PyBUF_WRITABLE if writable else PyBUF_SIMPLE)
    cdef void* start = view.buf
    cdef Py_ssize_t found = view.len
    PyBuffer_Release(&view)
    if not 0 <= size <= found:
        raise ValueError(f"a buffer holds {found} bytes where {size} are needed")
    return start if start != NULL else <void*><const char*>b""


cdef inline int reserve(bytearray buffer, Py_ssize_t size) except -1:
    if size > PyByteArray_GET_SIZE(buffer):
        return PyByteArray_Resize(buffer, size + size // 4 + 256)
    return 0


cdef inline void* readable(buffer, Py_ssize_t size) except NULL:
    return address(buffer, size, False)
