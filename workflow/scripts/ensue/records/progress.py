"""Where a long job keeps its unfinished work.

This folder is not among the job's outputs, because Snakemake deletes those when the job fails.
"""

import os
import shutil
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ensue.errors import EnsueError
from ensue.records.digests import digest, file_digest
from ensue.records.study_folder import in_study

PROGRESS = Path("results/progress")
SAVING_SECONDS = 300


class SavingClock:
    """Says when a checkpoint is due. It goes by elapsed time, so a short job saves none."""

    def __init__(self) -> None:
        setting = os.getenv("ENSUE_CHECKPOINT_SECONDS") or SAVING_SECONDS
        try:
            self.seconds = float(setting)
        except ValueError:
            raise EnsueError(f"ENSUE_CHECKPOINT_SECONDS must be a number, not {setting!r}.") from None
        self.restart()

    def is_due(self) -> bool:
        return time.monotonic() - self.start >= self.seconds

    def restart(self) -> None:
        """Call this after saving, so that a slow disk still leaves time for work."""
        self.start = time.monotonic()


@contextmanager
def progress_folder(output: Path, inputs: Iterable[Path], identity: Any) -> Iterator[Path]:
    """Yield a folder that only a job with the same output, input bytes and `identity` finds again.

    `identity` holds the settings, seed and code digest. Write into the folder with `atomic`, so that
    no half-written file is ever seen. It is removed when the block ends without an error.
    """
    attempts = in_study(PROGRESS) / digest(str(output), 16)
    folder = attempts / digest([list(map(_content, inputs)), identity], 16)
    folder.mkdir(parents=True, exist_ok=True)
    for outdated in set(attempts.iterdir()) - {folder}:
        shutil.rmtree(outdated)
    for half_written in folder.glob(".*"):
        half_written.unlink()
    yield folder
    shutil.rmtree(attempts)


def _content(path: Path) -> list[str]:
    return list(map(file_digest, sorted(filter(Path.is_file, [path, *path.rglob("*")]))))
