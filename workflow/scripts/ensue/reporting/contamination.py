"""The test items that were found in other text. The CSV file lists them, and the others count them."""

import logging
import math
from collections.abc import Iterator, Sequence
from pathlib import Path

from ensue.records.cells import Cell
from ensue.records.contamination import Found, SearchRecord, read_searches
from ensue.records.jobs import Settings
from ensue.reporting.grids import Grid, Value
from ensue.reporting.table_files import write_table

logger = logging.getLogger(__name__)

HEADER = ("id", "corpus", "document", "share")
NAMED_ITEMS = 5
NOTES = [
    "An item is seen if one document holds most of its own text, whatever the case, punctuation and spacing.",
    "A translated or reworded item is not found.",
]


def write_contamination(path: Path, files: Sequence[Path], spec: Settings) -> None:
    searches = read_searches(files)
    tests = searches[0]["tests"].values()
    size = len({id for test in tests for id in test["ids"]})
    listed: list[list[Value]] = []
    counted: list[list[Value]] = []
    cells, notes = [], [*NOTES, f"{path.name} lists each item that is seen, with its document."]
    for search in searches:
        corpus, found = search["corpus"], _best_matches(search)
        # Rounding down keeps 1 for the items that are there whole.
        listed += ([id, corpus, each["document"], _down(each["share"])] for id, each in found.items())
        whole = sum(each["share"] == 1 for each in found.values())
        counted.append([corpus, f"{search['documents']:,}", _with_share(len(found), size), f"{whole:,}"])
        cells += [
            Cell(row=corpus, column=column, metric="count", value=count, n=size, **spec["labels"])
            for column, count in (("seen", len(found)), ("whole", whole))
        ]
        for gap in _gaps(search):
            notes.append(gap)
            logger.warning("%s", gap)
        if found:
            notes.append(_examples(corpus, list(found)))
            logger.warning(
                "%s holds %s of %s test items. %s lists them.", corpus, len(found), size, path.name
            )
    if too_short := len({id for test in tests for id in test["too_short"]}):
        notes.append(
            f"Items that are too short to be told from chance, and were not looked for: {too_short:,}."
        )
    title = spec["title"]
    readable = Grid(title, ["corpus", "documents", f"seen, of {size:,} items", "whole"], counted, notes)
    write_table(path, Grid(title, HEADER, listed), readable, cells)


def _best_matches(search: SearchRecord) -> dict[str, Found]:
    """The configurations of a corpus have the same ids, and each id is listed once."""
    best: dict[str, Found] = {}
    for test in search["tests"].values():
        for id, found in test["found"].items():
            if id not in best or found["share"] > best[id]["share"]:
                best[id] = found
    return best


def _examples(corpus: str, ids: Sequence[str]) -> str:
    rest = f" and {len(ids) - NAMED_ITEMS:,} more" if len(ids) > NAMED_ITEMS else ""
    return f"Seen in {corpus}: {', '.join(ids[:NAMED_ITEMS])}{rest}."


def _gaps(search: SearchRecord) -> Iterator[str]:
    """What the search may have missed."""
    if search["unread"]:
        kinds = ", ".join(f"{count:,} ({suffix})" for suffix, count in search["unread"].items())
        yield f"Files in {search['corpus']} that are not text, and were not searched: {kinds}."
    for page, count in search["in_code_page"].items():
        yield (
            f"Files in {search['corpus']} that are not all UTF-8, and were read as {page} there: {count:,}. "
            "If they have another code page, name it in the corpus's option encoding."
        )


def _down(share: float) -> float:
    return math.floor(share * 1000) / 1000


def _with_share(count: int, size: int) -> str:
    return f"{count:,} ({count / size:.1%})" if count else "0"
