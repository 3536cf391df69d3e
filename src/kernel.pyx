"""Python's way into the pipeline. This module is built once per instruction set."""

from cpython.bytearray cimport PyByteArray_AS_STRING
from cpython.pycapsule cimport PyCapsule_GetPointer
from cpython.ref cimport PyObject
from libc.stdint cimport int8_t, int32_t, int64_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.stdlib cimport free
from libc.string cimport memcpy, memset

from text.bigram cimport PER_NAT
from support.block cimport Block, Ranges, Upcoming, pick_all
from dictionary.bloom cimport Bloom, bloom_add
from support.buffers cimport address, reserve
from text.characters cimport SCRIPTS, character_table
from input.column cimport OBJECTS, Column, Text, holds_objects, locate_short_ascii
from input.job cimport HASH, PLAUSIBILITY, PREDICT, PROBABILITY, Job, Kind, count_work
from input.lines cimport find_lines, join_lines
from dictionary.lookup cimport look_up, look_up_plain
from model cimport Model
from text.normalise cimport normalise
from pipeline cimport Trace, run_rows
from input.read cimport read_block
from dictionary.grader cimport FIXED_WEIGHTS
from dictionary.akimov cimport SUMS, THRESHOLD_SIZES, Shape, Votes
from text.symbols cimport spell
from text.utf8 cimport CODE_POINTS
from dictionary.wordset cimport index_keys

from wordclf_fast._native.unicode import TABLE


cdef extern from "<stdlib.h>":
    void* aligned_alloc(size_t alignment, size_t size)

character_table = <const uint64_t*>address(TABLE, 8 * CODE_POINTS, False)

cdef uint32_t[8] ROW_SIZES = [1, 4, 4, 1, 8, 8, sizeof(Trace), 48]  # by Kind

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
    block.upcoming = Upcoming(&block.slots[0], &block.slots[0], 0, 0)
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
        memcpy(self.model.alphabet.ascii, address(ascii, 512, False), 512)
        memcpy(self.model.alphabet.own_script, address(own_script, SCRIPTS, False), SCRIPTS)
        self.model.alphabet.points = len(symbol_at)
        self.model.alphabet.symbol_at = <uint8_t*>self.hold(symbol_at, len(symbol_at))
        self.model.alphabet.count = count
        self.model.alphabet.shift = shift
        self.model.alphabet.latin = latin
        self.model.log_odds = <uint8_t*>self.hold(log_odds, 1 << 2 * shift)

    def _bind_spelling(self, kinds, bigrams, trigrams, uint32_t plane, keyboard, acronym, reuse):
        cdef int shift = self.model.alphabet.shift, count = self.model.alphabet.count
        self.model.spelling.shift, self.model.spelling.plane = shift, plane
        self.model.spelling.kinds = <uint8_t*>self.hold(kinds, 256)
        self.model.spelling.bigrams = <uint8_t*>self.hold(bigrams, 1 << 2 * shift)
        self.model.spelling.trigrams = <uint8_t*>self.hold(
            trigrams, (count - 1) * plane + (count << shift)
        )
        self.model.spelling.keyboard = <int8_t*>self.hold(keyboard, count << shift)
        self.model.spelling.acronym = <int8_t*>self.hold(acronym, count)
        self.model.spelling.reuse = <int8_t*>self.hold(reuse, 2 * count + 2)

    def _bind_punctuation(self, str characters):
        """Add to the punctuation that the tokeniser looks for in words."""
        cdef Py_UCS4 character
        for character in characters:
            if character < 128:
                self.model.punctuation.ascii[<int>character] = True
            else:
                self.model.punctuation.wide = True
        held = [point for point in range(33, 128) if self.model.punctuation.ascii[point]] or [0]
        self.model.punctuation.lowest, self.model.punctuation.highest = min(held), max(held)

    def _bind_bloom(self, words, uint32_t block_words, bint is_common):
        cdef Bloom* bloom = &self.model.common if is_common else &self.model.bloom
        cdef uint32_t blocks = len(words) // (4 * block_words)
        bloom[0] = Bloom(<uint32_t*>self.hold(words, len(words)), blocks, block_words)

    def _bind_key(self, tries, uint32_t letters):
        cdef int side
        for side, trie in enumerate(tries):
            self.model.affixes.heads[side] = <uint16_t*>self.hold(trie.heads, 0)
            self.model.affixes.children[side] = <uint16_t*>self.hold(trie.children, 0)
            self.model.affixes.strip[side] = <uint8_t*>self.hold(trie.strip, 0)
        self.model.affixes.shift = self.model.alphabet.shift
        self.model.key_letters = letters

    def _bind_scorer(self, bigrams, weights, int bias, depths):
        self.model.scorer.bigrams = <uint8_t*>self.hold(bigrams, 1 << 2 * self.model.alphabet.shift)
        self.model.scorer.weights = <int8_t*>self.hold(weights, FIXED_WEIGHTS + 1)
        self.model.scorer.endings = len(weights) - FIXED_WEIGHTS
        self.model.scorer.bias = bias
        self.model.scorer.grades = len(depths)
        self.model.scorer.depth = <uint8_t*>self.hold(depths, 1)

    def _bind_ribbon(self, planes):
        """Each plane comes with 8 spare bytes, since it is read 8 at a time."""
        cdef int i
        for i, plane in enumerate(planes):
            self.model.ribbon.bits[i] = <uint8_t*>self.hold(plane, 16)
            self.model.ribbon.size[i] = 8 * (len(plane) - 8)
        self.model.ribbon.planes = len(planes)

    def _bind_shape(self, limits, symbol_sets, uint8_t rare_below, tables, thresholds):
        cdef Shape* shape = &self.model.shape
        cdef int which
        shape.longest, shape.vowel_run, shape.consonant_run, shape.tripled_after = limits
        shape.vowels, shape.consonants, shape.banned = symbol_sets
        shape.rare_below = rare_below
        for which in range(SUMS):
            shape.tables[which] = <uint8_t*>self.hold(
                tables[which], 1 << 2 * self.model.alphabet.shift
            )
        shape.thresholds = <int32_t*>self.hold(thresholds, 4 * SUMS * THRESHOLD_SIZES)
        shape.present = True

    def _bind_votes(self, bits):
        self.model.votes = Votes(<uint8_t*>self.hold(bits, 1), 8 * len(bits))

    def _bind_listed(self, data, offsets, hashes, slots):
        cdef Py_ssize_t count = len(hashes)
        self.model.listed.data = <uint8_t*>self.hold(data, offsets[count])
        self.model.listed.offsets = <int64_t*>self.hold(offsets, 8 * count + 8)
        self.model.listed.hashes = <uint64_t*>self.hold(hashes, 8 * count)
        self.model.listed.slots = <uint32_t*>self.hold(slots, 4 * max(len(slots), count + 1))
        self.model.listed.mask = len(slots) - 1
        self.model.listed.count = count
        index_keys(&self.model.listed)

    cdef int require_model(self, bint with_filter) except -1:
        cdef bint has_filter = (
            self.model.bloom.blocks or self.model.scorer.grades or self.model.votes.size
        )
        if self.model.log_odds == NULL or with_filter and not has_filter:
            raise TypeError("a Classifier comes from wordclf_fast.load or wordclf_fast.train")
        return 0

    def __contains__(self, word):
        cdef Text text
        cdef int found
        if self.model.bloom.blocks and locate_short_ascii(&text, <PyObject*>word):
            found = look_up_plain(&self.model, &text)
            if found >= 0:
                return found
        return self.contains_any(<PyObject*>word)

    cdef int contains_any(self, PyObject* item) except -1:
        cdef Column column
        self.require_model(True)
        memset(&column, 0, sizeof(Column))
        column.layout = OBJECTS
        column.count = 1
        column.rows = <uint8_t*>&item
        cdef Block* block = take_block()
        try:
            read_block(block, &column, 0, 1)
            normalise(block, False)
            look_up(block, &self.model, False)
            return block.evidence[0] & 1
        finally:
            release_block(block)

    def run(
        self, Kind kind, source, Py_ssize_t first, Py_ssize_t end, out, argument, spans=None
    ):
        """Write a job's answers for some rows. Return whether all were valid and read whole."""
        cdef const Column* column = column_of(source)
        cdef Job job = Job(kind, NULL, NULL, 0, 0, False)
        if spans is not None:
            job.spans = <PyObject*>spans
        if not 0 <= first <= end <= column.count:
            raise IndexError("the rows are out of range")
        if kind != HASH:
            self.require_model(kind != PLAUSIBILITY)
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
        return not job.unreadable

    def collect(self, source, bint as_symbols):
        """Each row's normal form, or its symbols and a boundary: the bytes, sizes and states."""
        cdef const Column* column = column_of(source)
        cdef Job job = Job(PREDICT, NULL, NULL, 0, 0, False)
        cdef bytearray data = bytearray(), states = bytearray(column.count)
        cdef bytearray sizes = bytearray(4 * column.count)
        cdef Py_ssize_t i, row = 0, used = 0
        cdef uint32_t size
        if as_symbols:
            self.require_model(False)
        cdef Block* block = take_block()
        cdef const Ranges* ranges = &block.spelling if as_symbols else &block.word
        cdef const uint8_t* text = &block.symbols[0] if as_symbols else &block.text[0]
        try:
            while row < column.count:
                read_block(block, column, row, column.count)
                normalise(block, False)
                if as_symbols:
                    pick_all(block)
                    spell(block, &self.model.alphabet, False)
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
