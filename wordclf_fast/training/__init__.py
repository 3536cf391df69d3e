from wordclf_fast.classifier import Classifier
from wordclf_fast.keys import *
from wordclf_fast.model import Model
from .bloom import fit_bloom
from .language import fit_language
def train(words, error_rate=1e-4):
    keys, _ = distinct(word_list(words))
    return Classifier(Model(fit_language(keys), bloom=fit_bloom(hashes(keys), error_rate)))
