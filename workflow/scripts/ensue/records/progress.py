"""Where a long job keeps unfinished work. Snakemake deletes a failed job's outputs, so this is none."""

import hashlib
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ensue.records.digests import digest

PROGRESS = Path("results/progress")


@contextmanager
def progress_folder(output: Path, inputs: Iterable[Path], identity: Any) -> Iterator[Path]:
    """Yield a folder that only a job with the same output, input bytes and `identity` finds again.

    `identity` holds the settings, seed and code digest. Write into the folder with `atomic`, so that
    no half-written file is ever seen. It is removed when the block ends without an error.
    """
    attempts = PROGRESS / digest(str(output), 16)
    folder = attempts / digest([list(map(_content, inputs)), identity], 16)
    folder.mkdir(parents=True, exist_ok=True)
    for outdated in set(attempts.iterdir()) - {folder}:
        shutil.rmtree(outdated)
    for half_written in folder.glob(".*"):
        half_written.unlink()
    yield folder
    shutil.rmtree(attempts)


def _content(path: Path) -> list[str]:
    contents = []
    for name in sorted(filter(Path.is_file, [path, *path.rglob("*")])):
        with name.open("rb") as file:
            contents.append(hashlib.file_digest(file, "sha256").hexdigest())
    return contents
