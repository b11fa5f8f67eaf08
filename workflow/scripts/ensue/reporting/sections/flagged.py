"""The flagged items of each item audit, to filter and read."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import zip_longest
from pathlib import Path
from typing import Any

from ensue.datasets.gated.recognition import WITHHELD
from ensue.records.files import read_json, read_json_lines
from ensue.records.item_audits import KINDS, AuditedItem
from ensue.records.items import Item
from ensue.records.specs import ItemAuditFiles
from ensue.reporting.grids import Grid
from ensue.reporting.items.tables import kind_counts
from ensue.reporting.quoting import Quoting
from ensue.reporting.report.error_lists import CHARACTERS, as_script
from ensue.reporting.sections import Page, Section

# For all datasets together.
BYTES = 2_000_000


def section(page: Page) -> Section | None:
    audits = page.spec["item_audits"]
    if not audits:
        return None
    summaries = [{**audit, **read_json(Path(audit["summary"]))} for audit in audits]
    for each in summaries:
        each["writers"] = Grid(**each["writers"]) if each["writers"] else None
    limit = page.spec["listed_errors"]
    lists = [_listed(audit, page.quoting, limit, BYTES // len(audits)) for audit in audits if limit]
    lists = [each for each in lists if each["items"]]
    sentences = [f"Items of {each['name']}: {each['findings'][0]}" for each in summaries if not each["stale"]]
    return Section(
        "Flagged items", {"audits": summaries, "lists": as_script(lists) if lists else ""}, sentences
    )


def _listed(audit: ItemAuditFiles, quoting: Quoting, limit: int, budget: int) -> dict[str, Any]:
    flagged: list[AuditedItem] = [each for each in read_json_lines(Path(audit["items"])) if each["flags"]]
    gated = _gated_ids(flagged, audit, quoting)
    items = []
    for each in _in_turns(flagged):
        items.append(_shown(each, each["id"] in gated))
        budget -= len(as_script(items[-1]).encode())
        if len(items) >= limit or budget <= 0:
            break
    items.sort(key=lambda each: KINDS.index(each["flags"][0][0]))
    counts = kind_counts(flagged)
    kinds = [kind for kind in KINDS if counts[kind]]
    return {"name": audit["name"], "flagged": len(flagged), "kinds": kinds, "items": items}


def _gated_ids(flagged: Sequence[AuditedItem], audit: ItemAuditFiles, quoting: Quoting) -> set[str]:
    """The audit's own texts are checked too, as it may be stale, and has stories that are in no split."""
    items = [
        Item(
            each["id"],
            tuple(each["context"]),
            tuple(each["candidates"]),
            tuple(each["labels"]),
            each["id"],
            each["language"],
            following=tuple(each["following"]),
        )
        for each in flagged
    ]
    stored = (quoting.gated_ids(file) for file in audit["splits"] if Path(file).is_file())
    return quoting.gate.gated_ids(items).union(*stored)


def _in_turns(flagged: Sequence[AuditedItem]) -> Iterator[AuditedItem]:
    """The kinds take turns, so that many giveaways do not crowd out a few duplicates."""
    by_suspicion = sorted(flagged, key=lambda each: -(each["suspicion"] or 0))
    by_kind = [[each for each in by_suspicion if each["flags"][0]["kind"] == kind] for kind in KINDS]
    for turn in zip_longest(*by_kind):
        yield from filter(None, turn)


def _shown(item: AuditedItem, is_gated: bool) -> Mapping[str, Any]:
    """A flag's reason quotes the item, so a gated one has only the kind."""
    row = f"{Path(item['file']).name}, row {item['row']}" if item["file"] else ""
    context = " ".join([*item["context"], *(["_____", *item["following"]] if item["following"] else [])])
    if len(item["candidates"]) > 1:
        names = ["Right" if label else "Wrong" for label in item["labels"]]
    elif item["rating"] is not None:
        names = [f"Rated {item['rating']:g}"]
    else:
        names = ["Belongs" if item["labels"][0] else "Does not belong"]
    candidates = sorted(zip(names, map(_cut, item["candidates"]), strict=True))
    return {
        "place": " · ".join(filter(None, [item["id"], item["split"], item["writer"], row])),
        "writer": item["writer"],
        "language": item["language"],
        "flags": [[flag["kind"], flag["kind"] if is_gated else _cut(flag["text"])] for flag in item["flags"]],
        "context": WITHHELD if is_gated else _cut(context),
        "candidates": [] if is_gated else candidates,
    }


def _cut(text: str) -> str:
    return text if len(text) <= CHARACTERS else text[:CHARACTERS] + "…"
