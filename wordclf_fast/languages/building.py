"""Train the model of one ready language, or of several."""

from __future__ import annotations

from dataclasses import replace
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from wordclf_fast._native.unicode import punctuation_of
from wordclf_fast.classifier import Classifier
from wordclf_fast.engine.inputs import pack
from wordclf_fast.engine.packed import Packed, concatenate
from wordclf_fast.languages.frequencies import read_bands
from wordclf_fast.languages.spellings import as_written
from wordclf_fast.model.stages.words import Joined
from wordclf_fast.training import train
from wordclf_fast.training.commonness import common_short_words


def build(codes: tuple[str, ...], english: Classifier | None) -> Classifier:
    """With "en" among the codes, the bundled model says what is English and wordfreq how common."""
    lists, counts, short = [], [], []
    for code in codes:
        words, per_billion = word_counts(code)
        # Each language has its own short words, however many others its counts are mixed with.
        common = common_short_words(words, np.log10(per_billion))
        if english and code == "en":
            listed = english.predict(words)
            words, per_billion = words[listed], per_billion[listed]
            common = english.model.common or common
        lists.append(words)
        counts.append(per_billion)
        short.append(common.keys)
    clf = train(
        concatenate(lists),
        counts=np.concatenate(counts),
        common=concatenate(short),
        language="+".join(codes),
    )
    return _join(clf, english) if english else clf


def word_counts(code: str) -> tuple[Packed, NDArray[np.float64]]:
    """A language's words, and how often each comes in a billion."""
    bands = as_written(code, list(read_bands(code)))
    counts = np.repeat([10**zipf for zipf, _ in bands], [len(words) for _, words in bands])
    return pack(list(chain.from_iterable(words for _, words in bands))), counts


def _join(clf: Classifier, english: Classifier) -> Classifier:
    """The package holds the English filter and not its list, so that filter is probed too."""
    own, other = clf.model.language, english.model.language
    language = replace(own, punctuation=punctuation_of(own.punctuation + other.punctuation))
    joined = Joined(**vars(english.model.bloom))
    return Classifier(replace(clf.model, language=language, joined=joined))
