"""Encoding files of items into one file of features, chunk by chunk so that it can resume."""

import logging
from collections import defaultdict
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from typing import Any

import torch

from ensue.models import hardware
from ensue.models.along_text import as_steps
from ensue.models.features import write_features
from ensue.models.language.shots import right_texts
from ensue.models.pairs import Pair, distinct_pairs
from ensue.models.progress import job_progress
from ensue.models.training.checkpoints import resumable_map
from ensue.models.truncation import counting_cuts
from ensue.records.digests import digest
from ensue.records.items import read_items
from ensue.records.jobs import Settings
from ensue.sources.checkpoints import checkpoint_folder

logger = logging.getLogger(__name__)

CHUNK_PAIRS = 1024


def encode_items(
    items: Sequence[Path],
    module: str,
    checkpoints: Sequence[Path],
    settings: Settings,
    output: Path,
    code: str | None = None,
    train: Sequence[Path] = (),
    seed: int = 0,
    loaded: dict[str, Any] | None = None,
) -> None:
    """`module` names its encoder `ENCODER`: made from folders and settings, and called with pairs.

    One that has `shots` is given them too, drawn from `train` by the `seed`. One that may read a pair only
    in part has a method `cut_pairs`. Only one that `reads_texts` is given a whole text as a pair.
    The encoder is left in `loaded`, for the next call with the same model.
    """
    shots = [right_texts(read_items(*train), settings["shots"], seed)] if train else []
    loaded = {} if loaded is None else loaded
    key = digest([module, list(map(str, checkpoints)), settings, list(map(str, train)), seed], 32)
    if key not in loaded:
        loaded.clear()
        folders = list(map(checkpoint_folder, checkpoints))
        loaded[key] = import_module(module).ENCODER(folders, settings, *shots)
    encoder = loaded[key]
    read = read_items(*items)
    chunks = _chunks(distinct_pairs(read if getattr(encoder, "reads_texts", False) else as_steps(read)))
    pairs = [pair for chunk in chunks for pair in chunk]
    precision = encoder.precision
    logger.info("Encoding %d pairs on %s in %s", len(pairs), hardware.device(), precision)
    identity = [module, settings, precision]
    with job_progress(output, [*items, *train], checkpoints, identity, code) as progress, counting_cuts():
        # This comes first, so that shots which do not fit are refused before the long work.
        cut = set[Pair]()
        if hasattr(encoder, "cut_pairs"):
            cut.update(*map(encoder.cut_pairs, chunks))
        vectors = resumable_map(lambda chunk: torch.from_numpy(encoder(chunk)), chunks, precision, progress)
        write_features(output, pairs, torch.cat(vectors).numpy(), cut)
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
