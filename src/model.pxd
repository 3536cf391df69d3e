"""A model's tables, as the stages read them. A stage that the model lacks is left zeroed."""

from libc.stdint cimport uint8_t

from bloom cimport Bloom
from spell cimport Alphabet
from wordset cimport WordSet


cdef struct Model:
    Alphabet alphabet
    const uint8_t* log_odds
    Bloom bloom
    WordSet listed
