"""Threads that share a list or an iterator. These bite hardest on a Python without the GIL."""

import os
import sys
import sysconfig
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from conftest import run_python
from strings import varied

import wordclf_fast as wf


@pytest.fixture(autouse=True)
def frequent_switches():
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    yield
    sys.setswitchinterval(interval)


def together(call, threads=4):
    start = threading.Barrier(threads)

    def wait_and_call(_):
        start.wait()
        return call()

    with ThreadPoolExecutor(threads) as pool:
        return list(pool.map(wait_and_call, range(threads)))


@pytest.mark.skipif(not sysconfig.get_config_var("Py_GIL_DISABLED"), reason="needs free threading")
def test_importing_every_compiled_module_leaves_the_gil_off():
    done = run_python(
        "import importlib, pkgutil, sys, wordclf_fast as wf, wordclf_fast._native as native\n"
        "for module in pkgutil.iter_modules(native.__path__):\n"
        "    job, _, build = module.name.partition('_')\n"
        "    if job not in ('kernel', 'detector') or build in native.BUILDS:  # this CPU runs it\n"
        "        importlib.import_module(f'{native.__name__}.{module.name}')\n"
        "print(wf.is_word('cat'), sys._is_gil_enabled())",
        env={name: value for name, value in os.environ.items() if name != "PYTHON_GIL"},
    )
    assert (done.stdout, done.stderr) == ("True False\n", "")


@pytest.mark.parametrize("form", [list, tuple, lambda words: np.array(words, object)])
def test_threads_and_their_workers_share_a_sequence(en, family_words, form):
    words = varied(family_words, 2000, 0)
    expected, shared = np.tile(en.classify(words), 100), form(words * 100)
    for found in together(lambda: en.classify(shared, workers=3)):
        assert np.array_equal(found, expected)


def test_threads_that_share_an_iterator_get_each_string_once(en):
    shared = iter(["cat", "xqzk", "xqzk"] * 300_000)
    found = np.concatenate(together(lambda: en.predict(shared)))
    assert (len(found), found.sum()) == (900_000, 300_000)


ALL_ARE_WORDS = {
    "predict": lambda clf, words: clf.predict(words).all(),
    "predict on workers": lambda clf, words: clf.predict(words, workers=2).all(),
    "scan": lambda clf, words: (clf.scan(words).known_share == 1).all(),
    "scan on workers": lambda clf, words: (clf.scan(words, workers=2).known_share == 1).all(),
    "tokens on workers": lambda clf, words: (clf.tokens(words, workers=2).verdict == 1).all(),
    "pack": lambda clf, words: clf.predict(wf.pack(words)).all(),
}


@pytest.mark.parametrize("call", ALL_ARE_WORDS)
def test_a_string_that_is_replaced_during_a_call_is_never_read_once_freed(en, call):
    words, stop = ["unquestionably"] * 140_000, threading.Event()

    def meddle():
        while not stop.is_set():
            words[:] = ("UNQUESTIONABLY " * len(words)).lower().split()
            ("XQZKXQZKXQZKXQ " * len(words)).lower().split()  # this takes over the freed memory

    with ThreadPoolExecutor(1) as pool:
        meddling = pool.submit(meddle)
        try:
            assert all(ALL_ARE_WORDS[call](en, words) for _ in range(10))
        finally:
            stop.set()
        meddling.result()


def test_threads_that_share_a_learner_lose_no_string(en64):
    learner = wf.StreamLearner(en64, 1 << 20)
    together(lambda: [learner.predict(["cat", "xqzk"] * 500) for _ in range(20)])
    assert learner.seen == 80_000
