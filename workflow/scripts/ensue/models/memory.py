"""Working within a GPU's memory, by halving a batch that does not fit."""

import logging
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

import torch

from ensue.errors import EnsueError

logger = logging.getLogger(__name__)

Entry = TypeVar("Entry")
Result = TypeVar("Result")

ADVICE = "Use a GPU with more memory, a smaller model, or `precision: bf16`."


def within_memory(
    work: Callable[[list[Entry]], Result], batches: Iterable[list[Entry]]
) -> Iterator[tuple[list[Entry], Result]]:
    """Yield each batch with its result, in order. One that runs out of memory is yielded in halves."""
    for batch in batches:
        try:
            result = work(batch)
        except torch.OutOfMemoryError as error:
            if len(batch) == 1:
                raise no_room_for_one_text() from error
        else:
            yield batch, result
            continue
        # The failed attempt's tensors are freed only here, since the exception holds them inside the handler.
        logger.info("The GPU has no room for %d texts at once, so they are taken in halves.", len(batch))
        yield from within_memory(work, halves(batch))


def halves(batch: list[Entry]) -> list[list[Entry]]:
    middle = len(batch) // 2
    return [batch[:middle], batch[middle:]] if middle else [batch]


def no_room_for_one_text() -> EnsueError:
    return EnsueError(f"The GPU runs out of memory even on one text at a time. {ADVICE}")
