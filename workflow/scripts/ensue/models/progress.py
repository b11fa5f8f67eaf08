"""Work that outlives a failed job: its progress folder, and a backup of the model that it finished."""

import logging
import shutil
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from importlib.metadata import version
from pathlib import Path
from typing import Any

from ensue.records.digests import digest
from ensue.records.progress import PROGRESS, progress_folder
from ensue.sources.checkpoints import model_identity

logger = logging.getLogger(__name__)


def job_progress(
    output: Path, data: Sequence[Path], checkpoints: Sequence[Path], settings: Any, code: str | None
) -> AbstractContextManager[Path | None]:
    """Open a job's progress folder. Without `code` there is none, as outdated work would go unnoticed."""
    if code is None:
        return nullcontext()
    libraries = [version(name) for name in ("torch", "transformers", "tokenizers")]
    return progress_folder(output, data, [settings, code, libraries, list(map(model_identity, checkpoints))])


def keep_backup(model: Path, identity: str) -> None:
    """Copy a finished model, since Snakemake deletes it if a prediction in the same cluster job fails."""
    shutil.rmtree(_backups(model), ignore_errors=True)
    shutil.copytree(model, _backups(model) / "half-written").rename(_backups(model) / identity)


def restore_backup(model: Path, identity: str) -> bool:
    """Restore `model`, if an earlier attempt with the same data, settings and code finished it."""
    if not (backup := _backups(model) / identity).is_dir():
        return False
    shutil.copytree(backup, model, dirs_exist_ok=True, copy_function=shutil.copyfile)
    logger.info("Resuming with the model that an earlier attempt finished")
    return True


def delete_backup(model: Path, awaited: Sequence[str]) -> None:
    if all(Path(file).exists() for file in awaited):
        shutil.rmtree(_backups(model), ignore_errors=True)


def _backups(model: Path) -> Path:
    return PROGRESS / f"{digest(str(model), 16)}-finished"
