"""A model's tables, as the stages read them. A stage that the model lacks is left zeroed."""

from libc.stdint cimport uint8_t, uint32_t

from dictionary.bloom cimport Bloom
from junk.compound cimport Spelling
from dictionary.key cimport Affixes
from dictionary.ribbon cimport Ribbon
from dictionary.grader cimport Scorer
from dictionary.akimov cimport Shape, Votes
from text.symbols cimport Alphabet
from dictionary.wordset cimport WordSet


# The characters, other than letters, marks and digits, that occur in the model's words.
cdef struct Punctuation:
    uint8_t ascii[128]
    uint8_t lowest
    uint8_t highest
    bint wide

cdef struct Model:
    Alphabet alphabet
    const uint8_t* log_odds
    Spelling spelling
    Punctuation punctuation
    WordSet listed
    Bloom common

    Bloom bloom  # either this, or the rest

    Affixes affixes
    uint32_t key_letters
    Scorer scorer
    Ribbon ribbon
    Shape shape
    Votes votes
