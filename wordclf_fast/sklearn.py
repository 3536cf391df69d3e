"""The junk score as a scikit-learn estimator."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from wordclf_fast._native.constants import RULED_OUT
from wordclf_fast.classifier import FALSE_ALARMS, Classifier
from wordclf_fast.engine.inputs import pack
from wordclf_fast.engine.packed import Packed
from wordclf_fast.junk.thresholds import deciding_scores
from wordclf_fast.loading import load
from wordclf_fast.model.frame import StrPath
from wordclf_fast.verdict import Verdict

try:
    from sklearn.base import BaseEstimator, ClassifierMixin
    from sklearn.utils.validation import check_is_fitted
except ImportError:
    raise ImportError(
        "JunkDetector needs scikit-learn: install wordclf_fast with its lab extra"
    ) from None


class JunkDetector(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Flags junk in one column of strings. ``y`` is true for junk.

    ``model`` is a Classifier, or what ``load`` takes. Fitting calls its ``with_examples``, and
    keeps the result as ``classifier_``.
    """

    def __init__(
        self, model: Classifier | StrPath = "en", false_alarms: float = FALSE_ALARMS
    ) -> None:
        self.model = model
        self.false_alarms = false_alarms

    def fit(self, X: Any, y: ArrayLike | None = None) -> JunkDetector:
        """Without ``y``, or without junk in it, the score is fitted against built-in junk."""
        strings = _column(X)
        labels = np.zeros(len(strings), bool) if y is None else np.ravel(y)
        if len(labels) != len(strings):
            raise ValueError(f"there are {len(strings)} strings, but {len(labels)} labels")
        if labels.dtype.kind in "SU" or not np.isin(labels, (0, 1)).all():
            raise ValueError("y must be true or 1 for junk, and false or 0 for the rest")
        is_junk = labels.astype(bool)
        base = self.model if isinstance(self.model, Classifier) else load(self.model)
        real, junk = strings[~is_junk], strings[is_junk]
        self.classifier_ = base.with_examples(real, junk, self.false_alarms)
        self.classes_ = np.array([False, True]).astype(labels.dtype)
        return self

    def predict(self, X: Any) -> NDArray[Any]:
        """Whether each string is junk, in the type of the labels that were fitted."""
        check_is_fitted(self)
        is_junk = self.classifier_.classify(_column(X)) == Verdict.JUNK
        labels: NDArray[Any] = np.where(is_junk, self.classes_[1], self.classes_[0])
        return labels

    def decision_function(self, X: Any) -> NDArray[np.float32]:
        """How far each score is under the threshold. It is -1000 for what can never be junk."""
        check_is_fitted(self)
        scores = deciding_scores(self.classifier_.engine, _column(X))
        return np.nan_to_num(self.classifier_.junk_below - scores, neginf=RULED_OUT)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        inputs = tags.input_tags
        inputs.string = inputs.one_d_array = inputs.allow_nan = True
        inputs.two_d_array = False  # a table is taken only if it has one column
        tags.target_tags.required = tags.classifier_tags.multi_class = False
        return tags


def _column(X: Any) -> Packed:
    """A pipeline may hand on a table of one column."""
    if len(getattr(X, "shape", ())) == 2:
        if X.shape[1] != 1:
            raise ValueError(f"expected one column of strings, not {X.shape[1]}")
        X = np.asarray(X)[:, 0]
    return pack(X)
