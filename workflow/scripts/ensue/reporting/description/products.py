"""Finding the module that makes a planned table or figure."""

import logging
from collections.abc import Mapping
from importlib import import_module
from pathlib import Path
from typing import Any

logger = logging.getLogger(__name__)


def write_product(path: Path, layout: Mapping[str, Any]) -> None:
    """`layout` is what `ensue.studies.description` planned."""
    labels = [part["labels"] for part in layout["parts"].values()]
    for note in dict.fromkeys(each["note"] for each in labels if each["status"] == "missing"):
        logger.warning("%s has missing values. %s", path.name, note)
    import_module(layout["module"]).write(path, layout)
