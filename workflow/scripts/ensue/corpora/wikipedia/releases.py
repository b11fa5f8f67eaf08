"""Dated dumps on a server laid out like dumps.wikimedia.org."""

import re
from collections.abc import Mapping
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path

from ensue.corpora.wikipedia.multistream import index_beside
from ensue.errors import EnsueError
from ensue.records.files import write_json
from ensue.sources.client import Client, NotFoundError

WIKIMEDIA = "https://dumps.wikimedia.org"
_FILE = "pages-articles-multistream.xml.bz2"
_LATEST = re.compile(r"(?P<base>.+)/(?P<wiki>\w+)/latest/(?P=wiki)-latest-(?P<file>[^/]+)")


@dataclass(frozen=True, slots=True)
class Release:
    date: str
    url: str


def find_release(language: str, date: str = "latest", base_url: str = WIKIMEDIA) -> Release:
    """Return a Wikipedia's multistream dump of `date` (YYYYMMDD). Only `latest` needs the server.

    `language` is the wiki's own code, as in its address: `pt`, `simple`, `zh-yue`.
    """
    wiki, base_url = f"{language.lower().replace('-', '_')}wiki", base_url.rstrip("/")
    if date == "latest":
        return _newest(base_url, wiki, _FILE)
    if not re.fullmatch(r"\d{8}", str(date)):
        raise EnsueError(f"The date of a dump is `latest` or YYYYMMDD, not '{date}'.")
    return _release(base_url, wiki, str(date), _FILE)


def pin(url: str) -> str:
    """Replace `latest` in a dump's address by a date, so that no read spans two dumps."""
    latest = _LATEST.fullmatch(url)
    return _newest(latest["base"], latest["wiki"], latest["file"]).url if latest else url


def find_dump(wanted: Mapping[str, str], record: Path) -> None:
    """`wanted` has an `address`; or a `language`, a `date` and a server's `url`."""
    try:
        address = wanted.get("address") or find_release(wanted["language"], wanted["date"], wanted["url"]).url
        write_json(record, {"source": pin(address)})
    except EnsueError as error:
        advice = "Give a local dump as the corpus's `path`, or mirror it with its index under wikipedia/."
        raise EnsueError(f"{error}\n{advice}") from error


def date_of(dump: str) -> str | None:
    dated = re.search(r"-(\d{8})-[^/]*$", dump)
    return dated[1] if dated else None


def _release(base_url: str, wiki: str, date: str, file: str) -> Release:
    return Release(date, f"{base_url}/{wiki}/{date}/{wiki}-{date}-{file}")


def _newest(base_url: str, wiki: str, file: str) -> Release:
    folder = f"{base_url}/{wiki}/"
    with closing(Client()) as client:
        try:
            listing = client.get(folder).text
        except NotFoundError as error:
            raise EnsueError(f"{folder} was not found. Check the language code.") from error
        for date in sorted(set(re.findall(r'href="(?:[^"]*/)?(\d{8})/?"', listing)), reverse=True):
            release = _release(base_url, wiki, date, file)
            # A date's folder appears days before its files do.
            with suppress(NotFoundError):
                client.get(release.url, (0, 1))
                client.get(str(index_beside(release.url)), (0, 1))
                return release
    raise EnsueError(f"{folder} lists no finished multistream dump.")
