"""The progress folder of a job that runs a model."""

from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from importlib.metadata import version
from pathlib import Path
from typing import Any

from ensue.records.progress import progress_folder
from ensue.sources.checkpoints import model_identity


def job_progress(
    output: Path, data: Sequence[Path], checkpoints: Sequence[Path], settings: Any, code: str | None
) -> AbstractContextManager[Path | None]:
    """Without a name for its `code`, a job could not tell whose work it finds, so it keeps none."""
    if code is None:
        return nullcontext()
    libraries = [version(name) for name in ("torch", "transformers", "tokenizers")]
    return progress_folder(output, data, [settings, code, libraries, list(map(model_identity, checkpoints))])
