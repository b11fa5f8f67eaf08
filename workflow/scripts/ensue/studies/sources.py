"""Where each file of the manifest comes from in this call."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ensue.sources.checksums import checksum
from ensue.sources.manifest import DOWNLOADS, Places, find_supplied, source_files


class Sources:
    def __init__(self, manifest: Mapping[str, Any], config: Mapping[str, Any]) -> None:
        files = source_files(manifest)
        self.manifest = manifest
        self.mirror = config["mirror"]
        self.folder = Path(config["supplied"]).expanduser()
        self.downloads = {name: entry for name, entry in files.items() if "url" in entry}
        self.gated = {name: entry for name, entry in files.items() if "form" in entry}
        found = {name: find_supplied(name, self.folder, self.mirror) for name in self.gated}
        self.supplied = {name: path for name, path in found.items() if path}

    def path(self, name: str) -> str:
        return f"{DOWNLOADS}/{name}"

    def add(self, group: str, file: str) -> str:
        """Allow one more file from a group's address, such as another language's, and return its path."""
        entries = source_files(
            {"files": {group: {**self.manifest["files"][group], "checksums": {file: None}}}}
        )
        self.downloads = entries | self.downloads
        return self.path(f"{group}/{file}")

    def places(self, name: str = "") -> Places:
        return Places(self.mirror, self.downloads.get(name), self.supplied.get(name))

    def supplied_checksum(self, name: str) -> str:
        return checksum(self.supplied[name])

    def lacking(self, name: str) -> str:
        """Say what the user must do to get a gated file. A copy taken by an earlier call will do."""
        if name not in self.gated or name in self.supplied or Path(self.path(name)).exists():
            return ""
        return f"Ask for '{Path(name).name}' at {self.gated[name]['form']} and put it in {self.folder}."
