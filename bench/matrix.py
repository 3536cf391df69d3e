"""Time every call, input type, model, batch size and kind of text:

    python bench/matrix.py [SEED [LARGEST_BATCH]]

Each pair of values from any two of those axes is timed at least once, beside the obvious
alternative, which gets the same container. The cells are printed worst first.
"""

import gc
import json
import pickle
import random
import subprocess
import sys
import tempfile
import time
import unicodedata
from collections import Counter
from functools import cache, partial
from itertools import combinations, product
from pathlib import Path

import numpy as np
import pandas as pd
import peers
import polars as pl
import pyarrow as pa
import pyarrow.compute as pc
import wordfreq
from corpora import prose, word_list, write_lines
from regression import fit_regression

import wordclf_fast as wf

MOST_FOR_A_LOOP = 200_000  # a Python loop's time is scaled up from this many strings

CONTAINERS = {
    "list": list,
    "tuple": tuple,
    "bytes": lambda words: [word and word.encode() for word in words],
    "iterator": iter,
    "Packed": wf.pack,
    "numpy U": lambda words: np.array([word or "" for word in words]),
    "numpy S": lambda words: np.array([(word or "").encode() for word in words]),
    "numpy StringDType": lambda words: np.array(words, np.dtypes.StringDType(na_object=None)),
    "numpy object": lambda words: np.array(words, object),
    "pandas": lambda words: pd.Series(words, dtype="str"),
    "pandas object": lambda words: pd.Series(words, dtype=object),
    "pandas Index": lambda words: pd.Index(words, dtype="str"),
    "pandas category": lambda words: pd.Series(words, dtype="category"),
    "pyarrow": lambda words: pa.array(words, pa.string()),
    "pyarrow dictionary": lambda words: pa.array(words, pa.string()).dictionary_encode(),
    "polars": lambda words: pl.Series(words, dtype=pl.String),
}
CALLS = ["predict", "probability", "plausibility", "classify", "scan", "tokens"]
MARKED = {
    "Bengali": "bn",
    "Tamil": "ta",
    "pointed Hebrew": "he",
    "NFD French": "fr",
    "NFD Korean": "ko",
}
TEXTS = [
    "prose",
    "capitals",
    "long",
    "german",
    "ukrainian",
    "nulls",
    "hits",
    "misses",
    "hex",
    *MARKED,
]
SIZES = [1, 100, 10_000, 10_000_000]
MODELS = ["en", "en-64k", "adapted", "en+fr"]
AXES = [CALLS, list(CONTAINERS), MODELS, SIZES, TEXTS]


@cache
def text_of(kind):
    if kind == "prose":
        return wf.pack(" ".join(prose()).split())
    if kind in ("german", "ukrainian"):
        return wf.pack(word_list(kind))
    if kind in MARKED:
        words = wordfreq.top_n_list(MARKED[kind], 30_000)
        if kind == "pointed Hebrew":
            words = ["\u05bc\u05b8".join(word) for word in words]
        return wf.pack(unicodedata.normalize("NFD" if "NFD" in kind else "NFC", w) for w in words)
    if kind == "hex":
        return wf.pack(random.Random(seed).randbytes(32).hex() for seed in range(30_000))
    if kind == "long":
        return wf.pack([text[:100] for text in prose() if len(text) > 40])
    cases = wf.contest_cases(word_list("en"), 1_000_000, 20270105)
    if kind in ("hits", "misses"):
        return cases.words[cases.labels == (kind == "hits")]
    if kind == "capitals":
        return wf.pack(word.upper() for word in cases.words)
    return wf.pack(None if row % 10 else word for row, word in enumerate(cases.words))


@cache
def model_for(name, language):
    """The default kind of model is tried on each language's own list."""
    if name == "adapted":
        names = word_list("german")[::100]
        return wf.load().with_words(names[:50]).without_words(["test"]).with_examples(names)
    return wf.train(word_list(language)) if name == "en" and language != "en" else wf.load(name)


def python_loop(call, container, language):
    known, score = peers.lower_case(language), peers.bigram_scorer(language)
    job = {
        "plausibility": lambda words: [word and score(word) for word in words],
        "classify": lambda words: [
            word and (word.lower() in known or score(word)) for word in words
        ],
        "tokens": lambda texts: [
            (row, *match.span(), match[0].lower() in known)
            for row, text in enumerate(texts)
            for match in peers.TOKEN.finditer(text or "")
        ],
        "scan": lambda texts: [
            text and sum([word in known for word in peers.TOKEN.findall(text.lower())])
            for text in texts
        ],
    }.get(call, lambda words: [type(word) is str and word.lower() in known for word in words])
    if container in ("bytes", "numpy S"):
        listed = list if container == "bytes" else np.ndarray.tolist
        return lambda words: job([word and word.decode() for word in listed(words)])
    if container in ("list", "tuple", "iterator"):
        return job
    if container.startswith("pandas") and call not in ("predict", "probability"):
        return lambda words: job([word if type(word) is str else None for word in words.tolist()])
    return lambda words: job(words.to_list() if container == "polars" else words.tolist())


def columnar(call, container, language):
    if call in ("predict", "probability") and container == "polars":
        return lambda column: peers.polars_is_in(column.str.to_lowercase(), language)
    if call in ("predict", "probability") and container in ("pyarrow", "pandas"):
        return lambda column: peers.pyarrow_is_in(pc.utf8_lower(pa.array(column)), language)
    return None


def seconds(call, make):
    """The best mean over the batches that ``make`` returns."""
    times = []
    for _ in range(3):
        batches = make()
        started = time.perf_counter()
        for batch in batches:
            call(batch)
        times.append((time.perf_counter() - started) / len(batches))
        if times[0] > 0.5:
            break
    return min(times)


def time_cell(call, container, model, size, text):
    language = text if text in ("german", "ukrainian") else "en"
    pool, rng = text_of(text), np.random.default_rng(0)

    def maker(rows):
        def make():
            chosen = rng.integers(len(pool), size=(min(max(20_000 // rows, 1), 200), rows))
            return [CONTAINERS[container](pool[some].tolist()) for some in chosen]

        return make if container == "iterator" else cache(make) if rows > 10_000 else make

    whole, sample = maker(size), min(size, MOST_FOR_A_LOOP)
    ours = seconds(getattr(model_for(model, language), call), whole)
    theirs = seconds(python_loop(call, container, language), maker(sample)) * size / sample
    if size > MOST_FOR_A_LOOP and (native := columnar(call, container, language)):
        theirs = min(theirs, seconds(native, whole))
    return ours, theirs


def covering_cells(rng):
    """Greedily choose cells until every pair of values has been in one."""
    cells = [
        cell
        for cell in product(*AXES)
        if not (cell[3] > 10_000 and cell[1:5:3] in {("numpy U", "long"), ("numpy U", "hex")})
    ]
    rng.shuffle(cells)
    covered = set()
    while True:
        cell = max(
            cells,
            key=lambda cell: len(set(combinations(cell, 2)) - covered) - 0.5 * (cell[3] > 10_000),
        )
        if set(combinations(cell, 2)) <= covered:
            return
        covered.update(combinations(cell, 2))
        yield cell


def single_calls():
    """The calls that take no batch, each with its alternative."""
    clf, known, tokens = wf.load(), peers.lower_case("en"), text_of("prose")[:100_000]
    documents = prose()[:3000]
    cases = wf.contest_cases(word_list("en"), 1_000_000, 1)
    extra = ["kubectl", "nginx"] * 50

    def each(items):
        return lambda: [list(items)]

    def spans(text):
        return [(*match.span(), match[0].lower() in known) for match in peers.TOKEN.finditer(text)]

    for name, ours, theirs, make in [
        (
            "in",
            lambda some: [w in clf for w in some],
            lambda some: [w.lower() in known for w in some],
            each(tokens),
        ),
        (
            "is_word",
            lambda some: [wf.is_word(w) for w in some],
            lambda some: [w.lower() in known for w in some],
            each(tokens),
        ),
        ("spans", clf.spans, spans, lambda: documents),
        ("pack", wf.pack, pa.array, each(cases.words)),
        (
            "Packed.tolist",
            lambda _: cases.words.tolist(),
            lambda column: column.tolist(),
            lambda: [pa.array(cases.words.tolist())],
        ),
        ("with_words", clf.with_words, known.union, lambda: [extra]),
        ("without_words", clf.without_words, known.difference, lambda: [extra]),
        ("with_examples", clf.with_examples, fit_regression, each(tokens)),
        (
            "evaluate",
            lambda some: wf.evaluate(clf, some, cases.labels),
            lambda some: np.mean(np.equal([w.lower() in known for w in some], cases.labels)),
            each(cases.words),
        ),
        (
            "StreamLearner.predict",
            lambda some: wf.StreamLearner(wf.load("en-64k")).predict(some),
            Counter,
            each(cases.words),
        ),
    ]:
        yield name, seconds(ours, make), seconds(theirs, make)


def file_calls(folder):
    """Calls and commands on files. A command's alternative is a script that builds a set."""
    clf, known, listed = wf.load(), peers.lower_case("en"), folder / "list"
    cases = wf.contest_cases(word_list("en"), 1_000_000, 2)
    write_lines(listed, word_list("en"))
    write_lines(folder / "lines", cases.words)
    write_lines(folder / "cases", map("{},{}".format, cases.words, cases.labels.tolist()))
    write_lines(folder / "records", [json.dumps({"text": text}) for text in prose()] * 20)
    write_lines(folder / "denied", ["test"])
    clf.save(folder / "model")

    def read():
        return listed.read_text("utf-8").split()

    def command(line):
        return partial(run, "-m", "wordclf_fast", *line.split())

    def script(code):
        start = "import json, pickle, re\nknown = set(open('list').read().lower().split())\n"
        return partial(run, "-c", start + code)

    def run(*arguments):
        subprocess.run([sys.executable, *arguments], cwd=folder, capture_output=True, check=True)

    share = "print(sum(w in known for w in re.findall('[a-z]+', json.loads(r)['text'].lower())))"
    for name, ours, theirs in [
        ("load", partial(wf.load, folder / "model"), lambda: set(read())),
        (
            "save",
            partial(clf.save, folder / "copy"),
            lambda: (folder / "set").write_bytes(pickle.dumps(known)),
        ),
        ("read_words", partial(wf.read_words, listed), read),
        (
            "train",
            partial(wf.train, word_list("en")),
            lambda: {word.lower() for word in word_list("en")},
        ),
        ("wordclf check", command("check colour"), script("print('colour' in known)")),
        ("wordclf info", command("info"), script("print(len(known))")),
        (
            "wordclf filter",
            command("filter lines"),
            script("print(*(w for w in open('lines') if w.strip().lower() in known), sep='')"),
        ),
        (
            "wordclf scan",
            command("scan --field text records"),
            script(f"for r in open('records'): {share}"),
        ),
        (
            "wordclf classify",
            command("classify lines"),
            script("for w in open('lines'): print(w.strip(), w.strip().lower() in known)"),
        ),
        (
            "wordclf adapt --real",
            command("adapt --real list -o copy"),
            partial(run, Path(__file__).resolve().with_name("regression.py"), "list"),
        ),
        (
            "wordclf adapt --allow",
            command("adapt --allow lines --deny denied -o copy"),
            script("pickle.dump(known | set(open('lines').read().split()), open('set', 'wb'))"),
        ),
        (
            "wordclf train",
            command("train list -o copy"),
            script("pickle.dump(known, open('set', 'wb'))"),
        ),
        (
            "wordclf evaluate",
            command("evaluate cases"),
            script(
                "print(sum(str(w.lower() in known) == y.strip() "
                "for w, y in (r.split(',') for r in open('cases'))))"
            ),
        ),
    ]:
        yield name, *(seconds(lambda call: call(), lambda job=job: [job]) for job in (ours, theirs))


def main(seed=0, largest=SIZES[-1]):
    SIZES[-1] = largest
    gc.disable()
    with tempfile.TemporaryDirectory() as folder:
        rows = [*single_calls(), *file_calls(Path(folder))]
    for cell in covering_cells(random.Random(seed)):
        rows.append((", ".join(map(str, cell)), *time_cell(*cell)))
        gc.collect()
    for name, ours, theirs in sorted(rows, key=lambda row: row[2] / row[1]):
        print(f"{theirs / ours:7.2f}x {1e6 * ours:12.2f} us  {name}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
