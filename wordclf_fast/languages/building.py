"""Train the model of one ready language, or of several."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from wordclf_fast._native.unicode import punctuation_of
from wordclf_fast.classifier import Classifier
from wordclf_fast.engine.packed import concatenate
from wordclf_fast.languages.frequencies import word_frequencies
from wordclf_fast.model.stages.words import Joined
from wordclf_fast.training import train
from wordclf_fast.training.commonness import common_short_words


def build(codes: tuple[str, ...], english: Classifier | None) -> Classifier:
    """With "en" among the codes, the bundled model says what is English and wordfreq how common."""
    lists, counts, short = [], [], []
    for code in codes:
        words, zipf = word_frequencies(code)
        # Each language has its own short words, however many others its counts are mixed with.
        common = common_short_words(words, zipf)
        if english and code == "en":
            listed = english.predict(words)
            words, zipf = words[listed], zipf[listed]
            common = english.model.common or common
        lists.append(words)
        counts.append(10**zipf)
        short.append(common.keys)
    clf = train(
        concatenate(lists),
        counts=np.concatenate(counts),
        common=concatenate(short),
        language="+".join(codes),
    )
    return _join(clf, english) if english else clf


def _join(clf: Classifier, english: Classifier) -> Classifier:
    """The package holds the English filter and not its list, so that filter is probed too."""
    own, other = clf.model.language, english.model.language
    language = replace(own, punctuation=punctuation_of(own.punctuation + other.punctuation))
    joined = Joined(**vars(english.model.bloom))
    return Classifier(replace(clf.model, language=language, joined=joined))
