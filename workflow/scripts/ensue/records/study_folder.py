"""The folder for a job's side files: the working folder, or a temporary one in a direct call."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

_folder: ContextVar[Path] = ContextVar("study folder")


def in_study(path: str | Path) -> Path:
    return _folder.get(Path()) / path


@contextmanager
def study_in(folder: Path) -> Iterator[None]:
    """Unlike a change of the working folder, this does not reach the caller's other threads."""
    token = _folder.set(folder)
    try:
        yield
    finally:
        _folder.reset(token)
