"""The stages joined: take a column through them block by block, and write one job's output."""

from libc.stdint cimport int64_t, uint8_t, uint32_t, uint64_t
from libc.string cimport memcpy, memset

from dictionary.evidence cimport REJECTED
from dictionary.lookup cimport (
    Dictionary, Lookup, bind_dictionary, has_filter, hash_ranges, look_up, rule_out
)
from dictionary.trace cimport Trace, write_observations, write_traces
from documents.columns cimport COUNTS
from documents.judge cimport TokenStages
from documents.scan cimport Scanner, scan_rows
from documents.words.alone cimport accept_variants
from documents.words.lexicon cimport Lexicon
from documents.words.rules cimport TextRules, bind_text_rules, bind_variants
from fields.judge cimport Field, Fields, judge_fields, write_fields, write_reasons
from fields.rules cimport FieldRules, bind_field_rules
from input.column cimport Column
from input.job cimport (
    CLASSIFY,
    FIELDS,
    HASH,
    NORMAL_FORM,
    OBSERVE,
    PLAUSIBILITY,
    PREDICT,
    PROBABILITY,
    REASONS,
    SCAN,
    SYMBOL_FORM,
    TRACE,
    Form,
    Job,
    JobNumber,
    count_work,
    work_of,
)
from input.read cimport Reader, read_block
from input.rows cimport CUT_SHORT, INVALID
from junk.letters cimport Letters
from junk.verdict cimport Junk, Verdicts, bind_junk, choose_readers, pick_rows
from support.block cimport ROOM, Ranges, any_between
from support.simd cimport prefetch
from text.normalise cimport Words, normalise
from text.symbols cimport Symbols, to_symbols


# The tables behind each of the product's three questions.
cdef struct Model:
    Dictionary dictionary
    Junk junk
    FieldRules field_rules
    TextRules rules
    TextRules word_rules  # those that also hold for a string that stands alone
    bint has_word_rules

# One thread's memory: each stage's results and scratch space.
cdef struct Workspace:
    Verdicts verdicts
    Lookup found
    Words words
    Reader reader
    Scanner scanner
    Fields fields


cdef inline int bind_model(Model* model, tables) except -1:
    """Point a zeroed model at the Tables of _native/tables.py, which the caller keeps alive."""
    bind_dictionary(&model.dictionary, tables)
    bind_variants(&model.word_rules, tables.word_rules, tables.members)
    model.has_word_rules = tables.word_rules is not None
    if tables.junk is not None:
        bind_junk(&model.junk, tables.junk)
    if tables.field_rules is not None and has_filter(&model.dictionary):
        bind_field_rules(&model.field_rules, tables.field_rules)
    return bind_text_rules(&model.rules, tables)


cdef inline uint32_t answer_size(JobNumber number) noexcept nogil:
    if number == SCAN:
        return sizeof(int64_t) * COUNTS
    if number == TRACE:
        return sizeof(Trace)
    if number == HASH or number == OBSERVE:
        return sizeof(uint64_t)
    if number == FIELDS:
        return sizeof(Field)
    return 1 if number in (PREDICT, CLASSIFY, REASONS) else sizeof(float)


cdef inline int read_words(
    Workspace* space, const Column* column, Py_ssize_t row, Py_ssize_t end
) except -1 nogil:
    read_block(&space.reader, column, row, end)
    return normalise(&space.words, &space.reader.rows)


cdef inline const uint8_t* find_forms(
    Ranges* ranges, Workspace* space, const Model* model, Form form
) except NULL nogil:
    """Set `ranges` to each row in the given form, and return the buffer in which they lie."""
    cdef Symbols* symbols = &space.found.stems.symbols
    cdef Letters* letters = &space.verdicts.letters
    cdef int i, count = space.words.count
    if form == NORMAL_FORM:
        ranges[0] = space.words.word
        return space.words.text
    if form == SYMBOL_FORM:
        to_symbols(symbols, &space.words, &model.dictionary.alphabet)
        for i in range(count):
            ranges.start[i], ranges.size[i] = symbols.ranges.start[i], symbols.ranges.size[i] + 1
        return symbols.data
    memset(space.found.evidence, REJECTED, ROOM)
    choose_readers(
        &space.verdicts, &space.reader.rows, &space.words, space.found.evidence, &model.junk
    )
    pick_rows(&space.verdicts, &space.reader.rows, &model.junk, 0)
    for i in range(count):
        ranges.start[i], ranges.size[i] = letters.ranges.start[i], letters.ranges.size[i] + 1
    return letters.codes


cdef inline int find_evidence(Workspace* space, const Model* model, JobNumber job) except -1 nogil:
    """Look up a block's rows. A trace is of the dictionary alone, without the language's rules."""
    cdef Lexicon lexicon
    look_up(&space.found, &space.words, &model.dictionary, job == OBSERVE)
    if model.has_word_rules and job != TRACE:
        lexicon = Lexicon(&model.dictionary, &model.word_rules, &space.scanner.single)
        accept_variants(space.found.evidence, &lexicon, &space.words, &space.reader.rows)
    return 0


cdef inline int judge_as_fields(
    Workspace* space, const Model* model, float junk_below, bint needs_scores
) except -1 nogil:
    """Tables of junk can be tried out alone, in an engine with no dictionary."""
    cdef Fields* fields = &space.fields
    if has_filter(&model.dictionary):
        find_evidence(space, model, CLASSIFY)
    else:
        memset(space.found.evidence, REJECTED, ROOM)
        rule_out(&space.found, &space.words)
    fields.words, fields.junk = &space.words, &model.junk
    fields.appeal.verdicts, fields.appeal.rows = &space.verdicts, &space.reader.rows
    fields.appeal.lexicon = Lexicon(&model.dictionary, &model.rules, &space.scanner.single)
    fields.appeal.rules = &model.field_rules
    return judge_fields(fields, space.found.evidence, junk_below, needs_scores)


cdef inline int answer_fields(
    uint8_t* out, Workspace* space, const Model* model, const Job* job
) except -1 nogil:
    judge_as_fields(space, model, job.junk_below, job.number in (PLAUSIBILITY, FIELDS))
    if job.number == CLASSIFY:
        memcpy(out, space.verdicts.verdict, space.words.count)
    elif job.number == PLAUSIBILITY:
        memcpy(out, space.fields.scores, sizeof(float) * space.words.count)
    elif job.number == REASONS:
        write_reasons(out, &space.fields)
    else:
        write_fields(<Field*>out, &space.fields)
    return 0


cdef inline int answer(
    uint8_t* out, Workspace* space, const Model* model, const Job* job
) except -1 nogil:
    cdef const Words* words = &space.words
    cdef Lookup* found = &space.found
    cdef Py_ssize_t i, count = words.count
    if PLAUSIBILITY <= job.number <= FIELDS:
        return answer_fields(out, space, model, job)
    if job.number == HASH:
        hash_ranges(found.hash, words, &words.word)
        memcpy(out, found.hash, sizeof(uint64_t) * count)
        return 0
    find_evidence(space, model, job.number)
    if job.number == PREDICT:
        for i in range(count):
            out[i] = found.evidence[i] & 1
    elif job.number == PROBABILITY:
        for i in range(count):
            (<float*>out)[i] = job.by_code[found.evidence[i]]
    elif job.number == OBSERVE:
        write_observations(<uint64_t*>out, found, words)
    else:
        write_traces(<Trace*>out, found, words, &model.dictionary)
    return 0


cdef inline int run_rows(
    uint8_t* out, Workspace* space, const Model* model, Job* job, const Column* column,
    Py_ssize_t row, Py_ssize_t end
) except -1 nogil:
    cdef Words* words = &space.words
    cdef TokenStages stages
    cdef Py_ssize_t line
    if job.number == SCAN:
        stages.lexicon = Lexicon(&model.dictionary, &model.rules, &space.scanner.single)
        stages.junk, stages.junk_below = &model.junk, job.junk_below
        stages.words, stages.found, stages.verdicts = words, &space.found, &space.verdicts
        return scan_rows(<int64_t*>out, &space.scanner, &stages, job, column, row, end)
    while row < end:
        read_words(space, column, row, end)
        # Prefetch the output, since a store that misses the cache holds up all later stores.
        for line in range(words.count * answer_size(job.number) // 64 + 1):
            prefetch(out + 64 * line + 63)
        job.unreadable |= any_between(words.state, words.count, INVALID, INVALID | CUT_SHORT)
        answer(out, space, model, job)
        out += words.count * answer_size(job.number)
        row += words.count
        count_work(job, column, work_of(words.text_size, words.count))
    return 0
