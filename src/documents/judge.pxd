"""Tokens to their verdicts and kinds."""

from libc.stdint cimport uint8_t, uint32_t, uint64_t
from libc.string cimport memchr, memcpy

from dictionary.bloom cimport fetch_block
from dictionary.evidence cimport ACCEPTED, DENIED, LISTED, REJECTED
from dictionary.lookup cimport Lookup
from documents.markup.reading cimport SEPARATOR
from documents.tokens.cuts cimport SPACED_OUT_RUN, may_be_spaced_out
from documents.tokens.fold cimport read_tokens
from documents.tokens.marks cimport BLANK, Marks, bitmap, in_token, is_digit
from documents.tokens.tokenise cimport MOST_TOKENS, Tokens
from documents.words.kinds cimport (
    ADDRESS, BROKEN, CAPITALISED, CAPITALS, FAMILIAR, FOREIGN, INITIALS, LENGTHS, LIKELIHOODS,
    NUMBER, QUOTED, QUOTED_NAME, RARE, RARE_NAME, SEGMENT, SMALL, SPACED_OUT, UNKNOWN, UNLISTED,
    UNLISTED_DOUBT, UNSEEN_BANDS, WITH_DIGITS,
)
from documents.words.lexicon cimport Lexicon, is_quoted, rate_rows
from documents.words.rules cimport TextRules, among, occurs_in_words
from documents.words.sequences cimport count_unseen
from documents.words.variants cimport (
    Piece, given_row, normal_row, places_of, rate_variants, rate_with_stop
)
from input.rows cimport Rows
from junk.verdict cimport (
    JUNK, NO_LETTERS, OTHER_SCRIPT, PLAUSIBLE, WORD, Junk, Verdicts, give_verdicts
)
from support.bitmap cimport next_bit
from support.block cimport ROOM, ROWS, rounded, rows_between, unbounded
from support.simd cimport bytes_between, low_bits, trailing_zeros
from support.utf8 cimport USUAL_SIZE, Decoded, count_characters, count_continuations, decode
from text.characters cimport UPPER, character, flags
from text.normalise cimport Words


cdef enum:
    WIDEST_SPACING = 8  # bytes between the letters of a word that was spaced out
    SHORTEST_FAMILIAR = 5  # characters; a shorter token is no stem with an ending

# The model, and the stages that tokens go through.
cdef struct TokenStages:
    Lexicon lexicon
    const Junk* junk
    float junk_below
    Words* words
    Lookup* found
    Verdicts* verdicts

# A column for each thing that is known of the tokens.
cdef struct JudgedTokens:
    Rows rows  # the block being judged
    uint8_t verdicts[MOST_TOKENS]
    uint8_t kinds[MOST_TOKENS]
    uint8_t lengths[MOST_TOKENS]  # in characters of the normal form
    uint64_t hashes[MOST_TOKENS]


cdef inline void measure(uint8_t* lengths, const Words* words) noexcept nogil:
    cdef const uint8_t* text = &words.text[0]
    cdef uint32_t rows[ROOM]
    cdef uint8_t clipped[ROOM]
    cdef Py_ssize_t i, row, count = words.count
    for i in range(rounded(count, 64)):
        lengths[i] = clipped[i] = min(words.word.size[i], <uint32_t>LENGTHS - 1)
    if words.ascii_only:
        return
    for i in range(rounded(count, 64)):
        clipped[i] = min(clipped[i], <uint8_t>USUAL_SIZE)
    for i in range(count):
        lengths[i] -= count_continuations(text + words.word.start[i], clipped[i])
    for i in range(rows_between(rows, clipped, count, USUAL_SIZE, USUAL_SIZE)):
        row = rows[i]
        lengths[row] = count_characters(
            text + words.word.start[row], min(words.word.size[row], <uint32_t>LENGTHS - 1)
        )


cdef inline int is_capital(const uint8_t* text, uint32_t size) except -1 nogil:
    if text[0] < 0x80:
        return (size != 0) & (<uint8_t>(text[0] - c"A") < 26)
    return size and flags(character(decode(text, size).point)) & UPPER != 0


cdef inline int spelling_of(Piece given) except -1 nogil:
    cdef uint32_t first = decode(given.text, given.size).size
    if places_of(given, c"0", c"9"):
        return WITH_DIGITS
    if not is_capital(given.text, given.size):
        return SMALL
    return CAPITALS if is_capital(given.text + first, given.size - first) else CAPITALISED


cdef inline bint is_number(const TextRules* rules, Piece word) noexcept nogil:
    if not is_digit(word.text[0]):
        return False
    cdef uint32_t digits = trailing_zeros(~places_of(word, c"0", c"9") | 1ULL << 63)
    return digits and (
        digits == word.size or among(&rules.number_endings, word.text + digits, word.size - digits)
    )


cdef inline int reconsider(
    Tokens* tokens, const Lexicon* lexicon, Py_ssize_t token, Piece normal, Piece given,
    uint64_t hash
) except -1 nogil:
    """Try an unlisted token as a number, a word's variant, a name, an initial and an abbreviation.

    Return its kind if it counts as a word, else UNKNOWN. A number or an initial gets its shape.
    """
    cdef uint32_t end = tokens.edges[2 * token + 1]
    cdef int kind
    if is_number(lexicon.rules, normal):
        tokens.shapes[token] = NUMBER
        return UNKNOWN
    if kind := rate_variants(lexicon, normal, given):
        return kind
    if is_quoted(lexicon.rules, hash) and spelling_of(given) == CAPITALISED:
        return RARE  # in a name or a title, or a German noun such as Not
    if end == tokens.marks.size or tokens.marks.text[end] != c"." or in_token(&tokens.marks, end):
        return UNKNOWN
    if decode(given.text, given.size).size == given.size and is_capital(given.text, given.size):
        tokens.shapes[token] = INITIALS
    elif occurs_in_words(lexicon.rules, c".") and (kind := rate_with_stop(lexicon, normal)):
        tokens.edges[2 * token + 1] += 1
    return kind


cdef inline int unlisted_kind(
    const TokenStages* stages, const Rows* rows, Py_ssize_t row, uint8_t length, float score
) except -1 nogil:
    cdef const TextRules* rules = stages.lexicon.rules
    cdef uint8_t verdict = stages.verdicts.verdict[row]
    cdef Piece given = given_row(rows, row), normal = normal_row(stages.words, row)
    cdef int unseen, is_familiar
    if verdict == NO_LETTERS:
        return NUMBER
    if verdict == OTHER_SCRIPT and places_of(given, 0x80, 0xFF) & 1:
        return FOREIGN
    if verdict == OTHER_SCRIPT or is_quoted(rules, stages.found.hash[row]):
        return QUOTED_NAME if is_capital(given.text, given.size) else QUOTED
    cdef int spelling = spelling_of(given)
    # Junk, then three classes that each hold about a third of the other unknown words.
    cdef int kind = UNLISTED + LIKELIHOODS * spelling + (score >= 0) + (score >= 4) + (score >= 7)
    if rules.sequences.count and spelling <= CAPITALISED and length >= SHORTEST_FAMILIAR:
        unseen = count_unseen(&rules.sequences, normal.text, normal.size)
        # With no branch on that count, the next token need not wait for this one's cache misses.
        is_familiar = (unseen < UNSEEN_BANDS) & (stages.found.evidence[row] < DENIED)
        kind ^= (kind ^ FAMILIAR + UNSEEN_BANDS * spelling + unseen) & -is_familiar
    return kind


cdef inline void accept_segments(
    uint8_t* kinds, uint8_t* evidence, const uint8_t* shapes, int count
) noexcept nogil:
    """A segment keeps the kind that it was cut as, unless it is denied. It is not scored."""
    cdef Py_ssize_t i
    cdef uint8_t settled  # all of its bits, or none: a choice by masks is vectorised
    for i in range(rounded(count, 64)):
        settled = -((shapes[i] >= SEGMENT) & (evidence[i] != DENIED))
        kinds[i] = shapes[i] & settled | kinds[i] & ~settled
        evidence[i] = ACCEPTED & settled | evidence[i] & ~settled


cdef inline uint8_t verdict_of_shape(uint8_t shape, uint8_t otherwise) noexcept nogil:
    if shape == INITIALS:
        return OTHER_SCRIPT if otherwise == OTHER_SCRIPT else WORD
    return NO_LETTERS if shape == NUMBER else PLAUSIBLE if shape == ADDRESS else JUNK


cdef inline int judge_block(
    JudgedTokens* judged, Tokens* tokens, const TokenStages* stages, Py_ssize_t first, int count
) except -1 nogil:
    cdef const Words* words = stages.words
    cdef uint8_t* evidence = stages.found.evidence
    cdef uint8_t* kinds = judged.kinds + first
    cdef uint8_t* verdicts = judged.verdicts + first
    cdef uint8_t* lengths = judged.lengths + first
    cdef const uint8_t* shapes = tokens.shapes + first
    cdef const TextRules* rules = stages.lexicon.rules
    cdef bint segmented = rules.segmenter.scripts != NULL
    cdef uint8_t highest = rules.other_tier if rules.quoted.blocks else RARE  # to look at again
    cdef uint32_t rows[ROOM]
    cdef Py_ssize_t i, row, doubtful
    cdef float scores[ROOM]
    cdef Piece given
    read_tokens(stages.words, &judged.rows, tokens, first, count)
    measure(lengths, words)
    rate_rows(kinds, stages.found, &stages.lexicon, words, lengths, shapes)
    memcpy(judged.hashes + first, stages.found.hash, unbounded(sizeof(uint64_t) * count))
    if segmented:
        accept_segments(kinds, evidence, shapes, count)

    doubtful = rows_between(rows, kinds, count, UNKNOWN, highest)
    for i in range(doubtful if rules.quoted.blocks else 0):
        fetch_block(&rules.quoted, stages.found.hash[rows[i]])
    for i in range(doubtful):
        row = rows[i]
        if evidence[row] == DENIED:
            continue
        if kinds[row] and is_quoted(rules, stages.found.hash[row]) and evidence[row] != LISTED:
            kinds[row], evidence[row] = UNKNOWN, REJECTED
        given = given_row(&judged.rows, row)
        if kinds[row] == UNKNOWN and not shapes[row]:
            kinds[row] = reconsider(
                tokens, &stages.lexicon, first + row, normal_row(words, row), given,
                stages.found.hash[row],
            )
        if kinds[row] == RARE:
            kinds[row] += (RARE_NAME - RARE) * is_capital(given.text, given.size)
        if not evidence[row] & 1 and (kinds[row] or shapes[row] > INITIALS):
            evidence[row] = ACCEPTED  # so that it is not scored

    give_verdicts(
        stages.verdicts, scores, &judged.rows, words, evidence, stages.junk, stages.junk_below
    )
    memcpy(verdicts, stages.verdicts.verdict, unbounded(ROWS))
    for i in range(rows_between(rows, verdicts, count, PLAUSIBLE, NO_LETTERS)):
        row = rows[i]
        kinds[row] = unlisted_kind(stages, &judged.rows, row, lengths[row], scores[row])
    for i in range(rows_between(rows, shapes, count, 1, BROKEN)):
        row = rows[i]
        if evidence[row] != LISTED and evidence[row] != DENIED:
            verdicts[row] = verdict_of_shape(shapes[row], verdicts[row])
            kinds[row] = FOREIGN if verdicts[row] == OTHER_SCRIPT else shapes[row]
    if segmented:
        for i in range(rows_between(rows, kinds, count, SEGMENT + 2 * UNLISTED_DOUBT, 255)):
            verdicts[rows[i]] = PLAUSIBLE
    return 0


cdef inline int is_spaced_out(const Marks* marks, const uint32_t* edges) except -1 nogil:
    """Whether the next few tokens are single letters, with only a little space between them."""
    cdef Decoded found
    cdef uint32_t start, end
    cdef int i
    for i in range(SPACED_OUT_RUN):
        start, end = edges[2 * i], edges[2 * i + 1]
        found = decode(marks.text + start, end - start)
        if start + found.size != end or not may_be_spaced_out(found.point):
            return False
    for i in range(1, SPACED_OUT_RUN):
        start, end = edges[2 * i - 1], edges[2 * i]
        if not 0 < end - start <= WIDEST_SPACING:
            return False
        if next_bit(bitmap(marks, BLANK), False, start, end) < end:
            return False
        if memchr(marks.text + start, SEPARATOR, end - start):
            return False
    return True


cdef inline int find_spaced_out(
    JudgedTokens* judged, const Tokens* tokens, Py_ssize_t first, Py_ssize_t end
) except -1 nogil:
    """Make junk of words that were spaced out, as in "t h e".

    Lists hold every single letter as a word, so only a run of them shows the fault.
    """
    cdef Py_ssize_t base, i, token
    cdef uint64_t runs
    for base in range(first, end - (SPACED_OUT_RUN - 1), 64):
        runs = low_bits(end - (SPACED_OUT_RUN - 1) - base)
        for i in range(SPACED_OUT_RUN):
            runs &= bytes_between(judged.lengths + base + i, 1, 1)
        while runs:
            token = base + trailing_zeros(runs)
            runs &= runs - 1
            if not is_spaced_out(&tokens.marks, tokens.edges + 2 * token):
                continue
            for i in range(token, token + SPACED_OUT_RUN):
                if judged.verdicts[i] != OTHER_SCRIPT:
                    judged.verdicts[i], judged.kinds[i] = JUNK, SPACED_OUT
    return 0


cdef inline int judge(
    JudgedTokens* judged, Tokens* tokens, const TokenStages* stages, Py_ssize_t first,
    Py_ssize_t end
) except -1 nogil:
    cdef Py_ssize_t at = first
    while at < end:
        judge_block(judged, tokens, stages, at, min(end - at, ROWS))
        at += ROWS
    return find_spaced_out(judged, tokens, first, end)
