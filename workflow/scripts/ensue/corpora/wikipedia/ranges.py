"""Parts of a file, on disk or on a server."""

import re
from pathlib import Path

from ensue.errors import EnsueError
from ensue.sources.client import Client, NotFoundError


class LocalRanges:
    def __init__(self, path: str) -> None:
        self.name = path
        try:
            self.size = Path(path).stat().st_size
            self._file = Path(path).open("rb")  # noqa: SIM115
        except OSError as error:
            raise EnsueError(f"Could not read {path}: {error.strerror}.") from error

    def read(self, start: int, stop: int) -> bytes:
        self._file.seek(start)
        data = self._file.read(stop - start)
        if len(data) < min(stop, self.size) - start:
            raise EnsueError(f"{self.name} changed while it was being read.")
        return data

    def close(self) -> None:
        self._file.close()


class RemoteRanges:
    def __init__(self, url: str, client: Client) -> None:
        self.name = url
        self._client = client
        self._version: tuple[int, str | None] | None = None
        self._request(0, 1)

    @property
    def size(self) -> int:
        return self._version[0] if self._version else 0

    def read(self, start: int, stop: int) -> bytes:
        return self._request(start, min(stop, self.size))

    def close(self) -> None:
        """The client that owns the connection closes it."""

    def _request(self, start: int, stop: int) -> bytes:
        try:
            response = self._client.get(self.name, (start, stop))
        except NotFoundError as error:
            raise NotFoundError(f"{error} Wikimedia deletes dumps after a few months.") from error
        except EnsueError as error:
            raise EnsueError(f"{error} You can download the dump and give its path.") from error
        sent = re.fullmatch(r"bytes (\d+)-\d+/(\d+)", response.headers.get("Content-Range", ""))
        if not sent or int(sent[1]) != start:
            raise EnsueError(f"{self.name}: the server sent other bytes than those asked for.")
        # Not the ETag, which differs between the machines behind one address.
        version = (int(sent[2]), response.headers.get("Last-Modified"))
        if self._version not in (None, version):
            raise EnsueError(f"{self.name} changed on the server while it was being read. Run again.")
        if len(response.content) != stop - start:
            raise EnsueError(f"{self.name}: the server sent other bytes than those asked for.")
        self._version = version
        return response.content


Ranges = LocalRanges | RemoteRanges


def is_url(source: str) -> bool:
    return source.startswith(("http://", "https://"))


def open_ranges(source: str, client: Client) -> Ranges:
    return RemoteRanges(source, client) if is_url(source) else LocalRanges(source)
