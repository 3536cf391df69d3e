"""Time every call, input type, model, batch size and kind of text:

    python bench/matrix.py [SEED [LARGEST_BATCH [TEXT]]]

Each pair of values from any two of those axes is timed at least once, beside the obvious
alternative, which gets the same container. The cells are printed worst first. TEXT picks those
whose names hold it. It exits with 1 if a cell of 100 strings or more loses.
"""

import gc
import html
import json
import math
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
import pycld2
import wordfreq
from corpora import LANGUAGES, drawn_texts, prose, word_list, write_lines, write_workbook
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
CALLS = ["predict", "probability", "plausibility", "classify", "reasons", "scan", "tokens"]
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
    "Chinese",
    *MARKED,
]
SIZES = [1, 100, 10_000, 10_000_000]
MODELS = ["en", "en-64k", "adapted", "en+fr", "zh"]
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
    if kind == "Chinese":
        return wf.pack(text.replace(" ", "") for text in drawn_texts(["zh"], 30_000, 4))
    if kind == "mixed":
        return wf.pack(drawn_texts(LANGUAGES, 30_000, 15))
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
    if name == "auto":
        return wf.Multilingual()
    if name == "adapted":
        names = word_list("german")[::100]
        return wf.load().with_words(names[:50]).without_words(["test"]).with_examples(names)
    return wf.train(word_list(language)) if name == "en" and language != "en" else wf.load(name)


@cache
def frequent_words(language):
    return set(wordfreq.top_n_list(language if language in LANGUAGES else "en", 300_000))


def by_language(call):
    """What ``Multilingual`` does, with CLD2 and a set for each language."""

    def detect(text):
        return pycld2.detect(text, isPlainText=True)[2][0][1]

    def scan(text):
        known = frequent_words(detect(text))
        return sum([word in known for word in peers.TOKEN.findall(text.lower())])

    def spans(text):
        return spans_in(text, frequent_words(detect(text)))

    job = {"detect": detect, "choose": detect, "scan": scan}.get(call, spans)
    return lambda texts: list(map(job, texts))


def spans_in(text, known):
    return [(*match.span(), match[0].lower() in known) for match in peers.TOKEN.finditer(text)]


def in_one_language(call, language):
    known, score = peers.lower_case(language), peers.bigram_scorer(language)
    return {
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
    }.get(
        "classify" if call == "reasons" else call,
        lambda words: [type(word) is str and word.lower() in known for word in words],
    )


def python_loop(call, container, language):
    job = by_language(call) if language == "mixed" else in_one_language(call, language)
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


def both_times(ours, theirs, make):
    return seconds(ours, make), seconds(theirs, make)


def time_cell(call, container, model, size, text):
    language = text if text in ("german", "ukrainian", "mixed") else "en"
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
    for fewest in range(math.comb(len(AXES), 2), 0, -1):  # new pairs that a cell must bring
        for cell in sorted(cells, key=lambda cell: cell[3] > 10_000):
            if len(set(combinations(cell, 2)) - covered) >= fewest:
                covered.update(combinations(cell, 2))
                yield cell


def multilingual_cells():
    """Each call on each container, with the sizes in turn. Its rows are sentences."""
    cells = product(["detect", "scan", "tokens"], CONTAINERS)
    for at, (call, container) in enumerate(cells):
        yield call, container, "auto", SIZES[at % 3], "mixed"


def single_calls():
    """The calls that take no batch, each with its alternative."""
    clf, known, tokens = wf.load(), peers.lower_case("en"), text_of("prose")[:100_000]
    documents = prose()[:3000]
    cases = wf.contest_cases(word_list("en"), 1_000_000, 1)
    extra = ["kubectl", "nginx"] * 50

    def each(items):
        return lambda: [list(items)]

    def highlight(text):
        def mark(match):
            return match[0] if match[0].lower() in known else f"<mark>{match[0]}</mark>"

        return peers.TOKEN.sub(mark, html.escape(text))

    auto, sentences = wf.Multilingual(), text_of("mixed")[:3000].tolist()
    auto.scan(sentences)  # builds the models, which the command's cell pays for
    among_numbers = [row if row % 4 == 0 else word for row, word in enumerate(tokens)]
    codes, names = clf.reasons(cases.words), [reason.name for reason in wf.Reason]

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
        ("spans", clf.spans, partial(spans_in, known=known), lambda: documents),
        ("highlight", lambda text: str(clf.highlight(text)), highlight, lambda: documents),
        *(
            (
                f"Multilingual.{call}",
                lambda texts, call=call: list(map(getattr(auto, call), texts)),
                by_language(call),
                each(sentences),
            )
            for call in ("choose", "spans")
        ),
        (
            "predict, strings among numbers",
            clf.predict,
            lambda some: [str(item).lower() in known for item in some],
            each(among_numbers),
        ),
        (
            "Reason.names",
            wf.Reason.names,
            lambda some: [names[code] for code in some.tolist()],
            lambda: [codes],
        ),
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
        yield name, partial(both_times, ours, theirs, make)


def file_calls(folder):
    """Calls and commands on files. A command's alternative is a script that builds a set."""
    clf, known, listed = wf.load(), peers.lower_case("en"), folder / "list"
    cases = wf.contest_cases(word_list("en"), 1_000_000, 2)
    write_lines(listed, word_list("en"))
    write_lines(folder / "lines", cases.words)
    write_lines(folder / "cases", map("{},{}".format, cases.words, cases.labels.tolist()))
    write_lines(folder / "records", [json.dumps({"text": text}) for text in prose()] * 20)
    write_lines(folder / "mixed", drawn_texts(LANGUAGES, 20_000, 400))
    write_lines(folder / "form.csv", ["a,b", *map("{0},{0}".format, cases.words)])
    write_workbook(folder / "form.xlsx", cases.words[:20_000])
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

    score = (
        "import collections, csv, math, sys\n"
        "pairs = collections.Counter(p for w in list(known)[::20] for p in zip(w, w[1:]))\n"
        "logs = {pair: math.log(count / pairs.total()) for pair, count in pairs.items()}\n"
        "score = lambda w: 0 if w in known else sum([logs.get(p, -20) for p in zip(w, w[1:])])\n"
    )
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
            "wordclf scan --model auto",
            command("scan --model auto --lines mixed"),
            script(
                "import functools, pycld2, wordfreq\n"
                "listed = functools.cache(wordfreq.get_frequency_dict)\n"
                "for text in open('mixed'):\n"
                "  code = pycld2.detect(text, isPlainText=True)[2][0][1]\n"
                f"  known = listed(code if code in {LANGUAGES} else 'en')\n"
                r"  print(sum([w in known for w in re.findall(r'\w+', text.lower())]), code)"
            ),
        ),
        (
            "wordclf scan -o Parquet",
            command("scan --field text records -o scores.parquet"),
            script(
                "import pyarrow as pa, pyarrow.parquet as pq\n"
                f"print = (shares := []).append\nfor r in open('records'): {share}\n"
                "pq.write_table(pa.table({'known': shares}), 'scores.parquet')"
            ),
        ),
        (
            "wordclf classify, two columns",
            command("classify form.csv --column a --column b --only JUNK --rejected rest.csv"),
            script(
                f"{score}to = csv.writer(open('rest.csv', 'w')), csv.writer(sys.stdout)\n"
                "for row in csv.reader(open('form.csv')):\n"
                "  scores = [score(cell.lower()) for cell in row]\n"
                "  to[min(scores) < -60].writerow(row + scores)"
            ),
        ),
        (
            "wordclf classify, a workbook",
            command("classify form.xlsx --column text -o out.xlsx"),
            script(
                f"{score}import pandas\nform = pandas.read_excel('form.xlsx')\n"
                "form['score'] = form['text'].map(lambda cell: score(str(cell).lower()))\n"
                "form.to_excel('out.xlsx', index=False)"
            ),
        ),
        (
            "wordclf report, a corpus",
            command("report --field text records -o report.html"),
            script(
                "import collections\nunknown, shares = collections.Counter(), []\n"
                "for r in open('records'):\n"
                "  tokens = re.findall('[a-z]+', json.loads(r)['text'].lower())\n"
                "  unknown.update(found := [w for w in tokens if w not in known])\n"
                "  shares.append(len(found) / max(len(tokens), 1))\n"
                "print(sorted(shares)[::1000], unknown.most_common(100))"
            ),
        ),
        (
            "wordclf report, a table",
            command("report form.csv --column a -o report.html"),
            script(
                f"{score}rows = csv.reader(open('form.csv'))\n"
                "print(sorted((score(a.lower()), a) for a, _ in rows)[::1000])"
            ),
        ),
        (
            "wordclf evaluate --junk",
            command("evaluate --junk cases"),
            script(
                f"{score}rows = csv.reader(open('cases'))\n"
                "print(collections.Counter((score(w.lower()) // 5, y) for w, y in rows))"
            ),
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
        calls = (lambda _, job=job: job() for job in (ours, theirs))
        yield name, partial(both_times, *calls, lambda: [None])


def main(seed=0, largest=SIZES[-1], text=""):
    SIZES[-1] = int(largest)
    gc.disable()
    cells = [*multilingual_cells(), *covering_cells(random.Random(int(seed)))]
    named = {", ".join(map(str, cell)): cell for cell in cells}
    batches = [(name, partial(time_cell, *cell)) for name, cell in named.items()]
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        for name, measure in [*single_calls(), *file_calls(Path(folder)), *batches]:
            if text in name:
                rows.append((name, *measure()))
                gc.collect()
    for name, ours, theirs in sorted(rows, key=lambda row: row[2] / row[1]):
        print(f"{theirs / ours:7.2f}x {1e6 * ours:12.2f} us  {name}")
    return any(
        ours > theirs and name in named and named[name][3] >= 100 for name, ours, theirs in rows
    )


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
