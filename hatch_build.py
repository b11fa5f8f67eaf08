"""Puts the workflow into the wheel, under `ensue/bundle/`. An editable install uses the checkout's."""

import runpy
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

BUNDLED = (
    "Snakefile",
    "config",
    "envs",
    "profiles",
    "resources/demo",
    "resources/english_split.csv",
    "rules",
    "workflow",
)
PACKAGE = "workflow/scripts/ensue"
# A file that is forced into the bundle would be missing from its own package.
PACKAGES = (PACKAGE, "workflow/scripts/snakemake_logger_plugin_ensue")


class Bundle(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self._scratch = tempfile.TemporaryDirectory()
        if version == "editable":
            return
        root, is_wheel = Path(self.root), self.target_name == "wheel"
        included, folder = build_data["force_include"], "ensue/bundle/" if is_wheel else ""
        if commit := runpy.run_path(str(root / PACKAGE / "installation.py"))["commit"]():
            stamp = Path(self._scratch.name, "COMMIT")
            stamp.write_text(commit)
            included[str(stamp)] = f"{folder}COMMIT"
        files = (file for name in BUNDLED for file in (root / name, *(root / name).rglob("*")))
        for file in filter(Path.is_file, files if is_wheel else []):
            is_packaged = any(file.is_relative_to(root / package) for package in PACKAGES)
            if not is_packaged and "__pycache__" not in file.parts:
                included[str(file)] = folder + file.relative_to(root).as_posix()

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self._scratch.cleanup()
