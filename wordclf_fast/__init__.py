"""Tell real words from junk.

>>> import wordclf_fast as wf
>>> wf.is_word("colour")
True
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from wordclf_fast._native import BUILD
    from wordclf_fast.classifier import Classifier
    from wordclf_fast.engine.inputs import pack
    from wordclf_fast.engine.packed import Packed
    from wordclf_fast.explanation import Explanation
    from wordclf_fast.lab.evaluation import Evaluation, evaluate
    from wordclf_fast.lab.tuning import Tuning, tune
    from wordclf_fast.learner import StreamLearner
    from wordclf_fast.loading import is_word, load
    from wordclf_fast.model.frame import ModelError
    from wordclf_fast.model.recipe import Recipe
    from wordclf_fast.multilingual import Multilingual
    from wordclf_fast.readers.wordlists import read_words
    from wordclf_fast.scanning import Scan, Span, Tokens
    from wordclf_fast.training import train
    from wordclf_fast.training.cases import Cases, contest_cases
    from wordclf_fast.verdict import Reason, Verdict

__version__ = "0.3.0"

__all__ = [
    "BUILD",
    "Cases",
    "Classifier",
    "Evaluation",
    "Explanation",
    "ModelError",
    "Multilingual",
    "Packed",
    "Reason",
    "Recipe",
    "Scan",
    "Span",
    "StreamLearner",
    "Tokens",
    "Tuning",
    "Verdict",
    "contest_cases",
    "evaluate",
    "is_word",
    "load",
    "pack",
    "read_words",
    "train",
    "tune",
]

# Each name is imported on first use, so that a program pays only for what it calls.
_MODULES = {
    "_native": "BUILD",
    "classifier": "Classifier",
    "engine.inputs": "pack",
    "engine.packed": "Packed",
    "explanation": "Explanation",
    "lab.evaluation": "Evaluation evaluate",
    "lab.tuning": "Tuning tune",
    "learner": "StreamLearner",
    "loading": "is_word load",
    "model.frame": "ModelError",
    "model.recipe": "Recipe",
    "multilingual": "Multilingual",
    "readers.wordlists": "read_words",
    "scanning": "Scan Span Tokens",
    "training": "train",
    "training.cases": "Cases contest_cases",
    "verdict": "Reason Verdict",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        for module, names in _MODULES.items():
            if name in names.split():
                globals()[name] = value = getattr(import_module(f"{__name__}.{module}"), name)
                return value
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
