"""Choosing one Wikipedia dump, once, so that later reads never span two."""

from collections.abc import Mapping
from pathlib import Path

from ensue.corpora.wikipedia.releases import find_release, pin
from ensue.errors import EnsueError
from ensue.records.files import write_json


def find_dump(wanted: Mapping[str, str], mirror: Path | None, record: Path) -> None:
    """`wanted` has an `address`; or a `language`, a `date` and a server's `url`."""
    if "address" in wanted:
        write_json(record, {"source": pin(wanted["address"])})
        return
    date = "*" if wanted["date"] == "latest" else wanted["date"]
    name = f"wikipedia/{wanted['language'].replace('-', '_')}wiki-{date}-pages-articles-multistream.xml.bz2"
    if mirror and (copies := sorted(mirror.glob(name))):
        write_json(record, {"source": str(copies[-1].absolute())})
        return
    try:
        write_json(record, {"source": find_release(wanted["language"], wanted["date"], wanted["url"]).url})
    except EnsueError as error:
        raise EnsueError(
            f"{error}\nWithout a network, give a local dump as the corpus's `path`, or put {name} and its "
            "index in the folder that the `mirror` setting names. `make demo` runs on bundled data."
        ) from error
