"""`pytest bench` times us and our peers, prints the ratios, and fails if one is under its floor.

Each module lists its own in ``RATIOS``.
"""

import gc

import pytest
from corpora import MissingPackageError
from floors import outcome

_nanoseconds = {}
_missing_packages = set()


@pytest.fixture
def record_time():
    """Enter a time in seconds that a benchmark has taken or worked out by itself."""

    def record(name, seconds, items):
        _nanoseconds[name] = 1e9 * seconds / items

    return record


@pytest.fixture
def race(benchmark, record_time):
    """Time ``call(make())``, with a fresh input each round, and return its last result."""

    def run(name, call, make, items, rounds=3):
        gc.disable()
        try:
            result = benchmark.pedantic(call, setup=lambda: ((make(),), {}), rounds=rounds)
        finally:
            gc.enable()
        if benchmark.stats:
            record_time(name, benchmark.stats.stats.min, items)
        return result

    return run


@pytest.hookimpl(wrapper=True)
def _skip_without_package():
    """Skip a benchmark whose texts are in a Debian package that is not installed."""
    try:
        return (yield)
    except MissingPackageError as error:
        _missing_packages.add(error.package)
        pytest.skip(str(error))


pytest_runtest_setup = pytest_runtest_call = _skip_without_package


def _measured(session):
    """Each ratio whose sides all ran, with its fastest peer and its value."""
    for module in dict.fromkeys(item.module for item in session.items):
        for row in getattr(module, "RATIOS", []):
            if all(name in _nanoseconds for name in (row.ours, *row.peers)):
                peer = min(row.peers, key=_nanoseconds.get)
                yield row, peer, _nanoseconds[peer] / _nanoseconds[row.ours]


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_sessionfinish(session):
    """The outermost hook, so that the table comes after all that pytest and its plugins print."""
    yield
    if not (_nanoseconds or _missing_packages):
        return
    terminal = session.config.pluginmanager.get_plugin("terminalreporter")
    if _missing_packages:
        terminal.line(f"To run what was skipped: apt install {' '.join(sorted(_missing_packages))}")
    terminal.section("nanoseconds an item, best round")
    for name, time in _nanoseconds.items():
        terminal.line(f"{name:34}{time:14.1f}")
    terminal.section("ratios")
    for row, peer, ratio in _measured(session):
        terminal.line(f"{row.ours:30}{ratio:7.2f}x {peer:34}{outcome(ratio, row.floor, row.aim)}")
        if ratio < row.floor:
            session.exitstatus = pytest.ExitCode.TESTS_FAILED
