"""Learn from the repeats in a stream."""

from __future__ import annotations

import operator
import os
import struct
import threading
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wordclf_fast._native import counts
from wordclf_fast.classifier import Classifier
from wordclf_fast.engine import batch
from wordclf_fast.engine.inputs import Words
from wordclf_fast.learner.chances import (
    BIN_OF_COUNT,
    BINS,
    CLASS_OF_SIZE,
    SIZE_CLASSES,
    word_chances,
)
from wordclf_fast.model.frame import Frame, ModelError, StrPath, write_atomically
from wordclf_fast.model.stages.base import aligned_zeros

_LEAST_MEMORY, _MOST_MEMORY = 1 << 12, 1 << 34
_FRAME = Frame("learner", b"WORDLRN\0", _MOST_MEMORY + (2 << 30))
_HEAD = struct.Struct("<QQQQ")  # the model's size, the table's size, strings seen, next estimate
_LINE = 64  # bytes of a cache line
# Strings between estimates: enough to estimate from, and few enough to follow a changing stream.
_SHORTEST_STRETCH, _LONGEST_STRETCH = 1 << 14, 1 << 18


class StreamLearner:
    """Answers as ``clf`` does, and better once words have begun to repeat. It needs no labels.

    Each answer depends only on the strings before it, however they were batched. Counts are kept
    in a table of ``memory`` bytes. Calls from several threads take turns.
    """

    def __init__(self, clf: Classifier, memory: int = 128 << 20) -> None:
        if not isinstance(clf, Classifier):
            raise TypeError(f"expected a Classifier, not {type(clf).__name__}")
        if not _LEAST_MEMORY <= operator.index(memory) <= _MOST_MEMORY:
            raise ValueError(f"memory must be from 4 KiB to 16 GiB, not {memory} bytes")
        calibration = clf.model.calibration
        if not calibration or not calibration.ratios[::2].any():
            raise ValueError(
                "this model misses no word, so it has nothing to gain from learning; "
                "learn over a model with a budget, such as en-64k"
            )
        self.classifier = clf
        self._codes = calibration.ratios, calibration.shares
        self._table = aligned_zeros(memory // _LINE * _LINE).view(np.uint32).reshape(-1, _LINE // 4)
        self._recent = np.zeros((BINS, SIZE_CLASSES, len(calibration.ratios)))
        self._seen = 0
        self._estimate()
        self._lock = threading.Lock()

    @property
    def seen(self) -> int:
        """How many strings it has been given."""
        return self._seen

    @property
    def memory(self) -> int:
        """The size of its table of counts, in bytes."""
        return self._table.nbytes

    def predict(self, words: Words) -> NDArray[np.bool_]:
        """Whether each string is in the dictionary."""
        return self._learn(words, bool, lambda chances: chances > 0.5)

    def probability(self, words: Words) -> NDArray[np.float32]:
        """The chance that each string is in the dictionary. This learns too."""
        return self._learn(words, np.float32, lambda chances: chances)

    def _learn(self, words: Words, dtype: type, answer: Callable[[Any], Any]) -> NDArray[Any]:
        out = bytearray()
        with self._lock:
            for observations in batch.stream(self.classifier.engine, batch.OBSERVE, words):
                while len(observations):
                    if self._seen >= self._due:
                        self._estimate()
                    some, observations = np.split(observations, [self._due - self._seen])
                    chances = np.empty(len(some), np.float32)
                    self._seen += len(some)
                    counts.observe(
                        some,
                        self._table,
                        BIN_OF_COUNT,
                        CLASS_OF_SIZE,
                        self._chances,
                        self._recent,
                        chances,
                    )
                    out += answer(chances).data
        return np.frombuffer(out, dtype)

    def _estimate(self) -> None:
        """This happens at fixed places in the stream, so that batching changes nothing."""
        self._chances = np.array(word_chances(self._recent, *self._codes), np.float32, order="C")
        self._recent /= 4
        self._due = self._seen + min(max(self._seen // 12, _SHORTEST_STRETCH), _LONGEST_STRETCH)

    def _pieces(self) -> list[Any]:
        model = self.classifier.to_bytes()
        head = _HEAD.pack(len(model), self._table.nbytes, self._seen, self._due)
        return _FRAME.wrap(head, model, self._recent.data, self._chances.data, self._table.data)

    def save(self, path: StrPath) -> None:
        """Write the state, with its model. If that fails, an older file at the path stays whole."""
        with self._lock:
            write_atomically(path, self._pieces())

    @classmethod
    def load(cls, path: StrPath) -> StreamLearner:
        """Resume from a saved state."""
        try:
            return cls._from_bytes(_FRAME.read(path))
        except ModelError as error:
            raise ModelError(f"{os.fspath(path)}: {error}") from None

    @classmethod
    def _from_bytes(cls, data: bytes) -> StreamLearner:
        body = _FRAME.unwrap(data)
        try:
            model_size, memory, seen, due = _HEAD.unpack_from(body)
            if model_size + memory > len(body) or not seen <= due < seen + (1 << 30) < 1 << 62:
                raise ValueError("its header is invalid")
            at = _HEAD.size + model_size
            self = cls(Classifier.from_bytes(body[_HEAD.size : at]), memory)
            for array in self._recent, self._chances, self._table:
                array[...] = np.frombuffer(body, array.dtype, array.size, at).reshape(array.shape)
                at += array.nbytes
            for array, most in (self._recent, 1e18), (self._chances, 1):
                if at != len(body) or not ((array >= 0) & (array <= most)).all():
                    raise ValueError("its tables are invalid")
        except (ValueError, struct.error) as error:
            raise ModelError(f"the learner file is damaged: {error}") from None
        self._seen, self._due = seen, due
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        with self._lock:
            return StreamLearner._from_bytes, (b"".join(self._pieces()),)
