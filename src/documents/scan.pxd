"""Documents to counts of verdicts, or to spans.

Documents stream through one small buffer, each followed by a separator. The buffer is cut after a
chunk, what precedes the cut is tokenised and judged, and the rest is carried over.
"""

from cpython.ref cimport PyObject
from libc.stdint cimport int64_t, uint8_t, uint32_t, uint64_t
from libc.string cimport memcpy, memmove, memset

from dictionary.bloom cimport Bloom, bloom_has
from dictionary.evidence cimport LISTED, REJECTED
from dictionary.lookup cimport Lookup, look_up
from documents.rules cimport SHORT, TextRules
from documents.tokenise cimport Tokens, Vocabulary, last_cut, starts_token, tokenise, tokens_before
from input.column cimport Column, Text, locate, write_utf8
from input.job cimport Job, count_work, work_of
from input.rows cimport Rows
from junk.compound cimport Junk
from junk.verdict cimport NO_LETTERS, WORD, Verdicts, give_verdicts
from support.block cimport LONGEST_STRING, RAW_BYTES, ROOM, ROWS, SLACK, Upcoming, rows_between
from support.simd cimport bytes_between, low_bits, popcount
from support.utf8 cimport continues
from text.normalise cimport Words, normalise


cdef enum:
    SEGMENT = 8192  # a buffer this full is judged; with its bitmaps it stays in L1
    MOST_DOCUMENTS = 512
    RECORD_SEPARATOR = 0x1E  # white space, but no line break to rejoin a word across
    COUNTS = NO_LETTERS + 1  # all tokens, then those of each verdict from WORD on
    SPAN_FIELDS = 3  # start, end and verdict

cdef struct Scanner:
    Rows rows  # the tokens being judged
    Tokens tokens
    uint8_t token_verdicts[(RAW_BYTES >> 1) + ROOM]
    uint8_t buffer[RAW_BYTES + SLACK]

# The model, and the stages that tokens go through.
cdef struct Judges:
    Vocabulary known
    const TextRules* rules
    const Junk* junk
    Verdicts* verdicts

cdef struct Stream:
    int64_t* counts  # of the first document in the buffer
    uint32_t ends[MOST_DOCUMENTS + 1]  # of the documents in the buffer
    uint32_t documents
    uint32_t size
    int64_t offset  # of the buffer within the stream
    bint mid_token  # the buffer starts within a token that was too long for it


cdef inline void demote_rare_short(Lookup* found, const Words* words, Bloom bloom) noexcept nogil:
    """Big lists hold nearly every short string, so shredded text would look clean."""
    cdef uint8_t letters[ROOM]
    cdef uint8_t common[ROOM]
    cdef uint32_t rows[ROOM]
    cdef uint8_t code
    cdef Py_ssize_t i, row, count = words.count
    for i in range(count):
        letters[i] = min(words.word.size[i], 255u)
    if not words.ascii_only:
        for i in range(rows_between(rows, letters, count, SHORT + 1, 4 * SHORT)):
            row = rows[i]
            letters[row] -= popcount(
                bytes_between(words.text + words.word.start[row], 0x80, 0xBF)
                & low_bits(letters[row])
            )
    for i in range(rows_between(rows, letters, count, 1, SHORT)):
        common[rows[i]] = bloom_has(&bloom, found.hash[rows[i]])
    for i in range(count):
        code = found.evidence[i]
        found.evidence[i] = (
            code if (letters[i] > SHORT) | common[i] | (code == LISTED) else REJECTED
        )


cdef inline void count_verdicts(
    const Stream* stream, const Scanner* scanner, Py_ssize_t first, Py_ssize_t count
) noexcept nogil:
    """Add a range of tokens to their documents' counts, the unfinished document's too."""
    cdef Py_ssize_t document, at, end
    cdef uint64_t inside
    cdef int64_t* counts
    cdef int verdict
    for document in range(stream.documents + 1):
        end = min(tokens_before(&scanner.tokens, stream.ends[document]), count)
        counts = stream.counts + COUNTS * document
        for at in range(first, end, 64):
            inside = low_bits(end - at)
            counts[0] += popcount(inside)
            for verdict in range(WORD, NO_LETTERS + 1):
                counts[verdict] += popcount(
                    bytes_between(scanner.token_verdicts + at, verdict, verdict) & inside
                )
        first = max(first, end)


cdef inline int add_spans(
    PyObject* spans, const Stream* stream, const uint32_t* edges, const uint8_t* verdicts, int count
) except -1 with gil:
    """Append (start, end, verdict) as int64. With no rows, only move the last span's end."""
    cdef int64_t found[SPAN_FIELDS * ROWS]
    cdef int i
    if count == 0:
        memoryview(<object>spans).cast("q")[len(<object>spans) // 8 - 2] = stream.offset + edges[1]
        return 0
    for i in range(count):
        found[SPAN_FIELDS * i] = stream.offset + edges[2 * i]
        found[SPAN_FIELDS * i + 1] = stream.offset + edges[2 * i + 1]
        found[SPAN_FIELDS * i + 2] = verdicts[i]
    (<object>spans).extend((<char*>found)[:sizeof(int64_t) * SPAN_FIELDS * count])
    return 0


cdef inline int judge_tokens(
    Stream* stream, Scanner* scanner, const Judges* judges, const Job* job,
    const uint32_t* edges, int count
) except -1 nogil:
    cdef int i
    cdef uint32_t start = edges[0]
    cdef Rows* rows = &scanner.rows
    cdef Words* words = judges.known.words
    cdef Lookup* found = judges.known.found
    cdef const uint8_t* verdicts = judges.verdicts.verdict
    rows.count = count
    rows.raw = scanner.buffer + start
    rows.raw_size = edges[2 * count - 1] - start
    rows.upcoming = Upcoming(rows.raw, rows.raw, 0, 0)
    memset(rows.state, 0, ROWS)
    for i in range(count):
        rows.given.start[i] = edges[2 * i] - start
        rows.given.size[i] = edges[2 * i + 1] - edges[2 * i]
    normalise(words, rows, True)
    look_up(found, words, judges.known.dictionary, judges.rules.common.blocks != 0)
    if judges.rules.common.blocks:
        demote_rare_short(found, words, judges.rules.common)
    give_verdicts(judges.verdicts, rows, words, found.evidence, judges.junk, job.junk_below)
    memcpy(scanner.token_verdicts + (edges - scanner.tokens.edges) // 2, verdicts, ROWS)
    if job.spans != NULL:
        add_spans(job.spans, stream, edges, verdicts, count)
    return 0


cdef inline int flush(
    Stream* stream, Scanner* scanner, const Judges* judges, const Job* job, uint32_t cut
) except -1 nogil:
    """Judge the buffer up to `cut`. With no cut, keep back the last token, if there are more."""
    cdef bint forced = cut == 0
    cdef const uint32_t* edges = scanner.tokens.edges
    if forced:
        cut = stream.size - 1
        while continues(scanner.buffer[cut]) and cut > stream.size - 4:
            cut -= 1
    cdef Py_ssize_t first = 0, count = tokenise(&scanner.tokens, &judges.known, scanner.buffer, cut)
    if stream.mid_token and count and edges[0] == 0:
        first = 1
        if job.spans != NULL:
            add_spans(job.spans, stream, edges, NULL, 0)
    stream.mid_token = False
    if forced and count and edges[2 * count - 2] > 0:
        count -= 1
        cut = edges[2 * count]
    elif forced and count and edges[1] + 8 > cut:
        stream.mid_token = True
        cut = edges[1] - 1  # the next buffer must start with a letter, to take up the token
        while cut + 64 > edges[1] and (
            continues(scanner.buffer[cut]) or not starts_token(scanner.buffer + cut, edges[1] - cut)
        ):
            cut -= 1
    cdef Py_ssize_t at = first
    while at < count:
        judge_tokens(stream, scanner, judges, job, edges + 2 * at, min(count - at, ROWS))
        at += ROWS
    stream.ends[stream.documents] = cut
    count_verdicts(stream, scanner, first, count)
    memmove(scanner.buffer, scanner.buffer + cut, stream.size - cut)
    stream.counts += COUNTS * stream.documents
    stream.documents = 0
    stream.size -= cut
    stream.offset += cut
    return 0


cdef inline int scan_rows(
    int64_t* counts, Scanner* scanner, const Judges* judges, Job* job, const Column* column,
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
            stream.size += write_utf8(scanner.buffer + stream.size, &text, position, take)
            position += take
        if position >= text.length:
            scanner.buffer[stream.size] = RECORD_SEPARATOR
            stream.size += 1
            cut = stream.ends[stream.documents] = stream.size
            stream.documents += 1
            row, position = row + 1, 0
        else:
            cut = max(cut, <uint32_t>last_cut(scanner.buffer, before, stream.size))
        while stream.size and (
            stream.size >= <uint32_t>(SEGMENT if cut else LONGEST_STRING)
            or stream.documents == MOST_DOCUMENTS
            or row == end
        ):
            count_work(job, column, work_of(stream.size, stream.documents))
            flush(&stream, scanner, judges, job, cut)
            cut = 0
    return 0
