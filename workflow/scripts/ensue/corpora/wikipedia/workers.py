"""An ordered, lazy map over processes that can be stopped at any moment.

The standard pools do not serve: one hangs when a worker dies, the other cannot stop a running task.
"""

import multiprocessing
import os
import signal
import sys
import traceback
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import suppress
from multiprocessing.connection import Connection, wait
from typing import Any, TypeVar

from ensue.errors import EnsueError

Task = TypeVar("Task")
Result = TypeVar("Result")

_TASKS_AHEAD_PER_WORKER = 3


def map_in_order(
    function: Callable[[Task], Result], tasks: Iterable[Task], workers: int
) -> Generator[Result, None, None]:
    """Behave like `map`: an error, too, is raised only when its turn comes."""
    if workers <= 1:
        yield from map(function, tasks)
        return
    # A spawned process would run the calling Snakemake script again.
    context = multiprocessing.get_context("fork")
    pipes: list[Connection] = []
    processes = []
    try:
        for _ in range(workers):
            ours, theirs = context.Pipe()
            pipes.append(ours)
            process = context.Process(target=_serve, args=(function, theirs, pipes), daemon=True)
            process.start()
            processes.append(process)
            theirs.close()
        yield from _dispatch(iter(tasks), pipes)
    finally:
        for process in processes:
            process.terminate()
        for process in processes:
            process.join(1)
            process.kill()
            process.join()
        for pipe in pipes:
            pipe.close()


def _dispatch(tasks: Iterator[Any], pipes: list[Connection]) -> Iterator[Any]:
    idle = list(pipes)
    busy: dict[Connection, int] = {}
    done: dict[int, Any] = {}
    sent = given = 0
    more = True
    while more or given < sent:
        ready = wait(busy, timeout=0 if given in done else None) if busy else []
        for pipe in [pipe for pipe in busy if pipe in ready]:
            done[busy.pop(pipe)] = _exchange(pipe.recv)
            idle.append(pipe)
        while more and idle and sent - given < _TASKS_AHEAD_PER_WORKER * len(pipes):
            try:
                _exchange(idle[-1].send, next(tasks))
                busy[idle.pop()] = sent
            except StopIteration:
                more = False
                break
            except EnsueError as error:
                done[sent], more = error, False
            sent += 1
        if given in done:
            result = done.pop(given)
            given += 1
            if isinstance(result, Exception):
                raise result
            yield result


def _exchange(action: Callable[..., Any], *arguments: Any) -> Any:
    try:
        return action(*arguments)
    except (EOFError, OSError) as error:
        raise EnsueError("A worker died while reading the dump. It may have run out of memory.") from error


def _serve(function: Callable[[Any], Any], pipe: Connection, inherited: list[Connection]) -> None:
    # With these closed, the pipe ends when the parent does, however it dies.
    for other in inherited:
        other.close()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # Leaving by an exception lets a task stop the program that it started.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    # Stanza runs on PyTorch, whose threads would crowd the other workers and do not survive a fork.
    os.environ.update(OMP_NUM_THREADS="1", MKL_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
    if torch := sys.modules.get("torch"):
        torch.set_num_threads(1)
    with suppress(EOFError, OSError):
        while True:
            task = pipe.recv()
            try:
                result = function(task)
            except Exception as error:
                if not isinstance(error, EnsueError):
                    error.add_note(traceback.format_exc())
                result = error
            pipe.send(result)
