"""The one place that decides whether a cell is faithful, a substitute or missing."""

from collections.abc import Iterable, Mapping, Sequence

from ensue.records.specs import CellSource, Labels


def cell_source(
    files: Mapping[str, str],
    method: str = "",
    deviations: Sequence[str] = (),
    same_method: bool = True,
    model: str = "",
) -> CellSource:
    """`deviations` say how the data differs from the paper's. `model` is what really runs."""
    setup = "; ".join(filter(None, [method, *deviations])) or "released data"
    is_faithful = same_method and not any(deviations)
    labels: Labels = {"status": "faithful" if is_faithful else "substitute", "setup": setup}
    if model:
        labels["model"] = model
    return {"files": dict(files), "labels": labels}


def missing(note: str) -> CellSource:
    return {"files": {}, "labels": {"status": "missing", "note": note}}


def missing_for(reasons: Iterable[str]) -> CellSource | None:
    note = " ".join(dict.fromkeys(filter(None, reasons)))
    return missing(note) if note else None


def files_of(sources: Iterable[CellSource]) -> list[str]:
    return list(dict.fromkeys(file for source in sources for file in source["files"].values()))
