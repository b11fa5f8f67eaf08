"""The user's configuration, and the files that ship with the workflow."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from ensue.corpora.input_files import folder_files
from ensue.errors import EnsueError
from ensue.studies.schema import conform


@dataclass(frozen=True)
class Bundle:
    """The folder that holds `config/`, `resources/` and `workflow/`."""

    root: Path

    def read(self, name: str) -> Any:
        return yaml.load((self.root / name).read_bytes(), getattr(yaml, "CSafeLoader", yaml.SafeLoader))

    def path(self, name: str) -> str:
        """Relative where possible, so that moving a checkout reruns nothing."""
        path = self.root / name
        return str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)


def check_configuration(config: Mapping[str, Any], bundle: Bundle) -> dict[str, Any]:
    checked: dict[str, Any] = conform(config, bundle.read("workflow/schemas/config.schema.yaml"))
    mirror = checked["mirror"] or os.environ.get("ENSUE_MIRROR")
    checked["mirror"] = Path(mirror).expanduser() if mirror else None
    if mirror and not checked["mirror"].is_dir():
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
