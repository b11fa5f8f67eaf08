"""Pretrained models. The weights stay in Hugging Face's cache; a small record says which they are."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ensue.errors import EnsueError
from ensue.records.files import read_json, write_json
from ensue.sources.checksums import checksum, matches

SMALL_FILES = ["*.json", "*.txt", "*.model"]
# A repository often holds the same weights in several formats. The first one found is taken.
WEIGHTS = ["model*.safetensors", "pytorch_model*.bin"]


def fetch_checkpoint(name: str, pin: Mapping[str, Any], mirror: Path | None, record: Path) -> None:
    """Find `name` as a folder, in the mirror or on the Hub, and check it against the manifest's `pin`."""
    revision = None
    # A mirrored copy does not say which revision it is; only checksums can tell.
    can_check_copy = "checksums" in pin or "revision" not in pin
    if Path(name).expanduser().is_dir():
        folder = Path(name).expanduser()
    elif name.startswith((".", "/", "~")):
        raise EnsueError(f"There is no model folder {name}.")
    elif mirror and (mirror / "models" / name).is_dir() and can_check_copy:
        folder, revision = mirror / "models" / name, pin.get("revision")
    else:
        folder = _download(name, pin.get("revision"))
        revision = folder.name
    for file, expected in pin.get("checksums", {}).items():
        if not (folder / file).is_file() or not matches(folder / file, expected):
            raise EnsueError(f"{folder / file} is absent or is not the pinned file ({expected}). Replace it.")
    weights = [file for pattern in WEIGHTS for file in sorted(folder.glob(pattern))]
    checksums = pin.get("checksums") or {file.name: checksum(file) for file in weights}
    write_json(
        record, {"name": name, "revision": revision, "folder": str(folder.absolute()), "checksums": checksums}
    )


def checkpoint_folder(record: Path) -> Path:
    checkpoint = read_json(record)
    folder = Path(checkpoint["folder"])
    if folder.is_dir():
        return folder
    mirror = os.getenv("ENSUE_MIRROR")
    if mirror and Path(mirror, "models", checkpoint["name"]).is_dir():
        return Path(mirror, "models", checkpoint["name"])
    if checkpoint["revision"] is None:
        raise EnsueError(f"The model folder {folder} is gone. Put it back, or delete {record}.")
    # Users clear their cache, and results should outlive that.
    return _download(checkpoint["name"], checkpoint["revision"])


def _download(name: str, revision: str | None) -> Path:
    from huggingface_hub import snapshot_download

    for weights in WEIGHTS:
        try:
            patterns = [*SMALL_FILES, weights]
            folder = snapshot_download(
                name, revision=revision, allow_patterns=patterns, ignore_patterns="*/*"
            )
        except Exception as error:  # The client's errors share no base class.
            raise EnsueError(
                f"Could not get the model {name}: {str(error).strip().splitlines()[0]}\n"
                f"Check the name, or put the model's files in models/{name} inside the folder that the "
                "`mirror` setting names, or leave the model out with `skip`."
            ) from error
        if any(Path(folder).glob(weights)):
            return Path(folder)
    raise EnsueError(f"The model {name} has no PyTorch weights.")
