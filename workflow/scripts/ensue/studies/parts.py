"""A part is the files behind some cells of a description, with the `labels` that those cells carry."""

from collections.abc import Mapping, Sequence
from typing import Any

from ensue.studies.catalogue import Catalogue

# Plain values, because Snakemake tracks no others among a rule's parameters.
Part = dict[str, Any]


def part(
    files: Mapping[str, str], method: str = "", departures: Sequence[str] = (), same_method: bool = True
) -> Part:
    status = "faithful" if same_method and not any(departures) else "substitute"
    setup = "; ".join(filter(None, [method, *departures])) or "released data"
    return {"files": dict(files), "labels": {"status": status, "setup": setup}}


def missing(note: str) -> Part:
    return {"files": {}, "labels": {"status": "missing", "note": note}}


def skipped(catalogue: Catalogue, *names: str) -> Part | None:
    name = next((name for name in names if name.lower() in catalogue.skip), None)
    return missing(f"Skipped: take {name} out of `skip`.") if name else None
