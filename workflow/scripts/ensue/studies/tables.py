"""From a study's description of a table to its cells, and the runs behind each."""

from collections.abc import Mapping, Sequence
from typing import Any

from ensue.corpora.languages import same_language
from ensue.studies.catalogue import Catalogue
from ensue.studies.datasets import Dataset
from ensue.studies.runs import Run


def plan_score_table(spec: Mapping[str, Any], catalogue: Catalogue) -> dict[str, Any]:
    """Return the layout that `ensue.reporting.score_tables` fills, and enter its runs in the catalogue."""
    cells = []
    for row, from_row in spec["rows"].items():
        for place, (column, from_column) in enumerate(spec["columns"].items()):
            if row in from_column.get("except", []):
                continue
            choice = {**spec["all"], **from_row, **from_column}
            for role, prefix in (("model", ""), ("baseline", "baseline_")):
                if role not in choice:
                    continue
                cell, predictions = _plan_cell(choice, role, catalogue)
                for metric in (prefix + name for name in spec["metrics"]):
                    paper = spec["paper"][metric][row][place] if "paper" in spec else None
                    labels = {"row": row, "column": column, "metric": metric, "paper": paper}
                    cells.append({"cell": {**labels, **cell}, "predictions": predictions})
    shape = {"rows": list(spec["rows"]), "columns": list(spec["columns"])}
    return {"title": spec["title"], "corner": spec["corner"], **shape, "cells": cells}


def plan_sample_table(spec: Mapping[str, Any], catalogue: Catalogue) -> dict[str, Any]:
    """Return the layout that `ensue.reporting.pair_samples` fills."""
    rows = []
    for from_row in spec["rows"]:
        choice = {**spec.get("all", {}), **from_row}
        dataset = catalogue.dataset(choice["corpus"], choice)
        note = _absence([choice["corpus"], choice["configuration"]], [(dataset, "test")], catalogue)
        status = "substitute" if dataset.departure else "faithful"
        found = {"status": status, "setup": dataset.departure or "the released test pairs"}
        rows.append(
            {
                "source": choice["corpus"],
                "position": "contiguous" if choice["label"] else choice["configuration"],
                "label": choice["label"],
                "file": None if note else dataset.file("test"),
                "cell": {"status": "missing", "note": note} if note else found,
            }
        )
    return {"title": spec["title"], "rows": rows}


def _plan_cell(
    choice: Mapping[str, Any], role: str, catalogue: Catalogue
) -> tuple[dict[str, str], list[str]]:
    model = catalogue.model(choice[role].format_map(choice), choice)
    paper_model = catalogue.paper_models.get(model.name)
    train_names = choice["train"] if model.reads_training_data("configuration" in choice) else []
    names = [name.format_map(choice) for name in [*train_names, choice["test"]]]
    *train, test = (catalogue.dataset(name, choice) for name in names)
    needed = [(dataset, split) for dataset in train for split in ("train", *dataset.splits_of("fit"))]
    needed.append((test, "test"))
    if note := _absence([*names, model.name, choice.get("configuration", "")], needed, catalogue):
        return {"status": "missing", "note": note}, []
    vectors = catalogue.vectors_for(test.language) if "vectors" in model.kind["needs"] else None
    if vectors and (other := next((d for d in train if not same_language(d.language, test.language)), None)):
        note = f"{model.name} cannot go from '{other.language}' to '{test.language}': their vectors differ."
        return {"status": "missing", "note": note}, []
    sources = [*train, test, vectors]
    departures = list(dict.fromkeys(source.departure for source in sources if source and source.departure))
    is_papers = model.is_same(paper_model) and not departures and not choice.get("own")
    cell = {
        "status": "faithful" if is_papers else "substitute",
        "setup": "; ".join([model.describe(paper_model), *departures]),
    }
    sampled = tuple(dataset.sampled(model.settings.get("train_items")) for dataset in train)
    runs = [Run(model, sampled, seed, vectors) for seed in model.seeds]
    return cell, [catalogue.enter(run, test, choice.get("keep_model", True)) for run in runs]


def _absence(names: Sequence[str], needed: Sequence[tuple[Dataset, str]], catalogue: Catalogue) -> str:
    """Say why a cell cannot be filled, if it cannot."""
    if note := next(filter(None, map(catalogue.why_left_out, names)), ""):
        return note
    return " ".join(dict.fromkeys(filter(None, (data.why_absent(split) for data, split in needed))))
