"""What a model says about running text."""

from libc.stdint cimport int64_t, uint8_t, uint32_t, uint64_t

from dictionary.bloom cimport Bloom, bind_bloom
from documents.words.kinds cimport KINDS, LENGTHS, UNRATED
from documents.words.segmenter cimport Segmenter, bind_segmenter
from documents.words.sequences cimport Sequences, bind_sequences
from documents.words.tagged cimport TaggedTable, bind_tagged
from support.buffers cimport readable
from support.simd cimport load64, low_bits


cdef enum:
    SHORT = 3  # a token of up to this many characters must also be common
    TIER_BITS = 3
    TIER_MASK = (1 << TIER_BITS) - 1
    PUNCTUATION_POINTS = 1 << 14  # all code points from here on share one flag

# The characters, other than letters, marks and digits, that occur in the model's words.
cdef struct Punctuation:
    uint8_t in_words[PUNCTUATION_POINTS + 1]
    uint8_t lowest  # with `highest`, the range of those that are ASCII
    uint8_t highest

# A few strings of up to 8 bytes, each padded with 0xFF and held as a number.
cdef struct Strings:
    const uint64_t* items
    Py_ssize_t count

# model/stages/markup.py explains the fields.
cdef struct MarkupNames:
    Strings bare_commands
    Strings keyed_commands
    Strings opaque_environments
    Strings entities
    const uint32_t* entity_points

# model/stages/text.py explains the fields.
cdef struct TextRules:
    Punctuation punctuation
    Bloom common
    Bloom members
    Bloom quoted
    Bloom endings
    Bloom foreign_words
    MarkupNames markup_names
    TaggedTable tiers  # the payload is the tier
    uint8_t other_tier  # of the words that `tiers` lacks
    Sequences sequences
    Segmenter segmenter
    Strings elided
    Strings enclitic
    Strings links
    Strings number_endings
    Strings domains
    bint any_enclitic
    bint compounds
    bint ligature
    bint dotless
    bint pointing
    bint old_print
    bint gender_signs
    const int64_t* costs  # [length][kind]: (characters << 32) + expected errors, perhaps negative
    int64_t stray_sign_errors
    int64_t lone_sign_errors


cdef inline bint among(const Strings* strings, const uint8_t* text, uint32_t size) noexcept nogil:
    cdef uint64_t found = 0, wanted = load64(text) | ~low_bits(8 * min(size, 8u))
    cdef Py_ssize_t i
    for i in range(strings.count if size <= 8 else 0):
        found |= strings.items[i] == wanted
    return found


cdef inline bint occurs_in_words(const TextRules* rules, uint32_t point) noexcept nogil:
    """Whether some word of the model holds this punctuation, as C++ holds a plus sign."""
    return rules.punctuation.in_words[min(point, <uint32_t>PUNCTUATION_POINTS)]


cdef inline int bind_strings(Strings* strings, numbers) except -1:
    strings.count = len(numbers)
    strings.items = <uint64_t*>readable(numbers, sizeof(uint64_t) * strings.count)
    return 0


cdef inline int bind_markup_names(MarkupNames* names, table) except -1:
    bind_strings(&names.bare_commands, table.bare_commands)
    bind_strings(&names.keyed_commands, table.keyed_commands)
    bind_strings(&names.opaque_environments, table.opaque_environments)
    bind_strings(&names.entities, table.entities)
    names.entity_points = <uint32_t*>readable(table.entity_points, 4 * names.entities.count)
    return 0


cdef inline int bind_punctuation(Punctuation* punctuation, str characters) except -1:
    cdef Py_UCS4 character
    for character in characters:
        punctuation.in_words[min(<uint32_t>character, <uint32_t>PUNCTUATION_POINTS)] = True
    ascii = [point for point in range(33, 128) if punctuation.in_words[point]] or [0]
    punctuation.lowest, punctuation.highest = min(ascii), max(ascii)
    return 0


cdef inline int bind_variants(TextRules* rules, table, members) except -1:
    """Bind only what variants.pxd needs: a RulesTable or None, and the members of compounds."""
    rules.other_tier = UNRATED
    bind_bloom(&rules.members, members)
    if table is not None:
        bind_strings(&rules.elided, table.elided)
        bind_strings(&rules.enclitic, table.enclitic)
        bind_strings(&rules.links, table.links)
        bind_strings(&rules.number_endings, table.number_endings)
        bind_strings(&rules.domains, table.domains)
        bind_bloom(&rules.endings, table.endings)
        rules.any_enclitic, rules.compounds = table.any_enclitic, table.compounds
        rules.ligature, rules.dotless = table.ligature, table.dotless
        rules.pointing, rules.old_print = table.pointing, table.old_print
        rules.gender_signs = table.gender_signs
    return 0


cdef inline int bind_text_rules(TextRules* rules, tables) except -1:
    bind_variants(rules, tables.rules, tables.members)
    bind_punctuation(&rules.punctuation, tables.punctuation)
    bind_bloom(&rules.common, tables.common)
    bind_bloom(&rules.quoted, tables.quoted)
    bind_sequences(&rules.sequences, tables.sequences)
    bind_segmenter(&rules.segmenter, tables.segmenter)
    if (table := tables.tiers) is not None:
        rules.other_tier = table.rest
        bind_tagged(&rules.tiers, table.slots)
    if (table := tables.costs) is not None:
        bind_bloom(&rules.foreign_words, table.foreign_words)
        bind_markup_names(&rules.markup_names, table.markup_names)
        rules.stray_sign_errors, rules.lone_sign_errors = table.stray_sign, table.lone_sign
        rules.costs = <int64_t*>readable(table.by_token, sizeof(int64_t) * LENGTHS * KINDS)
    return 0
