"""The manifest of every download, and the search for files that users must bring."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, NotRequired, TypedDict, cast
from urllib.parse import quote

DOWNLOADS = "resources/downloads"


class HubSplit(TypedDict):
    dataset: str
    split: str
    subset: NotRequired[str]
    revision: NotRequired[str]


class SourceFile(TypedDict):
    """A file has a `url`, or a `form` to fill in, or is a split of a dataset on the `hub`."""

    checksum: str | None
    url: NotRequired[str]
    form: NotRequired[str]
    hint: NotRequired[str]
    hub: NotRequired[HubSplit]


def source_files(manifest: Mapping[str, Any]) -> dict[str, SourceFile]:
    """Return each file's entry by its path in a mirror."""
    files = {}
    for folder, group in manifest["files"].items():
        for path, checksum in group["checksums"].items():
            entry = {key: value for key, value in group.items() if key != "checksums"}
            if "url" in entry:
                entry["url"] += quote(path)
            files[f"{folder}/{path}"] = cast(SourceFile, {**entry, "checksum": checksum})
    return files


def hub_file(split: HubSplit) -> str:
    """Return the path in a mirror of a split from the Hub."""
    name = "@".join(filter(None, [split["split"], split.get("revision")]))
    parts = (quote(part, safe="+@") for part in (split.get("subset", "default"), f"{name}.parquet"))
    return "/".join(["datasets", split["dataset"], *parts])


def find_supplied(name: str, supplied: Path, mirror: Path | None) -> Path | None:
    """Look for a gated file under its official name, loose or in its source's subfolder."""
    folders = [supplied, mirror] if mirror else [supplied]
    places = (folder / path for folder in folders for path in (Path(name).name, name))
    return next(filter(Path.is_file, places), None)
