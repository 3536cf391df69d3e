"""What one would fit in place of `with_examples`: python bench/regression.py LINES"""

import sys
from pathlib import Path

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import SGDClassifier
from sklearn.model_selection import cross_val_predict

from wordclf_fast.junk.noise import generated_junk


def fit_regression(real):
    """A linear model of n-grams against generated junk, and its scores from five folds."""
    junk = generated_junk("LATIN", 5000, 0)
    grams = CountVectorizer(analyzer="char_wb", ngram_range=(2, 3)).fit_transform([*real, *junk])
    labels = np.repeat([0, 1], [len(real), len(junk)])
    return cross_val_predict(SGDClassifier(), grams, labels, method="decision_function")


if __name__ == "__main__":
    fit_regression(Path(sys.argv[1]).read_text("utf-8").splitlines())
