"""Checkpoints of unfinished work: a training's state, or the chunks that an inference job has done."""

import logging
import os
import zipfile
from collections.abc import Callable, Sequence
from itertools import takewhile
from pathlib import Path
from typing import Any, TypeVar

import torch
from tqdm import tqdm

from ensue.models import hardware
from ensue.records.files import atomic
from ensue.records.progress import SavingClock

logger = logging.getLogger(__name__)

Input = TypeVar("Input")
Result = TypeVar("Result", torch.Tensor, list[str])


def resumable_map(
    work: Callable[[list[Input]], Result],
    chunks: Sequence[list[Input]],
    precision: str,
    progress: Path | None,
) -> list[Result]:
    """Do `work` on each chunk that no earlier attempt has left in the folder `progress`."""
    files = [checkpoint_file(progress, precision, str(at)) for at in range(len(chunks))] if progress else []
    done = list(takewhile(lambda result: result is not None, map(last_checkpoint, files)))
    saved, clock, total = len(done), SavingClock(), sum(map(len, chunks))
    if done:
        logger.info("Resuming after %d of %d", sum(map(len, done)), total)
    for chunk in tqdm(chunks[saved:], unit="chunk", leave=False, disable=None):
        done.append(work(chunk))
        if files and len(done) < len(chunks) and clock.is_due():
            for number in range(saved, len(done)):
                save_checkpoint(files[number], done[number])
            logger.info("Saved a checkpoint after %d of %d", sum(map(len, done)), total)
            saved = len(done)
            clock.restart()
    return done


def checkpoint_file(progress: Path, precision: str, name: str = "training") -> Path:
    """A retry may land on another kind of machine, where `precision: auto` means something else."""
    return progress / f"{name}-{hardware.device().type}-{precision}.pt"


def last_checkpoint(file: Path) -> Any:
    """Return None if there is none, or if it is damaged."""
    try:
        return load_checkpoint(file) if file.exists() else None
    except Exception as error:  # Which one depends on where the file breaks off.
        logger.warning("Passing over the checkpoint %s, which is damaged (%r).", file, error)
        return None


def save_checkpoint(file: Path, state: Any) -> None:
    with atomic(file) as scratch, scratch.open("wb") as stream:
        torch.save(state, stream)
        # Without this, a node that loses power could keep the new name without the contents.
        stream.flush()
        os.fsync(stream.fileno())


def load_checkpoint(file: Path) -> Any:
    """PyTorch writes checksums, but loads damaged weights without a word."""
    with zipfile.ZipFile(file) as archive:
        if damaged := archive.testzip():
            raise zipfile.BadZipFile(damaged)
    return torch.load(file, "cpu", weights_only=True)
