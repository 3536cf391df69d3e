"""Find a model by its name or path."""

from __future__ import annotations

import errno
import os
from functools import cache

from wordclf_fast.classifier import Classifier
from wordclf_fast.languages import LANGUAGES, codes_in
from wordclf_fast.languages.once import BuiltOnce
from wordclf_fast.model.file import FRAME
from wordclf_fast.model.frame import ModelError, StrPath

BUNDLED = ("en", "en-64k")


def load(model: StrPath = "en") -> Classifier:
    """Load a model by its name or its path.

    A name is ``"en"`` or ``"en-64k"``, which are bundled, a language such as ``"fr"``, or several
    such as ``"en+fr"``. A path leads to a saved model, or to a Hunspell ``.dic``.
    """
    if model in BUNDLED:
        return _bundled(model)
    if isinstance(model, str) and (codes := codes_in(model)) and not os.path.isfile(model):
        return ready_model(codes)
    return _from_file(os.fspath(model))


def is_word(word: str | bytes | None) -> bool:
    """Whether a string is in the default English dictionary."""
    return word in _bundled("en")


@cache
def _bundled(name: str) -> Classifier:
    return _from_file(os.path.join(os.path.dirname(__file__), "models", f"{name}.wclf"))


@BuiltOnce
def ready_model(codes: tuple[str, ...]) -> Classifier:
    """The model of some ready languages, as ``codes_in`` gives them."""
    from wordclf_fast.training.ready import build

    english = _bundled("en") if "en" in codes else None
    return english if english and len(codes) == 1 else build(codes, english)


def _from_file(path: str) -> Classifier:
    if path.lower().endswith(".dic"):
        from wordclf_fast.readers.hunspell import is_hunspell, read_hunspell
        from wordclf_fast.training import train
        from wordclf_fast.training.compounds import with_members

        if is_hunspell(path):
            words, language, members = read_hunspell(path)
            return with_members(train(words, language=language), members)
    try:
        return Classifier.from_bytes(FRAME.read(path))
    except FileNotFoundError:
        reason = "no such model file"
        if not os.path.dirname(path):
            reason += (
                f", and the bundled models are {' and '.join(BUNDLED)}. These languages are "
                f"served, alone or joined as in en+fr: {' '.join(LANGUAGES)}"
            )
        raise FileNotFoundError(errno.ENOENT, reason, path) from None
    except ModelError as error:
        raise ModelError(f"{path}: {error}") from None
