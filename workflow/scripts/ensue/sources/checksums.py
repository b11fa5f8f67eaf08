"""Checksums as the manifest writes them: `sha256:HEX`, or `git:HEX` for a git blob's hash."""

import hashlib
from pathlib import Path


def checksum(path: Path, algorithm: str = "sha256") -> str:
    start = hashlib.sha1(b"blob %d\0" % path.stat().st_size) if algorithm == "git" else hashlib.new(algorithm)
    with path.open("rb") as file:
        return f"{algorithm}:{hashlib.file_digest(file, lambda: start).hexdigest()}"


def matches(path: Path, expected: str | None) -> bool:
    return expected is None or checksum(path, expected.partition(":")[0]) == expected
