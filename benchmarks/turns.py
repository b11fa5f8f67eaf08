"""Timing several ways to do the same work, each in its own process, taking turns round by round."""

import multiprocessing
import resource
import sys
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from multiprocessing.connection import Connection
from statistics import median
from typing import Any, Protocol

import numpy as np

from ensue.models.kernels.allocator import allow_allocator_tuning


class EndRound(Protocol):
    """A way calls this after each round, with its floating-point operations and the numbers that it gave."""

    def __call__(self, operations: float, results: np.ndarray | None = None, /) -> None: ...


Way = Callable[[EndRound], None]


@dataclass(frozen=True)
class Timing:
    seconds: float
    gflops: float
    peak_megabytes: float
    results: np.ndarray | None = None


def take_turns(ways: Mapping[str, Way], rounds: int, cpu_time: bool = False) -> dict[str, Timing]:
    """Return each way's median round. A first round, which loads and warms up, is not counted."""
    context, pipes, processes = multiprocessing.get_context("spawn"), {}, []
    for name, way in ways.items():
        pipes[name], theirs = context.Pipe()
        processes.append(context.Process(target=_work, args=(way, theirs, cpu_time), daemon=True))
        processes[-1].start()
        theirs.close()
    reports: dict[str, list[Any]] = {name: [] for name in ways}
    try:
        for _ in range(1 + rounds):
            for name, pipe in pipes.items():
                pipe.send("go")
                reports[name].append(pipe.recv())
    except (EOFError, ConnectionError):
        raise SystemExit(f"The benchmark of '{name}' ended early.") from None
    finally:
        for pipe, process in zip(pipes.values(), processes, strict=True):
            pipe.close()
            process.join()
    timings = {}
    for name, (_, *counted) in reports.items():
        seconds, operations, peaks, results = zip(*counted, strict=True)
        joined = None if results[0] is None else np.concatenate(results)
        timings[name] = Timing(median(seconds), sum(operations) / sum(seconds) / 1e9, max(peaks), joined)
    return timings


def megabytes(usage: resource.struct_rusage) -> float:
    """A process's peak memory, which macOS counts in bytes and Linux in KiB."""
    return usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6


def _work(way: Way, pipe: Connection, cpu_time: bool) -> None:
    # The process stands for a job.
    allow_allocator_tuning()
    clock = time.process_time if cpu_time else time.perf_counter

    def wait() -> float:
        try:
            pipe.recv()
        except EOFError:
            sys.exit()
        return clock()

    start = wait()

    def end_round(operations: float, results: np.ndarray | None = None) -> None:
        nonlocal start
        if (torch := sys.modules.get("torch")) and torch.cuda.is_available():
            torch.cuda.synchronize()
        peak = megabytes(resource.getrusage(resource.RUSAGE_SELF))
        pipe.send((clock() - start, operations, peak, results))
        start = wait()

    way(end_round)
