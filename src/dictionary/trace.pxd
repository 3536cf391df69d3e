"""What the dictionary's stages found for each row, for the learner, training and `explain`."""

from libc.stdint cimport int32_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memset

from dictionary.akimov cimport SUMS
from dictionary.grader cimport FEATURES
from dictionary.lookup cimport Dictionary, Lookup
from text.normalise cimport Words


cdef struct Trace:
    uint64_t key_hash
    uint32_t key_start  # in bytes, within the normal form
    uint32_t key_size
    uint32_t stem_size  # in characters
    int32_t cost
    int32_t sums[SUMS]
    uint16_t features[FEATURES]
    uint8_t faults
    uint8_t evidence


cdef inline void write_observations(
    uint64_t* out, const Lookup* found, const Words* words
) noexcept nogil:
    """A word's hash, with its size and evidence code in place of the lowest two bytes."""
    cdef int i
    for i in range(words.count):
        out[i] = found.hash[i] >> 16 << 16 | min(words.word.size[i], 255u) << 8 | found.evidence[i]


cdef inline void write_traces(
    Trace* out, const Lookup* found, const Words* words, const Dictionary* dictionary
) noexcept nogil:
    cdef int i, which
    memset(out, 0, words.count * sizeof(Trace))
    for i in range(words.count):
        out[i].evidence = found.evidence[i]
        if dictionary.bloom.blocks:
            out[i].key_hash, out[i].key_size = found.hash[i], words.word.size[i]
            continue
        out[i].key_hash, out[i].key_size = found.key_hash[i], found.stems.key.size[i]
        out[i].key_start = found.stems.key.start[i] - words.word.start[i]
        out[i].stem_size = found.stems.stem.size[i]
        if dictionary.stem_rules.present:
            out[i].faults = found.checked.faults[i]
            for which in range(SUMS):
                out[i].sums[which] = found.checked.sums[which][i]
        else:
            out[i].cost = found.grades.cost[i]
            for which in range(FEATURES):
                out[i].features[which] = found.grades.features[which][i]
