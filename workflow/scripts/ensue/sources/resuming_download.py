"""A download read as a stream, which goes on from where it was when the connection drops."""

import logging
import time
from collections.abc import Generator
from io import RawIOBase
from typing import Any

import requests

from ensue.errors import EnsueError

logger = logging.getLogger(__name__)

# Seconds before each new attempt. The list starts over whenever an attempt gets further.
WAITS: tuple[float, ...] = (1, 2, 5, 15, 30, 60)

_HEADERS = {"User-Agent": "ensue (research pipeline; python-requests)", "Accept-Encoding": "identity"}
_PASSING_STATUSES = {408, 429, 500, 502, 503, 504}
_LONGEST_WAIT = 600
_RETRIES_AT_FIRST_CONTACT = 2
_PROGRESS_BYTES = 10**9
_CHUNK = 1 << 16


class ResumingDownload(RawIOBase):
    def __init__(self, url: str) -> None:
        self._chunks = _chunks(url)
        self._unread = b""

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        chunk = self._unread or next(self._chunks, b"")
        size = min(len(buffer), len(chunk))
        buffer[:size], self._unread = chunk[:size], chunk[size:]
        return size

    def close(self) -> None:
        self._chunks.close()
        super().close()


def _chunks(url: str) -> Generator[bytes, None, None]:
    position, failures, first_version = 0, 0, None
    while True:
        asked_wait = ""
        headers = _HEADERS | ({"Range": f"bytes={position}-"} if position else {})
        try:
            with requests.get(url, headers=headers, stream=True, timeout=(4, 60)) as response:
                asked_wait = response.headers.get("Retry-After", "")
                if not response.ok and response.status_code not in _PASSING_STATUSES:
                    raise EnsueError(f"Could not download {url}: {response.status_code} {response.reason}.")
                response.raise_for_status()
                version = response.headers.get("ETag") or response.headers.get("Last-Modified")
                if position and version != first_version:
                    raise EnsueError(f"{url} changed on the server during the download. Run the job again.")
                first_version = version
                # A server that knows no ranges starts again from the first byte.
                at = position if response.status_code == requests.codes.partial_content else 0
                for chunk in response.iter_content(_CHUNK):
                    new, at = chunk[max(position - at, 0) :], at + len(chunk)
                    if new:
                        if at // _PROGRESS_BYTES > position // _PROGRESS_BYTES:
                            logger.info("Streamed %.0f GB of %s", at / 1e9, url)
                        position, failures = at, 0
                        yield new
                return
        except requests.RequestException as error:
            if not position and error.response is None and failures == _RETRIES_AT_FIRST_CONTACT:
                raise EnsueError(
                    f"Could not reach {url} ({type(error).__name__}). Without a network, give a copy as "
                    "the corpus's `path`, or put it in the `mirror` folder. `make demo` runs on bundled data."
                ) from error
            if failures == len(WAITS) or isinstance(error, ValueError):  # A ValueError is a bad address.
                raise EnsueError(
                    f"Could not download {url}: stopped at byte {position:,}: {error}"
                ) from error
            wait = min(int(asked_wait), _LONGEST_WAIT) if asked_wait.isdecimal() else WAITS[failures]
            logger.warning("%s stopped at byte %d. Trying again in %g s.", url, position, wait)
            failures += 1
            time.sleep(wait)
