"""Python's way into the pipeline. This module is built once per instruction set."""

from cpython.bytearray cimport PyByteArray_AS_STRING
from cpython.pycapsule cimport PyCapsule_GetPointer
from cpython.ref cimport PyObject
from libc.stdint cimport int64_t, uint8_t, uint32_t, uint64_t
from libc.stdlib cimport free
from libc.string cimport memcpy, memset

from bigram cimport PER_NAT
from block cimport Block, Ranges, pick_all
from bloom cimport Bloom, bloom_add
from buffers cimport address, reserve
from characters cimport SCRIPTS, character_table
from column cimport OBJECTS, Column, holds_objects
from lines cimport find_lines, join_lines
from lookup cimport look_up
from model cimport Model
from normalise cimport normalise
from pipeline cimport HASH, PREDICT, PROBABILITY, Job, Kind, count_work, run_rows
from read cimport read_block
from spell cimport spell
from utf8 cimport CODE_POINTS
from wordset cimport index_keys

from wordclf_fast.unicode import TABLE


cdef extern from "<stdlib.h>":
    void* aligned_alloc(size_t alignment, size_t size)

character_table = <const uint64_t*>address(TABLE, 8 * CODE_POINTS, False)

cdef uint32_t[8] ROW_SIZES = [1, 4, 4, 1, 8, 8, 0, 0]  # by Kind

# One block is kept between calls, since a fresh one costs page faults. The GIL guards it.
cdef Block* idle_block = NULL


cdef Block* take_block() except NULL:
    global idle_block
    cdef Block* block = idle_block
    idle_block = NULL
    if block == NULL:
        block = <Block*>aligned_alloc(64, (sizeof(Block) + 63) // 64 * 64)
    if block == NULL:
        raise MemoryError
    return block


cdef void release_block(Block* block) noexcept:
    global idle_block
    if idle_block != NULL:
        free(idle_block)
    idle_block = block


cdef const Column* column_of(source) except NULL:
    return <const Column*>PyCapsule_GetPointer(source.capsule, "wordclf_fast.Column")


cdef class Engine:
    """A model's tables, bound to the pipeline. wordclf_fast.stages checks what they hold."""

    cdef Model model
    cdef list held

    def __cinit__(self):
        self.held = []

    cdef void* hold(self, table, Py_ssize_t size) except NULL:
        self.held.append(table)
        return address(table, size, False)

    def _bind_language(self, ascii, symbol_at, int count, int shift, own_script, latin, log_odds):
        memcpy(self.model.alphabet.ascii, address(ascii, 256, False), 256)
        memcpy(self.model.alphabet.own_script, address(own_script, SCRIPTS, False), SCRIPTS)
        self.model.alphabet.points = len(symbol_at)
        self.model.alphabet.symbol_at = <uint8_t*>self.hold(symbol_at, len(symbol_at))
        self.model.alphabet.count = count
        self.model.alphabet.shift = shift
        self.model.alphabet.latin = latin
        self.model.log_odds = <uint8_t*>self.hold(log_odds, 1 << 2 * shift)

    def _bind_bloom(self, words, uint32_t blocks, uint32_t block_words):
        self.model.bloom = Bloom(
            <uint32_t*>self.hold(words, 4LL * blocks * block_words), blocks, block_words
        )

    def _bind_listed(self, data, offsets, hashes, slots):
        cdef Py_ssize_t count = len(hashes)
        self.model.listed.data = <uint8_t*>self.hold(data, offsets[count])
        self.model.listed.offsets = <int64_t*>self.hold(offsets, 8 * count + 8)
        self.model.listed.hashes = <uint64_t*>self.hold(hashes, 8 * count)
        self.model.listed.slots = <uint32_t*>self.hold(slots, 4 * max(len(slots), count + 1))
        self.model.listed.mask = len(slots) - 1
        self.model.listed.count = count
        index_keys(&self.model.listed)

    cdef int require_model(self) except -1:
        if self.model.log_odds == NULL:
            raise TypeError("a Classifier comes from wordclf_fast.load or wordclf_fast.train")
        return 0

    def __contains__(self, word):
        cdef PyObject* item = <PyObject*>word
        cdef Column column
        self.require_model()
        memset(&column, 0, sizeof(Column))
        column.layout = OBJECTS
        column.count = 1
        column.rows = <uint8_t*>&item
        cdef Block* block = take_block()
        try:
            read_block(block, &column, 0, 1)
            normalise(block, False)
            look_up(block, &self.model)
            return block.evidence[0] & 1
        finally:
            release_block(block)

    def _run(self, Kind kind, source, Py_ssize_t first, Py_ssize_t end, out, argument):
        """Write a job's answers for some rows. Return whether all were valid and read whole."""
        cdef const Column* column = column_of(source)
        cdef Job job = Job(kind, NULL, 0, 0, True)
        if not 0 <= first <= end <= column.count:
            raise IndexError("the rows are out of range")
        if kind != HASH:
            self.require_model()
        if kind == PROBABILITY:
            job.by_code = <float*>address(argument, 4 * 256, False)
        elif argument is not None:
            job.junk_below = argument * PER_NAT
        cdef uint32_t size = ROW_SIZES[<int>kind]
        cdef uint8_t* target = <uint8_t*>address(out, size * (end - first), True)
        cdef Block* block = take_block()
        try:
            if holds_objects(column):
                run_rows(target, size, block, &self.model, &job, column, first, end)
            else:
                with nogil:
                    run_rows(target, size, block, &self.model, &job, column, first, end)
        finally:
            release_block(block)
        return job.all_readable

    def _collect(self, source, bint as_symbols):
        """Each row's normal form, or its symbols and a boundary: the bytes, sizes and states."""
        cdef const Column* column = column_of(source)
        cdef Job job = Job(PREDICT, NULL, 0, 0, True)
        cdef bytearray data = bytearray(), states = bytearray(column.count)
        cdef bytearray sizes = bytearray(4 * column.count)
        cdef Py_ssize_t i, row = 0, used = 0
        cdef uint32_t size
        if as_symbols:
            self.require_model()
        cdef Block* block = take_block()
        cdef const Ranges* ranges = &block.spelling if as_symbols else &block.word
        cdef const uint8_t* text = &block.symbols[0] if as_symbols else &block.text[0]
        try:
            while row < column.count:
                read_block(block, column, row, column.count)
                normalise(block, False)
                if as_symbols:
                    pick_all(block)
                    spell(block, &self.model.alphabet)
                reserve(data, used + block.text_size + block.count)
                for i in range(block.count):
                    size = ranges.size[i] + as_symbols
                    memcpy(PyByteArray_AS_STRING(data) + used, text + ranges.start[i], size)
                    memcpy(PyByteArray_AS_STRING(sizes) + 4 * (row + i), &size, 4)
                    used += size
                memcpy(PyByteArray_AS_STRING(states) + row, block.state, block.count)
                row += block.count
                count_work(&job, column, block.text_size + 8 * block.count)
        finally:
            release_block(block)
        del data[used:]
        return data, sizes, states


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
    """Write the offsets of the lines in `data` as int32, and return the number of lines."""
    cdef int size = len(data)
    cdef Py_ssize_t count
    cdef const uint8_t* text = <uint8_t*>address(data, size, False)
    cdef uint32_t* out = <uint32_t*>address(offsets, 4 * (size + 66LL), True)
    with nogil:
        count = find_lines(out, text, size)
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
