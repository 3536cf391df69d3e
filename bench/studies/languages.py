"""The figures of docs/languages.md.

    python bench/studies/languages.py cut                 # fit LEAST_ZIPF on Debian's fortunes
    python bench/studies/languages.py pages FOLDER        # what thresholds keep in each language
    python bench/studies/languages.py load CODE...        # time and memory in a new process
    python bench/studies/languages.py hunspell [NAME...]  # agreement with hunspell, as for pl_PL
    python bench/studies/languages.py speed [NAME]        # lookups against hunspell -l

FOLDER holds sentences.tsv.gz, with a `language` and a `text`, and pages.jsonl.gz, with a `set` such
as prose-fr and a `text`. It needs wordfreq,
and Debian's hunspell, hunspell-* and fortunes-* packages.
"""

import os
import random
import re
import subprocess
import sys
import tempfile
import time
import timeit
from pathlib import Path

import numpy as np
import wordfreq

import wordclf_fast as wf
from wordclf_fast.languages import LANGUAGES

sys.path.insert(0, str(Path(__file__).parent.parent))
sys.path.insert(0, str(Path(__file__).parents[2] / "data"))
from corpora import in_pages, public_pages, public_sentences
from ocr_noise import replace_letters

HUNSPELL = Path("/usr/share/hunspell")
FORTUNES = Path("/usr/share/games/fortunes")
UTF8 = {**os.environ, "LC_ALL": "C.UTF-8"}
QUOTATIONS = {
    "cs_CZ": "cs/*",
    "de_DE": "de/*",
    "es_ES": "es/*",
    "it_IT": "it/*",
    "pl_PL": "pl/*",
    "pt_BR": "brasil",
    "ru_RU": "ru/*",
}
SAME_TEXT = {"sh": "hr"}  # what the sets call a language that they lack by its code
WRONG_LETTERS = 0.05
ERROR_SHARE = 0.1  # of the tokens in the text that a cut is fitted for, as in middling OCR
LOAD = """
import re, sys, time, wordclf_fast as wf
start = time.perf_counter()
clf = wf.load(sys.argv[1])
seconds, status = time.perf_counter() - start, open("/proc/self/status").read()
print(seconds, int(re.search(r"VmHWM:\\s*(\\d+)", status)[1]) / 2**20)
clf.save(sys.argv[2])
"""


def hunspell(name, option, words):
    command = ["hunspell", option, "-i", "utf-8", "-d", HUNSPELL / name]
    text = "\n".join(words) + "\n"
    options = {"encoding": "utf-8", "env": UTF8, "stderr": subprocess.DEVNULL}
    return subprocess.check_output(command, input=text, **options).split()


def judge(name, words):
    """The words that hunspell accepts in some letter case, and those that it rejects in all."""
    cases = [(word, word.capitalize(), word.upper()) for word in words]
    good = set(hunspell(name, "-G", {spelling for each in cases for spelling in each}))
    return (
        [each[0] for each in cases if not good.isdisjoint(each)],
        [each[0] for each in cases if good.isdisjoint(each)],
    )


def typos(words, rng):
    """Each word with one letter replaced, added or lost."""
    letters = "".join(words).replace("'", "")
    edits = ((word, rng.randrange(len(word)), rng.choice(letters)) for word in words)
    altered = (
        word[:at] + rng.choice([new + word[at + 1 :], new + word[at:], word[at + 1 :]])
        for word, at, new in edits
    )
    return [word for word in altered if word and word == word.strip("'")]


def load_afresh(model):
    """The model, and the seconds and GiB that a new process takes to load it."""
    with tempfile.TemporaryDirectory() as folder:
        saved = Path(folder, "model")
        done = subprocess.run([sys.executable, "-c", LOAD, model, saved], capture_output=True)
        if done.returncode:
            raise ValueError(done.stderr.decode().splitlines()[-1])
        return wf.load(saved), *map(float, done.stdout.split())


def cut():
    """For each length, the least Zipf value that misjudges the fewest tokens."""
    rng, cuts, longest = random.Random(0), np.arange(1, 5, 0.25), 8
    costs = np.zeros((longest + 1, len(cuts)))
    for name, files in QUOTATIONS.items():
        paths = sorted({path.resolve() for path in FORTUNES.glob(files) if path.suffix != ".dat"})
        text = " ".join(path.read_text("utf-8") for path in paths if path.is_file()).lower()
        tokens = rng.sample(re.findall(r"[^\W\d_]+", text), 30_000)
        frequencies = wordfreq.get_frequency_dict(name[:2])
        real, wrong = judge(name, tokens)[0], judge(name, typos(tokens[:15_000], rng))[1]
        for words, is_real, share in (real, True, 1 - ERROR_SHARE), (wrong, False, ERROR_SHARE):
            zipf = np.log10([frequencies.get(word.casefold(), 1e-9) for word in words]) + 9
            misjudged = (zipf[:, None] >= cuts) != is_real
            lengths = np.minimum([len(word) for word in words], longest)
            np.add.at(costs, lengths, misjudged * share / len(words) / len(QUOTATIONS))
    print("least Zipf by length:", dict(enumerate(cuts[costs.argmin(axis=1)][1:].tolist(), 1)))
    print(f"tokens misjudged: {costs.min(axis=1).sum():.2%} with those,", end=" ")
    print(f"{costs.sum(axis=0).min():.2%} with the best single cut, {costs[:, 0].sum():.2%} uncut")


def kept(clf, texts, least):
    return f"{(clf.scan(texts).quality >= least).mean():.0%}" if texts else ""


def pages(folder, *codes):
    """Each page of prose is damaged four times over, since there are few of them."""
    web, sets = in_pages(public_sentences(folder)), public_pages(folder)
    print("| code | language | words | known | web | prose | damaged | English |")
    print("|---" * 8 + "|")
    for code in codes or [*LANGUAGES, "th"]:
        clf = wf.load(code if code in LANGUAGES else HUNSPELL / "th_TH.dic")
        own, rng = web[SAME_TEXT.get(code, code)], random.Random(0)
        prose = sets.get(f"prose-{code}", [])
        damaged = [replace_letters(page, WRONG_LETTERS, rng) for page in prose * 4]
        cells = [
            f"`{code}` | {LANGUAGES[code].name}" if code in LANGUAGES else "`th_TH.dic` | Thai",
            f"{clf.model.language.word_count:,}",
            f"{clf.scan([' '.join(own)]).known_share[0]:.1%}",
            kept(clf, own, 0.8),
            kept(clf, prose, 0.9),
            kept(clf, damaged, 0.9),
            kept(clf, (web["en"] + sets["prose-en"]) * (code != "en"), 0.7),
        ]
        print(f"| {' | '.join(cells)} |", flush=True)


def loading(*codes):
    for code in codes:
        _, seconds, memory = load_afresh(code)
        print(f"{code}: {seconds:.2f} s, {memory * 1024:.0f} MiB")


def commonest_words(name, count):
    code = {"hr": "sh", "sr": "sh"}.get(name[:2], name[:2])
    words = wordfreq.top_n_list(code, 2 * count)
    return judge(name, [word for word in words if word.replace("'", "").isalpha()])[0][:count]


def agreement(*names):
    print("| dictionary | forms | words | typos | words in text | typos in text | seconds | GiB |")
    print("|---" * 8 + "|")
    for name in names or ["en_US", "fr", "pl_PL", "ru_RU", "de_DE"]:
        start = time.perf_counter()
        try:
            clf, seconds, memory = load_afresh(HUNSPELL / f"{name}.dic")
        except ValueError as error:
            print(f"{name}, after {time.perf_counter() - start:.1f} s: {error}")
            continue
        words = commonest_words(name, 30_000)
        wrong = judge(name, typos(words[::3], random.Random(0)))[1]
        shares = [clf.predict(each).mean() for each in (words, wrong)]
        shares += [(clf.scan(each).known_share == 1).mean() for each in (words, wrong)]
        cells = " | ".join(f"{share:.2%}" for share in shares)
        forms = clf.model.language.word_count
        print(f"| `{name}` | {forms:,} | {cells} | {seconds:.1f} | {memory:.1f} |", flush=True)


def speed(name="pl_PL"):
    """A million tokens, as common as wordfreq says. Neither side's start-up is counted."""
    frequencies = wordfreq.get_frequency_dict(name[:2])
    words = random.Random(0).choices([*frequencies], [*frequencies.values()], k=1_000_000)
    text = "\n".join(words)
    clf = wf.load(HUNSPELL / f"{name}.dic")

    def best(job):
        return min(timeit.repeat(job, number=1, repeat=3))

    peer = best(lambda: hunspell(name, "-l", [text])) - best(lambda: hunspell(name, "-l", []))
    print(f"hunspell -l: {peer:.2f} s")
    packed = wf.pack(words)
    for label, job in {
        "predict, list of str": lambda: clf.predict(words),
        "predict, Packed": lambda: clf.predict(packed),
        "scan": lambda: clf.scan([text]),
    }.items():
        print(f"{label}: {peer / best(job):.0f}x")


if __name__ == "__main__":
    studies = {"cut": cut, "pages": pages, "load": loading, "hunspell": agreement, "speed": speed}
    studies[sys.argv[1]](*sys.argv[2:])
