"""Name the language of each row of a column.

The windows of many texts share a buffer, whose words are looked up together. A long text is read in
up to four rounds, each of windows that are spread over all of it, and mostly the first one decides.
"""

from libc.stdint cimport uint8_t, uint32_t
from libc.string cimport memset

from detection.table cimport Table
from detection.votes cimport (
    Answer, Choice, Votes, Window, add_words, is_decisive, judge_alone, leader, vote, with_nearest
)
from detection.windows cimport Line, Windows, place_windows, write_window
from detection.words cimport FULL_BUFFER, WordReader, look_up_words
from documents.tokens.tokenise cimport tokens_before
from input.column cimport Column, Text, holds_objects, locate, object_pointers
from input.job cimport Job, count_work, work_of
from support.simd cimport load64, prefetch


cdef enum:
    LEAST_ROUND = 4  # windows: if they all agree, no one quotation is likely to hold them
    MOST_ROUNDS = 4
    MOST_POLLS = 32
    MOST_WAITING = 256
    ROWS_AHEAD = 8

# The vote on a text of several windows.
cdef struct Poll:
    Votes votes
    Windows windows
    Py_ssize_t row
    Answer* answer
    uint32_t rounds  # so far

# A window in the buffer. It belongs to a poll, or else is a whole text and has an answer.
cdef struct Waiting:
    Poll* poll
    Answer* answer
    uint32_t end
    uint32_t stands_for

cdef struct Detection:
    WordReader reader
    Poll polls[MOST_POLLS]
    Waiting waiting[MOST_WAITING]
    Py_ssize_t waiting_count
    const Table* table
    const Choice* choice
    const Column* column
    Job job


cdef inline int find_text(Text* text, const Column* column, Py_ssize_t row) except -1 nogil:
    """A missing value reads as an empty text."""
    locate(text, column, row)
    if text.data == NULL:
        text.length = text.unit = 0
    return 0


cdef inline int fetch_text(const Column* column, Py_ssize_t row, Py_ssize_t end) except -1 nogil:
    """Objects lie anywhere in memory. Ask for as much of one as a sentence takes."""
    cdef size_t line, item
    if holds_objects(column) and row < end:
        item = load64(object_pointers(column) + row * column.stride)
        for line in range(5):
            prefetch(<void*>(item + 64 * line))
    return 0


cdef inline int judge_waiting(Detection* detection) except -1 nogil:
    """Python code may run here, after which any text must be found anew."""
    cdef WordReader* reader = &detection.reader
    cdef const Waiting* waiting
    cdef Window window
    cdef Py_ssize_t i, first = 0, end
    look_up_words(reader, detection.table)
    for i in range(detection.waiting_count):
        waiting = detection.waiting + i
        end = tokens_before(&reader.splitter.tokens, waiting.end)
        add_words(&window, detection.table, reader.words + first, end - first)
        if waiting.poll == NULL:
            waiting.answer[0] = judge_alone(&window, detection.choice)
        else:
            vote(&waiting.poll.votes, &window, waiting.stands_for, detection.choice)
        first = end
    count_work(&detection.job, detection.column, work_of(reader.size, detection.waiting_count))
    reader.size = detection.waiting_count = 0
    return 0


cdef inline int add_window(
    Detection* detection, const Windows* windows, const Text* text, Py_ssize_t which, Poll* poll,
    Answer* answer,
) except -1 nogil:
    """Return whether that filled the buffer, so that it was judged."""
    cdef WordReader* reader = &detection.reader
    cdef Line line = write_window(reader.buffer + reader.size, windows, text, which)
    reader.size += line.size
    detection.waiting[detection.waiting_count] = Waiting(poll, answer, reader.size, line.stands_for)
    detection.waiting_count += 1
    if reader.size < FULL_BUFFER and detection.waiting_count < MOST_WAITING:
        return False
    judge_waiting(detection)
    return True


cdef inline uint32_t all_rounds(const Poll* poll) noexcept nogil:
    return max(min(poll.windows.count // LEAST_ROUND, MOST_ROUNDS), 1)


cdef inline int add_round(Detection* detection, Poll* poll) except -1 nogil:
    """The first round passes over the start of the text, where a header would be."""
    cdef Py_ssize_t step = all_rounds(poll), which = (poll.rounds + step // 2) % step
    cdef Text text
    find_text(&text, detection.column, poll.row)
    while which < poll.windows.count:
        if add_window(detection, &poll.windows, &text, which, poll, NULL):
            find_text(&text, detection.column, poll.row)
        which += step
    poll.rounds += 1
    return 0


cdef inline int finish_polls(Detection* detection, Py_ssize_t count) except -1 nogil:
    cdef Poll* poll
    cdef Py_ssize_t i
    cdef uint32_t lead
    cdef uint8_t language
    cdef bint goes_on = True
    while goes_on:
        judge_waiting(detection)
        goes_on = False
        for i in range(count):
            poll = detection.polls + i
            if poll.answer == NULL:
                continue
            language = leader(&lead, &poll.votes)
            if poll.rounds < all_rounds(poll) and not is_decisive(lead, &poll.votes, poll.rounds):
                add_round(detection, poll)
                goes_on = True
            else:
                poll.answer[0] = with_nearest(
                    language, poll.votes.sums, poll.votes.cost, detection.choice
                )
                poll.answer = NULL
    return 0


cdef inline int detect_rows(
    Answer* answers, Detection* detection, Py_ssize_t first, Py_ssize_t end
) except -1 nogil:
    cdef Poll* poll
    cdef Text text
    cdef Py_ssize_t row, polls = 0
    detection.reader.size = detection.waiting_count = detection.job.work = 0
    for row in range(first, end):
        poll = detection.polls + polls
        fetch_text(detection.column, row + ROWS_AHEAD, end)
        find_text(&text, detection.column, row)
        place_windows(&poll.windows, &text)
        if poll.windows.count == 1:
            add_window(detection, &poll.windows, &text, 0, NULL, answers + row - first)
            continue
        memset(&poll.votes, 0, sizeof(Votes))
        poll.row, poll.answer, poll.rounds = row, answers + row - first, 0
        count_work(&detection.job, detection.column, text.length // 64)  # to count its characters
        add_round(detection, poll)
        polls += 1
        if polls == MOST_POLLS:
            finish_polls(detection, polls)
            polls = 0
    return finish_polls(detection, polls)
