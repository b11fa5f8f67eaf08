"""Pretrained models. The weights stay where they lie; a small record says which they are."""

import json
import logging
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NotRequired, TypedDict

from ensue.errors import EnsueError
from ensue.records.digests import digest
from ensue.records.files import read_json, write_json
from ensue.sources.checksums import matches
from ensue.sources.model_folders import (
    ADAPTER_CONFIG,
    ADAPTER_WEIGHTS,
    LOADED_FILES,
    MODULES,
    WEIGHTS,
    base_of,
    embedder_files,
    loaded_files,
    model_files,
    module_folders,
    weight_checksums,
    weight_files,
)

logger = logging.getLogger(__name__)

DOWNLOADED_FILES = ["*.json", "*.txt", "*.jinja", *LOADED_FILES]
CONFIGURATION_FILES = ["config.json", "tokenizer_config.json", ADAPTER_CONFIG, MODULES, "*sentence_*.json"]
# The base folder of each opened adapter is kept in this variable, for a job's other processes to find.
BASES = "ENSUE_ADAPTER_BASES"


class ModelRecord(TypedDict):
    """`files` are those that came from the Hub. An adapter has the record of its `base`."""

    name: str
    revision: str | None
    folder: str
    checksums: dict[str, str]
    files: NotRequired[list[str]]
    base: NotRequired["ModelRecord"]


def fetch_checkpoint(name: str, pin: Mapping[str, Any], mirror: Path | None, record: Path) -> None:
    """Find `name` as a folder, in the mirror or on the Hub, and check it against the manifest's `pin`."""
    known = _fetch(name, pin, mirror)
    if base := _fetch_base(Path(known["folder"]), mirror):
        known["base"] = base
    write_json(record, known)


def checkpoint_folder(record: Path) -> Path:
    """Return a folder that holds the very files that `record` names."""
    known: ModelRecord = read_json(record)
    folder = _checked_folder(record, known)
    if "base" in known:
        base = _checked_folder(record, known["base"])
        os.environ[BASES] = json.dumps(_opened_bases() | {str(folder.absolute()): str(base.absolute())})
    return folder


def configuration_folder(
    name: str, revision: str | None, mirror: Path | None, with_layers: bool = False
) -> Path:
    """A folder that says what the model is. Of a model on the Hub, only the configuration is downloaded.

    `with_layers` adds the weights of a sentence embedder's steps after its pooling.
    """
    if folder := local_folder(name, revision_pin(revision), mirror):
        return folder
    if _is_path(name):
        raise EnsueError(f"There is no model folder {name}.")
    from huggingface_hub.utils.tqdm import disable_progress_bars

    try:
        with disable_progress_bars():
            folder = _snapshot(name, revision, CONFIGURATION_FILES)
            _download_modules(name, folder, ["config.json", *WEIGHTS] if with_layers else ["config.json"])
    except Exception as error:  # The client's errors share no base class.
        raise EnsueError(
            f"{name} is no folder, and no model that the Hub would give: {_first_line(error)}"
        ) from error
    return folder


def base_folder(folder: Path) -> Path | None:
    """An adapter's base: the recorded one if `checkpoint_folder` gave `folder`, or else the one it names."""
    if base_of(folder) is None:
        return None
    if recorded := _opened_bases().get(str(folder.absolute())):
        return Path(recorded)
    mirror = os.getenv("ENSUE_MIRROR")
    base = _fetch_base(folder, Path(mirror) if mirror else None)
    return Path(base["folder"]) if base else None


def model_identity(record: Path) -> str:
    """Which model a record stands for, wherever its files lie."""
    known: ModelRecord = read_json(record)
    own = _own_identity(record, known)
    return f"{own} on {_own_identity(record, known['base'])}" if "base" in known else own


def expected_identity(name: str, pin: Mapping[str, Any], mirror: Path | None) -> str | None:
    """What `model_identity` would give after a fetch, where that can be told without the network."""
    if "checksums" in pin:
        return f"revision:{pin['revision']}"
    if (folder := local_folder(name, pin, mirror)) is None:
        return None
    own = _identity(model_files(folder))
    if (base := base_of(folder)) is None:
        return own
    below = local_folder(base.name, revision_pin(base.revision), mirror)
    return f"{own} on {_identity(model_files(below))}" if below else None


def is_outdated(record: Path, pin: Mapping[str, Any]) -> bool:
    """Whether the model differs from its record.

    A folder that was deleted does not count as changed. Finished results stay, and only new work needs it
    back.
    """
    known: ModelRecord = read_json(record)
    if "checksums" in pin:
        return (known["revision"], known["checksums"]) != (pin["revision"], pin["checksums"])
    return _has_changed(record, known) or ("base" in known and _has_changed(record, known["base"]))


def lacks_base(record: Path) -> bool:
    """Whether this is the record of an adapter, written before bases were recorded."""
    known: ModelRecord = read_json(record)
    folder = recorded_folder(record, known)
    return "base" not in known and folder is not None and base_of(folder) is not None


def has_newer_files(record: Path) -> bool:
    """Whether files such as the tokenizer's were edited after `record` was written.

    If the weights are newer too, the folder was merely copied, which does not count.
    """
    known: ModelRecord = read_json(record)
    if known["revision"] or not (folder := recorded_folder(record, known)):
        return False
    newer = {
        name for name in _files_now(folder, known) if (folder / name).stat().st_mtime > record.stat().st_mtime
    }
    return bool(newer) and newer.isdisjoint(known["checksums"])


def local_folder(name: str, pin: Mapping[str, Any], mirror: Path | None) -> Path | None:
    """The user's own folder of this name, or else the mirror's."""
    if Path(name).expanduser().is_dir():
        return Path(name).expanduser()
    # A mirrored copy does not say which revision it is; only checksums can tell.
    can_check_copy = "checksums" in pin or "revision" not in pin
    if mirror and can_check_copy and not _is_path(name) and (mirror / "models" / name).is_dir():
        return mirror / "models" / name
    return None


def folder_at_hand(name: str, pin: Mapping[str, Any], mirror: Path | None) -> Path | None:
    """A copy that needs no download: a folder, the mirror's, or one in Hugging Face's cache."""
    if folder := local_folder(name, pin, mirror):
        return folder
    # Hugging Face's documented layout. Its client is not among what planning may import.
    home = os.getenv("HF_HOME") or Path(os.getenv("XDG_CACHE_HOME") or "~/.cache", "huggingface")
    cache = Path(os.getenv("HF_HUB_CACHE") or Path(home, "hub")).expanduser()
    snapshots = cache.glob(f"models--{name.replace('/', '--')}/snapshots/{pin.get('revision', '*')}")
    return next((each for each in snapshots if weight_files(each) or any(each.glob(ADAPTER_WEIGHTS))), None)


def recorded_folder(record: Path, known: ModelRecord) -> Path | None:
    """Return the model's folder. A relative path starts from the study that holds the record, so that a
    copied study never uses the model of its original.
    """
    is_in_study = record.parent.parts[-2:] == ("resources", "models")
    study = record.parents[2] if is_in_study else Path()
    name, mirror = known["name"], os.getenv("ENSUE_MIRROR")
    places = [] if known["revision"] else [Path(name).expanduser()]
    if not _is_path(name):
        mirrored, recorded = [Path(mirror, "models", name)] if mirror else [], [Path(known["folder"])]
        places += recorded + mirrored if known["revision"] else mirrored + recorded
    return next(filter(Path.is_dir, (study / place for place in places)), None)


def revision_pin(revision: str | None) -> dict[str, str]:
    return {"revision": revision} if revision else {}


def _fetch(name: str, pin: Mapping[str, Any], mirror: Path | None) -> ModelRecord:
    if folder := local_folder(name, pin, mirror):
        revision = None if folder == Path(name).expanduser() else pin.get("revision")
    elif _is_path(name):
        raise EnsueError(f"There is no model folder {name}.")
    else:
        folder = _download(name, pin.get("revision"))
        revision = folder.name
    if file := _other_file(folder, pin.get("checksums", {})):
        expected = pin["checksums"][file]
        raise EnsueError(f"{folder / file} is absent or is not the pinned file ({expected}). Replace it.")
    checksums = pin.get("checksums") or (weight_checksums(folder) if revision else model_files(folder))
    known = ModelRecord(name=name, revision=revision, folder=str(folder), checksums=checksums)
    if folder.name == revision:
        files = dict.fromkeys([*loaded_files(folder), *embedder_files(folder)])
        known["files"] = [file.relative_to(folder).as_posix() for file in files]
    return known


def _fetch_base(adapter: Path, mirror: Path | None) -> ModelRecord | None:
    if (base := base_of(adapter)) is None:
        return None
    fault = f"{adapter / ADAPTER_CONFIG} names the base model {base.name}."
    try:
        known = _fetch(base.name, revision_pin(base.revision), mirror)
    except EnsueError as error:
        raise EnsueError(f"{fault} {error}") from error
    if base_of(Path(known["folder"])):
        raise EnsueError(f"{fault} That is an adapter too. Merge it into its own base first.")
    return known


def _opened_bases() -> dict[str, str]:
    return dict(json.loads(os.getenv(BASES, "{}")))


def _checked_folder(record: Path, known: ModelRecord) -> Path:
    folder = recorded_folder(record, known)
    if folder is None and known["revision"] is None:
        raise EnsueError(f"The model folder {known['name']} is gone. Put it back, or delete {record}.")
    if folder is None:
        # Users clear their cache, and results should outlive that.
        return _download(known["name"], known["revision"])
    if folder.name == known["revision"]:
        return _completed(folder, known)
    if file := _other_file(folder, known.get("checksums", {})):
        raise EnsueError(
            f"{folder / file} has changed since it was recorded in {record}. "
            "Put it back, or ask for the table again."
        )
    return folder


def _completed(snapshot: Path, known: ModelRecord) -> Path:
    """Download any files that a cached model lacks.

    A record without `files` was written when some kinds of vocabulary were not downloaded, so its copy may be
    incomplete.
    """
    if "files" in known:
        is_whole = all((snapshot / file).is_file() for file in known["files"])
        return snapshot if is_whole else _download(known["name"], known["revision"])
    try:
        return _download(known["name"], known["revision"])
    except EnsueError:
        logger.warning(
            "The copy of %s may lack files, and the Hub cannot be reached. If it does not load, run "
            "`ensue run fetch` where there is a network.",
            known["name"],
        )
        return snapshot


def _own_identity(record: Path, known: ModelRecord) -> str:
    if known["revision"]:
        return f"revision:{known['revision']}"
    folder = recorded_folder(record, known)
    return _identity(_files_now(folder, known) if folder else known.get("checksums", {}))


def _has_changed(record: Path, known: ModelRecord) -> bool:
    if known["revision"]:
        return Path(known["name"]).expanduser().is_dir()
    folder = recorded_folder(record, known)
    # Records of format 1 name only the weights.
    return folder is not None and known["checksums"] not in (
        _files_now(folder, known),
        weight_checksums(folder),
    )


def _files_now(folder: Path, known: ModelRecord) -> dict[str, str]:
    """List an embedder's own files only if the record does, so that runs with older records stay current."""
    return model_files(folder, with_embedder=MODULES in known.get("checksums", {}))


def _is_path(name: str) -> bool:
    return name.startswith((".", "/", "~"))


def _identity(checksums: Mapping[str, str]) -> str:
    return f"sha256:{digest(checksums, 64)}"


def _other_file(folder: Path, checksums: Mapping[str, str]) -> str | None:
    files = checksums.items()
    return next((n for n, then in files if not (folder / n).is_file() or not matches(folder / n, then)), None)


def _download(name: str, revision: str | None) -> Path:
    for weights in WEIGHTS:
        try:
            folder = _snapshot(name, revision, [*DOWNLOADED_FILES, weights])
            _download_modules(name, folder, ["config.json", *WEIGHTS])
        except Exception as error:  # The client's errors share no base class.
            raise EnsueError(
                f"Could not get the model {name}: {_first_line(error)}\n"
                f"Check the name, or put the model's files in models/{name} inside the folder that the "
                "`mirror` setting names, or leave the model out with `skip`."
            ) from error
        if weight_files(folder):
            return folder
    if any(folder.glob(ADAPTER_WEIGHTS)):
        return folder
    raise EnsueError(f"The model {name} has no PyTorch weights.")


def _snapshot(name: str, revision: str | None, patterns: list[str]) -> Path:
    from huggingface_hub import snapshot_download

    ignored = ["*/*", "*.py"]
    return Path(snapshot_download(name, revision=revision, allow_patterns=patterns, ignore_patterns=ignored))


def _download_modules(name: str, snapshot: Path, files: list[str]) -> None:
    """A sentence embedder keeps its later steps in folders. Any other folder holds nothing that is loaded."""
    from huggingface_hub import snapshot_download

    if patterns := [f"{module}/{file}" for module in module_folders(snapshot) for file in files]:
        snapshot_download(name, revision=snapshot.name, allow_patterns=patterns)


def _first_line(error: Exception) -> str:
    return (str(error).strip() or repr(error)).splitlines()[0]
