"""Computing several batches at once on a CPU, each on one thread.

That is quicker than splitting every operation among the threads, which then wait for each other thousands of
times a second, and for Python in between. It also makes a batch's result the same on any number of threads.
"""

import math
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from typing import TypeVar

import torch
from threadpoolctl import ThreadpoolController

from ensue.models.kernels.allocator import keep_freed_memory

Batch = TypeVar("Batch")
Result = TypeVar("Result")

_this_thread = threading.local()


def side_by_side(work: Callable[[Batch], Result], batches: Iterable[Batch]) -> Iterator[tuple[Batch, Result]]:
    """Yield each batch with its result, in order. `work` runs in inference mode, on PyTorch's threads."""
    keep_freed_memory()
    threads = torch.get_num_threads()
    pool = ThreadPoolExecutor(threads, initializer=_start_worker)
    started: deque[tuple[Batch, Future[Result]]] = deque()
    with _libraries().limit(limits=1, user_api="blas"):
        try:
            for batch in batches:
                started.append((batch, pool.submit(torch.inference_mode()(work), batch)))
                # Results can be large, so only a few may wait to be taken.
                if len(started) >= 2 * threads:
                    oldest, future = started.popleft()
                    yield oldest, future.result()
            while started:
                oldest, future = started.popleft()
                yield oldest, future.result()
        finally:
            try:
                pool.shutdown(cancel_futures=True)
            finally:
                # The workers' setting has also become that of every thread that starts later. It is put back
                # even if a second Ctrl-C ends the wait for them.
                torch.set_num_threads(threads)


def is_worker() -> bool:
    """Whether this is a thread of `side_by_side`, in which NumPy starts no further threads either."""
    return getattr(_this_thread, "is_worker", False)


def even_share(total: int, most: int) -> int:
    """The size, up to `most`, of equal batches whose number is a multiple of the threads."""
    threads = torch.get_num_threads()
    batches = threads * max(1, math.ceil(total / (most * threads)))
    return max(1, math.ceil(total / batches))


def even_batches(lengths: Sequence[int], most: int) -> list[list[int]]:
    """Divide the indices of rows that need no padding, so that the threads finish at about the same time."""
    share = even_share(sum(lengths), most)
    batches: dict[int, list[int]] = {}
    tokens_before = 0
    for index, length in enumerate(lengths):
        middle = tokens_before + length // 2
        batches.setdefault(middle // share, []).append(index)
        tokens_before += length
    return list(batches.values())


def _start_worker() -> None:
    torch.set_num_threads(1)
    _this_thread.is_worker = True


@cache
def _libraries() -> ThreadpoolController:
    return ThreadpoolController()
