"""Name each document's language, and judge it with that language's model."""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from wordclf_fast.classifier import Classifier, check_threshold
from wordclf_fast.engine import batch
from wordclf_fast.engine.inputs import Words
from wordclf_fast.languages import LANGUAGES, codes_in
from wordclf_fast.multilingual.routing import DETECT, SCAN_AND_NAME, Router
from wordclf_fast.multilingual.scores import MultilingualScan
from wordclf_fast.scanning import Span, Tokens, tokens_of

if TYPE_CHECKING:
    from wordclf_fast.highlighting import Highlight

__all__ = ["Multilingual", "MultilingualScan"]

_router = lru_cache(32)(Router)


class Multilingual:
    """Names each text's language, and scans it with that language's model.

    It serves every ready language, or those whose codes are given. Text in any other is "und".
    It is immutable, picklable, and safe to share between threads. Its table of words and each
    model are built when first needed, once in a process.
    """

    __slots__ = ("__weakref__", "_languages", "_router")

    junk_below = None
    """Unless a call gives a threshold, each model uses its own."""

    def __init__(self, languages: Iterable[str] | None = None) -> None:
        self._languages = _EVERY_LANGUAGE if languages is None else _checked(languages)
        self._router = _router(self._languages)

    @property
    def languages(self) -> tuple[str, ...]:
        """The codes that it gives, besides "und"."""
        return self._languages

    @property
    def engine(self) -> Router:
        """What runs its scans. It is no part of the stable interface."""
        return self._router

    def detect(self, texts: Words, *, workers: int = 1) -> NDArray[np.str_]:
        """The code of each text's language, or "und" if no served language fits."""
        return self._router.names.take(batch.run(self._router, DETECT, texts, workers)[:, 0])

    def choose(self, text: str | bytes | None) -> tuple[str, Classifier]:
        """One text's language, and the classifier that ``scan`` reads it with."""
        language, model = batch.run(self._router, DETECT, [text])[0]
        return str(self._router.names[language]), self._router.classifier(model)

    def scan(
        self, texts: Words, *, junk_below: float | None = None, workers: int = 1
    ) -> MultilingualScan:
        """As ``Classifier.scan``, with a ``language`` column."""
        check_threshold(junk_below)
        rows = batch.run(self._router, SCAN_AND_NAME, texts, workers, junk_below)
        counts = np.ascontiguousarray(rows[:, :-1])
        return MultilingualScan(counts, self._router.names.take(rows[:, -1]))

    def spans(self, text: str | bytes | None, *, junk_below: float | None = None) -> list[Span]:
        """Each token of one document, as ``text[start:end]``, and its verdict."""
        return self.choose(text)[1].spans(text, junk_below=junk_below)

    def highlight(self, text: str | bytes | None, *, junk_below: float | None = None) -> Highlight:
        """One document with its bad tokens marked, as ``Classifier.highlight`` gives it."""
        return self.choose(text)[1].highlight(text, junk_below=junk_below)

    def tokens(self, texts: Words, *, junk_below: float | None = None, workers: int = 1) -> Tokens:
        """What ``spans`` gives for each document of a column, as arrays."""
        check_threshold(junk_below)
        return tokens_of(self._router, texts, junk_below, workers)

    def __reduce__(self) -> tuple[Any, ...]:
        return Multilingual, (self._languages,)

    def __repr__(self) -> str:
        listed = "" if self._languages == _EVERY_LANGUAGE else list(self._languages)
        return f"Multilingual({listed})"


_EVERY_LANGUAGE = tuple(sorted(LANGUAGES.keys() - {"sh"}))  # bs, hr and sr are told apart


def _checked(languages: Iterable[str]) -> tuple[str, ...]:
    if isinstance(languages, (str, bytes)):
        raise TypeError("expected a list of codes, such as ['de', 'fr'], not one string")
    served: set[str] = set()
    for code in languages:
        if not isinstance(code, str) or len(found := codes_in(code)) != 1:
            raise ValueError(f"{code!r} is no ready language. These are: {' '.join(LANGUAGES)}")
        served.update(found)
    if not served:
        raise ValueError("no languages were given: name some, or pass None for all of them")
    return tuple(sorted(served))
