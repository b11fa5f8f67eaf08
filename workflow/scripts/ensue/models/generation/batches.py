"""Writing many texts in batches, each of which is kept as soon as it is done."""

import logging
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from tqdm import tqdm

from ensue.models import hardware
from ensue.models.generation.writer import Ids, Writer
from ensue.records.files import read_json, write_json

logger = logging.getLogger(__name__)

# Texts times beams.
BATCH_ROWS = 128


def write_all(
    writer: Writer, inputs: Sequence[Ids], decoding: Mapping[str, Any], progress: Path | None = None
) -> list[str]:
    """Without `max_tokens`, a text may be about three times as long as its input."""
    order = sorted(range(len(inputs)), key=lambda index: -len(inputs[index]))
    size = max(1, BATCH_ROWS // decoding["beams"])
    texts: dict[int, str] = {}
    found = 0
    for start in tqdm(range(0, len(order), size), "Writing", leave=False, disable=None):
        batch = order[start : start + size]
        # A retry may land on another kind of machine, where `precision: auto` means something else.
        file = progress and progress / f"{hardware.device().type}-{writer.precision}-{start}.json"
        if written := _kept(file):
            found += len(written)
        else:
            limits = {"max_tokens": 3 * len(inputs[batch[0]]) + 10, **decoding}
            written = writer.write([inputs[index] for index in batch], limits)
            if file:
                write_json(file, written)
        texts.update(zip(batch, written, strict=True))
    if found:
        logger.info("Resumed: %d of %d texts were written by an earlier attempt", found, len(inputs))
    return [texts[index] for index in range(len(inputs))]


def _kept(file: Path | None) -> list[str]:
    try:
        return list(read_json(file)) if file else []
    # A machine that loses power can keep a file's name without its contents.
    except (FileNotFoundError, ValueError):
        return []
