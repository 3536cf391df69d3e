"""The signals that ask a command to stop."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager

_STOPPING = [
    getattr(signal, name)
    for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK")
    if hasattr(signal, name)
]


@contextmanager
def on_stop(handler: Callable[[int, object], object]) -> Iterator[None]:
    """Handle them within a block, but for any that are ignored, as under nohup."""
    with ExitStack() as stack:
        for number in _STOPPING if threading.current_thread() is threading.main_thread() else []:
            if signal.getsignal(number) not in (signal.SIG_IGN, None):
                stack.callback(signal.signal, number, signal.signal(number, handler))
        yield


def stop_once(base_status: int) -> AbstractContextManager[None]:
    """Unwind at the first, so that files are finished. A second must not cut that short."""
    arrived: list[int] = []

    def stop(number: int, frame: object) -> None:
        arrived.append(number)
        if len(arrived) == 1:
            raise SystemExit(base_status + number)

    return on_stop(stop)


@contextmanager
def uninterrupted() -> Iterator[None]:
    """Put them off until the end of a block."""
    arrived: list[int] = []
    with on_stop(lambda number, frame: arrived.append(number)):
        yield
    if arrived:
        signal.raise_signal(arrived[0])
