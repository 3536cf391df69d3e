"""Sort a document's expected errors by cause. What is left over is that of unknown words."""

from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t

from dictionary.bloom cimport bloom_has
from documents.columns cimport (
    DEBRIS_ERRORS, ENCODING_ERRORS, FOREIGN_ERRORS, FOREIGN_WORDS, RUN_TOGETHER, SPACING_ERRORS
)
from documents.judge cimport JudgedTokens
from documents.tokens.shapes cimport SHORTEST_HASH, in_code
from documents.tokens.tokenise cimport Tokens
from documents.words.kinds cimport (
    BROKEN, FOREIGN, KINDS, QUOTED, QUOTED_NAME, SEGMENT, SPACED_OUT, UNLISTED
)
from documents.words.rules cimport TextRules


cdef enum:
    SHORTEST_RUN_TOGETHER = 15  # characters; few words are so long, and most of those are listed


cdef inline bint is_code(const Tokens* tokens, Py_ssize_t token) noexcept nogil:
    """Whether a broken token is a hash or base64, and so no lost glyph."""
    cdef uint32_t at, start = tokens.edges[2 * token]
    if tokens.edges[2 * token + 1] < start + SHORTEST_HASH:
        return False
    for at in range(start, start + SHORTEST_HASH):
        if not in_code(tokens.marks.text[at]):
            return False
    return True


cdef inline void tally_cause(
    int64_t* row, const TextRules* rules, const Tokens* tokens, const JudgedTokens* judged,
    Py_ssize_t token,
) noexcept nogil:
    """For a token that has letters and is no word."""
    cdef uint8_t kind = judged.kinds[token], length = judged.lengths[token]
    cdef int32_t errors = <int32_t>rules.costs[KINDS * <size_t>length + kind]
    if kind == BROKEN:
        row[DEBRIS_ERRORS if is_code(tokens, token) else ENCODING_ERRORS] += errors
    elif kind in (FOREIGN, QUOTED, QUOTED_NAME):
        row[FOREIGN_ERRORS] += errors
        row[FOREIGN_WORDS] += kind == QUOTED
    elif kind == SPACED_OUT or UNLISTED <= kind < SEGMENT and length >= SHORTEST_RUN_TOGETHER:
        row[SPACING_ERRORS] += errors
        row[RUN_TOGETHER] += length * (kind != SPACED_OUT)
    else:
        row[FOREIGN_WORDS] += bloom_has(&rules.foreign_words, judged.hashes[token])
