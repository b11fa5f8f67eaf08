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
        raise EnsueError(
            f"{error}\nWithout a network, give a local dump as the corpus's `path`, or put it with its index "
            "under wikipedia/ in the `mirror` folder. `make demo` runs on bundled data."
        ) from error
