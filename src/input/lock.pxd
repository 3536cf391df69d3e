"""Without a GIL, another thread could free a list's items as we read them. Its lock stops that.

Python lets go of the lock wherever it would let go of the GIL, so one rule serves both builds:
what was found in a list is valid until Python code next runs. With a GIL, this compiles to nothing.
"""

from cpython.ref cimport PyObject


cdef extern from "Python.h" nogil:
    """
    #ifdef Py_GIL_DISABLED
    typedef PyCriticalSection ListLock;
    #define IS_LIST(list) (list && PyList_CheckExact(list))
    #define lock_list(lock, list) if (IS_LIST(list)) PyCriticalSection_Begin(lock, list)
    #define unlock_list(lock, list) if (IS_LIST(list)) PyCriticalSection_End(lock)
    #else
    typedef char ListLock;
    #define lock_list(lock, list) (void)(lock), (void)(list)
    #define unlock_list(lock, list) (void)(lock), (void)(list)
    #endif
    """
    ctypedef struct ListLock:
        pass
    # Both do nothing for a tuple or NULL.
    void lock_list(ListLock* lock, PyObject* list)
    void unlock_list(ListLock* lock, PyObject* list)
