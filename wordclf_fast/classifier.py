"""The public face of a model."""

from __future__ import annotations

import math
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from wordclf_fast._native import kernel
from wordclf_fast.engine import batch
from wordclf_fast.engine.inputs import Words
from wordclf_fast.engine.keys import keys_of
from wordclf_fast.model.file import decode, encode
from wordclf_fast.model.frame import VERSION, StrPath, version_of, write_atomically
from wordclf_fast.model.model import Model
from wordclf_fast.model.stages.words import Denied, Listed
from wordclf_fast.scanning import Scan, Span, Tokens, spans_of, tokens_of

if TYPE_CHECKING:
    from wordclf_fast.explanation import Explanation
    from wordclf_fast.highlighting import Highlight
    from wordclf_fast.model.recipe import Recipe

FALSE_ALARMS = 0.005
"""The usual ceiling on the share of real strings that a fit flags."""


def check_threshold(junk_below: float | None) -> None:
    if junk_below is not None and math.isnan(junk_below):
        raise ValueError("junk_below must be a number, not NaN")


class Classifier(kernel.EngineHolder):
    """Tells words from junk. Get one from ``load`` or ``train``.

    It is immutable, picklable, and safe to share between threads. ``word in clf`` tests one
    string. The batch methods take any collection of strings, return a NumPy array row for row,
    and use ``workers`` threads (-1 for all cores).
    """

    __slots__ = ("__weakref__", "_chances", "_file", "_model")

    def __init__(self, model: Model, file: bytes | None = None) -> None:
        if not isinstance(model, Model):
            raise TypeError("a Classifier comes from wordclf_fast.load or wordclf_fast.train")
        super().__init__(model.engine())
        self._model, self._file = model, file
        self._chances: tuple[float, NDArray[np.float32] | None] = math.nan, None

    @property
    def model(self) -> Model:
        """The stages behind the answers. Their layout is outside the stable interface."""
        return self._model

    @property
    def junk_below(self) -> float:
        """The threshold that ``classify`` uses unless given another."""
        return self._model.junk_below

    @property
    def recipe(self) -> Recipe | None:
        """How the model was fitted to its budget, or None if it was given an error rate."""
        return self._model.recipe

    def predict(self, words: Words, *, workers: int = 1) -> NDArray[np.bool_]:
        """Whether each string is in the dictionary."""
        return batch.run(self.engine, batch.PREDICT, words, workers)

    def probability(
        self, words: Words, prior: float = 0.5, *, workers: int = 1
    ) -> NDArray[np.float32]:
        """The chance that each string is in the dictionary, if a share ``prior`` of them are."""
        last_prior, by_code = self._chances
        if prior != last_prior:
            if not 0 < prior < 1:
                raise ValueError(f"prior must be above 0 and below 1, not {prior}")
            by_code = self._model.chances(prior)
            self._chances = prior, by_code
        return batch.run(self.engine, batch.PROBABILITY, words, workers, by_code)

    def plausibility(self, words: Words, *, workers: int = 1) -> NDArray[np.float32]:
        """The junk score: the log-odds, in nats, that a person meant each string."""
        return batch.run(self.engine, batch.PLAUSIBILITY, words, workers)

    def classify(
        self, words: Words, *, junk_below: float | None = None, workers: int = 1
    ) -> NDArray[np.uint8]:
        """A ``Verdict`` for each string."""
        return batch.run(self.engine, batch.CLASSIFY, words, workers, self._threshold(junk_below))

    def reasons(
        self, words: Words, *, junk_below: float | None = None, workers: int = 1
    ) -> NDArray[np.uint8]:
        """A ``Reason`` for each string: why it is ``JUNK``, or ``NONE`` if it is not."""
        return batch.run(self.engine, batch.REASONS, words, workers, self._threshold(junk_below))

    def explain(self, word: str | bytes | None) -> Explanation:
        """What each stage made of one string. Print it to read it."""
        from wordclf_fast.explanation import explain

        return explain(self._model, self.engine, word)

    def scan(self, texts: Words, *, junk_below: float | None = None, workers: int = 1) -> Scan:
        """Split each document into tokens, count their verdicts, and score it."""
        return Scan(batch.run(self.engine, batch.SCAN, texts, workers, self._threshold(junk_below)))

    def spans(self, text: str | bytes | None, *, junk_below: float | None = None) -> list[Span]:
        """Each token of one document, as ``text[start:end]``, and its verdict."""
        return spans_of(self.engine, text, self._threshold(junk_below))

    def highlight(self, text: str | bytes | None, *, junk_below: float | None = None) -> Highlight:
        """One document with its bad tokens marked. A notebook shows it; ``str`` gives its HTML."""
        from wordclf_fast.highlighting import Highlight

        return Highlight(self.engine, text, self._threshold(junk_below))

    def tokens(self, texts: Words, *, junk_below: float | None = None, workers: int = 1) -> Tokens:
        """What ``spans`` gives for each document of a column, as arrays."""
        return tokens_of(self.engine, texts, self._threshold(junk_below), workers)

    def _threshold(self, junk_below: float | None) -> float:
        check_threshold(junk_below)
        return self._model.junk_below if junk_below is None else junk_below

    def with_words(self, words: Words) -> Classifier:
        """A new Classifier that also accepts these words, and no other new string."""
        return self._with_exact(words, accepted=True)

    def without_words(self, words: Words) -> Classifier:
        """A new Classifier for which exactly these strings are ``JUNK``, and no words."""
        return self._with_exact(words, accepted=False)

    def _with_exact(self, words: Words, accepted: bool) -> Classifier:
        model = self._model
        keys = keys_of(words, keeps_dots=model.language.keeps_dots)
        listed = Listed.edited(model.listed, keys, add=accepted)
        denied = Denied.edited(model.denied, keys, add=not accepted)
        return Classifier(replace(model, listed=listed, denied=denied))

    def with_examples(
        self, real: Words, junk: Words | None = None, false_alarms: float = FALSE_ALARMS
    ) -> Classifier:
        """A new Classifier whose junk score is refitted to these strings, in their script.

        It calls at most a share ``false_alarms`` of unseen strings like ``real`` junk. Built-in
        junk and ordinary strings join the examples, so ``junk`` may be short or left out.
        """
        from wordclf_fast.junk.adapting import fit_to_examples

        fitted = fit_to_examples(self._model, real, junk, false_alarms)
        return Classifier(replace(self._model, junk=fitted))

    def to_bytes(self) -> bytes:
        """The contents of the model's file."""
        if self._file is None:
            self._file = encode(self._model)
        return self._file

    @staticmethod
    def from_bytes(data: bytes | memoryview) -> Classifier:
        """The model in the contents of a file, of this release or any before it."""
        data = bytes(memoryview(data))
        return Classifier(decode(data), data if version_of(data) == VERSION else None)

    def save(self, path: StrPath) -> None:
        """Write the model's file. If that fails, an older file at the path stays whole."""
        write_atomically(path, [self.to_bytes()])

    def __reduce__(self) -> tuple[Any, ...]:
        return Classifier.from_bytes, (self.to_bytes(),)

    def __repr__(self) -> str:
        words = self._model.language.word_count
        return f"<Classifier of {words:,} words in {len(self.to_bytes()):,} bytes>"
