"""What a job's input or output is known by."""

from pathlib import Path

from ensue.sources.checkpoints import model_identity
from ensue.sources.checksums import checksum, folder_checksum


def is_model_record(name: str) -> bool:
    return name.startswith("resources/models/") and name.endswith(".json")


def is_trained_model(name: str) -> bool:
    return name.startswith("results/") and name.endswith("/model")


def content_of(name: str) -> str | None:
    """None says that it is not there. The job that needs an unreadable file says what is wrong with it."""
    path = Path(name)
    try:
        if is_model_record(name):
            return model_identity(path)
        return folder_checksum(path) if path.is_dir() else checksum(path)
    except FileNotFoundError:
        return None
    except (OSError, ValueError, KeyError):
        return "unreadable"
