"""Choosing one Wikipedia dump, once, so that later reads never span two."""

from collections.abc import Mapping
from pathlib import Path

from ensue.corpora.wikipedia.releases import find_release, pin
from ensue.errors import EnsueError
from ensue.records.files import write_json


def find_dump(wanted: Mapping[str, str], record: Path) -> None:
    """`wanted` has an `address`; or a `language`, a `date` and a server's `url`."""
    try:
        address = wanted.get("address") or find_release(wanted["language"], wanted["date"], wanted["url"]).url
        write_json(record, {"source": pin(address)})
    except EnsueError as error:
        advice = "Give a local dump as the corpus's `path`, or mirror it with its index under wikipedia/."
        raise EnsueError(f"{error}\n{advice}") from error
