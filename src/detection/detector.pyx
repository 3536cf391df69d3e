"""Python's way into language detection. This module is built once per instruction set."""

cimport cython
from libc.stdint cimport uint8_t, uint32_t, uint64_t

cimport detection.table as layout
cimport detection.windows as windows
cimport detection.words as words
from detection.rounds cimport Detection, detect_rows, find_text
from detection.table cimport Table, add_word, bucket_of
from detection.votes cimport Answer, Choice
from detection.windows cimport Windows, write_window
from detection.words cimport FULL_BUFFER, Word, WordReader, look_up_words
from documents.tokens.tokenise cimport tokens_before
from documents.words.rules cimport TextRules
from input.column cimport Column, Text, column_of, holds_objects
from input.lock cimport ListLock, lock_list, unlock_list
from support.buffers cimport address, readable
from support.scratch cimport release_scratch, take_scratch
from support.simd cimport prefetch

import numpy as np

COLUMNS = layout.COLUMNS
UNDETERMINED = layout.UNDETERMINED
BUCKET_ENTRIES = layout.BUCKET_ENTRIES
ROW_BITS = layout.ROW_BITS
LENGTHS = layout.LENGTHS
ALPHABET_POINTS = layout.ALPHABET_POINTS
LONGEST_WINDOW = windows.LONGEST_WINDOW
PLAIN = words.PLAIN

cdef Word example
WORD_DTYPE = np.asarray(<Word[:1]>&example).dtype

cdef enum:
    WORDS_AHEAD = 16

cdef TextRules no_rules


cdef int bind_buckets(Table* table, buckets) except -1:
    cdef Py_ssize_t size = sizeof(uint32_t) * layout.BUCKET_ENTRIES
    table.bucket_count = len(buckets)
    table.buckets = <uint32_t*>readable(buckets, size * max(len(buckets), 1))
    return 0


cdef int bind_table(Table* table, record) except -1:
    """The sizes of the buffers are checked, and their contents are trusted."""
    bind_buckets(table, record.buckets)
    table.weights = <uint8_t*>readable(record.weights, layout.COLUMNS * max(len(record.weights), 1))
    table.alphabet = <uint8_t*>readable(record.alphabet, layout.ALPHABET_POINTS)
    table.costs, table.strange_cost = record.costs, record.strange_cost
    return 0


@cython.final
cdef class Detector:
    """A table of words, and one way of choosing among its columns."""

    cdef Table table
    cdef Choice choice
    cdef object record

    def __cinit__(self, table, priors, served):
        self.record = table
        bind_table(&self.table, table)
        for column in range(layout.COLUMNS):
            self.choice.priors[column] = priors[column]
            self.choice.served[column] = bool(served[column])

    def detect(self, source, Py_ssize_t first, Py_ssize_t end, out):
        """Write two bytes for each of some rows: the columns of its language and of its model."""
        cdef const Column* column = column_of(source)
        if not 0 <= first <= end <= column.count:
            raise IndexError("the rows are out of range")
        cdef Answer* answers = <Answer*>address(out, sizeof(Answer) * (end - first), True)
        cdef Detection* detection = take_detection()
        detection.table, detection.choice, detection.column = &self.table, &self.choice, column
        cdef ListLock lock
        lock_list(&lock, column.sequence)
        try:
            if holds_objects(column):
                detect_rows(answers, detection, first, end)
            else:
                with nogil:
                    detect_rows(answers, detection, first, end)
        finally:
            unlock_list(&lock, column.sequence)
            release_scratch(detection)


cdef Detection* take_detection() except NULL:
    cdef Detection* detection = <Detection*>take_scratch(sizeof(Detection))
    detection.reader.normal.keeps_dots = False
    detection.reader.splitter.rules = &no_rules
    return detection


def list_words(record, source):
    """The words of each row's first window, in WORD_DTYPE, and where each row's words end.

    The rows must be packed, so that no other thread can free them.
    """
    cdef const Column* column = column_of(source)
    cdef Table table
    cdef Text text
    cdef Windows whole
    cdef bytearray found = bytearray()
    cdef Py_ssize_t i, first, row = 0
    if holds_objects(column):
        raise TypeError("expected packed rows")
    bind_table(&table, record)
    ends = np.empty(column.count, np.intp)
    cdef Py_ssize_t* end = <Py_ssize_t*>address(ends, sizeof(Py_ssize_t) * column.count, True)
    cdef Detection* detection = take_detection()
    cdef WordReader* reader = &detection.reader
    try:
        while row < column.count:
            first, reader.size = row, 0
            while row < column.count and reader.size < FULL_BUFFER:
                find_text(&text, column, row)
                whole.starts[0], whole.starts[1] = 0, text.length
                reader.size += write_window(reader.buffer + reader.size, &whole, &text, 0).size
                end[row], row = reader.size, row + 1
            look_up_words(reader, &table)
            for i in range(first, row):
                end[i] = len(found) // sizeof(Word) + tokens_before(&reader.splitter.tokens, end[i])
            found += (<char*>reader.words)[:sizeof(Word) * reader.splitter.tokens.count]
    finally:
        release_scratch(detection)
    return np.frombuffer(found, WORD_DTYPE), ends


def fill_buckets(buckets, hashes, rows):
    """Add words to a table, the commonest first."""
    cdef Table table
    cdef Py_ssize_t i, count = len(hashes)
    cdef const uint64_t* hash = <uint64_t*>readable(hashes, sizeof(uint64_t) * count)
    cdef const uint32_t* row = <uint32_t*>readable(rows, sizeof(uint32_t) * count)
    bind_buckets(&table, buckets)
    with nogil:
        for i in range(count):
            prefetch(bucket_of(&table, hash[min(i + WORDS_AHEAD, count - 1)]))
            add_word(&table, hash[i], row[i])
