"""The scheduler: last steps come in order, one at a time, with only so many waiting."""

import random
import threading
import time
from functools import partial

import pytest

from wordclf_fast.engine.workers import work_in_order


@pytest.mark.parametrize("ahead", [0, 1, 16])
@pytest.mark.parametrize("threads", [1, 2, 5])
def test_last_steps_come_in_order_and_few_wait(threads, ahead):
    rng, alone = random.Random(threads), threading.Lock()
    begun, finished = [], []

    def finish(number, pause):
        assert alone.acquire(blocking=False)
        time.sleep(pause)
        assert len(begun) - len(finished) <= threads + ahead + 1
        finished.append(number)
        alone.release()

    def task(number, pause):
        time.sleep(rng.choice([0, 0, 1e-4]))
        if number % 7 == 0:
            return None
        begun.append(number)
        return partial(finish, number, pause)

    tasks = [partial(task, number, rng.choice([0, 0, 0, 1e-3])) for number in range(200)]
    work_in_order(tasks, threads, ahead=ahead)
    assert finished == [number for number in range(200) if number % 7]


def test_other_tasks_go_on_during_a_slow_last_step():
    fifth_began = threading.Event()

    def wait_for_fifth():
        assert fifth_began.wait(60)

    tasks = [lambda: wait_for_fifth, *[lambda: list] * 3, fifth_began.set]
    work_in_order(tasks, 2, ahead=3)


@pytest.mark.parametrize("is_in_last_step", [False, True])
def test_no_step_after_an_error_is_taken(is_in_last_step):
    finished = []

    def fail():
        raise KeyError

    tasks = [partial(partial, finished.append, number) for number in range(100)]
    tasks[50] = (lambda: fail) if is_in_last_step else fail
    with pytest.raises(KeyError):
        work_in_order(tasks, 4, ahead=16)
    assert finished == list(range(50))
