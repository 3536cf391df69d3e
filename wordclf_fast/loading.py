"""Find a model by its name or path."""

from __future__ import annotations

import errno
import os

from wordclf_fast.classifier import Classifier
from wordclf_fast.model.file import FRAME
from wordclf_fast.model.frame import ModelError, StrPath

BUNDLED = ("en", "en-64k")
_bundled: dict[StrPath, Classifier] = {}


def load(model: StrPath = "en") -> Classifier:
    """Load a bundled model by its name, ``"en"`` or ``"en-64k"``, or a saved one by its path."""
    if model in BUNDLED:
        if model not in _bundled:
            _bundled[model] = load(
                os.path.join(os.path.dirname(__file__), "models", f"{model}.wclf")
            )
        return _bundled[model]
    try:
        return Classifier.from_bytes(FRAME.read(os.fspath(model)))
    except FileNotFoundError:
        reason = f"no such model file, and the bundled models are {' and '.join(BUNDLED)}"
        raise FileNotFoundError(errno.ENOENT, reason, os.fspath(model)) from None
    except ModelError as error:
        raise ModelError(f"{os.fspath(model)}: {error}") from None


def is_word(word: str | bytes | None) -> bool:
    """Whether a string is in the default English dictionary."""
    return word in (_bundled.get("en") or load())
