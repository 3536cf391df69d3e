"""A second look at the fields that score low. Words, laughter and stretched words are excused.

The tables know only how letters follow one another, so to them "rhythm" and "hahaha" are mash.
"""

from libc.math cimport ceil
from libc.stdint cimport INT32_MIN, int32_t, uint8_t, uint32_t
from libc.string cimport memcpy

from dictionary.evidence cimport LISTED
from dictionary.lookup cimport probe_filters
from dictionary.xxh3 cimport hash_key
from documents.words.kinds cimport RARE, UNKNOWN
from documents.words.lexicon cimport Lexicon, holds_whole_words, knows, rate_key
from documents.words.rules cimport SHORT
from documents.words.variants cimport Piece, given_row, normal_row
from fields.cries cimport SHORTEST_STRETCH, is_laughter, unstretch
from fields.repetition cimport where_zero
from fields.rules cimport FieldRules, is_listed_mash
from input.rows cimport Rows
from junk.codes cimport MOST_CODES, NUMBER, NUMERAL, QUOTE, SYMBOLS
from junk.features cimport SEVERAL_AT, SIZES_AT, WEIGHT_STEPS
from junk.parts cimport is_repeated_part, parts_before
from junk.score cimport NO_WEIGHT, Scorer, Sums, size_class
from junk.transcripts cimport Script, write_characters
from junk.verdict cimport Verdicts
from support.block cimport LONGEST_KEY, ROOM, SLACK, rounded, rows_between
from support.simd cimport (
    WIDTH, Bytes, add_between, bytes_equal, high_bits32, load_bytes, low_bits, store_bytes
)


cdef enum:
    # Only a field under this score is looked at, and excuses raise it no higher. It is above any
    # threshold that spares names, and most fields of several real parts are above it.
    DOUBTFUL = 4 * WEIGHT_STEPS
    FAR = 1 << 24  # nats; past any score, and yet in range of 32 bits

# The stages that a field's parts go through again.
cdef struct Appeal:
    Verdicts* verdicts
    const Rows* rows
    Lexicon lexicon
    const FieldRules* rules
    const Script* script
    const Scorer* scorer
    int traced  # the picked row that `origins` is of, or -1
    uint32_t origins[MOST_CODES + 1]  # the place in the given row that each code came from
    uint8_t rewritten[MOST_CODES]


cdef inline int trace_origins(Appeal* appeal, int picked) except -1 nogil:
    cdef Piece given = given_row(appeal.rows, appeal.verdicts.letters.picked[picked])
    if appeal.traced != picked:
        write_characters(appeal.rewritten, appeal.origins, appeal.script, given.text, given.size)
        appeal.traced = picked
    return 0


cdef inline int normal_part(
    uint8_t* out, Appeal* appeal, int picked, uint32_t start, uint32_t end
) except -1 nogil:
    """Write the normal form of some codes of a picked row. Return its size; 0 if over a key's."""
    cdef const Verdicts* verdicts = appeal.verdicts
    cdef uint32_t at, row = verdicts.letters.picked[picked]
    cdef uint32_t first = verdicts.letters.ranges.start[picked]
    cdef Piece given = given_row(appeal.rows, row)
    start, end = start - first, end - first
    if end - start > LONGEST_KEY:
        return 0
    if verdicts.is_plain or verdicts.transcripts.text[row] == given.text:  # so it is ASCII
        for at in range(0, end - start, 64):
            add_between(out + at, given.text + start + at, c"A", c"Z", c"a" - c"A")
        return end - start
    trace_origins(appeal, picked)
    start, end = appeal.origins[start], appeal.origins[end]
    knows(&appeal.lexicon, given.text + start, end - start)
    cdef Piece normal = normal_row(&appeal.lexicon.single.words, 0)
    if normal.size > LONGEST_KEY:
        return 0
    memcpy(out, normal.text, normal.size)
    return normal.size


cdef inline int rate_word(const Appeal* appeal, Piece word) except -1 nogil:
    """Its tier as in running text, or UNKNOWN if that says nothing of whether it was meant.

    Most parts that come here are no words, so the filter is asked before the tiers are.
    """
    cdef const Lexicon* lexicon = &appeal.lexicon
    cdef uint8_t evidence
    cdef bint by_chance = False
    if holds_whole_words(lexicon.dictionary):
        evidence = probe_filters(
            lexicon.dictionary, hash_key(word.text, word.size), word.text, word.size
        )
    else:
        knows(lexicon, word.text, word.size)
        evidence = lexicon.single.found.evidence[0]
        by_chance = word.size <= SHORT  # a model on a budget accepts most short strings
    if not evidence & 1 or evidence != LISTED and (by_chance or is_listed_mash(appeal.rules, word)):
        return UNKNOWN
    return rate_key(lexicon, word.text, word.size)


cdef inline int is_stretched(const Appeal* appeal, Piece word) except -1 nogil:
    """Whether it is a common word with a letter drawn out."""
    cdef uint8_t shortened[LONGEST_KEY + SLACK]
    cdef uint32_t size
    cdef int kept
    for kept in range(1, SHORTEST_STRETCH):
        if not (size := unstretch(shortened, word, kept)):
            return False
        if rate_word(appeal, Piece(&shortened[0], size)) > RARE:
            return True
    return False


cdef inline uint32_t symbols_again(const uint8_t* codes, int distance) noexcept nogil:
    """A bit for each of 32 codes whose symbol comes again at this distance."""
    cdef uint8_t same[64]
    cdef Bytes changes
    cdef Py_ssize_t i
    for i in range(max(32 // WIDTH, 1)):
        changes = load_bytes(codes + WIDTH * i) ^ load_bytes(codes + WIDTH * i + distance)
        store_bytes(same + WIDTH * i, where_zero(changes & (SYMBOLS - 1)))
    return high_bits32(same)


cdef inline bint may_be_cry(const uint8_t* codes, uint32_t size) noexcept nogil:
    """Whether it has no digit, and of three symbols in a row all are once alike, or two always."""
    cdef uint32_t triples = low_bits(min(max(size, 2u), 32u) - 2)
    cdef uint32_t first_two = symbols_again(codes, 1), outer_two = symbols_again(codes, 2)
    if first_two & outer_two & triples or not triples & ~(first_two | first_two >> 1 | outer_two):
        return not bytes_equal(codes, NUMBER | NUMERAL) & low_bits(size)
    return False


cdef inline bint passes_unstretched(
    const Appeal* appeal, uint32_t start, uint32_t end
) noexcept nogil:
    """Whether the tables pass a part, but for the third and later letters of each stretch.

    This is for scripts other than Latin, which the dictionary seldom knows.
    """
    cdef const uint8_t* codes = appeal.verdicts.letters.codes
    cdef const uint8_t* terms = appeal.verdicts.sums.terms
    cdef uint32_t at, kept = 0
    cdef int32_t score = 0
    cdef bint is_held = False
    for at in range(start, end):
        is_held = at >= start + 2 and codes[at] == codes[at - 1] == codes[at - 2]
        if is_held and at == start + 2:
            return False
        kept += not is_held
        score += 0 if is_held else terms[at] - NO_WEIGHT
    score += 0 if is_held else terms[end] - NO_WEIGHT
    return kept < end - start and score + appeal.scorer.weights[SIZES_AT + size_class(kept)] >= 0


cdef inline int is_excused(
    Appeal* appeal, int picked, uint32_t start, uint32_t end, bint is_repeated
) except -1 nogil:
    """Whether the part with these codes is. The dictionary has had its say on a whole field."""
    cdef const uint8_t* codes = appeal.verdicts.letters.codes
    cdef uint8_t text[LONGEST_KEY + SLACK]
    if not (appeal.script.latin or is_repeated) and passes_unstretched(appeal, start, end):
        return True
    cdef bint is_whole = end - start == appeal.verdicts.letters.ranges.size[picked]
    cdef bint is_quoted = (codes[start] == QUOTE) & (codes[end - 1] == QUOTE)
    cdef bint may_be_word = (is_quoted or not is_whole) and not is_repeated
    while start < end and codes[start] == QUOTE:
        start += 1
    while start < end and codes[end - 1] == QUOTE:
        end -= 1
    cdef bint may_cry = start < end and may_be_cry(codes + start, end - start)
    if not (may_be_word or may_cry):
        return False
    cdef Piece word = Piece(&text[0], normal_part(text, appeal, picked, start, end))
    if not word.size:
        return False
    if may_be_word and rate_word(appeal, word):
        return True
    return may_cry and (
        is_laughter(appeal.rules, word) or not is_repeated and is_stretched(appeal, word)
    )


cdef inline int32_t fair_share(const Scorer* scorer) noexcept nogil:
    """What an excused part counts for: enough that two of them make a score of 0."""
    return max((1 - scorer.weights[<int>SEVERAL_AT]) // 2, 0)


cdef inline int32_t excused_share(Appeal* appeal, int picked, Py_ssize_t part) except? -1 nogil:
    """What one of a picked row's several parts counts for."""
    cdef Verdicts* out = appeal.verdicts
    cdef const uint32_t* bounds = out.sums.parts.bounds + 2 * part
    cdef int32_t share = out.sums.totals[part + 1] - out.sums.totals[part]
    cdef int32_t fair = fair_share(appeal.scorer)
    if share >= fair:
        return share
    cdef bint is_repeated = is_repeated_part(&out.sums.parts, &out.letters, part)
    return fair if is_excused(appeal, picked, bounds[0], bounds[1], is_repeated) else share


cdef inline int excuse_several(
    Appeal* appeal, int picked, Py_ssize_t first, Py_ssize_t end, int32_t hopeless
) except -1 nogil:
    """Start as if every part were excused, and stop once the score falls under `hopeless`."""
    cdef Sums* sums = &appeal.verdicts.sums
    cdef int32_t share, fair = fair_share(appeal.scorer)
    cdef int32_t score = appeal.scorer.weights[<int>SEVERAL_AT]
    cdef Py_ssize_t part
    for part in range(first, end):
        score += max(sums.totals[part + 1] - sums.totals[part], fair)
    for part in range(first, end):
        if score < hopeless:
            break
        share = excused_share(appeal, picked, part)
        score += min(share - fair, 0)
    sums.scores[picked] = min(score, <int32_t>DOUBTFUL)
    return 0


cdef inline int reconsider(Appeal* appeal, int picked, int32_t hopeless) except -1 nogil:
    cdef Verdicts* out = appeal.verdicts
    cdef uint32_t start = out.letters.ranges.start[picked]
    cdef uint32_t end = start + out.letters.ranges.size[picked]
    cdef Py_ssize_t first, last
    if not out.letters.rows_are_parts:
        first, last = parts_before(&out.sums.parts, start), parts_before(&out.sums.parts, end)
        if last - first != 1:
            return last > first and excuse_several(appeal, picked, first, last, hopeless)
        start, end = out.sums.parts.bounds[2 * first], out.sums.parts.bounds[2 * first + 1]
    if out.sums.scores[picked] < 0 and is_excused(appeal, picked, start, end, False):
        out.sums.scores[picked] = 0
    return 0


cdef inline int excuse_parts(Appeal* appeal, float junk_below, bint needs_scores) except -1 nogil:
    """Raise the scores of the picked rows by what their excused parts cost them.

    If only verdicts are needed, a score need only end on the right side of the threshold.
    """
    cdef Verdicts* out = appeal.verdicts
    cdef int32_t passing = <int32_t>ceil(min(max(junk_below, -FAR), FAR) * WEIGHT_STEPS)
    cdef int32_t limit = 0 if out.letters.rows_are_parts else DOUBTFUL, hopeless = INT32_MIN
    cdef uint8_t is_low[ROOM]
    cdef uint32_t low[ROOM]
    cdef Py_ssize_t j, count = out.letters.count
    if not needs_scores:
        hopeless = passing - appeal.scorer.shift
        limit = min(limit, hopeless)
    appeal.traced = -1
    for j in range(rounded(count, 64)):
        is_low[j] = (out.sums.scores[j] < limit) & (out.letters.findings[j] == 0)
    for j in range(rows_between(low, is_low, count, True, True)):
        reconsider(appeal, low[j], hopeless)
    return 0
