"""Timing several ways to do the same work, each in its own process, taking turns round by round."""

import multiprocessing
import resource
import sys
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from multiprocessing.connection import Connection
from statistics import median
from typing import Any

# A way calls this after each round, with the floating-point operations that the round took.
EndRound = Callable[[float], None]
Way = Callable[[EndRound], None]


@dataclass(frozen=True)
class Timing:
    seconds: float
    gflops: float
    peak_megabytes: float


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
        seconds, operations, peaks = zip(*counted, strict=True)
        timings[name] = Timing(median(seconds), sum(operations) / sum(seconds) / 1e9, max(peaks))
    return timings


def _work(way: Way, pipe: Connection, cpu_time: bool) -> None:
    clock = time.process_time if cpu_time else time.perf_counter

    def wait() -> float:
        try:
            pipe.recv()
        except EOFError:
            sys.exit()
        return clock()

    start = wait()

    def end_round(operations: float) -> None:
        nonlocal start
        if (torch := sys.modules.get("torch")) and torch.cuda.is_available():
            torch.cuda.synchronize()
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
        pipe.send((clock() - start, operations, peak / 1e6))
        start = wait()

    way(end_round)
