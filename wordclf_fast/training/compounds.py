"""Give a model a dictionary's own members of compounds."""

from __future__ import annotations

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from wordclf_fast.classifier import Classifier
from wordclf_fast.model.stages.text import Rules
from wordclf_fast.model.stages.words import Members
from wordclf_fast.training.bloom import fit_bloom

_ERROR_RATE = 1e-4  # far under the share of typos that really are a compound


def with_members(clf: Classifier, members: NDArray[np.uint64] | None) -> Classifier:
    """Join just these members, in any call. The rule for running text would join any words."""
    if members is None:
        return clf
    stage = Members(**vars(fit_bloom(members, _ERROR_RATE)))
    rules = replace(clf.model.rules or Rules(), alone=True)
    return Classifier(replace(clf.model, members=stage, rules=rules))
