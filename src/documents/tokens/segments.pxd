"""Cut the runs of a script that has no spaces into segments: the likeliest listed words.

The likeliest sequence is the one whose words' frequencies have the largest product. A character
that no word covers counts as a word of Zipf value 0. Three passes go over a batch of runs, and
each takes linear time:

1. Find the words that start at each point. All places are tried with one point, those that are a
   prefix then with two, and so on. So the lookups do not wait for each other's cache misses.
2. From the last point to the first, choose the word that begins the best sequence from there
   (Viterbi's algorithm).
3. Follow those choices from the first point, and mark a token for each.

Meanwhile the rules for other tokens see a run as white space, so no address or code reaches in.
"""

from libc.stdint cimport uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memcpy, memset

from documents.tokens.cuts cimport FIRST_SYLLABLE
from documents.tokens.marks cimport BLANK, OTHERS, RUNS, SPLIT, TOKEN, Marks, bitmap, precedes
from documents.tokens.runs cimport IN_CLUSTER, MOST_POINTS, RUN_END, Runs, append_run
from documents.words.kinds cimport SEGMENT, UNLISTED_DOUBT
from documents.words.segmenter cimport (
    COMMONNESS_AT, COMMONNESS_STEPS, DOUBT_AT, IS_PREFIX, LONGEST_SEGMENT, Segmenter, extend_hash,
    find_single, find_word,
)
from support.bitmap cimport clear_bits, next_bit, set_bits
from support.block cimport ROOM, ROWS, rounded, rows_between
from support.simd cimport bytes_between, trailing_zeros, unlikely
from support.utf8 cimport decode


cdef enum:
    BATCH_POINTS = 512  # so many are cut at once, or a few more to finish a run
    USUAL_LENGTH = 4  # words of up to so many points are weighed without a branch

# A choice of a word is one number, so that the better of two is the larger. From the lowest bits:
# its doubt, its length in points, and a score. That is the logarithm of how much likelier its
# sequence is than the same points, each alone and unlisted.
cdef enum:
    LENGTH_AT = 4
    SCORE_AT = 8
    JOINING_SCORE = 9 * COMMONNESS_STEPS  # one word fewer spares a factor of 10^-9

cdef struct Segments:
    Runs runs
    uint32_t starts[MOST_POINTS]  # the points from which a search is still going on
    uint64_t hashes[MOST_POINTS]  # of what each such search has read
    uint32_t choices[LONGEST_SEGMENT + 1][MOST_POINTS]  # by length and first point; 0 for no word
    uint16_t lengths[MOST_POINTS]  # a bit for each length over USUAL_LENGTH that has a choice
    uint32_t best[MOST_POINTS]  # the choice at each point, with the score of all that follows


cdef inline uint32_t choice_of(uint32_t payload, uint32_t length) noexcept nogil:
    cdef uint32_t commonness = payload >> COMMONNESS_AT
    cdef uint32_t doubt = min(payload >> DOUBT_AT & 15, <uint32_t>UNLISTED_DOUBT - 1)
    cdef uint32_t score = commonness + JOINING_SCORE * (length - 1)
    return (score << SCORE_AT | length << LENGTH_AT | doubt) * (commonness != 0)


cdef inline Py_ssize_t extend_searches(
    Segments* segments, const Segmenter* shared, Py_ssize_t first, Py_ssize_t count,
    Py_ssize_t kept, uint32_t length
) noexcept nogil:
    """Take up to ROWS searches a point further. Close up those that go on, from `kept`.

    Each step is a loop of its own, so that no load waits for a store whose address is yet unknown.
    """
    cdef Segmenter segmenter = shared[0]
    cdef const uint32_t* points = segments.runs.points + length - 1
    cdef uint32_t starts[ROOM]
    cdef uint64_t hashes[ROOM]
    cdef uint32_t found[ROOM]
    cdef uint8_t goes_on[ROOM]
    cdef Py_ssize_t i
    memcpy(starts, segments.starts + first, sizeof(uint32_t) * count)
    for i in range(count):
        found[i] = points[starts[i]]
        goes_on[i] = (found[i] != RUN_END) & (points[starts[i] + 1] != RUN_END)
    for i in range(rounded(count, 16)):
        hashes[i] = extend_hash(segments.hashes[first + i], found[i])
    for i in range(count if length == 1 else 0):
        found[i] = find_single(&segmenter, found[i])
    for i in range(count if length > 1 else 0):
        found[i] = find_word(&segmenter, hashes[i])
    for i in range(rounded(count, 64)):
        goes_on[i] &= found[i] & IS_PREFIX
        found[i] = choice_of(found[i], length)
    for i in range(count):
        segments.choices[length][starts[i]] = found[i]
    for i in range(count if length > USUAL_LENGTH else 0):
        segments.lengths[starts[i]] |= (found[i] != 0) << length
    count = rows_between(found, goes_on, count, 1, 1)
    for i in range(count):
        segments.starts[kept + i], segments.hashes[kept + i] = starts[found[i]], hashes[found[i]]
    return kept + count


cdef inline void find_words(Segments* segments, const Segmenter* segmenter) noexcept nogil:
    cdef uint32_t length
    cdef Py_ssize_t first, kept, count = segments.runs.count
    for length in range(2, USUAL_LENGTH + 1):
        memset(segments.choices[length], 0, sizeof(uint32_t) * count)
    memset(segments.lengths, 0, sizeof(uint16_t) * count)
    memset(segments.hashes, 0, sizeof(uint64_t) * count)
    for first in range(count):
        segments.starts[first] = first
    for length in range(1, LONGEST_SEGMENT + 1):
        first = kept = 0
        while first < count:
            kept = extend_searches(
                segments, segmenter, first, min(count - first, ROWS), kept, length
            )
            first += ROWS
        count = kept


cdef inline uint32_t score_of(uint32_t choice) noexcept nogil:
    return choice >> SCORE_AT << SCORE_AT


cdef inline void choose_words(Segments* segments) noexcept nogil:
    """A length with no word adds nothing to the score, so one unlisted point always beats it."""
    cdef uint32_t* best = segments.best
    cdef uint32_t length, longer, choice, alone
    cdef uint32_t after_one = 0, after_two = 0, after_three = 0, after_four = 0  # the best scores
    cdef Py_ssize_t at
    for at in range(<Py_ssize_t>segments.runs.count - 1, -1, -1):
        choice, longer = segments.choices[4][at] + after_four, segments.lengths[at]
        while unlikely(longer != 0):
            length = trailing_zeros(longer)
            longer &= longer - 1
            choice = max(choice, segments.choices[length][at] + score_of(best[at + length]))
        choice = max(choice, segments.choices[3][at] + after_three)
        choice = max(choice, segments.choices[2][at] + after_two)
        alone = max(segments.choices[1][at], <uint32_t>(1 << LENGTH_AT | UNLISTED_DOUBT))
        best[at] = max(choice, alone + after_one)
        after_four, after_three, after_two = after_three, after_two, after_one
        after_one = score_of(best[at])


cdef inline void mark_segments(Marks* marks, Segments* segments) noexcept nogil:
    """Split the runs where the chosen words start, and give each its kind."""
    cdef const Runs* runs = &segments.runs
    cdef uint64_t* splits = bitmap(marks, SPLIT)
    cdef uint32_t at, choice, place, following = 0, start = 0, word = runs.places[0] >> 6
    cdef uint64_t bits = splits[word]
    cdef bint in_run, unlisted, after_fragment = False, after_unlisted = False
    cdef uint32_t count = runs.count
    while (at := following) < count:
        choice, place, in_run = segments.best[at], runs.places[at], runs.points[at] != RUN_END
        following = at + (choice >> LENGTH_AT & 15)
        unlisted = in_run & (choice & 15 == UNLISTED_DOUBT)
        # A mark stays with its letter, and the unlisted letters of an alphabet stay together.
        if unlikely(
            (place == IN_CLUSTER) | after_unlisted & unlisted & (runs.points[at] < FIRST_SYLLABLE)
        ):
            marks.shapes[start] = SEGMENT + 2 * UNLISTED_DOUBT + (marks.shapes[start] & 1)
            after_fragment = after_unlisted = True
            continue
        start = place
        bits = bits * (start >> 6 == word) | 1ULL << (start & 63)  # so that no load need wait
        word = start >> 6
        splits[word] = bits
        marks.shapes[start] = SEGMENT + 2 * (choice & 15) + after_fragment  # unread at a RUN_END
        after_fragment, after_unlisted = in_run & (choice >> LENGTH_AT & 15 == 1), unlisted


cdef inline void cut_batch(
    Marks* marks, Segments* segments, const Segmenter* segmenter
) noexcept nogil:
    find_words(segments, segmenter)
    choose_words(segments)
    mark_segments(marks, segments)
    segments.runs.count = 0


cdef inline void drop_line_breaks(Marks* marks, Py_ssize_t word) noexcept nogil:
    """Take out of the runs the breaks that fell between two words, among 64 bytes."""
    cdef uint64_t feeds = bytes_between(marks.text + 64 * word, 10, 10) & bitmap(marks, RUNS)[word]
    cdef uint32_t at
    feeds &= precedes(bitmap(marks, SPLIT), word)
    while feeds:
        at = 64 * word + trailing_zeros(feeds)
        feeds &= feeds - 1
        clear_bits(bitmap(marks, RUNS), at - (marks.text[at - 1] == 13), at + 1)


cdef inline int cut_runs(
    Marks* marks, Segments* segments, const Segmenter* segmenter
) except -1 nogil:
    """Cut the runs among the OTHERS, and make them BLANK until restore_runs."""
    cdef uint32_t end, at = 0
    cdef Py_ssize_t i
    segments.runs.count = 0
    while (at := next_bit(bitmap(marks, OTHERS), True, at, marks.size)) < marks.size:
        end = append_run(&segments.runs, marks, segmenter, at)
        if end == at:
            at += decode(marks.text + at, marks.size - at).size
            continue
        set_bits(bitmap(marks, RUNS), at, end)
        at = end
        if segments.runs.count >= BATCH_POINTS:
            cut_batch(marks, segments, segmenter)
    if segments.runs.count:
        cut_batch(marks, segments, segmenter)
    for i in range(marks.size // 64 + 1):
        drop_line_breaks(marks, i)
    for i in range(marks.size // 64 + 1):
        bitmap(marks, OTHERS)[i] &= ~bitmap(marks, RUNS)[i]
        bitmap(marks, BLANK)[i] |= bitmap(marks, RUNS)[i]
    return 0


cdef inline void restore_runs(Marks* marks) noexcept nogil:
    cdef Py_ssize_t i
    for i in range(marks.size // 64 + 1):
        bitmap(marks, TOKEN)[i] |= bitmap(marks, RUNS)[i]
        bitmap(marks, BLANK)[i] &= ~bitmap(marks, RUNS)[i]
