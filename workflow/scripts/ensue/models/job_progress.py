"""The progress folder of a job that runs a model."""

from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from importlib.metadata import version
from pathlib import Path
from typing import Any

from ensue.records.files import read_json
from ensue.records.progress import progress_folder
from ensue.sources.checkpoints import checkpoint_folder


def job_progress(
    output: Path, data: Sequence[Path], checkpoints: Sequence[Path], settings: Any, code: str | None
) -> AbstractContextManager[Path | None]:
    """Without a digest of its `code`, a job could not tell whose work it finds, so it keeps none."""
    if code is None:
        return nullcontext()
    libraries = [version(name) for name in ("torch", "transformers", "tokenizers")]
    return progress_folder(output, data, [settings, code, libraries, list(map(_weights, checkpoints))])


def _weights(record: Path) -> Any:
    """A user's folder has no revision, and reading a gigabyte to tell it apart would delay every job."""
    if revision := read_json(record).get("revision"):
        return revision
    files = sorted(filter(Path.is_file, checkpoint_folder(record).iterdir()))
    return [(file.name, file.stat().st_size, file.stat().st_mtime_ns) for file in files]
