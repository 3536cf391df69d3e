"""Find the runs of a script that has no spaces, and list their code points in normal form.

A run is letters of the segmenter's scripts, with their marks. Chinese and Japanese break a line
anywhere, so a run of theirs goes on over one line break.
"""

from libc.stdint cimport uint8_t, uint32_t, uint64_t

from documents.tokens.cuts cimport breaks_anywhere, may_end_run
from documents.tokens.marks cimport Marks, decode_before
from documents.words.segmenter cimport Segmenter
from support.block cimport GROWTH, RAW_BYTES, SLACK
from support.simd cimport load32, unlikely
from support.utf8 cimport REPLACEMENT, Decoded, decode, point_of_three
from text.characters cimport COMPOSES, LETTER, MARK, STACKS, character, flags, normal_size, script
from text.clusters cimport LONGEST_KEPT, fold_cluster


cdef enum:
    RUN_END = 0  # the point that follows each run
    IN_CLUSTER = 1 << 30  # a place for a point that no token may start at, such as a vowel sign
    MOST_POINTS = RAW_BYTES + SLACK  # a run has no more points than bytes, and a byte after it

# Some runs, end to end.
cdef struct Runs:
    uint32_t points[MOST_POINTS]
    uint32_t places[MOST_POINTS]  # in the text
    uint32_t count


cdef inline bint is_cut(const Segmenter* segmenter, uint64_t entry) noexcept nogil:
    """Whether a character is a letter of the segmenter's scripts."""
    return (flags(entry) & LETTER != 0) & segmenter.scripts[script(entry)]


cdef inline bint attaches(const Segmenter* segmenter, uint64_t entry) noexcept nogil:
    """Whether a character belongs to the cluster of the one before it."""
    if flags(entry) & MARK or normal_size(entry) == 0:
        return True
    return flags(entry) & COMPOSES and is_cut(segmenter, entry)


cdef inline bint is_silent(uint32_t point) noexcept nogil:
    """What lists leave out: joiners, variation selectors, and the signs that repeat a word."""
    return (
        point in (0xE46, 0xEC6, 0x17D7, 0x200C, 0x200D)
        or 0xFE00 <= point <= 0xFE0F
        or 0xE0100 <= point <= 0xE01EF
    )


cdef inline uint64_t entry_at(const Marks* marks, uint32_t at) except 0 nogil:
    return character(decode(marks.text + at, marks.size - at).point if at < marks.size else c" ")


cdef inline void append(Runs* runs, uint32_t point, uint32_t place) noexcept nogil:
    runs.points[runs.count], runs.places[runs.count] = point, place
    runs.count += 1


cdef inline Py_ssize_t append_cluster(
    Runs* runs, const Marks* marks, const Segmenter* segmenter, uint32_t start
) except -1 nogil:
    """Add the normal form of a letter and all that attaches to it. Return where they end."""
    cdef uint8_t normal[GROWTH * LONGEST_KEPT + 32]
    cdef uint32_t size, at = 0, first = runs.count
    cdef uint32_t end = start + decode(marks.text + start, marks.size - start).size
    cdef Decoded found
    while attaches(segmenter, entry_at(marks, end)):
        end += decode(marks.text + end, marks.size - end).size
    if end - start > LONGEST_KEPT:  # no word has such a pile of marks
        append(runs, REPLACEMENT, start)
        return end
    size = fold_cluster(normal, marks.text + start, end - start, False)
    while at < size and runs.count - first < end - start:
        found = decode(normal + at, size - at)
        if not is_silent(found.point):
            append(runs, found.point, IN_CLUSTER if at else start)
        at += found.size
    return end


cdef inline Py_ssize_t after_line_break(
    const Marks* marks, const Segmenter* segmenter, uint32_t end
) except -1 nogil:
    """Where a run that ends a line goes on, or 0."""
    cdef uint32_t at = end + (marks.text[end] == 13)
    if at + 1 >= marks.size or marks.text[at] != 10:
        return 0
    cdef uint32_t point = decode(marks.text + at + 1, marks.size - at - 1).point
    if not (may_end_run(decode_before(marks.text, end).point) and breaks_anywhere(point)):
        return 0
    if not is_cut(segmenter, character(point)) or attaches(segmenter, character(point)):
        return 0
    return at + 1


cdef inline Py_ssize_t append_plain(
    Runs* runs, const Marks* marks, const Segmenter* segmenter, uint32_t at
) except -1 nogil:
    """Add the letters from `at` that are their own normal forms, as most are. Return their end."""
    cdef const uint8_t* text = marks.text
    cdef uint32_t given, point, count = runs.count, size = marks.size
    cdef uint64_t entry
    cdef Segmenter own = segmenter[0]  # so that its fields stay in registers
    while at + 3 <= size:
        given = load32(text + at) & 0xFFFFFF
        point = point_of_three(given)
        if (given & 0xC0C0F0 != 0x8080E0) | (point >> 11 == 0xD800 >> 11):
            break
        entry = character(point)
        if unlikely(
            (<uint32_t>entry != given) | (flags(entry) & (COMPOSES | STACKS) != 0)
            | (not is_cut(&own, entry))
        ):
            break
        runs.points[count], runs.places[count] = point, at
        at, count = at + 3, count + 1
    runs.count = count
    return at


cdef inline Py_ssize_t append_run(
    Runs* runs, const Marks* marks, const Segmenter* segmenter, uint32_t start
) except -1 nogil:
    """Add the run that starts at `start`, if one does, and return where it ends."""
    cdef uint32_t before, resumed, at = start
    cdef uint64_t entry
    while True:
        before, at = at, append_plain(runs, marks, segmenter, at)
        if marks.text[at] == c" ":  # as after most Korean words
            break
        entry = entry_at(marks, at)
        if at > before and attaches(segmenter, entry):
            runs.count -= 1  # the last letter was not alone after all
            at = append_cluster(runs, marks, segmenter, runs.places[runs.count])
        elif is_cut(segmenter, entry):
            at = append_cluster(runs, marks, segmenter, at)
        elif at > start and (resumed := after_line_break(marks, segmenter, at)):
            at = resumed
        else:
            break
    if at > start:
        append(runs, RUN_END, at)
    return at
