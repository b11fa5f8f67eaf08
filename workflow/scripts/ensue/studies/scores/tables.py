"""From a study's description of a table to its cells, and the runs behind each."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress

from ensue.records.cells import BASELINE
from ensue.records.jobs import CELLS
from ensue.records.specs import (
    Headings,
    PlannedCell,
    RunDesign,
    SampleRow,
    SampleTable,
    ScoredCell,
    ScoreTable,
)
from ensue.studies.catalogue import Catalogue
from ensue.studies.cell_sources import cell_source
from ensue.studies.data.datasets import Dataset
from ensue.studies.data.neutral import audit_config
from ensue.studies.data.texts import unrated_file
from ensue.studies.requests import Request, Scoring, joined, product
from ensue.studies.scores.breakdowns import breakdown_request
from ensue.studies.scores.cells import CHOICE, CellPlan, PapersSetup, absence, plan_cell
from ensue.studies.scores.headings import column_note, headings_of
from ensue.studies.scores.listed import step_lines, with_listed_rows
from ensue.studies.scores.own_tables import own_tables
from ensue.studies.scores.table_metrics import checked_metrics, metric_names, with_metric_files
from ensue.studies.scores.text_tables import with_baseline
from ensue.studies.settings.schema import check_known
from ensue.studies.settings.types import Choice, SampleSpec, TableSpec
from ensue.studies.table_plots import step_plot
from ensue.tasks import GRADED, task_named

SWEEP = "-sweep"
# A cell's row and column, and the prefix of its metrics.
Place = tuple[str, str, str]


class ScoreTables:
    """The tables of scores and of samples, and the figures drawn from them.

    `planned` has the tables of scores, and `tasks` the task of each. `models` are those that they name.
    `searches` has the records of the search for contamination, by test set.
    """

    def __init__(self, catalogue: Catalogue, searches: Mapping[str, list[str]]) -> None:
        studies = catalogue.files.studies.items()
        specs = {f"{name}/{key}": spec for name, study in studies for key, spec in study["tables"].items()}
        samples = {f"{name}/{key}": spec for name, study in studies for key, spec in study["samples"].items()}
        self.figures = {
            f"{name}/{key}": spec for name, study in studies for key, spec in study["figures"].items()
        }
        self.samples = {name: plan_sample_table(spec, catalogue) for name, spec in samples.items()}
        specs |= dict(own_tables(catalogue))
        specs = {name: with_baseline(name, spec, catalogue) for name, spec in specs.items()}
        models = {name: catalogue.models_by_task[spec["task"]] for name, spec in specs.items()}
        specs = {name: with_listed_rows(spec, models[name]) for name, spec in specs.items()}
        self.step_lines = {name: step_lines(spec, models[name]) for name, spec in specs.items()}
        self.models = _setup_of(choice for spec in specs.values() for _, choice in _choices(spec)).models
        self.tasks = {name: task_named(spec["task"]) for name, spec in specs.items()}
        for name, spec in specs.items():
            checked_metrics(name, spec["metrics"], self.tasks[name])
        papers = [_papers_setup(study["tables"].values()) for _, study in studies]
        plans = {name: dict(_cell_plans(name, spec, catalogue, papers)) for name, spec in specs.items()}
        self.planned = {name: _table(name, spec, plans[name], catalogue) for name, spec in specs.items()}
        swept = (name for name, own in plans.items() if any(cell.sweep for cell in own.values()))
        self.sweeps = {
            name + SWEEP: _sweep_table(specs[name], plans[name], self.planned[name], catalogue)
            for name in swept
        }
        cells = [cell for own in plans.values() for cell in own.values()]
        self.tests = {file: cell.test for cell in cells for file in cell.predictions}
        self.checkpoints = {
            file: cell.request.scorings[0].run.model.checkpoints
            for cell in cells
            for file in cell.predictions
        }
        scorings = ((file, cell.request.scorings[0]) for cell in cells for file in cell.predictions)
        self.listed_measures = {
            file: scoring.run.model.settings["measure"]
            for file, scoring in scorings
            if "measure" in scoring.run.model.listed
        }
        preset, alpha = catalogue.config["preset"], audit_config(catalogue)["alpha"]
        breakdowns = [
            breakdown_request(
                preset,
                name,
                self.planned[name],
                spec["by"],
                self.tests,
                self.listed_measures,
                searches,
                alpha,
            )
            for name, spec in specs.items()
            if spec.get("by")
        ]
        self.request = joined([*(cell.request for cell in cells), *self._products(preset), *breakdowns])

    def _products(self, preset: str) -> Iterator[Request]:
        for name, sample in self.samples.items():
            files = [row["file"] for row in sample["rows"] if row["file"]]
            yield product(preset, name, "sample_table", files, {"layout": sample})
        for name, table in (self.planned | self.sweeps).items():
            files = [file for cell in table["cells"] for file in cell["predictions"]]
            designs = [cell["design"] for cell in table["cells"] if "design" in cell]
            files += dict.fromkeys(file for each in designs for file in (each["items"], each["asked"]))
            files += dict.fromkeys(each["unrated"] for each in designs if "unrated" in each)
            files += [cell["choice"] for cell in table["cells"] if "choice" in cell]
            files += self._kept_columns(table)
            request = product(preset, name, "score_table", files, {"layout": table})
            yield with_metric_files(request, metric_names(table))
        for name, lines in self.step_lines.items():
            if lines:
                yield step_plot(preset, name, self.planned[name], lines)
        for name, spec in self.figures.items():
            check_known(name, "table", spec["tables"].values(), self.planned)
            files = [f"results/{preset}/{table}{CELLS}" for table in spec["tables"].values()]
            request = product(preset, name, "score_figure", files, {"spec": spec}, is_figure=True)
            metrics = [
                each for table in spec["tables"].values() for each in metric_names(self.planned[table])
            ]
            yield with_metric_files(request, metrics)

    def _kept_columns(self, table: ScoreTable) -> list[str]:
        """A table does not read these files. It has them made, so that `load_predictions` finds them."""
        tests = (self.tests.get(cell["predictions"][0]) for cell in table["cells"] if cell["predictions"])
        jobs = (test.kept_jobs().get("test") for test in tests if test)
        return list(dict.fromkeys(job.outputs[0] for job in jobs if job))


def _choices(spec: TableSpec) -> Iterator[tuple[Place, Choice]]:
    for row, from_row in spec["rows"].items():
        for column, from_column in spec["columns"].items():
            if row in from_column.get("except", []):
                continue
            choice = spec["all"] | from_row | from_column
            yield (row, column, ""), choice
            if "baseline" in choice:
                baseline = choice | {"model": choice["baseline"]}
                baseline.pop("model_row", None)
                yield (row, column, BASELINE), baseline


def _papers_setup(specs: Iterable[TableSpec]) -> PapersSetup:
    choices = (choice for spec in specs if "paper" in spec for _, choice in _choices(spec))
    return _setup_of(choices)


def _setup_of(choices: Iterable[Choice]) -> PapersSetup:
    models, datasets = set(), set()
    for choice in choices:
        # `plan_cell` tells the user of a choice that is lacking.
        with suppress(KeyError):
            models.add(choice["model"].format_map(choice))
            datasets.add(choice["test"].format_map(choice))
            datasets.update(name.format_map(choice) for name in choice["train"])
    return PapersSetup(frozenset(models), frozenset(datasets))


def _cell_plans(
    name: str, spec: TableSpec, catalogue: Catalogue, papers: Sequence[PapersSetup]
) -> Iterator[tuple[Place, CellPlan]]:
    for (row, column, prefix), choice in _choices(spec):
        # Beside a published figure, only the model of that very cell is the paper's.
        setups = [_setup_of([choice])] if "paper" in spec else papers
        plan = plan_cell(f"{name}, {row} / {column}", choice, task_named(spec["task"]), catalogue, setups)
        yield (row, column, prefix), plan


def _table(name: str, spec: TableSpec, plans: Mapping[Place, CellPlan], catalogue: Catalogue) -> ScoreTable:
    rows, columns, cells = list(spec["rows"]), list(spec["columns"]), []
    for (row, column, prefix), plan in plans.items():
        for metric in (prefix + name for name in spec["metrics"]):
            figures = dict(zip(columns, spec.get("paper", {}).get(metric, {}).get(row, []), strict=False))
            cell: PlannedCell = {
                "row": row,
                "column": column,
                "metric": metric,
                "paper": figures.get(column),
                **plan.source["labels"],
            }
            scored: ScoredCell = {"cell": cell, "predictions": list(plan.predictions)}
            if plan.predictions:
                on_test = [each for each in plan.request.scorings if not each.test.is_held_out]
                scored["design"] = design_of(on_test)
                scored["unpinned"] = unpinned_of(plan, catalogue)
            if plan.sweep:
                scored["choice"] = plan.predictions[0].removesuffix(".jsonl") + CHOICE
            cells.append(scored)
    table: ScoreTable = {
        "title": spec["title"],
        "corner": spec["corner"],
        "rows": rows,
        "columns": columns,
        "cells": cells,
    }
    scorings = [each for (*_, prefix), plan in plans.items() if not prefix for each in plan.request.scorings]
    if headings := headings_of(spec, [each.run.model for each in scorings], catalogue):
        table["headings"] = headings
    if note := column_note(spec, _test_sets(spec, catalogue)):
        table["column_note"] = note
    if means := spec.get("means"):
        check_known(f"{name}.means", "column", [each for own in means.values() for each in own], columns)
        table["means"] = means
    if "words" in spec:
        table["words"] = spec["words"]
    return {**table, "chance": True} if spec.get("chance") else table


def _test_sets(spec: TableSpec, catalogue: Catalogue) -> dict[str, Dataset]:
    """By column, the test set of its first cell, whether or not that is missing."""
    tests: dict[str, Dataset] = {}
    for (_, column, _), choice in _choices(spec):
        if column not in tests:
            tests[column] = catalogue.dataset(choice["test"].format_map(choice), choice)
    return tests


def unpinned_of(plan: CellPlan, catalogue: Catalogue) -> dict[str, str]:
    checkpoints = plan.request.scorings[0].run.model.checkpoints
    return {each.file: each.name for each in checkpoints if not each.pin(catalogue.sources.manifest)}


def design_of(scorings: Sequence[Scoring]) -> RunDesign:
    """The `scorings` are those of one cell, and so have one test set."""
    test, models = scorings[0].test, [each.run.model for each in scorings]
    split = "test"
    if test.is_held_out:
        split = "dev" if "dev" in test.whole().splits else "train"
    templates = {str(model.settings.get("templates")) for model in models}
    design: RunDesign = {
        "items": test.whole().file(split),
        "templates": len(templates),
        "is_random": any(model.kind.get("random") for model in models),
        "asked": test.file("test"),
    }
    if test.task == GRADED:
        design["unrated"] = unrated_file(test.whole().folder, split)
    return design


def _sweep_table(
    spec: TableSpec, plans: Mapping[Place, CellPlan], table: ScoreTable, catalogue: Catalogue
) -> ScoreTable:
    """A row for each setting, with its scores on dev and on test."""
    metric = task_named(spec["task"]).default_metric
    cells: list[ScoredCell] = []
    title, of_table = f"{spec['title']}, by setting", table.get("headings", {})
    headings: Headings = {title: f"{of_table.get(spec['title'], spec['title'])}, by setting"}
    for (row, column, _), plan in plans.items():
        scorings = {each.run.predictions(each.test): each for each in plan.request.scorings}
        for label, point in plan.sweep:
            # Each of several training sets has its own dev set, and so its own column.
            dev_sets = [list(own) for own in zip(*point.dev, strict=True)]
            if len(dev_sets) == 1:
                files = {f"{column} dev": dev_sets[0]}
            else:
                files = {f"{column} dev {at}": own for at, own in enumerate(dev_sets, 1)}
            files[f"{column} test"] = point.test
            for heading, own in files.items():
                cell: PlannedCell = {
                    "row": f"{row}, {label}",
                    "column": heading,
                    "metric": metric,
                    "paper": None,
                    **point.source["labels"],
                }
                design = design_of([scorings[file] for file in own])
                unpinned = unpinned_of(plan, catalogue)
                cells.append({"cell": cell, "predictions": own, "design": design, "unpinned": unpinned})
                headings[cell["row"]] = f"{of_table.get(row, row)}, {label}"
                headings[heading] = of_table.get(column, column) + heading.removeprefix(column)
    return {
        "title": title,
        "headings": headings,
        "corner": "setting",
        "rows": list(dict.fromkeys(each["cell"]["row"] for each in cells)),
        "columns": list(dict.fromkeys(each["cell"]["column"] for each in cells)),
        "cells": cells,
    }


def plan_sample_table(spec: SampleSpec, catalogue: Catalogue) -> SampleTable:
    rows: list[SampleRow] = []
    for choice in (spec["all"] | from_row for from_row in spec["rows"]):
        dataset = catalogue.dataset(choice["corpus"], choice)
        source = absence([choice["corpus"], choice["configuration"]], [(dataset, "test")], catalogue)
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
