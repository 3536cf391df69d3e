"""Train the model of one ready language, or of several."""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wordclf_fast._native.unicode import punctuation_of
from wordclf_fast.classifier import Classifier
from wordclf_fast.engine.keys import hashes, normal_forms
from wordclf_fast.engine.packed import Packed, concatenate
from wordclf_fast.languages import LANGUAGES
from wordclf_fast.languages.english import quoted_english
from wordclf_fast.languages.frequencies import word_frequencies
from wordclf_fast.model.model import Model
from wordclf_fast.model.stages.words import Joined, Quoted
from wordclf_fast.training import coverage, fit_model
from wordclf_fast.training.bloom import fit_bloom
from wordclf_fast.training.commonness import common_short_words
from wordclf_fast.training.mash import COMMON_ZIPF, with_mash

_ERROR_RATE = 1e-4  # of the quoted words' filter; each false match costs one rare word


class WordList(NamedTuple):
    code: str
    words: Packed
    zipf: NDArray[np.float64]  # -inf for a word that is only quoted

    @property
    def segmented(self) -> bool:
        return LANGUAGES[self.code].segmented


def build(codes: tuple[str, ...], english: Classifier | None) -> Classifier:
    """With "en" among the codes, the bundled model says what is English and wordfreq how common."""
    lists = [_word_list(code, english) for code in codes]
    words, zipf = _mixed(lists)
    # Each language has its own short words, however many others its counts are mixed with.
    common = concatenate([_short_words(each, english) for each in lists])
    model = fit_model(words, counts=10**zipf, common=common, language="+".join(codes))
    frequent = words[zipf >= COMMON_ZIPF]
    model = replace(model, quoted=_quoted(lists), scale=coverage.ready_scale(codes))
    # A long list beside a short one would hide that it is short.
    spaced = [each for each in lists if not each.segmented]
    if len(lists) > 1 and (short := [each for each in spaced if coverage.is_short(each.zipf)]):
        words, zipf = _mixed(short)
        model = replace(model, sequences=coverage.fit_sequences(normal_forms(words)[0], zipf))
    return Classifier(with_mash(_join(model, english.model) if english else model, frequent))


def _word_list(code: str, english: Classifier | None) -> WordList:
    words, zipf = word_frequencies(code)
    if english and code == "en":
        listed = english.predict(words)
        words, zipf = words[listed], zipf[listed]
    elif not english and LANGUAGES[code].letters == LANGUAGES["en"].letters:
        zipf[quoted_english(words, zipf)] = -np.inf
    return WordList(code, words, zipf)


def _mixed(lists: list[WordList]) -> tuple[Packed, NDArray[np.float64]]:
    if len(lists) == 1:
        return lists[0].words, lists[0].zipf
    words = concatenate([each.words for each in lists])
    return words, np.concatenate([each.zipf for each in lists])


def _short_words(listed: WordList, english: Classifier | None) -> Packed:
    if english and english.model.common and listed.code == "en":
        return english.model.common.keys
    if listed.segmented:  # a segment's doubt does the work of this rule
        return listed.words[:0]
    return common_short_words(listed.words, listed.zipf).keys


def _quoted(lists: list[WordList]) -> Quoted | None:
    """The words that no language of the model has as its own."""
    quoted = np.concatenate([hashes(each.words[np.isinf(each.zipf)]) for each in lists])
    for each in lists if len(lists) > 1 else ():
        quoted = np.setdiff1d(quoted, hashes(each.words)[np.isfinite(each.zipf)])
    return Quoted(**vars(fit_bloom(quoted, _ERROR_RATE))) if len(quoted) else None


def _join(model: Model, english: Model) -> Model:
    """The package holds the English filter and not its list, so that filter is probed too."""
    own, other = model.language, english.language
    language = replace(own, punctuation=punctuation_of(own.punctuation + other.punctuation))
    return replace(model, language=language, joined=Joined(**vars(english.bloom)))
