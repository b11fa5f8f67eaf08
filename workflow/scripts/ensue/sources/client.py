"""The one HTTP client. It says who is asking, waits when told to, and resumes where a connection broke."""

import logging
import os
import string
from contextlib import suppress
from io import BytesIO, RawIOBase
from time import sleep
from typing import Any
from urllib.parse import quote, urlsplit

import requests
from urllib3 import BaseHTTPResponse, Retry
from urllib3.exceptions import HTTPError, InvalidHeader

from ensue.errors import EnsueError
from ensue.sources.connections import ConnectionSlot

logger = logging.getLogger(__name__)

USER_AGENT = f"Ensue (research pipeline) {requests.utils.default_user_agent()}"
# Seconds before each new attempt. The list starts over whenever an attempt gets further.
WAITS: tuple[float, ...] = (1, 2, 5, 15, 30, 60)
LONGEST_WAIT = 600
_OFFLINE = "Without a network, put a copy in the `mirror` folder. `make demo` runs on bundled data."
_FORBIDDEN = (
    "Some servers, such as Wikimedia's, refuse a program whose user they cannot reach. "
    "Make sure that the `contact` setting, or ENSUE_CONTACT, has your e-mail address."
)


class NotFoundError(EnsueError):
    """The server has no such file."""


class ChangedError(EnsueError):
    """What has arrived is not the file that is wanted, so it cannot be resumed."""


class _Retry(Retry):
    # GitHub also answers 403 to a client that should slow down.
    RETRY_AFTER_STATUS_CODES = Retry.RETRY_AFTER_STATUS_CODES | {403}

    def sleep(self, response: BaseHTTPResponse | None = None) -> None:
        """urllib3's `sleep` may wait silently for hours, and fails on a header that it cannot read."""
        wait = WAITS[len(self.history) - 1]
        if response is not None:
            with suppress(InvalidHeader, ValueError):
                wait = max(wait, self.get_retry_after(response) or 0)
            answer = f"The server answered HTTP {response.status} for {self.history[-1].url}"
            if wait > LONGEST_WAIT:
                raise EnsueError(f"{answer}, and asks to wait at least {wait // 60:.0f} minutes. Try later.")
            logger.warning("%s. Trying again in %.0f s.", answer, wait)
        sleep(wait)


class Client:
    """Keeps one connection, and waits if the server already has too many. Close it after use."""

    def __init__(self, retries: bool = True) -> None:
        # A header is one line of ASCII.
        contact = quote(os.fsencode(" ".join(os.getenv("ENSUE_CONTACT", "").split())), string.printable)
        agent = USER_AGENT.replace(")", f"; {contact})") if contact else USER_AGENT
        # An unanswered request is tried only a few times, so that a dead network is reported quickly.
        busy = {408, 429, *range(500, 600)}
        retry = _Retry(len(WAITS), connect=2, read=2, other=2, status_forcelist=busy, raise_on_status=False)
        self.has_answered = False
        self._slot: ConnectionSlot | None = None
        self.session = requests.Session()
        self.session.headers.update({"User-Agent": agent, "Accept-Encoding": "identity"})
        for scheme in ("http://", "https://"):
            self.session.mount(scheme, requests.adapters.HTTPAdapter(max_retries=retry if retries else 0))

    def open(self, url: str, headers: dict[str, str]) -> requests.Response:
        """Send a request, and leave its body to be read."""
        server = urlsplit(url).netloc
        if self._slot is None or self._slot.server != server:
            self.close()
            self._slot = ConnectionSlot(server)
        answer = self.session.get(url, headers=headers, stream=True, timeout=(4, 60))
        self.has_answered = True
        return answer

    def get(self, url: str, span: tuple[int, int] | None = None) -> requests.Response:
        """Fetch a file, or the bytes from `span[0]` up to `span[1]`."""
        start, stop = span or (0, None)
        with ResumingDownload(url, start, stop, self) as download:
            body = download.readall()
        download.answers[0].raw = BytesIO(body)
        return download.answers[0]

    def close(self) -> None:
        self.session.close()
        if self._slot:
            self._slot.release()
            self._slot = None


class ResumingDownload(RawIOBase):
    """A file on a server, read as a stream. urllib3 does not try again once a body has begun."""

    def __init__(
        self, url: str, start: int = 0, stop: int | None = None, client: Client | None = None
    ) -> None:
        self.answers: list[requests.Response] = []
        self._url, self._position, self._stop, self._client = url, start, stop, client or Client()
        self._owns_client = client is None
        self._body: BaseHTTPResponse | BytesIO | None = None

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        waits = iter(WAITS)
        while True:
            try:
                self._body = self._body or self._open()
                size = self._body.readinto(buffer)
                self._position += size
                if not self._stop and self._position % 10**9 < size:
                    logger.info("Read %.0f GB of %s", self._position / 1e9, self._url)
                return size
            except (requests.RequestException, HTTPError) as error:
                self._body, wait = None, next(waits, None)
                fault = f"Could not fetch {self._url}: the connection failed ({type(error).__name__})."
                if wait is None or not self._client.has_answered:
                    raise EnsueError(f"{fault} {_OFFLINE}") from error
                logger.warning("%s Trying again in %g s.", fault, wait)
                sleep(wait)

    def close(self) -> None:
        for answer in self.answers:
            answer.close()
        if self._owns_client:
            self._client.close()
        super().close()

    def _open(self) -> BaseHTTPResponse | BytesIO:
        url, start, stop = self._url, self._position, self._stop
        headers = {"Range": f"bytes={start}-{stop - 1 if stop else ''}"} if start or stop else {}
        answer = self._client.open(url, headers)
        self.answers.append(answer)
        if start and not stop and answer.status_code == requests.codes.range_not_satisfiable:
            return BytesIO()
        if not answer.ok:
            kind = NotFoundError if answer.status_code == requests.codes.not_found else EnsueError
            advice = f" {_FORBIDDEN}" if answer.status_code == requests.codes.forbidden else ""
            raise kind(f"Could not fetch {url}: HTTP {answer.status_code} {answer.reason}.{advice}")
        if len({each.headers.get("Last-Modified") or each.headers.get("ETag") for each in self.answers}) > 1:
            raise ChangedError(f"{url} changed on the server during the download. Run again.")
        if answer.status_code != requests.codes.partial_content:
            if stop:
                is_page = "html" in answer.headers.get("Content-Type", "")
                cause = "sent an HTML page instead" if is_page else "ignores range requests"
                raise EnsueError(f"Could not fetch part of {url}: the server {cause}.")
            while start and (skipped := answer.raw.read(min(start, 1 << 20))):
                start -= len(skipped)
        return answer.raw
