"""Pretrained models. The weights stay where they lie; a small record says which they are."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypedDict

from ensue.errors import EnsueError
from ensue.records.digests import digest
from ensue.records.files import read_json, write_json
from ensue.sources.checksums import checksum, matches

SMALL_FILES = ["*.json", "*.txt", "*.model", "*.jinja"]
# A repository often holds the same weights in several formats. The first one found is taken.
WEIGHTS = ["model*.safetensors", "pytorch_model*.bin"]
# What transformers reads beside the weights. A test compares this with the files that its tokenizers name.
LOADED_FILES = [
    *("*config.json", "*.index.json", "adapter_model.*", "chat_template.*"),
    *(
        "*tokenizer*",
        "*vocab*",
        "*tokens*.json",
        "merges.txt",
        "*.model",
        "*.spm",
        "*.tiktoken",
        "tekken.json",
    ),
    *("bpe.codes", "dict.txt", "byte_maps.json", "emoji.json", "normalizer.json", "word_*.json"),
]


class ModelRecord(TypedDict):
    name: str
    revision: str | None
    folder: str
    checksums: dict[str, str]


def fetch_checkpoint(name: str, pin: Mapping[str, Any], mirror: Path | None, record: Path) -> None:
    """Find `name` as a folder, in the mirror or on the Hub, and check it against the manifest's `pin`."""
    revision = None
    # A mirrored copy does not say which revision it is; only checksums can tell.
    can_check_copy = "checksums" in pin or "revision" not in pin
    if Path(name).expanduser().is_dir():
        folder = Path(name).expanduser()
    elif _is_path(name):
        raise EnsueError(f"There is no model folder {name}.")
    elif mirror and (mirror / "models" / name).is_dir() and can_check_copy:
        folder, revision = mirror / "models" / name, pin.get("revision")
    else:
        folder = _download(name, pin.get("revision"))
        revision = folder.name
    if file := _other_file(folder, pin.get("checksums", {})):
        expected = pin["checksums"][file]
        raise EnsueError(f"{folder / file} is absent or is not the pinned file ({expected}). Replace it.")
    checksums = pin.get("checksums") or (_weights(folder) if revision else model_files(folder))
    write_json(record, ModelRecord(name=name, revision=revision, folder=str(folder), checksums=checksums))


def checkpoint_folder(record: Path) -> Path:
    """Return a folder that holds the very files that `record` names."""
    known: ModelRecord = read_json(record)
    if folder := _find(record, known):
        is_in_hub_cache = folder.name == known["revision"]
        if not is_in_hub_cache and (file := _other_file(folder, known.get("checksums", {}))):
            raise EnsueError(
                f"{folder / file} has changed since it was recorded in {record}. "
                "Put it back, or ask for the table again."
            )
        return folder
    if known["revision"] is None:
        raise EnsueError(f"The model folder {known['name']} is gone. Put it back, or delete {record}.")
    # Users clear their cache, and results should outlive that.
    return _download(known["name"], known["revision"])


def model_files(folder: Path) -> dict[str, str]:
    """The checksums of a model's own files. Its README and a trainer's state are not among them."""
    others = {file for pattern in LOADED_FILES for file in folder.glob(pattern)}
    return {**_weights(folder), **_checksums(others)}


def model_identity(record: Path) -> str:
    """Which model a record stands for, wherever its files lie."""
    known: ModelRecord = read_json(record)
    if known["revision"]:
        return f"revision:{known['revision']}"
    folder = _find(record, known)
    return _identity(model_files(folder) if folder else known.get("checksums", {}))


def expected_identity(name: str, pin: Mapping[str, Any], mirror: Path | None) -> str | None:
    """What `model_identity` would give after a fetch, where that can be told without the network."""
    if "checksums" in pin:
        return f"revision:{pin['revision']}"
    folders = [Path(name).expanduser(), *([mirror / "models" / name] if mirror and not pin else [])]
    return next((_identity(model_files(folder)) for folder in folders if folder.is_dir()), None)


def is_outdated(record: Path, pin: Mapping[str, Any]) -> bool:
    """A folder that is gone has not changed: finished results stay, and only new work needs it back."""
    known: ModelRecord = read_json(record)
    if "checksums" in pin:
        return (known["revision"], known["checksums"]) != (pin["revision"], pin["checksums"])
    if known["revision"]:
        return Path(known["name"]).expanduser().is_dir()
    folder = _find(record, known)
    # Records of format 1 name only the weights.
    return folder is not None and known["checksums"] not in (model_files(folder), _weights(folder))


def has_newer_files(record: Path) -> bool:
    """Whether, say, a tokenizer was edited after `record`. Newer weights too would only show a copy."""
    known: ModelRecord = read_json(record)
    if known["revision"] or not (folder := _find(record, known)):
        return False
    newer = {name for name in model_files(folder) if (folder / name).stat().st_mtime > record.stat().st_mtime}
    return bool(newer) and newer.isdisjoint(known["checksums"])


def _find(record: Path, known: ModelRecord) -> Path | None:
    """Paths count from the study that holds the record, so that a copy never uses its original's model."""
    is_in_study = record.parent.parts[-2:] == ("resources", "models")
    study = record.parents[2] if is_in_study else Path()
    name, mirror = known["name"], os.getenv("ENSUE_MIRROR")
    places = [] if known["revision"] else [Path(name).expanduser()]
    if not _is_path(name):
        mirrored, recorded = [Path(mirror, "models", name)] if mirror else [], [Path(known["folder"])]
        places += recorded + mirrored if known["revision"] else mirrored + recorded
    return next(filter(Path.is_dir, (study / place for place in places)), None)


def _is_path(name: str) -> bool:
    return name.startswith((".", "/", "~"))


def _weights(folder: Path) -> dict[str, str]:
    return next(filter(None, (_checksums(set(folder.glob(pattern))) for pattern in WEIGHTS)), {})


def _checksums(files: set[Path]) -> dict[str, str]:
    return {file.name: checksum(file) for file in sorted(files) if file.is_file() and file.name[0] != "."}


def _identity(checksums: Mapping[str, str]) -> str:
    return f"sha256:{digest(checksums, 64)}"


def _other_file(folder: Path, checksums: Mapping[str, str]) -> str | None:
    files = checksums.items()
    return next((n for n, then in files if not (folder / n).is_file() or not matches(folder / n, then)), None)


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
