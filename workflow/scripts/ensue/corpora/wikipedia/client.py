"""Polite HTTP: one connection, a user agent, and waiting when the server asks for it."""

import logging
from time import sleep

import requests
from urllib3.exceptions import InvalidHeader
from urllib3.util import Retry

from ensue.errors import EnsueError

logger = logging.getLogger(__name__)

USER_AGENT = f"Ensue (research pipeline that samples Wikipedia dumps) {requests.utils.default_user_agent()}"
_PAUSES = (1, 2, 4, 8, 16, 32)
_LONGEST_PAUSE = 600
_TIMEOUT = (4, 60)
# A server that has never answered is more likely out of reach than busy.
_ATTEMPTS_AT_FIRST_CONTACT = 3
_BUSY = (429, 500, 502, 503, 504)


class NotFoundError(EnsueError):
    """The server has no such file."""


class Client:
    def __init__(self) -> None:
        self._session = requests.Session()
        self._has_answered = False
        self._session.headers.update({"User-Agent": USER_AGENT, "Accept-Encoding": "identity"})

    def get(self, url: str, span: tuple[int, int] | None = None) -> requests.Response:
        """Fetch a file, or the bytes from `span[0]` up to `span[1]`.

        The loop is not urllib3's, which does not try again when a connection breaks inside the body.
        """
        headers = {"Range": f"bytes={span[0]}-{span[1] - 1}"} if span else {}
        for attempt, pause in enumerate((*_PAUSES, None), 1):
            asked = 0.0
            try:
                with self._session.get(url, headers=headers, stream=True, timeout=_TIMEOUT) as response:
                    self._has_answered = True
                    if response.status_code not in _BUSY:
                        _check(url, response, 206 if span else 200)
                        _ = response.content  # Only now: a refused range would be the whole dump.
                        return response
                    fault, asked = f"HTTP {response.status_code} {response.reason}", _retry_after(response)
            except requests.RequestException as error:
                fault = str(error)
                if isinstance(error, ValueError):  # A malformed address will not get better.
                    break
            unreachable = not self._has_answered and attempt == _ATTEMPTS_AT_FIRST_CONTACT
            if pause is None or asked > _LONGEST_PAUSE or unreachable:
                break
            logger.warning("%s: %s. Trying again in %.0f s.", url, fault, max(pause, asked))
            sleep(max(pause, asked))
        raise EnsueError(
            f"Could not fetch {url}: {fault}. Try later, or download the dump and give its path."
        )

    def close(self) -> None:
        self._session.close()


def _check(url: str, response: requests.Response, expected: int) -> None:
    if response.status_code == 404:
        raise NotFoundError(f"{url} was not found (HTTP 404). Wikimedia deletes dumps after a few months.")
    if response.status_code == 200 != expected:
        if "html" in response.headers.get("Content-Type", ""):
            raise EnsueError(f"{url} gave an HTML page instead of the file.")
        raise EnsueError(f"{url}: the server ignores range requests. Download the dump and give its path.")
    if response.status_code != expected:
        raise EnsueError(f"Could not fetch {url}: HTTP {response.status_code} {response.reason}.")


def _retry_after(response: requests.Response) -> float:
    try:
        return Retry().parse_retry_after(response.headers.get("Retry-After", "0"))
    except InvalidHeader:
        return 0
