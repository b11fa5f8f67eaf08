"""Getting one pinned file, from the mirror or else from its address."""

import logging
import shutil
import time
from collections.abc import Mapping
from http import HTTPStatus
from pathlib import Path
from typing import Any

import requests
from tqdm import tqdm

from ensue.errors import EnsueError
from ensue.records.files import atomic
from ensue.sources.checksums import checksum, matches

logger = logging.getLogger(__name__)

# With these, a dead network is reported in well under a minute.
TIMEOUT_SECONDS = (4, 12)
PAUSES_SECONDS = (1, 3)
HEADERS = {"User-Agent": "Ensue (research pipeline)", "Accept-Encoding": "identity"}


def fetch_file(name: str, source: Mapping[str, Any], mirror: Path | None, target: Path) -> None:
    """`name` is the file's path in a mirror; `source` is its entry in the manifest."""
    if mirror and (mirror / name).is_file():
        _verify(mirror / name, source["checksum"], str(mirror / name), "Replace it, or take it out.")
        copy_file(mirror / name, target)
        return
    # Snakemake deletes a failed job's outputs but not this file, so the next call resumes it.
    partial = target.with_name(f".{target.name}.part")
    target.parent.mkdir(parents=True, exist_ok=True)
    try:
        _download(source["url"], partial, name)
    except requests.RequestException as error:
        searched = f"It is not in the mirror {mirror} either. " if mirror else ""
        raise EnsueError(
            f"Could not download {name} from {source['url']}: {_cause(error)}.\n{searched}"
            f"Without a network, put the file at {name} inside a folder, and name that folder in the "
            f"`mirror` setting or in ENSUE_MIRROR. {source.get('hint', '')}".strip()
            + "\n`make demo` runs on bundled data."
        ) from error
    except OSError as error:
        raise EnsueError(f"Could not write {partial}: {error.strerror}.") from error
    try:
        _verify(partial, source["checksum"], source["url"], "Try again; if it stays so, the source changed.")
    except EnsueError:
        partial.unlink()
        raise
    partial.replace(target)


def copy_file(source: Path, target: Path) -> None:
    with atomic(target) as scratch:
        shutil.copyfile(source, scratch)


def _verify(path: Path, expected: str | None, origin: str, advice: str) -> None:
    if expected is None:
        logger.warning("%s has no published checksum. This copy's is %s.", origin, checksum(path))
    elif not matches(path, expected):
        raise EnsueError(f"{origin} is not the pinned file: its checksum should be {expected}. {advice}")


def _download(url: str, partial: Path, name: str) -> None:
    failures = 0
    furthest = _size(partial)
    while True:
        try:
            return _append(url, partial, name)
        except requests.RequestException as error:
            # A long download may break many times; only attempts that get no further count.
            failures = 1 if _size(partial) > furthest else failures + 1
            furthest = max(furthest, _size(partial))
            if failures > len(PAUSES_SECONDS) or _is_final(error):
                raise
            logger.info("Retrying %s: %s", name, _cause(error))
            time.sleep(PAUSES_SECONDS[failures - 1])


def _append(url: str, partial: Path, name: str) -> None:
    have = _size(partial)
    headers = {**HEADERS, "Range": f"bytes={have}-"} if have else HEADERS
    with requests.get(url, headers=headers, stream=True, timeout=TIMEOUT_SECONDS) as response:
        if have and response.status_code == HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE:
            return
        response.raise_for_status()
        if response.status_code != HTTPStatus.PARTIAL_CONTENT:
            have = 0
        length = response.headers.get("Content-Length")
        total = have + int(length) if length else None
        bar = tqdm(desc=name, total=total, initial=have, unit="B", unit_scale=True, mininterval=1)
        with bar, partial.open("ab" if have else "wb") as file:
            for chunk in response.iter_content(1 << 16):
                bar.update(file.write(chunk))


def _size(path: Path) -> int:
    return path.stat().st_size if path.exists() else 0


def _is_final(error: requests.RequestException) -> bool:
    status = error.response.status_code if error.response is not None else 0
    return 400 <= status < 500 and status not in (HTTPStatus.REQUEST_TIMEOUT, HTTPStatus.TOO_MANY_REQUESTS)


def _cause(error: requests.RequestException) -> str:
    if error.response is not None:
        return f"the server answered {error.response.status_code} {error.response.reason}"
    return f"the connection failed ({type(error).__name__})"
