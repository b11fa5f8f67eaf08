"""Audits kept under `results/audits/`, so that the audit tables and the report share one computation."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from ensue.records.digests import digest, file_digest
from ensue.records.files import read_json, write_json

FORMAT = 1


def remembered(path: Path, inputs: Iterable[str], identity: Any, compute: Callable[[], Any]) -> Any:
    """Return what `path` holds if it was made from the same bytes and `identity`. Otherwise make it anew."""
    key = digest([list(map(file_digest, inputs)), identity], 16)
    with suppress(FileNotFoundError, ValueError):
        if (stored := read_json(path)).get("key") == key:
            return stored
    write_json(path, {"format": FORMAT, "key": key, **compute()})
    return read_json(path)
