"""Look up the words of a buffer.

Each loop asks for the cache lines that the next one reads, so the misses of a block overlap.
A word that no language lists gets a second look: it is tried without its vowel points, its strange
letters are counted, and its ending is looked up in its place.
"""

from libc.stdint cimport uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memmove

from detection.split cimport (
    FIRST_SYLLABLE_LEAD, LAST_SYLLABLE_LEAD, Splitter, split_words, touches_code
)
from detection.table cimport (
    COLUMNS, LENGTHS, SYLLABLE, UNKNOWN, Table, bucket_of, in_alphabet, row_of
)
from detection.windows cimport WINDOW_BYTES
from dictionary.xxh3 cimport hash_key, hash_keys
from documents.tokens.fold cimport read_tokens
from input.rows cimport Rows
from support.block cimport ROOM, ROWS, SLACK
from support.simd cimport high_bits32, load32, low_bits, prefetch
from support.utf8 cimport Decoded, decode
from text.characters cimport DIGIT, LETTER, MARK, character, flags
from text.normalise cimport Words


cdef enum:
    FULL_BUFFER = 4096  # bytes; with its words and bitmaps it stays in L1
    BUFFER_BYTES = FULL_BUFFER + WINDOW_BYTES
    SHORTEST_WITH_ENDING = 5  # letters
    LAST_POINTING = 0x6FF  # the marks up to here are optional: stress, and Hebrew and Arabic vowels
    LAST_CYRILLIC = 0x52F
    LETTERS_A_WORD = 6  # so many strange letters cost as one word, since Thai has no spaces
    SYLLABLE_BYTES = 3
    SYLLABLE_LETTERS = 2  # about as many Latin letters as a kana or a Hangul syllable stands for

# How many times a word counts.
cdef enum:
    CODE = 0
    CAPITALISED = 1  # it may be a name, and names travel
    PLAIN = 2

cdef struct Word:
    uint64_t hash
    uint64_t ending  # the hash of the ending of a long word that is not listed, or else 0
    uint32_t row
    uint8_t letters
    uint8_t length  # the letters, up to LENGTHS - 1; or SYLLABLE
    uint8_t times
    uint8_t strange  # words' worth of letters that no language has

cdef struct WordReader:
    Splitter splitter
    Words normal
    Rows given
    Word words[BUFFER_BYTES]
    uint8_t buffer[BUFFER_BYTES + SLACK]
    uint32_t size


cdef inline uint8_t by_letter_bytes(
    uint8_t first, uint8_t if_one, uint8_t if_two, uint8_t if_three
) noexcept nogil:
    """Choose, with no branch, by the size of the letters of a word that has this first byte.

    An accented Latin letter counts as several of one byte. Those of Vietnamese start with E1.
    """
    cdef uint32_t more_bytes = ((first >= 0xCE) + (first >= 0xE0)) * (first != 0xE1)
    return (if_one | if_two << 8 | if_three << 16) >> 8 * more_bytes


cdef inline void measure(Word* word, const uint8_t* text, uint32_t size) noexcept nogil:
    cdef bint is_syllable = (size != 0) & (
        <uint8_t>(text[0] - FIRST_SYLLABLE_LEAD) <= LAST_SYLLABLE_LEAD - FIRST_SYLLABLE_LEAD
    )
    # A byte is 6, 3 or 2 sixths of a letter. To divide by a variable would be slower.
    cdef uint32_t sixths = by_letter_bytes(text[0], 6, 3, 2)
    cdef uint32_t letters = min(<uint32_t>(size * sixths // 6), 255u)
    word.letters = letters + is_syllable * (SYLLABLE_LETTERS - 1)
    word.length = min(letters, <uint32_t>(LENGTHS - 1)) * (not is_syllable)


cdef inline uint8_t in_words(int letters) noexcept nogil:
    return min((letters + LETTERS_A_WORD - 1) // LETTERS_A_WORD, 255)


cdef inline Py_ssize_t read_letters(
    Word* word, const Table* table, uint8_t* text, uint32_t size
) except -1 nogil:
    """Count the strange letters, take out the pointing, and return the size that is left."""
    cdef uint32_t found_flags, at = 0, kept = 0, strange = 0
    cdef Decoded found
    while at < size:
        found = decode(text + at, size - at)
        found_flags = 0
        if not in_alphabet(table, found.point):
            found_flags = flags(character(found.point))
            strange += found_flags & LETTER != 0
            if found_flags & DIGIT:
                word.times = CODE
        if not (found_flags & MARK and found.point <= LAST_POINTING):
            if kept < at:
                memmove(text + kept, text + at, found.size)
            kept += found.size
        at += found.size
    if word.length != SYLLABLE:
        word.strange = in_words(strange)
    return kept


cdef inline int look_closer(
    Word* word, const Table* table, uint8_t* text, uint32_t size
) except -1 nogil:
    cdef uint32_t ending, kept = size
    cdef Decoded first
    if text[0] >= 0x80 and word.length != SYLLABLE:
        first = decode(text, size)
        if first.point > LAST_CYRILLIC and not in_alphabet(table, first.point):
            if flags(character(first.point)) & LETTER:  # most likely, its whole script is strange
                word.strange = in_words(size // first.size)
                return 0
    if word.length == SYLLABLE and size > SYLLABLE_BYTES:
        # Decomposed Korean became syllables only after it was split. The first stands for the word.
        kept = SYLLABLE_BYTES
    elif size > 32 or high_bits32(text) & low_bits(size):
        kept = read_letters(word, table, text, size)
    if 0 < kept < size:
        measure(word, text, kept)
        word.hash = hash_key(text, kept)
        word.row = row_of(table, word.hash)
    if kept and word.row == UNKNOWN and word.length >= SHORTEST_WITH_ENDING:
        # Four letters. Greek and Cyrillic make do with three, since those spell more sounds each.
        ending = by_letter_bytes(text[0], 4 * 1, 3 * 2, 4 * 3)
        word.ending = ~hash_key(text + kept - ending, ending)  # unlike a word of the same letters
        prefetch(bucket_of(table, word.ending))
    return 0


cdef inline int look_up_block(
    WordReader* reader, const Table* table, Py_ssize_t first, int count
) except -1 nogil:
    cdef uint64_t hashes[ROOM]
    cdef uint16_t unknown[ROOM]
    cdef Words* normal = &reader.normal
    cdef Word* words = reader.words + first
    cdef const uint8_t* text
    cdef const uint8_t* given
    cdef Py_ssize_t i, j, unknown_count = 0
    cdef bint is_capitalised
    read_tokens(normal, &reader.given, &reader.splitter.tokens, first, count)
    hash_keys(hashes, normal.text, normal.word.start, normal.word.size, count, normal.upcoming)
    for i in range(count):
        prefetch(bucket_of(table, hashes[i]))
        text = normal.text + normal.word.start[i]
        given = reader.given.raw + reader.given.given.start[i]
        # Folding changed the first letter.
        is_capitalised = (load32(text) ^ load32(given)) & (0xFF if given[0] < 0x80 else 0xFFFF) != 0
        words[i].hash, words[i].ending, words[i].strange = hashes[i], 0, 0
        words[i].times = (PLAIN - is_capitalised) * (not touches_code(&reader.splitter, first + i))
        words[i].times *= normal.word.size[i] != 0  # a soft hyphen, split off, folds to nothing
        measure(words + i, text, normal.word.size[i])
    for i in range(count):
        words[i].row = row_of(table, hashes[i])
        prefetch(table.weights + COLUMNS * words[i].row)
        unknown[unknown_count] = i
        unknown_count += (words[i].row == UNKNOWN) & (words[i].times != CODE)
    for j in range(unknown_count):
        i = unknown[j]
        look_closer(words + i, table, normal.text + normal.word.start[i], normal.word.size[i])
    for j in range(unknown_count):
        i = unknown[j]
        if words[i].ending:
            words[i].row = row_of(table, words[i].ending)
            prefetch(table.weights + COLUMNS * words[i].row)
    return 0


cdef inline int look_up_words(WordReader* reader, const Table* table) except -1 nogil:
    """Fill `words` from the buffer."""
    split_words(&reader.splitter, reader.buffer, reader.size)
    cdef Py_ssize_t first = 0, count = reader.splitter.tokens.count
    while first < count:
        look_up_block(reader, table, first, min(count - first, ROWS))
        first += ROWS
    return 0
