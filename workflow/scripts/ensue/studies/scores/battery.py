"""The battery of each corpus that is read from documents: a row for each model, a column for each test."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations

from ensue.datasets.battery.settings import COUNTS, TEXTS, damaging_samplers, file_of, sampler_of
from ensue.datasets.samplers import SAMPLERS
from ensue.records.digests import digest
from ensue.records.jobs import Files, Job, Settings
from ensue.records.specs import (
    BatterySettings,
    ComparedRun,
    RunComparisons,
    ScoredCell,
    ScoreTable,
    run_label,
)
from ensue.studies.catalogue import COHERENCE, WORDS, Catalogue
from ensue.studies.data.corpora import SHARED_CONFIGURATION, Corpus
from ensue.studies.data.datasets import Dataset
from ensue.studies.data.neutral import audit_config
from ensue.studies.models import Model
from ensue.studies.requests import Request, joined, product
from ensue.studies.scores.cells import CellPlan, plan_measure
from ensue.studies.scores.measures import check_forward, is_measure
from ensue.studies.scores.tables import design_of, unpinned_of
from ensue.studies.settings.schema import check_known, conform
from ensue.studies.table_plots import PLOT
from ensue.tasks import BINARY, GRADED

METRIC = "pairwise_accuracy"
OVERLAP = "ngram"
LENGTH_ROW, OVERLAP_ROW = f"length ({WORDS})", f"overlap ({OVERLAP})"


class Batteries:
    """`planned` has each table. It is built by default only if its corpus has the key `battery`."""

    def __init__(self, catalogue: Catalogue) -> None:
        self._catalogue, self._preset = catalogue, catalogue.config["preset"]
        self.planned: dict[str, ScoreTable] = {}
        self.lists_of_tests: list[Sequence[str]] = []
        requests: list[Request] = []
        for name, corpus in catalogue.corpora.by_name.items():
            if corpus.raw and corpus.folder in catalogue.corpora.built:
                requests += self._plan(name, corpus, catalogue.config["corpora"].get(name, {}))
        self.request = joined(requests)

    def _plan(self, name: str, corpus: Corpus, entry: Settings) -> Iterator[Request]:
        key, catalogue = f"corpora.{name}.battery", self._catalogue
        keys = catalogue.bundle.read("workflow/schemas/config.schema.yaml")["properties"]
        schema = keys["corpora"]["additionalProperties"]["properties"]["battery"]
        given = conform(entry.get("battery", {}), schema, key)
        check_known(
            f"{key}.tests", "sampler", [sampler_of(test)[0] for test in given["tests"]], damaging_samplers()
        )
        settings: BatterySettings = {
            "language": corpus.language,
            "tests": given["tests"],
            "sentences": given["sentences"],
            "seed": corpus.settings["seed"],
            "limit": given.get("limit", catalogue.config["limit"]),
        }
        if settings["tests"] not in self.lists_of_tests:
            self.lists_of_tests.append(settings["tests"])
        usual = SHARED_CONFIGURATION if SHARED_CONFIGURATION in corpus.configurations else "FW_OUT"
        configuration = given.get("configuration", usual)
        check_known(key, "configuration", [configuration], corpus.configurations)
        check_forward(key, corpus, configuration)
        pairs = corpus.dataset(configuration)
        pairs = replace(pairs, deviation=f"trained on the {configuration} {pairs.deviation}")
        every, unseen = _texts(corpus, settings, None), _texts(corpus, settings, pairs)

        cells: list[ScoredCell] = []
        rows = self._rows(key, given.get("models", entry.get("models")))
        for row, model in rows.items():
            train = {name: pairs} if model.reads_training_data(GRADED) else {}
            texts = unseen if train else every
            plan = plan_measure(model, train, name, texts, catalogue)
            jobs = [_comparing_job(scores, texts, settings["tests"]) for scores in plan.predictions]
            cells += (self._cell(row, test, plan, texts, jobs) for test in settings["tests"])
            yield joined([plan.request, Request(tuple(jobs))])
        table = self.planned[f"{name}/battery"] = {
            "title": f"How often (%) a document of {name} scores above a damaged copy of it",
            "corner": "model",
            "rows": list(rows),
            "columns": settings["tests"],
            "cells": cells,
            "chance": True,
        }
        yield from self._products(f"{name}/battery", table, is_default="battery" in entry)

    def _rows(self, key: str, named: Sequence[str] | None) -> dict[str, Model]:
        """The baselines come first. A model that learns is used as it is in the corpus's table of pairs."""
        catalogue = self._catalogue
        for_texts, for_pairs = (catalogue.models_by_task[task.name] for task in (GRADED, BINARY))
        if named is None:
            own = (name for name in catalogue.config["models"] if name not in catalogue.paper_models)
            named = [
                COHERENCE,
                *(name for name in own if is_measure(for_texts[name])),
            ]
        check_known(key, "model", named, for_texts)
        rows = {LENGTH_ROW: for_texts[WORDS], OVERLAP_ROW: catalogue.paper_models[OVERLAP]}
        for name in named:
            model = for_pairs.get(name, for_texts[name])
            if model not in rows.values():
                rows |= model.rows
        return rows

    def _cell(self, row: str, test: str, plan: CellPlan, texts: Dataset, jobs: Sequence[Job]) -> ScoredCell:
        folders = [job.outputs[0].removesuffix(COUNTS) for job in jobs]
        cell: ScoredCell = {
            "cell": {"row": row, "column": test, "metric": METRIC, "paper": None, **plan.source["labels"]},
            "predictions": [folder + file_of(test) for folder in folders],
        }
        if jobs:
            items = _file(texts, file_of(test))
            design = design_of([each for each in plan.request.scorings if not each.test.is_held_out])
            cell["design"] = {**design, "items": items, "asked": items}
            cell["unpinned"] = unpinned_of(plan, self._catalogue)
            cell["counts"] = [folder + COUNTS for folder in folders]
        return cell

    def _products(self, name: str, table: ScoreTable, is_default: bool) -> Iterator[Request]:
        measured = [cell for cell in table["cells"] if cell["predictions"]]
        files = [file for cell in measured for file in (*cell["predictions"], cell["design"]["items"])]
        files += [file for cell in measured for file in cell["counts"]]
        files = list(dict.fromkeys(files))
        yield product(self._preset, name, "score_table", files, {"layout": table})
        audit = audit_config(self._catalogue)
        compared: RunComparisons = {
            "title": f"{table['title']}: paired tests",
            "metric": METRIC,
            "pairs": _in_one_column(measured),
            "settings": {"alpha": audit["alpha"], "margin": audit["margin"], "code": []},
        }
        yield product(self._preset, f"{name}-significance", "compare_runs", files, {"layout": compared})
        if not is_default:
            yield Request(on_request=(name, f"{name}-significance", name + PLOT))


def _texts(corpus: Corpus, settings: BatterySettings, trained_on: Dataset | None) -> Dataset:
    """The texts that models score: those of every document, or of the ones that training has not seen."""
    assert corpus.raw
    inputs: dict[str, Files] = {"documents": corpus.raw.stored_files()["documents"]}
    if code := [file for test in settings["tests"] for file in SAMPLERS.own_files(sampler_of(test)[0])]:
        inputs["code"] = list(dict.fromkeys(code))
    folder = f"{corpus.raw.folder}.battery-{digest(settings)}"
    deviations = [f"excerpts of up to {settings['sentences']:,} sentences from {corpus.raw.origin}"]
    if settings["limit"]:
        deviations.append(f"a seeded sample of up to {settings['limit']:,} documents")
    if trained_on:
        inputs["trained_on"] = trained_on.file("train")
        folder += f".unseen-{digest(trained_on.folder)}"
        deviations.append("tested only on the documents that it has not seen")
    texts = Dataset(folder, folder, corpus.language, ("test",), "; ".join(deviations), task=GRADED)
    outputs = [_file(texts, name) for name in (TEXTS, COUNTS, *map(file_of, settings["tests"]))]
    job = Job("damage_documents", {"dataset": folder}, inputs, outputs, {"settings": settings})
    return replace(texts, derivation=(job,))


def _file(texts: Dataset, name: str) -> str:
    return texts.file("test").removesuffix(TEXTS) + name


def _comparing_job(scores: str, texts: Dataset, tests: Sequence[str]) -> Job:
    """`scores` is a run's file of predictions, or that of the settings which a sweep chose."""
    run = scores.removeprefix("results/runs/").rpartition("/")[0].removesuffix("/predictions")
    names = [COUNTS, *map(file_of, tests)]
    return Job(
        "compare_copies",
        {"run": run, "dataset": texts.folder},
        {"scores": scores, "battery": [_file(texts, name) for name in names]},
        [f"results/runs/{run}/battery/{texts.folder}/{name}" for name in names],
        {"tests": list(tests)},
    )


def _in_one_column(cells: Sequence[ScoredCell]) -> list[list[ComparedRun]]:
    """Each model against each one above it. The two baselines are not set against each other."""
    pairs = []
    for above, below in combinations(cells, 2):
        is_same_test = above["cell"]["column"] == below["cell"]["column"]
        if is_same_test and below["cell"]["row"] != OVERLAP_ROW:
            pairs.append([_compared(below), _compared(above)])
    return pairs


def _compared(planned: ScoredCell) -> ComparedRun:
    cell = planned["cell"]
    return {
        "label": run_label(cell["row"], cell["column"], is_baseline=False),
        "dataset": "",
        "predictions": planned["predictions"],
        "design": planned["design"],
        "labels": {"status": cell["status"], "setup": cell["setup"]},
    }
