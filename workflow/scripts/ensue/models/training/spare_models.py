"""A copy of a finished model, kept until the predictions that share its cluster job are made.

When any member of a group fails, Snakemake deletes the outputs of all, and runs them all again.
"""

import logging
import shutil
from collections.abc import Sequence
from pathlib import Path

from ensue.records.digests import digest
from ensue.records.progress import PROGRESS

logger = logging.getLogger(__name__)


def keep_spare(model: Path, identity: str) -> None:
    shutil.rmtree(_spares(model), ignore_errors=True)
    shutil.copytree(model, _spares(model) / "half-written").rename(_spares(model) / identity)


def take_spare(model: Path, identity: str) -> bool:
    """Restore `model`, if an earlier attempt with the same data, settings and code finished it."""
    if not (spare := _spares(model) / identity).is_dir():
        return False
    shutil.copytree(spare, model, dirs_exist_ok=True, copy_function=shutil.copyfile)
    logger.info("Resuming with the model that an earlier attempt finished")
    return True


def drop_spare(model: Path, awaited: Sequence[str]) -> None:
    if all(Path(file).exists() for file in awaited):
        shutil.rmtree(_spares(model), ignore_errors=True)


def _spares(model: Path) -> Path:
    return PROGRESS / f"{digest(str(model), 16)}-finished"
