"""The user's configuration, and the files that ship with the workflow."""

import json
import os
import pickle
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

import yaml

from ensue.corpora.input_files import folder_files
from ensue.errors import EnsueError
from ensue.installation import ROOT
from ensue.records.jobs import Settings
from ensue.records.repeated_keys import LOADER, refuse_repeated_keys
from ensue.studies.settings.schema import conform
from ensue.studies.settings.types import Config

CONFIG_FILE = Path("config/config.yaml")
SCHEMA = "workflow/schemas/config.schema.yaml"


@dataclass(frozen=True)
class Bundle:
    """The folder that holds `config/`, `resources/` and `workflow/`."""

    root: Path

    def read(self, name: str) -> Any:
        return pickle.loads(_parsed((self.root / name).read_bytes()))

    def path(self, name: str) -> str:
        """Relative where possible, so that moving a checkout reruns nothing."""
        path = self.root / Path(name).expanduser()
        return str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)


@lru_cache(maxsize=32)
def _parsed(text: bytes) -> bytes:
    """Each plan reads the same files. They are kept pickled, so that every reader gets a copy of its own."""
    return pickle.dumps(yaml.load(text, LOADER))


def read_configuration(path: Path) -> dict[str, Any]:
    """Read a file as Snakemake does, but refuse a repeated key, and take one with no settings."""
    try:
        text = path.read_text("utf-8-sig")
        with suppress(ValueError):
            return _settings(json.loads(text), text.replace("\t", " "), path)
        if "__use_yte__" not in text:
            return _settings(yaml.load(text, LOADER), text, path)
        import yte  # Slow, as it loads NumPy.

        return _settings(yte.process_yaml(text, require_use_yte=True), text, path)
    except (OSError, ValueError, yaml.YAMLError) as error:
        raise EnsueError(f"Could not read {path}, which must be YAML or JSON in UTF-8: {error}") from error


def _settings(value: Any, text: str, path: Path) -> dict[str, Any]:
    refuse_repeated_keys(text, str(path))
    if not isinstance(value, dict | None):
        raise EnsueError(f"{path} must hold keys with their values, as in `preset: laptop`.")
    return value or {}


def check_given(files: Iterable[str | Path], typed: Iterable[str] = (), only_ours: bool = False) -> None:
    """Refuse repeated keys in the files and options that Snakemake has read. It kept only the last.

    With `only_ours`, the keys of a workflow that uses Ensue as a module are not checked.
    """
    keys = Bundle(ROOT).read(SCHEMA)["properties"] if only_ours else None
    for file in files:
        refuse_repeated_keys(Path(file).read_text("utf-8"), str(file), under=keys)
    for entry in typed:
        key, _, value = entry.partition("=")
        refuse_repeated_keys(f"{key}: {value}", "The command line", under=keys)


def merged(settings: Settings, changes: Settings) -> dict[str, Any]:
    """Merge nested settings in the way that Snakemake applies the command line to the file."""
    result = dict(settings)
    for key, value in changes.items():
        old = result.get(key)
        result[key] = merged(old, value) if isinstance(old, Mapping) and isinstance(value, Mapping) else value
    return result


def check_configuration(config: Settings, bundle: Bundle) -> Config:
    checked: Config = conform(config, bundle.read(SCHEMA))
    mirror = checked["mirror"] or os.environ.get("ENSUE_MIRROR")
    checked["mirror"] = Path(mirror).expanduser() if mirror else None
    if checked["mirror"] and not checked["mirror"].is_dir():
        raise EnsueError(f"The mirror {mirror} is not a folder. Check the `mirror` setting and ENSUE_MIRROR.")
    return checked


def user_files(path: str, key: str) -> list[str]:
    """Return a user's file, or every file in a folder, so that adding one is seen as a change."""
    root = Path(path).expanduser()
    if not root.exists():
        raise EnsueError(f"{key}: {path} does not exist.")
    files = list(folder_files(root)) if root.is_dir() else [root]
    if braced := [file for file in files if {"{", "}"} & set(str(file))]:
        raise EnsueError(f"{key}: Snakemake reads the braces in {braced[0]} as a wildcard. Rename it.")
    if not files:
        raise EnsueError(f"{key}: the folder {path} is empty.")
    return list(map(str, files))
