"""Documents to a row of counts each, and on request to a listing of their tokens.

Documents stream through one small buffer, each followed by a separator. prose.pxd passes over what
is no prose. The buffer is cut after a chunk, what precedes the cut is tokenised and judged, and the
rest is carried over.
"""

from libc.stdint cimport int64_t, uint8_t, uint32_t
from libc.string cimport memcpy, memset

from documents.columns cimport COUNTS
from documents.judge cimport JudgedTokens, TokenStages, judge
from documents.listing cimport (
    Listing, grow, list_places, list_unknown, move_last_end, open_listing, place
)
from documents.markup.reading cimport SEPARATOR
from documents.prose cimport (
    Continuations, Prose, drop_text, find_continuations, given_text, open_prose, survey, take_text
)
from documents.tally cimport (
    Repeats, Signs, find_signs, forget_all, forget_document, tally, tally_signs
)
from documents.tokens.cuts cimport SPACED_OUT_RUN, last_cut
from documents.tokens.marks cimport point_at, starts_token
from documents.tokens.segments cimport Segments
from documents.tokens.tokenise cimport Tokens, tokenise, tokens_before
from documents.words.lexicon cimport SingleLookup
from input.column cimport Column, Text, holds_bytes, locate, write_utf8
from input.job cimport Job, count_work, work_of
from support.block cimport LONGEST_STRING, RAW_BYTES, SLACK, copy_down, unbounded
from support.utf8 cimport continues


cdef enum:
    FULL_BUFFER = 8192  # a buffer this full is judged; with its bitmaps it stays in L1
    MOST_DOCUMENTS = 512
    LOOK_AHEAD = 512  # bytes left after a forced cut, for the rules that look past a token

cdef struct Scanner:
    Prose prose
    Tokens tokens
    Segments segments
    JudgedTokens judged
    Repeats repeats
    Signs signs
    SingleLookup single
    uint8_t buffer[RAW_BYTES + SLACK]
    uint8_t untouched[RAW_BYTES + SLACK]  # the buffer before a forced cut

cdef struct Stream:
    int64_t* counts  # of the first document in the buffer
    uint32_t ends[MOST_DOCUMENTS + 1]  # of the documents in the buffer
    uint8_t in_bytes[MOST_DOCUMENTS + 1]  # whether each one's places count bytes, not characters
    uint32_t documents
    uint32_t size  # of what is settled; more may have been read
    int64_t offset  # of the buffer within its first document
    bint has_wide  # whether it has a character of several bytes; known only for a listing
    bint mid_token  # the buffer starts within a token that was too long for it
    Listing listing


cdef inline int force_cut(Stream* stream, Tokens* tokens) except -1 nogil:
    """Choose a cut in a buffer that has no safe one: between tokens, unless one token fills it."""
    cdef uint32_t at, cut = tokens.marks.size - LOOK_AHEAD
    while continues(tokens.marks.text[cut]) and cut > tokens.marks.size - LOOK_AHEAD - 3:
        cut -= 1
    cdef Py_ssize_t last = tokens_before(tokens, cut) - 1
    if last < 0 or tokens.edges[2 * last + 1] <= cut:
        return cut
    if tokens.edges[2 * last] > 0:
        return tokens.edges[2 * last]
    stream.mid_token = True
    for at in range(cut, cut - 64, -1):  # at a letter, so that the next buffer starts in a token
        if not continues(tokens.marks.text[at]) and starts_token(point_at(&tokens.marks, at)):
            cut = at
            break
    tokens.edges[1], tokens.count = cut, 1  # what follows is read again with the next buffer
    return cut


cdef inline int report(
    Stream* stream, Scanner* scanner, const TokenStages* stages, Py_ssize_t first
) except -1 nogil:
    """Add the tokens to their documents' counts and to the listing, the unfinished document's too.

    `first` is 1 if token 0 is only the rest of a token that the previous buffer counted.
    """
    cdef const Tokens* tokens = &scanner.tokens
    cdef const Continuations* wide
    cdef Listing* listing = &stream.listing
    cdef Py_ssize_t document, end
    cdef uint32_t start = 0
    cdef int64_t* row
    find_signs(&scanner.signs, &tokens.marks, given_text(&scanner.prose))
    for document in range(stream.documents + 1):
        row = stream.counts + COUNTS * document
        if start == stream.ends[document]:
            break
        end = tokens_before(tokens, stream.ends[document])
        tally(row, &scanner.repeats, stages.lexicon.rules, tokens, &scanner.judged, first, end)
        tally_signs(row, &scanner.signs, stages.lexicon.rules, stream.ends[document])
        if listing.owner != NULL and listing.of_places:
            wide = &scanner.prose.continuations
            if stream.in_bytes[document] or not stream.has_wide:
                wide = NULL
            if first and not document:
                move_last_end(listing, stream.offset + place(wide, tokens.edges[1]))
            stream.offset -= place(wide, start)
            list_places(listing, tokens, &scanner.judged, first, end - first, wide, stream.offset)
            stream.offset += place(wide, stream.ends[document])
        if document < stream.documents:
            forget_document(&scanner.repeats)
            stream.offset = 0
        first, start = end, stream.ends[document]
    return 0


cdef inline int flush(
    Stream* stream, Scanner* scanner, const TokenStages* stages, uint32_t cut
) except -1 nogil:
    """Judge the buffer up to `cut`, and carry the rest over. A cut of 0 has force_cut choose."""
    cdef const uint8_t* carried = scanner.buffer
    cdef Tokens* tokens = &scanner.tokens
    cdef bint listed = stream.listing.owner != NULL
    if listed:
        stream.has_wide = 0 < find_continuations(
            &scanner.prose.continuations, given_text(&scanner.prose), 0, stream.size
        )
    if cut == 0:
        carried = <uint8_t*>memcpy(scanner.untouched, scanner.buffer, scanner.prose.read)
    tokenise(tokens, &scanner.segments, &stages.lexicon, scanner.buffer, cut or stream.size)
    cdef Py_ssize_t first = stream.mid_token and tokens.count and tokens.edges[0] == 0
    stream.mid_token = False
    cut = stream.ends[stream.documents] = cut or force_cut(stream, tokens)
    cdef Py_ssize_t count = tokens_before(tokens, cut)
    # The tokens just past a forced cut may show that the last ones before it are spaced out.
    judge(&scanner.judged, tokens, stages, first, min(count + SPACED_OUT_RUN - 1, tokens.count))
    report(stream, scanner, stages, first)
    if listed and not stream.listing.of_places:
        list_unknown(&stream.listing, stages.words, tokens, &scanner.judged, first, count)
    copy_down(scanner.buffer, carried + cut, scanner.prose.read - cut)
    drop_text(&scanner.prose, cut)
    stream.counts += COUNTS * stream.documents
    stream.in_bytes[0] = stream.in_bytes[stream.documents]
    stream.documents = 0
    stream.size -= cut
    return 0


cdef inline int settle(
    Stream* stream, Scanner* scanner, uint32_t first, Py_ssize_t read
) except -1 nogil:
    """Pass the new text through prose.pxd: the documents from `first`, and any unfinished one.

    Return the last safe cut in what that settles, or 0.
    """
    cdef Prose* prose = &scanner.prose
    cdef uint32_t document, complete = stream.ends[stream.documents - 1] if stream.documents else 0
    survey(prose, read, complete)
    for document in range(first, stream.documents):
        take_text(prose, stream.counts + COUNTS * document, stream.ends[document] - 1, True)
    cdef uint32_t before = prose.settled
    if read > complete:
        take_text(prose, stream.counts + COUNTS * stream.documents, read, False)
    stream.size = prose.settled
    return max(complete, last_cut(scanner.buffer, before, stream.size))


cdef inline int scan_rows(
    int64_t* counts, Scanner* scanner, const TokenStages* stages, Job* job, const Column* column,
    Py_ssize_t row, Py_ssize_t end,
) except -1 nogil:
    cdef Stream stream
    cdef Text text
    cdef Prose* prose = &scanner.prose
    cdef Py_ssize_t take, read = 0, position = 0
    cdef uint32_t cut = 0, taken = 0  # the documents that have been through prose.pxd
    stream.counts = counts
    stream.documents = stream.size = stream.offset = stream.mid_token = 0
    stream.listing.owner = NULL
    memset(stream.in_bytes, 0, sizeof(stream.in_bytes))
    if job.listing != NULL:
        open_listing(&stream.listing, job.listing)
    scanner.tokens.next_text = scanner.buffer
    forget_all(&scanner.repeats)
    open_prose(prose, scanner.buffer, &stages.lexicon.rules.markup_names)
    while row < end:
        locate(&text, column, row)  # anew each time: other threads run between buffers
        if text.data == NULL:
            text.length = text.unit = 0
        if position == 0:
            memset(stream.counts + COUNTS * stream.documents, 0, unbounded(8 * COUNTS))
        if job.listing != NULL:
            stream.in_bytes[stream.documents] = text.data == NULL or holds_bytes(column, row)
        take = min(text.length - position, FULL_BUFFER // 4 if text.unit else FULL_BUFFER)
        if take > 0:
            read += write_utf8(given_text(prose) + read, &text, position, unbounded(take))
            position += take
            scanner.tokens.next_text = text.data + position * (text.unit or 1)
        if position >= text.length:
            given_text(prose)[read] = SEPARATOR
            read = stream.ends[stream.documents] = read + 1
            stream.documents += 1
            row, position = row + 1, 0
            if read < FULL_BUFFER and stream.documents < MOST_DOCUMENTS and row < end:
                continue
        cut = max(cut, <uint32_t>settle(&stream, scanner, taken, read))
        while stream.size and (
            stream.size >= <uint32_t>(FULL_BUFFER if cut else LONGEST_STRING)
            or stream.documents == MOST_DOCUMENTS
            or row == end
        ):
            count_work(job, column, work_of(stream.size, stream.documents))
            flush(&stream, scanner, stages, cut)
            cut = 0
        read, taken = prose.read, stream.documents
    if job.listing != NULL:
        grow(&stream.listing, 0)
    return 0
