"""Encoding files of items into one file of features, chunk by chunk so that it can resume."""

import logging
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np
from tqdm import tqdm

from ensue.models import hardware
from ensue.models.features import Matrix, write_features
from ensue.models.job_progress import job_progress
from ensue.models.pairs import Pair, distinct_pairs
from ensue.records.files import atomic
from ensue.records.items import read_items
from ensue.records.progress import SavingClock
from ensue.sources.checkpoints import checkpoint_folder

logger = logging.getLogger(__name__)

CHUNK_PAIRS = 1024


def encode_items(
    items: Sequence[Path],
    module: str,
    checkpoints: Sequence[Path],
    settings: Mapping[str, Any],
    output: Path,
    code: str | None = None,
) -> None:
    """`module` names its encoder `ENCODER`: made from folders and settings, and called with pairs."""
    chunks = _chunks(distinct_pairs(read_items(*items)))
    pairs = [pair for chunk in chunks for pair in chunk]
    encoder = import_module(module).ENCODER(list(map(checkpoint_folder, checkpoints)), settings)
    precision = encoder.precision
    logger.info("Encoding %d pairs on %s in %s", len(pairs), hardware.device(), precision)
    with job_progress(output, items, checkpoints, [module, settings, precision], code) as progress:
        write_features(output, pairs, np.concatenate(_encode(encoder, chunks, progress)))
    logger.info("Done")


def _chunks(pairs: Sequence[Pair]) -> list[list[Pair]]:
    """Pairs with the same context stay together, as an encoder computes what they share once."""
    by_context = defaultdict(list)
    for pair in pairs:
        by_context[pair.context].append(pair)
    chunks: list[list[Pair]] = [[]]
    for group in by_context.values():
        if len(chunks[-1]) >= CHUNK_PAIRS:
            chunks.append([])
        chunks[-1] += group
    return chunks


def _encode(
    encoder: Callable[[Sequence[Pair]], Matrix], chunks: Sequence[Sequence[Pair]], progress: Path | None
) -> list[Matrix]:
    done = _saved_chunks(progress) if progress else []
    saved, clock = len(done), SavingClock()
    if done:
        logger.info("Resuming after %d pairs", sum(map(len, done)))
    for chunk in tqdm(chunks[saved:], "Encoding", unit="chunk", disable=None):
        done.append(encoder(chunk))
        if progress and len(done) < len(chunks) and clock.is_due():
            for number in range(saved, len(done)):
                with atomic(progress / f"{number}.npz") as scratch:
                    np.savez(scratch, vectors=done[number])
            logger.info("Saved a checkpoint after %d pairs", sum(map(len, done)))
            saved = len(done)
            clock.restart()
    return done


def _saved_chunks(progress: Path) -> list[Matrix]:
    done: list[Matrix] = []
    while (path := progress / f"{len(done)}.npz").exists():
        try:
            with path.open("rb") as file:
                done.append(np.load(file)["vectors"])
        except Exception as error:  # Which one depends on where the file is damaged.
            logger.warning("Encoding again from %s, which is damaged (%r).", path, error)
            break
    return done
