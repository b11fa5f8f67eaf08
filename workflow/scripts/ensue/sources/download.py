"""Getting one pinned file, from the mirror or else from its address."""

import logging
import shutil
from pathlib import Path

from tqdm import tqdm

from ensue.errors import EnsueError
from ensue.records.files import atomic
from ensue.sources.checksums import checksum, matches
from ensue.sources.client import ChangedError, ResumingDownload
from ensue.sources.hub_datasets import fetch_split
from ensue.sources.manifest import SourceFile

logger = logging.getLogger(__name__)


def fetch_file(name: str, source: SourceFile, mirror: Path | None, target: Path) -> None:
    """`name` is the file's path in a mirror; `source` is its entry in the manifest."""
    if mirror and (mirror / name).is_file():
        if "hub" not in source:
            _verify(mirror / name, source["checksum"], str(mirror / name), "Replace it, or take it out.")
        copy_file(mirror / name, target)
        return
    if "hub" in source:
        fetch_split(name, source["hub"], source.get("hint", ""), target)
        return
    # Snakemake deletes a failed job's outputs but not this file, so the next call resumes it.
    partial = target.with_name(f".{target.name}.part")
    target.parent.mkdir(parents=True, exist_ok=True)
    try:
        with partial.open("ab") as file, ResumingDownload(source["url"], file.tell()) as download:
            download.read(0)  # Connects, which gives the length.
            left = download.answers[-1].raw.length_remaining
            with tqdm.wrapattr(download, "read", left, desc=name, mininterval=1) as shown:
                shutil.copyfileobj(shown, file)
        _verify(partial, source["checksum"], source["url"], "Try again; if it stays so, the source changed.")
    except ChangedError:
        partial.unlink()
        raise
    except EnsueError as error:
        searched = f" It is not in {mirror}." if mirror else ""
        place = f"In the folder that `mirror` or ENSUE_MIRROR names, this file is {name}.{searched}"
        raise EnsueError(f"{error}\n{place} {source.get('hint', '')}".strip()) from error
    except OSError as error:
        raise EnsueError(f"Could not write {partial}: {error.strerror}.") from error
    partial.replace(target)


def copy_file(source: Path, target: Path) -> None:
    with atomic(target) as scratch:
        shutil.copyfile(source, scratch)


def _verify(path: Path, expected: str | None, origin: str, advice: str) -> None:
    if expected is None:
        logger.warning("%s has no published checksum. This copy's is %s.", origin, checksum(path))
    elif not matches(path, expected):
        raise ChangedError(f"{origin} is not the pinned file: its checksum should be {expected}. {advice}")
