"""From a study's description of a table to its cells, and the runs behind each."""

from collections.abc import Mapping
from typing import Any

from ensue.studies.catalogue import Catalogue
from ensue.studies.runs import PARTS, Run


def plan_score_table(spec: Mapping[str, Any], catalogue: Catalogue) -> dict[str, Any]:
    """Return the layout that `ensue.reporting.score_tables` fills, and enter its runs in the catalogue.

    A cell's model, training sets, test set and context come from the table, its row and its column.
    """
    cells = []
    for row, from_row in spec["rows"].items():
        figures = spec.get("paper", {}).get(row, [None] * len(spec["columns"]))
        for (column, from_column), paper in zip(spec["columns"].items(), figures, strict=True):
            if row not in from_column.get("except", []):
                cell, predictions = _plan_cell({**spec["all"], **from_row, **from_column}, catalogue)
                labels = {"row": row, "column": column, "metric": "accuracy", "paper": paper}
                cells.append({"cell": {**labels, **cell}, "predictions": predictions})
    shape = {"rows": list(spec["rows"]), "columns": list(spec["columns"])}
    return {"title": spec["title"], "corner": spec["corner"], **shape, "cells": cells}


def _plan_cell(choice: Mapping[str, Any], catalogue: Catalogue) -> tuple[dict[str, str], list[str]]:
    model, paper_model = catalogue.models[choice["model"]], catalogue.paper_models.get(choice["model"])
    train_names = choice["train"] if model.kind.get("trains") else []
    names = [*train_names, choice["test"]]
    if skipped := [name for name in [model.name, *names] if name in catalogue.skip]:
        return {"status": "missing", "note": f"Skipped: take {skipped[0]} out of `skip`."}, []
    *train, test = (catalogue.datasets[name].shortened(choice.get("context")) for name in names)
    needed = [(dataset, split) for dataset in train for split in PARTS["fit"]] + [(test, "test")]
    if lacking := [dataset.lacking[split] for dataset, split in needed if split in dataset.lacking]:
        return {"status": "missing", "note": " ".join(dict.fromkeys(lacking))}, []
    vectors = catalogue.vectors_for(test.language) if "vectors" in model.kind["needs"] else None
    sources = [*train, test, vectors]
    departures = list(dict.fromkeys(source.departure for source in sources if source and source.departure))
    cell = {
        "status": "faithful" if model.is_same(paper_model) and not departures else "substitute",
        "setup": "; ".join([model.describe(paper_model), *departures]),
    }
    return cell, [catalogue.enter(Run(model, tuple(train), seed, vectors), test) for seed in model.seeds]
