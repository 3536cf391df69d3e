"""What a model says about running text."""

from libc.stdint cimport uint8_t

from dictionary.bloom cimport Bloom, bind_bloom


cdef enum:
    SHORT = 3  # a token of up to this many characters must also be common
    RARE = 1
    UNRATED = 7
    TIER_BITS = 3
    TIER_WINDOW = 16

# The characters, other than letters, marks and digits, that occur in the model's words.
cdef struct Punctuation:
    uint8_t ascii[128]
    uint8_t lowest
    uint8_t highest
    bint wide

cdef struct TextRules:
    Punctuation punctuation
    Bloom common


cdef inline int bind_text_rules(TextRules* rules, dict tables) except -1:
    cdef Py_UCS4 character
    cdef str punctuation = tables.get("punctuation", "") + tables.get("listed punctuation", "")
    for character in punctuation:
        if character < 128:
            rules.punctuation.ascii[<int>character] = True
        else:
            rules.punctuation.wide = True
    held = [point for point in range(33, 128) if rules.punctuation.ascii[point]] or [0]
    rules.punctuation.lowest, rules.punctuation.highest = min(held), max(held)
    if "common" in tables:
        bind_bloom(&rules.common, tables["common"])
    return 0
