import ctypes
import mmap
import os
import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import fuzz
import numpy as np
import pyarrow as pa
import pytest
from conftest import run_python
from processes import forks_beside_threads
from strings import varied

import wordclf_fast as wf
from wordclf_fast._native import kernel

pytestmark = pytest.mark.kernel


def guarded(data, at_end):
    """A copy that touches an unreadable page, after it or before it."""
    page = mmap.PAGESIZE
    size = -(-len(data) // page) * page + page
    memory = np.frombuffer(mmap.mmap(-1, size + 2 * page), np.uint8)
    for guard in 0, page + size:
        start = ctypes.c_void_p(memory.ctypes.data + guard)
        if os.name == "nt":
            no_access, before = 1, ctypes.byref(ctypes.c_ulong())
            assert ctypes.windll.kernel32.VirtualProtect(start, page, no_access, before)
        else:
            assert ctypes.CDLL(None).mprotect(start, page, 0) == 0
    copy = memory[page + size - len(data) if at_end else page :][: len(data)]
    copy[:] = np.frombuffer(data, np.uint8)
    return copy


@pytest.mark.parametrize("at_end", [True, False])
@pytest.mark.parametrize("name", ["en", "en-64k", "akimov"])
def test_strings_at_the_edge_of_a_guard_page(models, name, at_end):
    clf = models[name][0]

    def guard(array, dtype):
        return guarded(array.tobytes(), at_end).view(dtype)

    def guard_arrow(array):
        buffers = [
            buffer and pa.py_buffer(guarded(buffer.to_pybytes(), at_end))
            for buffer in array.buffers()
        ]
        return pa.Array.from_buffers(array.type, len(array), buffers)

    for size in [*range(1, 70), 127, 128, 129, 200]:
        for strings in (
            ["e" * size],
            ["é" * size, "cat", "Q" * size],
            ["dog", "unquestionably"] * 150 + ["я" * size],
        ):
            packed, wide = wf.pack(strings), np.array(strings)
            narrow = np.array([text.encode() for text in strings])
            inputs = [
                wf.Packed(guard(packed.data, np.uint8), guard(packed.offsets, np.int64)),
                guard(wide, wide.dtype),
                guard(narrow, narrow.dtype),
                *(guard_arrow(pa.array(strings, form)) for form in (pa.string(), pa.string_view())),
            ]
            for words in inputs:
                assert clf.classify(words).tolist() == clf.classify(strings).tolist()
                assert clf.scan(words).words.tolist() == clf.scan(strings).words.tolist()
            text = guarded("\n".join(strings).encode(), at_end)
            offsets, out = np.empty(len(text) + 66, np.int32), guarded(bytes(len(text)), at_end)
            assert kernel.split_lines(text, offsets) == len(strings)
            assert kernel.select_lines(text, offsets, np.ones(len(strings), bool), out) == len(text)


@pytest.mark.parametrize("field", [0, 2, 3], ids=["size", "buffer", "offset"])
@pytest.mark.parametrize("wild", [-1, 20_000, 2**31 - 1])
def test_a_wild_view_deep_in_a_column_is_refused(en, field, wild):
    column = pa.array(["cat", "unquestionably"] * 500, pa.string_view())
    np.frombuffer(column.buffers()[1], np.int32)[4 * 601 + field] = wild
    with pytest.raises(ValueError, match="invalid offsets at row 601"):
        en.predict(column)


@pytest.mark.parametrize("target", fuzz.TARGETS)
def test_fuzzing_reaches_both_outcomes_and_nothing_else(target):
    assert 50 < fuzz.fuzz(target, 1500, seed=0) < 1450


def test_more_clusters_than_are_remembered():
    code = """
import unicodedata
from wordclf_fast.engine.keys import keys_of
given = [chr(point) + mark for point in range(0xAC00, 0xD7A4) for mark in "\\u0300\\u0301\\u0302"]
given += [text + mark for text in given for mark in "\\u0303\\u0304"]
assert keys_of([unicodedata.normalize("NFD", text) for text in given] * 2).tolist() == given * 2
"""
    done = run_python(code)  # a full table would slow the other tests
    assert done.returncode == 0, done.stderr


def test_many_threads_share_one_classifier(en64, family_words):
    # Private-use characters are new to the character table, which the threads then fill at once.
    batches = [
        varied(family_words, 3000, seed) + [chr(0xE000 + i) for i in range(500)]
        for seed in range(16)
    ]

    def answers(words):
        found = (
            en64.classify(words, workers=2),
            en64.classify(wf.pack(words)),
            en64.scan(words).words,
        )
        return [column.tolist() for column in found], [word in en64 for word in words]

    with ThreadPoolExecutor(16) as pool:
        assert list(pool.map(answers, batches)) == [answers(words) for words in batches]


@pytest.mark.parametrize("workers", [1, 2])
def test_changing_the_input_during_a_call_is_safe(en, workers):
    words = [f"cafe\u0301{row % 9}" if row % 5000 == 0 else f"word{row}" for row in range(300_000)]
    packed, stop = wf.pack(words), threading.Event()

    def meddle():
        rng = np.random.default_rng(0)
        while not stop.is_set():
            row = rng.integers(len(packed))
            kept, packed.offsets[row] = packed.offsets[row], rng.integers(-(1 << 62), 1 << 62)
            packed.data[rng.integers(len(packed.data), size=99)] = rng.integers(256, size=99)
            words[1000:] = [f"new{i}" for i in range(rng.integers(200_000))]
            packed.offsets[row] = kept

    thread = threading.Thread(target=meddle)
    thread.start()
    try:
        for batch in [packed, words] * 6:
            for method in en.classify, en.scan:
                with suppress(ValueError, RuntimeError):
                    method(batch, workers=workers)
    finally:
        stop.set()
        thread.join()
    # Whether a call met a change depends on timing. Either way it must leave no damage behind.
    assert en.classify(packed).tolist() == en.classify(packed.tolist()).tolist()


ENDLESS = {
    "predict": "clf.predict(np.broadcast_to(np.array('x' * 9000), 10**9))",
    "threads": "clf.classify(np.broadcast_to(np.array(b'x' * 9000), 10**9), workers=2)",
    "list": "clf.plausibility(['я' * 30_000] * 10**7)",
    "scan": "clf.scan(['some words ' * 10**7] * 10**5, workers=2)",
    "tokens": "clf.tokens(['x' * 10**7] * 10**5, workers=2)",
    "train": "wf.train([f'{n:x}' for n in range(10**6)], budget=65536, "
    "recipe=wf.Recipe(rule_rounds=255))",
}


@pytest.mark.parametrize("call", ENDLESS)
def test_ctrl_c_stops_a_call_that_would_take_hours(call):
    done = run_python(
        "import signal, threading, numpy as np, wordclf_fast as wf\n"
        "clf = wf.load()\n"
        "signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        "threading.Timer(0.5, signal.raise_signal, [signal.SIGINT]).start()\n" + ENDLESS[call]
    )
    assert done.stderr.endswith("\nKeyboardInterrupt\n")


@forks_beside_threads
def test_workers_run_after_a_fork(en):
    words = wf.pack(["cat"] * 300_000)
    en.predict(words, workers=2)
    if not (child := os.fork()):
        signal.alarm(120)
        os._exit(int(not en.predict(words, workers=2).all()))
    assert os.waitpid(child, 0)[1] == 0
