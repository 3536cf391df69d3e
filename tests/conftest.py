import lzma
import os
import signal
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

import wordclf_fast as wf
from wordclf_fast.model.stages.junk import Junk, shipped_weights

ROOT = Path(__file__).parent.parent
DATA = Path(__file__).parent / "data"
QUICK = wf.Recipe(nonwords_per_word=10, rule_rounds=4, beam=64, score_passes=2)
windows_only = pytest.mark.skipif(os.name != "nt", reason="needs Windows")
# A shell starts background jobs deaf to Ctrl-C, and the commands under test would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)
# nohup does the same for hang-ups. A handler that does nothing, unlike SIG_IGN, is not inherited.
if os.name == "posix" and signal.getsignal(signal.SIGHUP) == signal.SIG_IGN:
    signal.signal(signal.SIGHUP, lambda number, frame: None)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """CI installs hunspell and its dictionaries, so a test that skips for want of them fails."""
    report = yield
    reason = report.longrepr[2] if report.skipped and isinstance(report.longrepr, tuple) else ""
    if "hunspell" in reason.lower() and os.environ.get("WORDCLF_REQUIRE_HUNSPELL"):
        report.outcome, report.longrepr = "failed", f"may not skip here. {reason}"
    return report


def scowl(variety):
    path = ROOT / "data" / f"{variety}-english-insane.txt.xz"
    return lzma.decompress(path.read_bytes()).decode().split()


def fixture_words(language):
    return (DATA / f"{language}.txt").read_text("utf-8").split()


def labelled_sentences():
    """A sentence in each language that ``detect`` names, and some in others, with their codes."""
    return [line.split("\t") for line in (DATA / "sentences.tsv").read_text("utf-8").splitlines()]


def tables_alone(clf):
    """The same model with no rules for fields, so that it judges them as tokens of running text."""
    fitted = Junk(0.0, "LATIN", shipped_weights("LATIN"), "ngrams-1")
    return wf.Classifier(replace(clf.model, junk=fitted))


def polars_series(values, dtype=None):
    polars = pytest.importorskip("polars", reason="polars has no free-threaded build")
    return polars.Series(values, dtype=dtype and getattr(polars, dtype))


def run_python(code, *arguments, **settings):
    command = [sys.executable, "-c", code, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=300, **settings)


def wordclf(*arguments, stdin=b"", **settings):
    command = [sys.executable, "-m", "wordclf_fast", *map(str, arguments)]
    return subprocess.run(command, input=stdin, capture_output=True, timeout=300, **settings)


def error_line(done):
    """The one line that a failed command printed."""
    assert done.returncode == 2
    (line,) = done.stderr.decode().splitlines()
    return line


@pytest.fixture(scope="session")
def american():
    return scowl("american")


@pytest.fixture(scope="session")
def family_words(american):
    """About 20,000 words, in runs so that stems keep their families."""
    return [word for row, word in enumerate(american) if row // 100 % 33 == 0]


@pytest.fixture(scope="session")
def en():
    return wf.load()


@pytest.fixture(scope="session")
def en64():
    return wf.load("en-64k")


@pytest.fixture(scope="session")
def models(en, en64, family_words):
    """One of each kind, with the words to draw test strings from."""
    german, ukrainian = fixture_words("german"), fixture_words("ukrainian")
    forms = [word + ending for word in ukrainian for ending in ("", "ся", "ми")]
    akimov = replace(wf.Recipe.akimov(), nonwords_per_word=5)
    return {
        "en": (en, family_words),
        "en-64k": (en64, family_words),
        "added": (
            en64.with_words(["kubectl", "C++", "e-mail", "ґанок"]),
            ["kubectl", "c++", "ґанок"],
        ),
        "akimov": (wf.train(family_words, budget=4096, recipe=akimov), family_words),
        "german": (wf.train(german, error_rate=1e-6), german),
        "ukrainian": (wf.train(ukrainian, error_rate=0.05), ukrainian),
        "ukrainian-small": (wf.train(forms, budget=3500, recipe=QUICK), forms),
    }


@pytest.fixture(
    params=["en", "en-64k", "added", "akimov", "german", "ukrainian", "ukrainian-small"]
)
def model(request, models):
    return models[request.param]
