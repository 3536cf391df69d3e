"""The grader's design matrix: a row holds a 1 for each of a string's bigrams and other features."""

from libc.stdint cimport int64_t, uint16_t

import numpy as np


cdef class Design:
    cdef const uint16_t[::1] bigrams
    cdef const int64_t[::1] offsets
    cdef const uint16_t[:, ::1] features
    cdef readonly Py_ssize_t columns

    def __init__(self, bigrams, offsets, features, columns):
        self.bigrams, self.offsets, self.features = bigrams, offsets, features
        self.columns = columns

    def times(self, const double[::1] weights):
        """One sum of weights a row."""
        cdef double[::1] sums = np.empty(len(self.features))
        cdef Py_ssize_t row, j
        cdef double total
        for row in range(len(sums)):
            total = 0
            for j in range(self.offsets[row], self.offsets[row + 1]):
                total += weights[self.bigrams[j]]
            for j in range(self.features.shape[1]):
                total += weights[self.features[row, j]]
            sums[row] = total
        return np.asarray(sums)

    def transposed_times(self, const double[::1] values):
        """One sum of the rows' values a column."""
        cdef double[::1] sums = np.zeros(self.columns)
        cdef Py_ssize_t row, j
        cdef double value
        for row in range(len(values)):
            value = values[row]
            for j in range(self.offsets[row], self.offsets[row + 1]):
                sums[self.bigrams[j]] += value
            for j in range(self.features.shape[1]):
                sums[self.features[row, j]] += value
        return np.asarray(sums)
