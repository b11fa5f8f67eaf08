"""Where each file of the manifest comes from in this call."""

from collections.abc import Iterable, Iterator, Mapping
from copy import copy
from functools import partial
from pathlib import Path
from typing import Any

from ensue.records.jobs import Job, Settings
from ensue.sources.checksums import checksum
from ensue.sources.manifest import DOWNLOADS, SourceFile, find_supplied, source_files
from ensue.studies.settings.types import Config


class Sources:
    def __init__(self, manifest: Settings, config: Config) -> None:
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

    def with_files(self, group: str, files: Iterable[str]) -> "Sources":
        """A copy that also has these files from a group's address, such as other languages'."""
        more = copy(self)
        entries = {group: {**self.manifest["files"][group], "checksums": dict.fromkeys(files)}}
        more.downloads = source_files({"files": entries}) | self.downloads
        return more

    def with_hub_files(self, files: Mapping[str, SourceFile]) -> "Sources":
        more = copy(self)
        more.downloads = {**self.downloads, **files}
        return more

    def is_within_reach(self, name: str) -> bool:
        """Whether a stand-in can be had. With a mirror there may be no network, so it must be at hand."""
        return not self.mirror or (self.mirror / name).exists() or Path(self.path(name)).exists()

    def jobs(self) -> Iterator[Job]:
        for name, entry in self.downloads.items():
            pinned = {"checksum": entry["checksum"]}
            mirrored = None if entry["checksum"] else partial(self._mirrored_checksum, name)
            yield self._job(
                "download", name, settings=pinned, late_settings=mirrored, access={"entry": entry}
            )
        for name, path in self.supplied.items():
            settings = partial(lambda name: {"checksum": self.supplied_checksum(name)}, name)
            yield self._job("take_supplied", name, late_settings=settings, access={"supplied": path})

    def _job(self, stage: str, name: str, **details: Any) -> Job:
        return Job(stage, {"file": name}, {}, [self.path(name)], **details)

    def _mirrored_checksum(self, name: str) -> Settings:
        """A file that the manifest does not pin must equal the mirror's copy, if there is one."""
        if self.mirror and (self.mirror / name).is_file():
            return {"checksum": checksum(self.mirror / name)}
        return {}

    def supplied_checksum(self, name: str) -> str:
        return checksum(self.supplied[name])

    def lacking(self, name: str) -> str:
        """Say what the user must do to get a gated file. A copy taken by an earlier call will do."""
        if name not in self.gated or name in self.supplied or Path(self.path(name)).exists():
            return ""
        return f"Ask for '{Path(name).name}' at {self.gated[name]['form']} and put it in {self.folder}."
