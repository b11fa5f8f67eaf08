"""The checksums by which a job's inputs and outputs are compared with its record."""

from pathlib import Path

from ensue.sources.checkpoints import model_identity
from ensue.sources.checksums import checksum, folder_checksum


def is_model_record(name: str) -> bool:
    return name.startswith("resources/models/") and name.endswith(".json")


def is_trained_model(name: str) -> bool:
    return name.startswith("results/") and name.endswith("/model")


def content_of(name: str) -> str | None:
    """Return a file's checksum, or None if it is missing.

    An unreadable file raises no error here, since the job that reads it gives a better message.
    """
    path = Path(name)
    try:
        if is_model_record(name):
            return model_identity(path)
        return folder_checksum(path) if path.is_dir() else checksum(path)
    except FileNotFoundError:
        return None
    except (OSError, ValueError, KeyError):
        return "unreadable"
