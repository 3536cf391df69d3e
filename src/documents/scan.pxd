"""Documents to counts of verdicts, or to spans.

Documents stream through one small buffer, each followed by a separator. The buffer is cut after a
chunk, what precedes the cut is tokenised and judged, and the rest is carried over.
"""

from cpython.ref cimport PyObject
from libc.stdint cimport int64_t, uint8_t, uint32_t, uint64_t
from libc.string cimport memcpy, memmove, memset

from support.block cimport LISTED, LONGEST, REJECTED, ROOM, ROWS, Block, rows_between
from dictionary.bloom cimport Bloom, bloom_has
from input.column cimport Column, Text, locate, write_utf8
from input.job cimport Job, count_work
from dictionary.lookup cimport look_up
from model cimport Model
from text.normalise cimport normalise
from support.simd cimport bytes_between, low_bits, popcount
from documents.tokenise cimport starts_token, tokenise, tokens_before
from text.utf8 cimport continues
from junk.verdict cimport NO_LETTERS, WORD, give_verdicts


cdef enum:
    SEGMENT = 8192
    MOST_DOCUMENTS = 512
    RECORD_SEPARATOR = 0x1E  # white space, but no line break to rejoin a word across
    COUNTS = 6  # all tokens, then those of each verdict from WORD on
    SHORT = 3  # a token of up to this many characters must also be common

cdef struct Stream:
    int64_t* counts  # of the first document in the buffer
    uint32_t ends[MOST_DOCUMENTS + 1]  # of the documents in the buffer
    uint32_t documents
    uint32_t size
    int64_t offset  # of the buffer within the stream
    bint mid_token  # the buffer starts within a token that was too long for it


cdef inline void demote_rare_short(Block* block, const Model* model) noexcept nogil:
    """Big lists hold nearly every short string, so shredded text would look clean."""
    cdef uint8_t letters[ROOM]
    cdef uint8_t common[ROOM]
    cdef uint32_t rows[ROOM]
    cdef uint8_t code
    cdef Py_ssize_t i, row, count = block.count
    for i in range(count):
        letters[i] = min(block.word.size[i], 255u)
    if not block.ascii_only:
        for i in range(rows_between(rows, letters, count, SHORT + 1, 4 * SHORT)):
            row = rows[i]
            letters[row] -= popcount(
                bytes_between(block.text + block.word.start[row], 0x80, 0xBF)
                & low_bits(letters[row])
            )
    cdef Bloom bloom = model.common
    for i in range(rows_between(rows, letters, count, 1, SHORT)):
        common[rows[i]] = bloom_has(&bloom, block.hash[rows[i]])
    for i in range(count):
        code = block.evidence[i]
        block.evidence[i] = (
            code if (letters[i] > SHORT) | common[i] | (code == LISTED) else REJECTED
        )


cdef inline void count_verdicts(
    const Stream* stream, const Block* block, Py_ssize_t first, Py_ssize_t count
) noexcept nogil:
    """Add a range of tokens to their documents' counts, the unfinished document's too."""
    cdef Py_ssize_t document, at, end
    cdef uint64_t inside
    cdef int64_t* counts
    cdef int verdict
    for document in range(stream.documents + 1):
        end = min(tokens_before(block, stream.ends[document]), count)
        counts = stream.counts + COUNTS * document
        for at in range(first, end, 64):
            inside = low_bits(end - at)
            counts[0] += popcount(inside)
            for verdict in range(WORD, NO_LETTERS + 1):
                counts[verdict] += popcount(
                    bytes_between(block.token_verdicts + at, verdict, verdict) & inside
                )
        first = max(first, end)


cdef inline int add_spans(
    PyObject* spans, const Stream* stream, const Block* block, const uint32_t* edges
) except -1 with gil:
    """Append (start, end, verdict) as int64. With no rows, only move the last span's end."""
    cdef int64_t found[3 * ROWS]
    cdef int i
    if block == NULL:
        memoryview(<object>spans).cast("q")[len(<object>spans) // 8 - 2] = stream.offset + edges[1]
        return 0
    for i in range(block.count):
        found[3 * i] = stream.offset + edges[2 * i]
        found[3 * i + 1] = stream.offset + edges[2 * i + 1]
        found[3 * i + 2] = block.verdict[i]
    (<object>spans).extend((<char*>found)[:24 * block.count])
    return 0


cdef inline int judge_tokens(
    Stream* stream, Block* block, const Model* model, const Job* job, const uint32_t* edges,
    int count
) except -1 nogil:
    cdef int i
    cdef uint32_t start = edges[0]
    block.count = count
    block.raw = block.copied + start
    block.raw_size = edges[2 * count - 1] - start
    memset(block.state, 0, ROWS)
    for i in range(count):
        block.given.start[i] = edges[2 * i] - start
        block.given.size[i] = edges[2 * i + 1] - edges[2 * i]
    normalise(block, True)
    look_up(block, model, model.common.blocks != 0)
    if model.common.blocks:
        demote_rare_short(block, model)
    give_verdicts(block, model, job.junk_below)
    memcpy(block.token_verdicts + (edges - block.edges) // 2, block.verdict, ROWS)
    if job.spans != NULL:
        add_spans(job.spans, stream, block, edges)
    return 0


cdef inline uint32_t last_cut(const uint8_t* text, uint32_t first, uint32_t end) noexcept nogil:
    """The last place in a range where a chunk ends, unless in what may be a hyphen; or 0."""
    cdef uint32_t at
    for at in range(end - 1, max(first, 1u) - 1, -1):
        if text[at] <= 32 and text[at - 1] > 32:
            if text[at - 1] not in (0x2D, 0xAD, 0x90, 0x91, 0xA3, 0x8D):  # how the hyphens end
                return at
    return 0


cdef inline int flush(
    Stream* stream, Block* block, const Model* model, const Job* job, uint32_t cut
) except -1 nogil:
    """Judge the buffer up to `cut`. With no cut, keep back the last token, if there are more."""
    cdef bint forced = cut == 0
    cdef const uint32_t* edges = block.edges
    if forced:
        cut = stream.size - 1
        while continues(block.copied[cut]) and cut > stream.size - 4:
            cut -= 1
    cdef Py_ssize_t first = 0, count = tokenise(block, model, block.copied, cut)
    if stream.mid_token and count and edges[0] == 0:
        first = 1
        if job.spans != NULL:
            add_spans(job.spans, stream, NULL, edges)
    stream.mid_token = False
    if forced and count and edges[2 * count - 2] > 0:
        count -= 1
        cut = edges[2 * count]
    elif forced and count and edges[1] + 8 > cut:
        stream.mid_token = True
        cut = edges[1] - 1  # the next buffer must start with a letter, to take up the token
        while cut + 64 > edges[1] and (
            continues(block.copied[cut]) or not starts_token(block.copied + cut, edges[1] - cut)
        ):
            cut -= 1
    cdef Py_ssize_t at = first
    while at < count:
        judge_tokens(stream, block, model, job, edges + 2 * at, min(count - at, ROWS))
        at += ROWS
    stream.ends[stream.documents] = cut
    count_verdicts(stream, block, first, count)
    memmove(block.copied, block.copied + cut, stream.size - cut)
    stream.counts += COUNTS * stream.documents
    stream.documents = 0
    stream.size -= cut
    stream.offset += cut
    return 0


cdef inline int scan_rows(
    int64_t* counts, Block* block, const Model* model, Job* job, const Column* column,
    Py_ssize_t row, Py_ssize_t end,
) except -1 nogil:
    cdef Stream stream
    cdef Text text
    cdef Py_ssize_t take, position = 0
    cdef uint32_t before, cut = 0
    stream.counts = <int64_t*>memset(counts, 0, 8 * COUNTS * (end - row))
    stream.documents = stream.size = stream.offset = stream.mid_token = 0
    while row < end:
        locate(&text, column, row)  # anew each time: other threads run between segments
        if text.data == NULL:
            text.length = text.unit = 0
        before = stream.size
        take = min(text.length - position, SEGMENT // 4 if text.unit else SEGMENT)
        if take > 0:
            stream.size += write_utf8(block.copied + stream.size, &text, position, take)
            position += take
        if position >= text.length:
            block.copied[stream.size] = RECORD_SEPARATOR
            stream.size += 1
            cut = stream.ends[stream.documents] = stream.size
            stream.documents += 1
            row, position = row + 1, 0
        else:
            cut = max(cut, last_cut(block.copied, before, stream.size))
        while stream.size and (
            stream.size >= <uint32_t>(SEGMENT if cut else LONGEST)
            or stream.documents == MOST_DOCUMENTS
            or row == end
        ):
            count_work(job, column, stream.size + 8 * stream.documents)
            flush(&stream, block, model, job, cut)
            cut = 0
    return 0
