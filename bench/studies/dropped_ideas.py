"""The ideas that Akimov tried and dropped. Each vetoes some strings that a model accepts."""

from collections import Counter

import numpy as np

from wordclf_fast.engine.keys import hashes, symbols

WIDTH = 24  # longer strings share the last length's thresholds


class StopList:
    BYTES = 100

    def __init__(self, clf, words, nonwords):
        some = nonwords[:2_000_000]
        commonest = Counter(some[clf.predict(some)]).most_common(20)
        self.clf, self.stopped = clf, hashes([word for word, _ in commonest])

    def predict(self, strings):
        return self.clf.predict(strings) & ~np.isin(hashes(strings), self.stopped)


class Thresholds:
    """Rejects a string if any of its measures is under the best threshold for its length."""

    def __init__(self, clf, words, nonwords):
        self.clf = clf
        self.learn(words)
        samples = [strings[clf.predict(strings)] for strings in (words, nonwords[: len(words)])]
        sizes = np.concatenate([self.sizes(strings) for strings in samples])
        measures = np.vstack([self.measures(strings) for strings in samples])
        worth = np.repeat([1, -1], [len(strings) for strings in samples])
        self.lowest = np.full((WIDTH + 1, measures.shape[1]), -np.inf)
        for size in np.unique(sizes):
            own, own_worth = measures[sizes == size], worth[sizes == size]
            for column in range(own.shape[1]):
                passing = (own >= self.lowest[size]).all(axis=1)
                values, groups = np.unique(own[passing, column], return_inverse=True)
                lost = np.cumsum([0, *np.bincount(groups, own_worth[passing])])
                self.lowest[size, column] = [-np.inf, *values[1:], np.inf][lost.argmin()]

    def learn(self, words):
        pass

    def sizes(self, strings):
        return np.minimum(np.diff(strings.offsets), WIDTH)

    def predict(self, strings):
        accepted = self.clf.predict(strings)
        some = strings[accepted]
        accepted[accepted] = (self.measures(some) >= self.lowest[self.sizes(some)]).all(axis=1)
        return accepted


class SingleLetters(Thresholds):
    BYTES = 29 + 3 * 2 * WIDTH

    def grams(self, spelled):
        return spelled.data

    def learn(self, words):
        counts = np.bincount(self.grams(symbols(self.clf.engine, words)), minlength=64 * 64) + 0.5
        shares = counts / counts.sum()
        self.tables = shares, np.sqrt(shares), np.log(shares)

    def measures(self, strings):
        spelled = symbols(self.clf.engine, strings)
        grams = self.grams(spelled)
        sums = [np.add.reduceat(table[grams], spelled.offsets[:-1]) for table in self.tables]
        return np.stack(sums, axis=1).astype(np.float16)


class PairsTwoApart(SingleLetters):
    BYTES = 29 * 29 + 3 * 2 * WIDTH

    def grams(self, spelled):
        within_word = np.roll(spelled.data, 1) != 0
        return np.roll(spelled.data, 2).astype(int) * within_word * 64 + spelled.data


class Neighbours(Thresholds):
    """Counts the accepted strings that are one deletion or one changed vowel away."""

    BYTES = 2 * WIDTH

    def measures(self, strings):
        sizes = self.sizes(strings)
        places = np.minimum(strings.offsets[:-1, None] + np.arange(WIDTH), len(strings.data) - 1)
        letters = strings.data[places] * (np.arange(WIDTH) < sizes[:, None])
        counts = np.zeros(len(strings), int)
        for place in range(WIDTH - 1):
            rows = np.flatnonzero(sizes > place)
            changed = letters[rows]
            deleted = np.delete(changed, place, axis=1).copy()
            counts[rows] += self.clf.predict(deleted.view(f"S{WIDTH - 1}").ravel())
            for vowel in b"aeiou":
                changed[:, place] = vowel
                accepted = self.clf.predict(changed.view(f"S{WIDTH}").ravel())
                counts[rows] += accepted & (letters[rows, place] != vowel)
        return np.stack([counts, -counts], axis=1)
