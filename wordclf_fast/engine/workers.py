"""The one scheduler: threads take tasks as they come, and finish them in that order."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterable
from functools import partial
from itertools import count
from typing import TypeAlias

Finish: TypeAlias = Callable[[], object]
Task: TypeAlias = Callable[[], Finish | None]
"""Work for any thread. It may return a last step, to be done once all earlier tasks are."""

_SIGNAL_CHECK = 0.1  # seconds. On Windows, a wait with no end is deaf to Ctrl-C.


def work_in_order(
    tasks: Iterable[Task],
    threads: int,
    cancel: Callable[[], object] | None = None,
    ahead: int = 0,
) -> None:
    """Do the tasks on new threads, since a pool that lived on would hang after a fork.

    An error is raised once the tasks before it are finished, and no later one is. After an error
    or a signal, ``cancel`` cuts the running tasks short, and their threads are waited for. Without
    it they are left behind, because one may be waiting on a silent pipe.

    Up to ``ahead`` last steps may wait for their turn while their threads go on to other tasks, so
    that one slow step, such as writing a row group, does not leave those threads idle.
    """
    queue = _Queue(tasks, ahead)
    workers = [threading.Thread(target=queue.work, daemon=True) for _ in range(threads)]
    try:
        for worker in workers:
            worker.start()
        while not queue.ended.wait(_SIGNAL_CHECK):
            pass
        if queue.error:
            raise queue.error
    except BaseException:
        queue.end()
        if cancel:
            cancel()
        raise
    finally:
        for worker in workers:
            if cancel and worker.is_alive():
                worker.join()


class _Queue:
    def __init__(self, tasks: Iterable[Task], ahead: int) -> None:
        self._tasks, self._numbers, self._ahead = iter(tasks), count(), ahead
        self._taking, self._progress = threading.Lock(), threading.Condition()
        self._unfinished: list[int] = []  # the numbers of the tasks in hand, in order
        self._waiting: dict[int, Finish] = {}  # the last steps that have not begun, by number
        self.ended = threading.Event()
        self.error: BaseException | None = None

    def end(self, error: BaseException | None = None) -> None:
        self.error = error
        self.ended.set()
        with self._progress:
            self._progress.notify_all()

    def work(self) -> None:
        while not self.ended.is_set():
            self._do_next()

    def _do_next(self) -> None:
        finish: Finish | None
        try:
            with self._taking:
                number = next(self._numbers)
                self._unfinished.append(number)
                task = next(self._tasks, None)
            finish = task() if task else self.end
        except BaseException as error:
            finish = partial(self.end, error)
        with self._progress:
            if finish:
                self._waiting[number] = finish
            else:
                self._unfinished.remove(number)
        task = finish = None  # or their memory would be held while this thread waits
        self._finish_those_due()
        with self._progress:
            self._progress.wait_for(
                lambda: (
                    number not in self._waiting
                    or len(self._waiting) <= self._ahead
                    or self.ended.is_set()
                )
            )

    def _finish_those_due(self) -> None:
        """A task stays first until its last step is done, so only one thread is ever in a step."""
        while not self.ended.is_set():
            with self._progress:
                if not (self._unfinished and self._unfinished[0] in self._waiting):
                    return
                finish = self._waiting.pop(self._unfinished[0])
                self._progress.notify_all()
            try:
                finish()
            except BaseException as error:
                self.end(error)
                return
            with self._progress:
                del self._unfinished[0]
