"""Each document is scanned by its own model, on any input, thread or process."""

import pickle
import random
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from conftest import labelled_sentences, run_python
from processes import forks_beside_threads

import wordclf_fast as wf
from wordclf_fast.scanning import unknown_tokens

IN = dict(labelled_sentences())
SERVED = ["da", "en", "sr"]
FORMS = {
    "list": list,
    "generator": iter,
    "bytes": lambda texts: [text and text.encode() for text in texts],
    "packed": wf.pack,
    "object array": lambda texts: np.array(texts, object),
    "U": lambda texts: np.array([text or "" for text in texts]),
    "S": lambda texts: np.array([(text or "").encode() for text in texts]),
    "StringDType": lambda texts: np.array(texts, np.dtypes.StringDType(na_object=None)),
    "category": lambda texts: pd.Series(texts, dtype="category"),
    "arrow chunks": lambda texts: pa.chunked_array([texts[:7], texts[7:]], pa.string()),
    "arrow view": lambda texts: pa.array(["", *texts], pa.string_view())[1:],
}


@pytest.fixture(scope="module")
def multilingual():
    return wf.Multilingual(SERVED)


@pytest.fixture(scope="module")
def texts():
    """Enough for several threads, and for several copies of one language's documents."""
    rng = random.Random(0)
    sentences = [IN[code] + " xqzk " for code in (*SERVED, "sv", "und")]
    return [None, "", *(rng.choice(sentences) * rng.choice([1, 2, 30]) for _ in range(1200))]


@pytest.mark.parametrize("workers", [1, 3])
@pytest.mark.parametrize("form", FORMS)
def test_each_row_is_what_its_own_model_gives(multilingual, texts, form, workers):
    given = FORMS["bytes"](texts) if form in ("bytes", "S") else texts
    chosen = {text: multilingual.choose(text) for text in set(given)}
    assert {code for code, _ in chosen.values()} == {*SERVED, "und"}
    assert all(code == "und" or clf is wf.load(code) for code, clf in chosen.values())
    codes = [chosen[text][0] for text in given]
    assert multilingual.detect(FORMS[form](texts), workers=workers).tolist() == codes

    scans = {text: clf.scan([text]).to_dict() for text, (_, clf) in chosen.items()}
    columns = multilingual.scan(FORMS[form](texts), workers=workers).to_dict()
    assert columns.pop("language").tolist() == codes
    for name, column in columns.items():
        expected = np.concatenate([scans[text][name] for text in given])
        if name == "quality":
            expected = np.where(np.array(codes) == "und", expected.clip(max=0.5), expected)
        assert column.tolist() == expected.tolist(), name

    spans = {text: multilingual.spans(text) for text in chosen}
    tokens = multilingual.tokens(FORMS[form](texts), workers=workers).to_dict().values()
    expected = [(row, *span) for row, text in enumerate(given) for span in spans[text]]
    assert list(zip(*(column.tolist() for column in tokens), strict=True)) == expected


def test_unknown_tokens_are_each_own_models(multilingual, texts):
    each = (unknown_tokens(multilingual.choose(text)[1].engine, [text], -3) for text in texts[:50])
    expected = Counter(token for tokens in each for token in tokens)
    assert Counter(unknown_tokens(multilingual.engine, texts[:50], -3)) == expected


def test_no_texts(multilingual):
    assert len(multilingual.detect([])) == len(multilingual.tokens([])) == 0
    assert len(pd.DataFrame(multilingual.scan([]).to_dict())) == 0


def test_a_threshold_reaches_every_model(multilingual):
    texts = [IN[code] + " Kowalczewska" for code in SERVED]
    assert multilingual.scan(texts).junk.tolist() == [0, 0, 0]
    assert multilingual.scan(texts, junk_below=99).junk.all()
    assert (multilingual.tokens(texts, junk_below=99).verdict == wf.Verdict.JUNK).sum() >= 3
    with pytest.raises(ValueError, match="NaN"):
        multilingual.scan(texts, junk_below=float("nan"))


def test_a_clean_page_in_a_language_that_is_not_served_passes_no_filter():
    page = "Det var en stor dag for hele landet, og mange var ikke hjemme. Hva skjer nå? " * 5
    assert wf.load("da").scan([page]).quality[0] > 0.5
    scan = wf.Multilingual(["da"]).scan([page])
    assert (scan.language[0], scan.quality[0]) == ("und", 0.5)


def test_a_page_too_damaged_to_name_is_read_by_the_nearest_model(multilingual):
    page = "Tlie qnick brovvn fox jnmps ovcr the 1azy dcg, aud tbe cat slceps iu tlie snn. " * 5
    scan = multilingual.scan([page, IN["da"].replace("e", "c").replace("o", "q") * 5])
    assert scan.language.tolist() == ["und", "und"]
    assert scan.quality[0] == wf.load().scan([page]).quality[0] > 0
    assert multilingual.spans(page) == wf.load().spans(page)
    assert multilingual.choose(IN["da"].replace("r", "x") * 5)[1] is wf.load("da")


def test_a_pickle_holds_only_the_languages(multilingual):
    data = pickle.dumps(multilingual)
    assert len(data) < 200
    assert repr(pickle.loads(data)) == "Multilingual(['da', 'en', 'sr'])"
    assert repr(pickle.loads(pickle.dumps(wf.Multilingual()))) == "Multilingual()"


def test_threads_share_one(multilingual, texts):
    with ThreadPoolExecutor(4) as pool:
        scans = list(pool.map(multilingual.scan, [texts] * 8))
    assert {scan.quality.tobytes() for scan in scans} == {
        multilingual.scan(texts).quality.tobytes()
    }


@forks_beside_threads
def test_a_fork_during_the_first_call_leaves_a_child_that_works():
    done = run_python(
        """
import os, threading, time, wordclf_fast as wf
multilingual = wf.Multilingual()
threading.Thread(target=multilingual.detect, args=[["Hello"]]).start()
time.sleep(0.2)
if os.fork() == 0:
    print(multilingual.scan(["Good morning to you all"]).language, flush=True)
    os._exit(0)
os.wait()
"""
    )
    assert done.stdout == "['en']\n"


def test_a_file_named_like_a_language_is_not_read(tmp_path, monkeypatch, multilingual):
    (tmp_path / "da").touch()
    monkeypatch.chdir(tmp_path)
    assert multilingual.scan([IN["da"]]).known_share[0] == 1
