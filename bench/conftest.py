"""`pytest bench` times us and our peers, prints the ratios, and fails if one is under its floor."""

import gc

import pytest

CONTAINERS = ["set", "abloom", "rbloom", "marisa-trie"]
COLUMNAR = ["polars is_in", "pyarrow is_in"]
ON_A_LIST = [*(f"{peer} loop" for peer in CONTAINERS), "polars from a list"]
AWKWARD_COLUMNS = [
    "shared dictionary",
    "one-row chunks",
    "one-row coded chunks",
    "runs",
    "10 of many categories",
    "100 in pyarrow",
    "100 in polars",
    "100 in pandas",
]
RUNS = [
    "a",
    "spaces",
    "slashes",
    "U+FFFD",
    "NUL",
    "(cid:1)",
    "GLYPH<",
    "broken lines",
    "spaced letters",
]

# Ours, the peers whose fastest it is set against, and the lowest ratio that passes.
FLOORS = [
    ("predict packed", COLUMNAR, 6),
    ("predict pyarrow", COLUMNAR, 6),
    ("predict polars", COLUMNAR, 6),
    ("classify packed", COLUMNAR, 4),
    ("classify pyarrow", COLUMNAR, 4),
    ("classify polars", COLUMNAR, 4),
    ("predict list", ON_A_LIST, 6),
    ("wordclf loop", ["abloom loop"], 1),
    ("Ukrainian pyarrow", ["Ukrainian to_lowercase and is_in"], 4),
    ("Ukrainian polars", ["Ukrainian to_lowercase and is_in"], 4),
    ("wordclf filter", ["grep"], 15),
    ("two workers packed", ["predict packed"], 1.7),
    ("two workers pyarrow", ["predict pyarrow"], 1.7),
    ("en-64k packed", ["polars is_in"], 1),
    ("classify identifiers", ["gibberish-detector"], 50),
    ("scan quotations", ["findall quotations"], 30),
    ("scan pages", ["findall pages"], 30),
    ("scan French pages", ["findall French pages"], 15),
    ("scan Ukrainian pages", ["findall Ukrainian pages"], 15),
    ("tokens pages", ["findall pages"], 12),
    ("wordclf scan quotations", ["json script quotations"], 15),
    ("wordclf scan pages", ["json script pages"], 15),
    ("wordclf scan --unknown", ["Counter script"], 1),
    ("wordclf classify", ["csv script"], 3),
    ("wordclf train", ["pickle script"], 1),
    ("Packed.tolist", ["to_pylist"], 1),
    *((f"predict {kind}", [f"set {kind}"], 1) for kind in AWKWARD_COLUMNS),
    # These set a large input against a small one, item for item.
    ("predict shared dictionary", ["predict shared dictionary, 1/10"], 1 / 3),
    ("spans long", ["spans short"], 0.5),
    *((f"100 MB of {run}", [f"10 MB of {run}"], 0.5) for run in RUNS),
    ("learner", ["Counter"], 2),
    ("first answer", ["import numpy"], 1 / 1.5),
]

_nanoseconds = {}


@pytest.fixture
def race(benchmark):
    """Time ``call(make())``, with a fresh input each round, and return its last result."""

    def run(name, call, make, items, rounds=3):
        gc.disable()
        try:
            result = benchmark.pedantic(call, setup=lambda: ((make(),), {}), rounds=rounds)
        finally:
            gc.enable()
        if benchmark.stats:
            _nanoseconds[name] = 1e9 * benchmark.stats.stats.min / items
        return result

    return run


def _ratios():
    for ours, peers, floor in FLOORS:
        if all(name in _nanoseconds for name in (ours, *peers)):
            peer = min(peers, key=_nanoseconds.get)
            yield ours, peer, _nanoseconds[peer] / _nanoseconds[ours], floor


def pytest_sessionfinish(session):
    if any(ratio < floor for _, _, ratio, floor in _ratios()):
        session.exitstatus = pytest.ExitCode.TESTS_FAILED


def pytest_terminal_summary(terminalreporter):
    terminalreporter.section("nanoseconds an item, best round")
    for name, time in _nanoseconds.items():
        terminalreporter.line(f"{name:34}{time:14.1f}")
    terminalreporter.section("ratios")
    for ours, peer, ratio, floor in _ratios():
        outcome = "" if ratio >= floor else "  UNDER THE FLOOR"
        terminalreporter.line(f"{ours:30}{ratio:7.2f}x {peer:34}floor {floor:.3g}{outcome}")
