"""Checksums as the manifest writes them: `sha256:HEX`, or `git:HEX` for a git blob's hash.

A file is always read whole. A large one is then known by its size, dates and inode until one of them changes.
"""

import hashlib
import logging
import os
import time
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from ensue.errors import EnsueError
from ensue.records.digests import digest
from ensue.records.files import read_json, write_json
from ensue.records.study_folder import in_study

logger = logging.getLogger(__name__)

CACHE = Path(".snakemake/ensue/checksums")
CACHED_BYTES, SLOW_BYTES = 1 << 20, 2 << 30
# Some file systems keep dates to a second or two, and would hide a second change within that time.
SETTLING_SECONDS = 2


def checksum(path: Path, algorithm: str = "sha256") -> str:
    stat = path.stat()
    if time.time() - stat.st_ctime < SETTLING_SECONDS:
        return _read(path, algorithm)
    # A program can set a file's modification date back, but not the date of its last change.
    state = f"{stat.st_size} {stat.st_mtime_ns} {stat.st_ctime_ns} {stat.st_ino}"
    return _remembered(path, algorithm, state, stat.st_size >= CACHED_BYTES)


def folder_checksum(folder: Path) -> str:
    """Hidden files are left out, since Snakemake and file managers write them."""
    names = (file.relative_to(folder) for file in folder.rglob("*") if file.is_file())
    shown = (name for name in names if not any(part.startswith(".") for part in name.parts))
    return f"sha256:{digest({name.as_posix(): checksum(folder / name) for name in shown}, 64)}"


def matches(path: Path, expected: str | None) -> bool:
    return expected is None or checksum(path, expected.partition(":")[0]) == expected


@lru_cache(maxsize=100_000)
def _remembered(path: Path, algorithm: str, state: str, is_large: bool) -> str:
    if not (is_large and in_study("results").is_dir()):
        return _read(path, algorithm)
    entry = in_study(CACHE) / f"{digest([str(path), algorithm], 16)}.json"
    with suppress(OSError, ValueError, KeyError, TypeError):
        return str(read_json(entry)[state])
    value = _read(path, algorithm)
    # A study may be read-only, or its disk full.
    with suppress(OSError, EnsueError):
        write_json(entry, {state: value})
    return value


def _read(path: Path, algorithm: str) -> str:
    with path.open("rb") as file:
        size = os.fstat(file.fileno()).st_size
        if size >= SLOW_BYTES:
            logger.warning("Reading %s (%.1f GB) once for its checksum.", path, size / 1e9)
        start = hashlib.sha1(b"blob %d\0" % size) if algorithm == "git" else hashlib.new(algorithm)
        return f"{algorithm}:{hashlib.file_digest(file, lambda: start).hexdigest()}"
