"""A closer look at a string that is no word: could a person have meant it?

Its evidence is the log-odds of "meant" against the likelier of two kinds of junk.

- Meant: parts, split at separators, digits and case changes. Each part is the best run of
  word-like pieces (by trigrams) and acronyms (by single letters), which a Viterbi pass finds.
- Junk: uniform noise, or keyboard mash, which keeps to nearby keys and repeats itself.

Scores are in sixteenths of a nat, against uniform noise.
"""

from libc.stdint cimport int8_t, uint8_t, uint32_t, uint64_t
from libc.string cimport memset

from text.bigram cimport EVEN_ODDS
from support.buffers cimport readable
from support.simd cimport popcount
from text.symbols cimport BOUNDARY, MOST_SYMBOLS, Alphabet, bind_alphabet


# What a character is to this stage. Only the first two are scored.
cdef enum:
    LOWER = 0
    CAPITAL = 1
    NUMBER = 2
    SEPARATOR = 3

cdef enum:
    UNREACHABLE = -100000000
    NEW_PIECE = -56
    NEW_ACRONYM = -13
    ONE_LETTER_PIECE = -13
    SEPARATED = 13
    LONGEST_ACRONYM = 5
    ACRONYM_FLOOR = -16  # for a short part in capitals
    SAME_SUCCESSOR = 12
    OTHER_SUCCESSOR = -3

cdef struct Junk:
    Alphabet alphabet
    const uint8_t* log_odds
    const uint8_t* kinds  # by ASCII character
    const uint8_t* bigrams  # the log-odds table, in which a run of separators is free
    const uint8_t* trigrams  # [a * plane + (b << shift) + c]
    uint32_t plane  # 0 if only bigrams are known
    int shift
    const int8_t* keyboard  # [(b << shift) + c]
    const int8_t* acronym
    const int8_t* reuse  # [2 * different letters so far + whether this one is old]


cdef inline int bind_junk(Junk* junk, dict tables) except -1:
    if "junk" not in tables:
        return 0
    bind_alphabet(&junk.alphabet, tables["alphabet"])
    cdef int shift = junk.alphabet.shift, count = junk.alphabet.count
    log_odds, kinds, bigrams, trigrams, junk.plane, keyboard, acronym, reuse = tables["junk"]
    junk.shift = shift
    junk.log_odds = <uint8_t*>readable(log_odds, 1 << 2 * shift)
    junk.kinds = <uint8_t*>readable(kinds, 256)
    junk.bigrams = <uint8_t*>readable(bigrams, 1 << 2 * shift)
    junk.trigrams = <uint8_t*>readable(trigrams, (count - 1) * junk.plane + (count << shift))
    junk.keyboard = <int8_t*>readable(keyboard, count << shift)
    junk.acronym = <int8_t*>readable(acronym, count)
    junk.reuse = <int8_t*>readable(reuse, 2 * count + 2)
    return 0


cdef inline int part_score(
    const Junk* tables, const uint8_t* symbols, uint32_t size
) noexcept nogil:
    """`inside` is two or more letters into a piece, `fresh` one, and `piece` has just ended one."""
    cdef const uint8_t* opening = tables.trigrams
    cdef const uint8_t* after_two = opening
    cdef const uint8_t* after_one = opening
    cdef int inside = UNREACHABLE, fresh = UNREACHABLE, acronym = UNREACHABLE, piece = -NEW_PIECE
    cdef int ended
    cdef size_t k, symbol, previous = BOUNDARY
    for k in range(size):
        symbol = symbols[k]
        ended = max(piece, acronym) + NEW_PIECE
        inside = max(inside + after_two[symbol], fresh + after_one[symbol]) - EVEN_ODDS
        fresh = ended + opening[symbol] - EVEN_ODDS
        acronym = max(acronym, piece + NEW_PIECE + NEW_ACRONYM) + tables.acronym[symbol]
        after_one = opening + (symbol << tables.shift)
        after_two = after_one + previous * tables.plane
        piece = max(inside + after_two[BOUNDARY], fresh + after_one[BOUNDARY] + ONE_LETTER_PIECE)
        piece -= EVEN_ODDS
        previous = symbol
    return max(piece, acronym)


cdef inline int mash_score(
    const Junk* tables, const uint8_t* symbols, const uint8_t* kinds, uint32_t size
) noexcept nogil:
    """With no `kinds`, every symbol is a letter."""
    cdef uint8_t successor[MOST_SYMBOLS]
    cdef uint64_t seen = 0
    cdef size_t k, symbol, previous = BOUNDARY
    cdef int score = 0
    memset(successor, 0, MOST_SYMBOLS)
    for k in range(size):
        if kinds != NULL and kinds[k] > CAPITAL:
            continue
        symbol = symbols[k]
        score += tables.keyboard[(previous << tables.shift) + symbol]
        score += tables.reuse[2 * popcount(seen) + (seen >> symbol & 1)]
        score += (SAME_SUCCESSOR - OTHER_SUCCESSOR) * (successor[previous] == symbol)
        score += OTHER_SUCCESSOR * (successor[previous] != 0)
        seen |= 1ULL << symbol
        successor[previous] = symbol
        previous = symbol
    return max(score, 0)


cdef inline int join_score(uint32_t shorter) noexcept nogil:
    """Random case and digits cut a string into crumbs; people's parts are longer."""
    return -19 if shorter == 1 else -8 if shorter == 2 else 5 if shorter == 3 else 13


cdef inline uint32_t part_end(const uint8_t* kinds, uint32_t at, bint by_case) noexcept nogil:
    """`kinds` ends with a SEPARATOR. The last capital before small letters starts a new part."""
    cdef uint32_t end = at
    if not by_case:
        while kinds[end] <= CAPITAL:
            end += 1
        return end
    while kinds[end] == CAPITAL:
        end += 1
    if end > at + 1:
        return end - (kinds[end] == LOWER)
    while kinds[end] == LOWER:
        end += 1
    return end


cdef inline int meant_score(
    const Junk* tables, const uint8_t* symbols, const uint8_t* kinds, uint32_t size,
    bint by_case
) noexcept nogil:
    cdef uint32_t at = 0, end, previous_size = 0
    cdef int score = 0, part
    while at < size:
        if kinds[at] > CAPITAL:
            at += 1
            continue
        end = part_end(kinds, at, by_case)
        part = part_score(tables, symbols + at, end - at)
        if by_case and 1 < end - at <= LONGEST_ACRONYM and kinds[end - 1] == CAPITAL:
            part = max(part, ACRONYM_FLOOR)
        score += part
        if previous_size and kinds[at - 1] == SEPARATOR:
            score += SEPARATED
        elif previous_size:
            score += join_score(min(previous_size, end - at))
        previous_size = end - at
        at = end
    return score
