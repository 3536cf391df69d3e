import pickle
import random
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pyarrow as pa
import pytest
from conftest import QUICK

import wordclf_fast as wf
from wordclf_fast._native.counts import observe
from wordclf_fast.engine.keys import keys_of
from wordclf_fast.engine.packed import concatenate

MEMORY = 4 << 20


@pytest.fixture(scope="module")
def clf(family_words):
    return wf.train(family_words, budget=3200, recipe=QUICK)


@pytest.fixture(scope="module")
def cases(family_words):
    return wf.contest_cases(family_words, 1_000_000, seed=5)


def test_counts_agree_with_a_counter():
    rng = random.Random(0)
    pool = [rng.getrandbits(48) << 16 | 2 for _ in range(3000)]
    observations = rng.choices(pool, k=50_000)
    chances = np.arange(256, dtype=np.float32).reshape(256, 1, 1)  # so the answer is the count
    out = np.empty(len(observations), np.float32)
    table, bins = np.zeros((1024, 16), np.uint32), np.minimum(np.arange(4096), 255).astype(np.uint8)
    observe(
        np.array(observations, np.uint64),
        table,
        bins,
        bytes(256),
        chances,
        np.zeros((256, 1, 1)),
        out,
    )
    counts = Counter()
    for sighting, answer in zip(observations, out, strict=True):
        assert answer == counts[sighting]
        counts[sighting] += 1


@pytest.mark.parametrize("memory", [MEMORY, 256 << 10])
def test_it_learns_and_keeps_its_gains_when_the_table_is_full(clf, cases, memory):
    result = wf.evaluate(wf.StreamLearner(clf, memory), *cases)
    assert result.accuracy > wf.evaluate(clf, *cases).accuracy + 0.04
    rates = [stretch.rate for stretch in result.curve]
    assert np.mean(rates[-20:]) <= np.mean(rates[40:60]) + 0.002


@pytest.mark.parametrize("stream", ["zipf", "mostly words", "repeated junk", "five-letter words"])
def test_it_does_no_harm(clf, cases, family_words, stream):
    rng, count = np.random.default_rng(1), 400_000
    words, junk = keys_of(family_words), cases.words[~cases.labels]
    weights = {
        "zipf": 1 / rng.permutation(np.arange(1, len(words) + 1)),
        "five-letter words": np.diff(words.offsets) == 5,
    }
    weight = weights.get(stream, np.ones(len(words)))
    labels = rng.random(count) < (0.95 if stream == "mostly words" else 0.5)
    junk_rows = np.arange(count) % (7 if stream == "repeated junk" else count)
    rows = np.where(
        labels, rng.choice(len(words), count, p=weight / weight.sum()), len(words) + junk_rows
    )
    strings = concatenate([words, junk])[rows]
    alone = (clf.predict(strings) == labels).mean()
    assert (wf.StreamLearner(clf, MEMORY).predict(strings) == labels).mean() > alone - 0.005


def test_batching_input_type_and_resuming_change_nothing(clf, cases, tmp_path):
    strings = [None, "", *cases.words[:200_000]]
    whole = wf.StreamLearner(clf, MEMORY).probability(strings)
    learner, pieces = wf.StreamLearner(clf, MEMORY), []
    for start, end, make in (
        (0, 1, list),
        (1, 16_384, iter),
        (16_384, 90_001, wf.pack),
        (90_001, None, pa.array),
    ):
        pieces.append(learner.probability(make(strings[start:end])))
        learner.save(tmp_path / "state")
        learner = pickle.loads(pickle.dumps(wf.StreamLearner.load(tmp_path / "state")))
    np.testing.assert_array_equal(np.concatenate(pieces), whole)
    assert learner.seen == len(strings)
    coded = pa.array(strings).dictionary_encode()
    np.testing.assert_array_equal(wf.StreamLearner(clf, MEMORY).predict(coded), whole > 0.5)


def test_it_starts_as_the_model_and_trusts_added_words(clf, cases):
    learner = wf.StreamLearner(clf.with_words(["xkqzv"]), MEMORY)
    assert learner.predict(cases.words[:5000]).tolist() == clf.predict(cases.words[:5000]).tolist()
    assert learner.predict(["xkqzv"] * 100_000).all()


def test_threads_take_turns(clf, cases):
    strings = cases.words[:100_000]
    shared, alone = wf.StreamLearner(clf, MEMORY), wf.StreamLearner(clf, MEMORY)
    with ThreadPoolExecutor(6) as pool:
        answers = sorted(answer.tobytes() for answer in pool.map(shared.probability, [strings] * 6))
    assert answers == sorted(alone.probability(strings).tobytes() for _ in range(6))


def test_refusals(en, clf, tmp_path):
    for complete in en, wf.train(["cat", "dog"], budget=4096):
        with pytest.raises(ValueError, match="misses no word"):
            wf.StreamLearner(complete)
    with pytest.raises(ValueError, match="memory"):
        wf.StreamLearner(clf, 10)
    clf.save(tmp_path / "model")
    with pytest.raises(wf.ModelError, match="not a wordclf_fast learner file"):
        wf.StreamLearner.load(tmp_path / "model")
