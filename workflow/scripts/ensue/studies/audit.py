"""The audits of datasets, and the comparisons of runs."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from ensue.records.stages import VERSIONS
from ensue.studies.catalogue import Catalogue
from ensue.studies.comparisons import plan_comparisons
from ensue.studies.datasets import Dataset
from ensue.studies.parts import missing, part
from ensue.studies.schema import conform

STORE = "results/audits"
COMPARISONS = "audits/comparisons"
STAGES = ("audit_datasets", "audit_runs")
RUN_TABLES = ("-cues", "-significance")

Layout = dict[str, Any]


class Audit:
    """`of_datasets` has the layout of each `NAME/audit`, and `of_runs` that of each table of scores."""

    def __init__(self, catalogue: Catalogue, score_tables: Mapping[str, Any]) -> None:
        self._catalogue = catalogue
        schema = catalogue.bundle.read("workflow/schemas/audit.schema.yaml")
        self.config = conform(catalogue.config["audit"], schema, "audit")
        thresholds = {key: self.config[key] for key in ("alpha", "margin")}
        # Stored audits are found by these, so a new version makes them anew.
        self.settings = {**thresholds, "code": [VERSIONS[each].number for each in STAGES]}
        # By folder. A derived dataset has the candidates of its origin, and shares that audit.
        self.datasets: dict[str, Layout] = {}
        by_name = {name: [self._dataset(name, data)] for name, data in catalogue.datasets.items()}
        for name, corpus in catalogue.corpora.by_name.items():
            by_name[name] = [
                self._dataset(name, corpus.dataset(each), each) for each in corpus.configurations
            ]
        studies = {
            study: list(catalogue.bundle.read(f"config/studies/{study}.yaml")[key])
            for study, key in (("cloze", "stories"), ("coherence", "corpora"))
        }
        groups = {**studies, **{name: [name] for name in by_name}}
        self.of_datasets = {
            f"{group}/audit": self._layout(group, [each for name in names for each in by_name[name]])
            for group, names in groups.items()
        }
        self.of_runs = {name: self._runs(name, table) for name, table in score_tables.items()}
        pairs = plan_comparisons(self.config["compare"], self.of_runs)
        self.comparisons: dict[str, Layout] = {}
        if pairs:
            self.comparisons[COMPARISONS] = {"pairs": pairs, "settings": self.settings}
        self.tables = [*self.of_datasets, *(name + end for name in self.of_runs for end in RUN_TABLES)]
        self.tables += self.comparisons
        self.figures: list[str] = []
        self.on_request = [f"{name}/audit" for names in studies.values() for name in names]

    def dataset_inputs(self, product: str) -> list[str]:
        return _files(self.of_datasets[product]["datasets"])

    def run_inputs(self, table: str) -> list[str]:
        layout = self.of_runs[table]
        return [*_predictions(layout["runs"]), *_files(list(layout["datasets"].values()))]

    def comparison_inputs(self, product: str) -> list[str]:
        return _predictions([run for pair in self.comparisons[product]["pairs"] for run in pair])

    def _layout(self, name: str, datasets: list[Layout]) -> Layout:
        return {"title": f"Audit of the {name} data", "datasets": datasets, "settings": self.settings}

    def _dataset(self, name: str, dataset: Dataset, configuration: str = "") -> Layout:
        files = {split: dataset.file(split) for split in dataset.splits if split not in dataset.lacking}
        note = self._catalogue.why_left_out(name) or self._catalogue.why_left_out(configuration)
        note = note or ("" if files else " ".join(dict.fromkeys(dataset.lacking.values())))
        self.datasets[dataset.folder] = {
            "name": f"{name} {configuration}".strip(),
            "store": f"{STORE}/datasets/{dataset.folder}.json",
            **(missing(note) if note else part(files, departures=[dataset.departure])),
        }
        return self.datasets[dataset.folder]

    def _runs(self, name: str, table: Mapping[str, Any]) -> Layout:
        metrics = [planned["cell"]["metric"] for planned in table["cells"]]
        metric = next((each for each in ("f1", "accuracy") if each in metrics), metrics[0])
        runs = [
            self._run(each)
            for each in table["cells"]
            if each["cell"]["metric"].removeprefix("baseline_") == metric
        ]
        return {
            "title": table["title"],
            "metric": metric,
            "runs": runs,
            "datasets": {run["dataset"]: self.datasets[run["dataset"]] for run in runs if run["dataset"]},
            "store": f"{STORE}/tables/{self._catalogue.config['preset']}/{name}.json",
            "settings": self.settings,
        }

    def _run(self, planned: Mapping[str, Any]) -> Layout:
        cell, files = planned["cell"], planned["predictions"]
        is_baseline = cell["metric"].startswith("baseline_")
        test = self._catalogue.folders[files[0].rpartition("/")[2].removesuffix(".jsonl")] if files else None
        if test and test.origin not in self.datasets:
            self._dataset(test.origin, replace(test, folder=test.origin))
        return {
            "label": f"{cell['row']} / {cell['column']}{' baseline' * is_baseline}",
            "row": cell["row"],
            "column": cell["column"],
            "is_baseline": is_baseline,
            "labels": {key: cell[key] for key in ("status", "setup", "note") if key in cell},
            "predictions": files,
            "dataset": test.origin if test else "",
            "test": test.file("test") if test else "",
        }


def _files(datasets: Sequence[Layout]) -> list[str]:
    return [file for dataset in datasets for file in dataset["files"].values()]


def _predictions(runs: Sequence[Layout]) -> list[str]:
    return list(dict.fromkeys(file for run in runs for file in run["predictions"]))
