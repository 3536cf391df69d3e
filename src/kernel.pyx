"""Python's way into the pipeline. This module is built once per instruction set."""

cimport cython
from cpython.bytearray cimport PyByteArray_AS_STRING
from cpython.ref cimport PyObject
from libc.stdint cimport uint8_t, uint32_t, uint64_t
from libc.string cimport memcpy, memset

from dictionary.bloom cimport Bloom, bloom_add
from dictionary.lookup cimport has_filter, look_up_plain
from documents.markup.breaks cimport last_break
from documents.tokens.cuts cimport last_cut as find_last_cut
from fields.workings cimport report_parts
from input.column cimport OBJECTS, Column, Text, column_of, holds_objects, locate_short_ascii
from input.job cimport (
    CODE_FORM,
    FIELDS,
    HASH,
    NORMAL_FORM,
    PLAUSIBILITY,
    PREDICT,
    PROBABILITY,
    SCAN,
    Form,
    Job,
    JobNumber,
    count_work,
    work_of,
)
from input.lines cimport SPARE, find_lines, join_lines
from input.lock cimport ListLock, lock_list, unlock_list
from pipeline cimport (
    Model, Workspace, answer_size, bind_model, find_evidence, find_forms, judge_as_fields,
    read_words, run_rows,
)
from support.block cimport Ranges
from support.buffers cimport address, readable, reserve
from support.scratch cimport release_scratch, take_scratch


cdef int refuse_bare_classifier() except -1:
    raise TypeError("a Classifier comes from wordclf_fast.load or wordclf_fast.train")


@cython.final
cdef class Engine:
    """The pipeline, bound once to the tables that a model's stages have checked and derived."""

    cdef Model model
    cdef object tables  # `model` points into their buffers

    def __cinit__(self, tables):
        self.tables = tables
        bind_model(&self.model, self.tables)

    cdef int require(self, bint condition) except -1:
        if not condition:
            raise TypeError("the model lacks a stage that this job needs")
        return 0

    cdef Workspace* take_workspace(self) except NULL:
        cdef Workspace* space = <Workspace*>take_scratch(sizeof(Workspace))
        space.words.keeps_dots = self.model.dictionary.keeps_dots
        return space

    cdef int contains(self, PyObject* item) except -1:
        cdef Column column
        self.require(has_filter(&self.model.dictionary))
        memset(&column, 0, sizeof(Column))
        column.layout = OBJECTS
        column.count = 1
        column.rows = <uint8_t*>&item
        cdef Workspace* space = self.take_workspace()
        try:
            read_words(space, &column, 0, 1)
            find_evidence(space, &self.model, PREDICT)
            return space.found.evidence[0] & 1
        finally:
            release_scratch(space)

    def run(
        self, JobNumber number, source, Py_ssize_t first, Py_ssize_t end, out, argument,
        listing=None
    ):
        """Write a job's answers for some rows. Return whether all were valid and read whole."""
        cdef const Column* column = column_of(source)
        cdef Job job = Job(number, NULL, NULL, 0, 0, False)
        if listing is not None:
            job.listing = <PyObject*>listing
        if not 0 <= first <= end <= column.count:
            raise IndexError("the rows are out of range")
        if PLAUSIBILITY <= number <= FIELDS:
            self.require(self.model.junk.scripts.count)
        elif number != HASH:
            self.require(has_filter(&self.model.dictionary))
        if number == SCAN:
            self.require(self.model.rules.costs != NULL)
        if number == PROBABILITY:
            job.by_code = <float*>readable(argument, sizeof(float) * 256)
        elif argument is not None:
            job.junk_below = argument
        cdef uint8_t* target = <uint8_t*>address(out, answer_size(number) * (end - first), True)
        cdef Workspace* space = self.take_workspace()
        # Other jobs lock a list only while read_block copies from it.
        cdef PyObject* locked = column.sequence if number == SCAN else NULL
        cdef ListLock lock
        lock_list(&lock, locked)
        try:
            if holds_objects(column):
                run_rows(target, space, &self.model, &job, column, first, end)
            else:
                with nogil:
                    run_rows(target, space, &self.model, &job, column, first, end)
        finally:
            unlock_list(&lock, locked)
            release_scratch(space)
        return not job.unreadable

    def collect(self, source, Form form):
        """Each row in one of its forms: the bytes, and the rows' sizes and states."""
        cdef const Column* column = column_of(source)
        cdef Job job = Job(PREDICT, NULL, NULL, 0, 0, False)
        cdef bytearray data = bytearray(), states = bytearray(column.count)
        cdef bytearray sizes = bytearray(4 * column.count)
        cdef Py_ssize_t i, count, row = 0, used = 0
        cdef Ranges ranges
        cdef const uint8_t* text
        cdef char* target
        self.require(form == NORMAL_FORM or self.model.junk.scripts.count)
        if form == CODE_FORM and self.model.junk.scripts.count > 1:
            raise TypeError("codes are those of one junk scorer, and this engine has several")
        cdef Workspace* space = self.take_workspace()
        try:
            while row < column.count:
                read_words(space, column, row, column.count)
                count = space.words.count
                text = find_forms(&ranges, space, &self.model, form)
                for i in range(count):
                    reserve(data, used + ranges.size[i])
                    target = PyByteArray_AS_STRING(data) + used
                    memcpy(target, text + ranges.start[i], ranges.size[i])
                    used += ranges.size[i]
                memcpy(PyByteArray_AS_STRING(sizes) + 4 * row, ranges.size, 4 * count)
                memcpy(PyByteArray_AS_STRING(states) + row, space.words.state, count)
                row += count
                count_work(&job, column, work_of(space.words.text_size, count))
        finally:
            release_scratch(space)
        del data[used:]
        return data, sizes, states

    def junk_parts(self, source):
        """The junk score's finding and parts for the first row."""
        self.require(self.model.junk.scripts.count and len(source))
        cdef Workspace* space = self.take_workspace()
        try:
            read_words(space, column_of(source), 0, 1)
            judge_as_fields(space, &self.model, 0, True)
            return space.verdicts.finding[0], report_parts(&space.fields)
        finally:
            release_scratch(space)


cdef class EngineHolder:
    """Holds one engine for life. It is compiled so that `word in holder` runs no Python code."""

    cdef readonly Engine engine

    def __init__(self, Engine engine not None):
        if self.engine is not None:
            refuse_bare_classifier()
        self.engine = engine

    def __contains__(self, word):
        cdef Text text
        cdef int found
        if self.engine is None:
            refuse_bare_classifier()
        if self.engine.model.dictionary.bloom.blocks and locate_short_ascii(&text, <PyObject*>word):
            found = look_up_plain(&self.engine.model.dictionary, &text)
            if found > 0 or found == 0 and not self.engine.model.has_word_rules:
                return found
        return self.engine.contains(<PyObject*>word)


def last_cut(data):
    """The last place at which a document may be cut with no token changed; or 0.

    In a long text it is between paragraphs or lines, and outside a fence, so as to split no markup.
    """
    cdef const uint8_t* text = <uint8_t*>readable(data, len(data))
    return find_last_cut(text, 0, last_break(text, len(data)))


def fill_bloom(words, uint32_t blocks, uint32_t block_words, hashes):
    cdef Bloom bloom = Bloom(
        <uint32_t*>address(words, 4LL * blocks * block_words, True), blocks, block_words
    )
    cdef Py_ssize_t i, count = len(hashes)
    cdef const uint64_t* keys = <uint64_t*>address(hashes, 8 * count, False)
    with nogil:
        for i in range(count):
            bloom_add(&bloom, keys[i])


def split_lines(data, offsets):
    """Count the lines. Write their offsets as int32, if `offsets` has SPARE entries to spare."""
    cdef int size = len(data)
    cdef Py_ssize_t count, room = len(offsets)
    cdef const uint8_t* text = <uint8_t*>address(data, size, False)
    cdef uint32_t* out = <uint32_t*>address(offsets, 4 * max(room, SPARE), True)
    with nogil:
        count = find_lines(out, room, text, size)
    return count


def select_lines(data, offsets, keep, out):
    """Copy the lines that `keep` marks, of those that split_lines found. Return the size."""
    cdef Py_ssize_t count = len(keep), size = len(data)
    cdef const uint8_t* text = <uint8_t*>address(data, size, False)
    cdef const uint32_t* bounds = <uint32_t*>address(offsets, 4 * count + 4, False)
    cdef const uint8_t* marks = <uint8_t*>address(keep, count, False)
    cdef uint8_t* target = <uint8_t*>address(out, size, True)
    with nogil:
        size = join_lines(target, text, bounds, marks, count)
    return size
