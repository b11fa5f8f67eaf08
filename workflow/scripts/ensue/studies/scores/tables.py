"""From a study's description of a table to its cells, and the runs behind each."""

from collections.abc import Iterator, Sequence

from ensue.corpora.languages import same_language
from ensue.errors import EnsueError
from ensue.records.jobs import CELLS
from ensue.records.layouts import CellSource, PlannedCell, SampleRow, SampleTable, ScoredCell, ScoreTable
from ensue.studies.catalogue import Catalogue
from ensue.studies.cell_sources import cell_source, missing, missing_for
from ensue.studies.data.datasets import Dataset
from ensue.studies.requests import Request, Scoring, joined, product
from ensue.studies.runs import Run
from ensue.studies.scores.own_tables import own_tables
from ensue.studies.settings.schema import check_known
from ensue.studies.settings.types import Choice, SampleSpec, TableSpec, Task


class ScoreTables:
    """The tables of scores and of samples, and the figures drawn from them. `layouts` has the first."""

    def __init__(self, catalogue: Catalogue) -> None:
        studies = catalogue.files.studies.items()
        specs = {f"{name}/{key}": spec for name, study in studies for key, spec in study["tables"].items()}
        samples = {f"{name}/{key}": spec for name, study in studies for key, spec in study["samples"].items()}
        self.figures = {
            f"{name}/{key}": spec for name, study in studies for key, spec in study["figures"].items()
        }
        self.samples = {name: plan_sample_table(spec, catalogue) for name, spec in samples.items()}
        planned = {
            name: _table(name, spec, catalogue) for name, spec in [*specs.items(), *own_tables(catalogue)]
        }
        self.layouts = {name: layout for name, (layout, _) in planned.items()}
        scorings = tuple(scoring for _, scorings in planned.values() for scoring in scorings)
        self.request = joined([Request(scorings=scorings), *self._products(catalogue.config["preset"])])

    def _products(self, preset: str) -> Iterator[Request]:
        for name, sample in self.samples.items():
            files = [row["file"] for row in sample["rows"] if row["file"]]
            yield product(preset, name, "sample_table", files, {"layout": sample})
        for name, layout in self.layouts.items():
            files = [file for cell in layout["cells"] for file in cell["predictions"]]
            yield product(preset, name, "score_table", files, {"layout": layout})
        for name, spec in self.figures.items():
            check_known(name, "table", spec["tables"].values(), self.layouts)
            files = [f"results/{preset}/{table}{CELLS}" for table in spec["tables"].values()]
            yield product(preset, name, "score_figure", files, {"spec": spec}, is_figure=True)


def _table(name: str, spec: TableSpec, catalogue: Catalogue) -> tuple[ScoreTable, list[Scoring]]:
    cells: list[ScoredCell] = []
    scorings = []
    for row, from_row in spec["rows"].items():
        for place, (column, from_column) in enumerate(spec["columns"].items()):
            if row in from_column.get("except", []):
                continue
            choice = spec["all"] | from_row | from_column
            choices = {"": choice} | (
                {"baseline_": choice | {"model": choice["baseline"]}} if "baseline" in choice else {}
            )
            for prefix, each in choices.items():
                source, needed = plan_cell(
                    f"{name}, {row} / {column}", each, spec["task"], catalogue, "paper" in spec
                )
                scorings += needed
                predictions = [scoring.run.predictions(scoring.test) for scoring in needed]
                for metric in (prefix + name for name in spec["metrics"]):
                    figures = spec.get("paper", {}).get(metric, {}).get(row, [])
                    paper = figures[place] if place < len(figures) else None
                    cell: PlannedCell = {
                        "row": row,
                        "column": column,
                        "metric": metric,
                        "paper": paper,
                        **source["labels"],
                    }
                    cells.append({"cell": cell, "predictions": predictions})
    rows, columns = list(spec["rows"]), list(spec["columns"])
    return {
        "title": spec["title"],
        "corner": spec["corner"],
        "rows": rows,
        "columns": columns,
        "cells": cells,
    }, scorings


def plan_sample_table(spec: SampleSpec, catalogue: Catalogue) -> SampleTable:
    rows: list[SampleRow] = []
    for choice in (spec["all"] | from_row for from_row in spec["rows"]):
        dataset = catalogue.dataset(choice["corpus"], choice)
        source = _absence([choice["corpus"], choice["configuration"]], [(dataset, "test")], catalogue)
        method = "" if dataset.deviation else "the released test pairs"
        source = source or cell_source({"test": dataset.file("test")}, method, [dataset.deviation])
        rows.append(
            {
                "source": choice["corpus"],
                "position": "contiguous" if choice["label"] else choice["configuration"],
                "label": choice["label"],
                "file": source["files"].get("test"),
                "cell": source["labels"],
            }
        )
    return {"title": spec["title"], "rows": rows}


def plan_cell(
    place: str, choice: Choice, task: Task, catalogue: Catalogue, is_papers: bool
) -> tuple[CellSource, list[Scoring]]:
    """A cell's labels, and a scoring for each of its seeds. `place` names it in errors."""
    models, known = (
        catalogue.models_by_task[task],
        catalogue.corpora.by_name if task == "pairs" else catalogue.datasets,
    )
    try:
        check_known(place, "model", [name := choice["model"].format_map(choice)], models)
        model = models[name]
        train_names = choice["train"] if model.reads_training_data(task == "pairs") else []
        names = [name.format_map(choice) for name in [*train_names, choice["test"]]]
        check_known(place, f"dataset of {task}", names, known)
        *train, test = (catalogue.dataset(name, choice) for name in names)
    except KeyError as key:
        raise EnsueError(f"{place}: give its {key}, under `all`, its row or its column.") from None
    needed = [(dataset, split) for dataset in train for split in ("train", *dataset.splits_of("fit"))]
    if absent := _absence(
        [*names, model.name, choice.get("configuration", "")], [*needed, (test, "test")], catalogue
    ):
        return absent, []
    vectors = catalogue.vectors_for(test.language) if "vectors" in model.kind["needs"] else None
    if vectors and (other := next((d for d in train if not same_language(d.language, test.language)), None)):
        note = f"{model.name} cannot go from '{other.language}' to '{test.language}': their vectors differ."
        return missing(note), []
    paper_model = catalogue.paper_models.get(model.name)
    deviations = list(dict.fromkeys(source.deviation for source in [*train, test, vectors] if source))
    source = cell_source(
        {}, model.describe(paper_model), deviations, is_papers and model.is_same(paper_model)
    )
    sampled = tuple(dataset.sampled(model.settings.get("train_items")) for dataset in train)
    is_kept = choice.get("keep_model", True) or catalogue.config["keep_models"] or not model.kind.get("large")
    return source, [Scoring(Run(model, sampled, seed, vectors), test, is_kept) for seed in model.seeds]


def _absence(
    names: Sequence[str], needed: Sequence[tuple[Dataset, str]], catalogue: Catalogue
) -> CellSource | None:
    return catalogue.left_out(*names) or missing_for(data.why_absent(split) for data, split in needed)
