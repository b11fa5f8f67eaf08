"""Whether an address still serves the file that was read from it, told without reading it all again."""

import hashlib
from concurrent.futures import Future
from contextlib import closing, suppress
from pathlib import Path
from threading import Thread
from urllib.parse import urlsplit

import requests
from urllib3.exceptions import HTTPError

from ensue.errors import EnsueError
from ensue.records.files import read_json, write_json
from ensue.sources.client import Client

# It lies beside a corpus's documents.
STATE_FILE = "served.json"
END_BYTES = 16 * 1024
PATIENCE_SECONDS = 4
# Files of these types end in a checksum of their content. That is better evidence than their date, which
# copying changes.
SELF_CHECKING = (".gz", ".tgz", ".bz2", ".xz", ".zip")

State = dict[str, str | None]

# A server that has not answered once is not waited for again.
_silent_servers: set[str] = set()


def served_state(url: str) -> State | None:
    """Return a file's size, date, and first and last bytes, or None if the server does not send the file."""
    server = urlsplit(url).netloc
    if server in _silent_servers:
        return None
    # This runs in a thread, since no time-out applies to a DNS lookup.
    answer: Future[State | None] = Future()
    Thread(target=lambda: answer.set_result(_ask(url)), daemon=True).start()
    try:
        return answer.result(PATIENCE_SECONDS)
    except TimeoutError:
        _silent_servers.add(server)
        return None


def note_state(state: State | None, folder: Path) -> None:
    if state:
        write_json(folder / STATE_FILE, state)
    else:
        (folder / STATE_FILE).unlink(missing_ok=True)


def serves_other_content(url: str, folder: Path) -> bool:
    """Whether the file has changed since it was read. If no state was noted then, note today's."""
    if (now := served_state(url)) is None:
        return False
    try:
        then: State = read_json(folder / STATE_FILE)
    except (FileNotFoundError, ValueError):
        # A study may be read-only.
        with suppress(OSError, EnsueError):
            note_state(now, folder)
        return False
    compared = ["size", "start", "end"]
    if not (then["end"] and now["end"] and urlsplit(url).path.endswith(SELF_CHECKING)):
        compared.append("date")
    return any(then[key] and now[key] and then[key] != now[key] for key in compared)


def _ask(url: str) -> State | None:
    try:
        with closing(Client(retries=False)) as client:
            with client.open(url, {"Range": f"bytes=0-{END_BYTES - 1}"}) as answer:
                # A network's login page is no corpus.
                if not answer.ok or "html" in answer.headers.get("Content-Type", ""):
                    return None
                start = _digest(answer)
            date = answer.headers.get("Last-Modified") or answer.headers.get("ETag")
            if answer.status_code == requests.codes.partial_content:
                size = answer.headers.get("Content-Range", "").rpartition("/")[2]
                end = _end(client, url, int(size)) if size.isdigit() else None
            else:
                size, end = answer.headers.get("Content-Length", ""), None
    except (OSError, HTTPError):
        return None
    return {"size": size if size.isdigit() else None, "date": date, "start": start, "end": end}


def _end(client: Client, url: str, size: int) -> str | None:
    with client.open(url, {"Range": f"bytes={max(0, size - END_BYTES)}-{size - 1}"}) as answer:
        return _digest(answer) if answer.status_code == requests.codes.partial_content else None


def _digest(answer: requests.Response) -> str:
    return hashlib.sha256(answer.raw.read(END_BYTES)).hexdigest()
