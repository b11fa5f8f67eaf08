import multiprocessing
import os
import signal
import time
from itertools import count, islice

import pytest

from ensue.corpora.wikipedia.workers import map_in_order
from ensue.errors import EnsueError


@pytest.fixture(autouse=True)
def deadline():
    """What goes wrong with workers is mostly a wait that never ends."""
    before = set(multiprocessing.active_children())

    def kill_workers():
        for worker in set(multiprocessing.active_children()) - before:
            worker.kill()

    def give_up(*_):
        kill_workers()
        pytest.fail("The test was still waiting for its workers.")

    handler = signal.signal(signal.SIGALRM, give_up)
    signal.alarm(10)
    yield
    signal.alarm(0)
    signal.signal(signal.SIGALRM, handler)
    kill_workers()


def test_keeps_the_order_and_reads_little_ahead():
    tasks = count()
    results = map_in_order(lambda n: time.sleep(0.02 * (n % 3 == 0)) or n * n, tasks, 2)
    assert list(islice(results, 10)) == [n * n for n in range(10)]
    results.close()
    assert next(tasks) <= 16


def test_closing_does_not_wait_for_a_running_task():
    before = set(multiprocessing.active_children())
    results = map_in_order(time.sleep, [0, 60, 60], 2)
    next(results)
    workers = set(multiprocessing.active_children()) - before
    results.close()
    assert [worker.is_alive() for worker in workers] == [False, False]


def test_a_dead_worker_is_an_error():
    with pytest.raises(EnsueError, match="worker died"):
        list(map_in_order(os._exit, [1], 2))


def test_a_worker_gets_one_thread_whatever_the_job_was_granted(monkeypatch):
    names = ["OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS"]
    for name in names:
        monkeypatch.setenv(name, "16")
    assert list(map_in_order(os.getenv, names, 2)) == ["1"] * 3
