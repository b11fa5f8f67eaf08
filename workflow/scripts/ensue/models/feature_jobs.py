"""Encoding files of items into one file of features."""

import logging
from collections.abc import Mapping, Sequence
from importlib import import_module
from pathlib import Path
from typing import Any

from ensue.models import hardware
from ensue.models.features import write_features
from ensue.models.pairs import distinct_pairs
from ensue.records.items import read_items
from ensue.sources.checkpoints import checkpoint_folder

logger = logging.getLogger(__name__)


def encode_items(
    items: Sequence[Path], module: str, checkpoints: Sequence[Path], settings: Mapping[str, Any], output: Path
) -> None:
    """`module` names its encoder `ENCODER`: made from folders and settings, and called with pairs."""
    pairs = distinct_pairs(read_items(*items))
    encoder = import_module(module).ENCODER(list(map(checkpoint_folder, checkpoints)), settings)
    precision = hardware.choose_precision(settings["precision"])
    logger.info("Encoding %d pairs on %s in %s", len(pairs), hardware.device(), precision)
    write_features(output, pairs, encoder(pairs))
    logger.info("Done")
