"""Stage 3: what the filter stores of a word: all of it, its stem, or its first letters.

Stems come from affix rules. On each side the longest applicable rule fires until none does,
suffixes first. The rules of a side are a trie over symbols, read from that end of the word for a
fixed DEPTH steps; nodes are numbered by depth and the dead node is 0, so the largest node visited
is the longest match. That node and the string's size select how many symbols to strip. One table
lookup stands for the first HEAD steps, which are all that most strings take.
"""

from libc.stdint cimport uint8_t, uint16_t, uint32_t

from support.block cimport ROOM, Ranges, rounded, rows_between
from support.buffers cimport readable
from support.simd cimport keep_words, load32, unlikely
from support.utf8 cimport continues
from text.normalise cimport Words
from text.symbols cimport Alphabet, Symbols, to_symbols


cdef enum:
    DEPTH = 6
    HEAD = 3
    HAS_CHILDREN = 1 << 15  # marks a head whose node has children
    SIZES = 16  # longer strings are treated alike
    SUFFIX = 0
    PREFIX = 1

cdef struct Affixes:
    const uint16_t* heads[2]  # [side][HEAD symbols, the first in the text lowest]
    const uint16_t* children[2]  # [side][node << shift | symbol]
    const uint8_t* strip[2]  # [side][node * SIZES + size]; less than size
    int shift

cdef struct Stems:
    Ranges stem  # in symbols.data
    Ranges key  # in the text of Words
    Symbols symbols


cdef inline int bind_affixes(Affixes* affixes, tries, int shift) except -1:
    """`tries` holds a TrieTable for each side."""
    cdef int side
    affixes.shift = shift
    for side in range(2):
        trie = tries[side]
        affixes.heads[side] = <uint16_t*>readable(trie.heads, sizeof(uint16_t) << HEAD * shift)
        affixes.children[side] = <uint16_t*>readable(trie.children, 0)
        affixes.strip[side] = <uint8_t*>readable(trie.strip, SIZES * len(trie.children))
    return 0


cdef inline void find_actions(
    uint32_t* places,
    const Affixes* affixes,
    int side,
    const uint8_t* symbols,
    const uint32_t* start,
    const uint32_t* size,
    Py_ssize_t count,
) noexcept nogil:
    """Find the places of up to ROWS strings in the strip table. Each array has ROOM entries.

    It reads DEPTH symbols even of a shorter string. That is harmless, since the strip table has
    no rule for a pattern that is longer than the string.
    """
    cdef const uint16_t* heads = affixes.heads[side]
    cdef const uint16_t* children = affixes.children[side]
    cdef int shift = affixes.shift
    cdef uint32_t at[ROOM]
    cdef uint32_t nodes[ROOM]
    cdef uint32_t rows[ROOM]
    cdef uint8_t has_children[ROOM]
    cdef const uint8_t* head
    cdef size_t node, longest
    cdef Py_ssize_t j, k
    for j in range(rounded(count, 16)):
        at[j] = start[j] if side == PREFIX else start[j] + size[j] - HEAD
    for j in range(count):
        (<volatile uint32_t*>nodes)[j] = load32(symbols + at[j])  # not an emulated gather
    for j in range(rounded(count, 16)):
        nodes[j] = (
            nodes[j] & 63 | (nodes[j] >> 8 & 63) << shift | (nodes[j] >> 16 & 63) << 2 * shift
        )
    for j in range(count):
        nodes[j] = heads[nodes[j]]
    for j in range(rounded(count, 64)):
        has_children[j] = nodes[j] >= HAS_CHILDREN
    for j in range(rows_between(rows, has_children, count, 1, 1)):
        head = symbols + at[rows[j]]
        longest = node = nodes[rows[j]] - HAS_CHILDREN
        for k in range(DEPTH - HEAD):
            node = children[node << shift | head[HEAD + k if side == PREFIX else -1 - k]]
            longest = max(longest, node)
        nodes[rows[j]] = longest
    for j in range(rounded(count, 16)):
        places[j] = nodes[j] * SIZES + min(size[j], <uint32_t>SIZES - 1)


cdef inline void strip_side(
    const Affixes* affixes,
    int side,
    const uint8_t* symbols,
    uint32_t* start,
    uint32_t* size,
    Py_ssize_t count,
) noexcept nogil:
    """Strip in rounds, each over the rows that the last one cut, so no branch depends on a word."""
    cdef const uint8_t* strip = affixes.strip[side]
    cdef uint32_t active[ROOM]
    cdef uint32_t starts[ROOM]
    cdef uint32_t sizes[ROOM]
    cdef uint32_t places[ROOM]
    cdef uint8_t cuts[ROOM]
    cdef Py_ssize_t j, kept
    for j in range(count):
        active[j], starts[j], sizes[j] = j, start[j], size[j]
    while count:
        find_actions(places, affixes, side, symbols, starts, sizes, count)
        for j in range(count):
            cuts[j] = strip[places[j]]
        for j in range(rounded(count, 64)):
            sizes[j] -= cuts[j]
            starts[j] += cuts[j] if side == PREFIX else 0
        kept = rows_between(places, cuts, count, 1, 255)
        keep_words(active, cuts, places, kept, count)
        keep_words(starts, cuts, places, kept, count)
        keep_words(sizes, cuts, places, kept, count)
        count = kept
        for j in range(count):
            size[active[j]] = sizes[j]
            if side == PREFIX:
                start[active[j]] = starts[j]


cdef inline void strip_affixes(
    const Affixes* affixes, int first_side, const uint8_t* symbols, uint32_t* start, uint32_t* size,
    int count,
) noexcept nogil:
    """Shrink up to ROWS ranges of symbols to their stems."""
    if first_side == SUFFIX:
        strip_side(affixes, SUFFIX, symbols, start, size, count)
    strip_side(affixes, PREFIX, symbols, start, size, count)


cdef inline uint32_t skip_characters(
    const uint8_t* text, uint32_t at, uint32_t end, uint32_t count
) noexcept nogil:
    while count and at < end:
        at += 1
        count -= 1
        while at < end and continues(text[at]):
            at += 1
    return at


cdef inline void cut_keys(Stems* stems, const Words* words, uint32_t most_letters) noexcept nogil:
    """Turn each stem, a range of symbols, into a range of the text."""
    cdef const Ranges* whole = &stems.symbols.ranges
    cdef uint32_t end
    cdef int i
    for i in range(words.count):
        stems.key.start[i] = words.word.start[i] + stems.stem.start[i] - whole.start[i]
        stems.key.size[i] = min(stems.stem.size[i], most_letters)
    if words.ascii_only:
        return
    for i in range(words.count):
        if unlikely(whole.size[i] != words.word.size[i]):
            end = words.word.start[i] + words.word.size[i]
            stems.key.start[i] = skip_characters(
                words.text, words.word.start[i], end, stems.key.start[i] - words.word.start[i]
            )
            end = skip_characters(words.text, stems.key.start[i], end, stems.key.size[i])
            stems.key.size[i] = end - stems.key.start[i]


cdef inline int find_keys(
    Stems* stems, const Words* words, const Alphabet* alphabet, const Affixes* affixes,
    uint32_t most_letters
) except -1 nogil:
    cdef Py_ssize_t i, count = words.count
    to_symbols(&stems.symbols, words, alphabet)
    for i in range(count):
        stems.stem.start[i] = stems.symbols.ranges.start[i]
        stems.stem.size[i] = stems.symbols.ranges.size[i]
    strip_affixes(affixes, SUFFIX, stems.symbols.data, stems.stem.start, stems.stem.size, count)
    cut_keys(stems, words, most_letters)
    return 0
