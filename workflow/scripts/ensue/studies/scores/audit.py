"""The audits of datasets, and the comparisons of runs."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from ensue.metrics.metric import main_metrics
from ensue.records.cells import BASELINE
from ensue.records.jobs import Job
from ensue.records.specs import (
    AuditedDataset,
    AuditedRun,
    AuditSettings,
    ComparedRun,
    DatasetAudit,
    PowerSettings,
    RunAudit,
    RunComparisons,
    ScoredCell,
    ScoreTable,
    run_label,
)
from ensue.records.stages import declared
from ensue.studies.catalogue import Catalogue
from ensue.studies.cell_sources import cell_source, files_of, missing, missing_for
from ensue.studies.data.datasets import Dataset
from ensue.studies.data.neutral import audit_config, audit_encoder, chosen_cues
from ensue.studies.models import Checkpoint
from ensue.studies.requests import Request, joined, product, product_files
from ensue.studies.scores.audit_encoders import EncoderChoice, choose_encoder
from ensue.studies.scores.comparisons import plan_comparisons
from ensue.studies.scores.table_metrics import metric_names, with_metric_files
from ensue.studies.scores.tables import ScoreTables
from ensue.tasks import GRADED, Task

STORE = "results/audits"
COMPARISONS = "audits/comparisons"
STAGES = ("audit_datasets", "audit_runs")
RUN_TABLES = ("-cues", "-significance")
POWER = "-power"


class Audit:
    """`of_datasets` has the spec of each `NAME/audit`, and `of_runs` that of each table of scores.

    `choices` has the encoder of each dataset's candidates, by the dataset's folder.
    """

    def __init__(self, catalogue: Catalogue, scores: ScoreTables) -> None:
        self._catalogue, self._preset = catalogue, catalogue.config["preset"]
        self._tests = scores.tests
        self.config = audit_config(catalogue)
        # Stored audits are found by these, so a new version makes them anew.
        code = [version.number for name in STAGES if (version := declared(name).version_of())]
        self.encoder = audit_encoder(catalogue)
        self.settings: AuditSettings = {
            "encoder": self.encoder.file if self.encoder else "",
            "cues": chosen_cues("audit.cues", self.config["cues"], catalogue),
            "alpha": self.config["alpha"],
            "margin": self.config["margin"],
            "code": code,
        }
        self.power: PowerSettings = {
            "alpha": self.config["alpha"],
            "difference": self.config["difference"],
            "disagreement": self.config["disagreement"],
        }
        by_name = {
            name: {data.folder: self._dataset(name, data)} for name, data in catalogue.datasets.items()
        }
        for name, corpus in catalogue.corpora.by_name.items():
            datasets = {each: corpus.dataset(each) for each in corpus.configurations}
            by_name[name] = {data.folder: self._dataset(name, data, each) for each, data in datasets.items()}
        self.choices: dict[str, EncoderChoice] = {}
        encoders = self._choose_encoders(by_name.values(), scores)
        # By folder. A derived dataset has the candidates of its origin, and shares that audit.
        self.datasets = {folder: each for audited in by_name.values() for folder, each in audited.items()}
        # Rated texts have no right answer for a cue to give away, and so no audit of their own.
        self._texts = {
            name: self._texts_dataset(name, data) for name, data in catalogue.texts.by_name.items()
        }
        studies = {
            name: [*each["stories"], *each["corpora"]] for name, each in catalogue.files.studies.items()
        }
        groups = {name: names for name, names in studies.items() if names} | {
            name: [name] for name in by_name
        }
        self.of_datasets: dict[str, DatasetAudit] = {
            f"{group}/audit": {
                "title": f"Audit of the {group} data",
                "datasets": [each for name in names for each in by_name[name].values()],
                "settings": self.settings,
                "power": self.power,
            }
            for group, names in groups.items()
        }
        self.of_runs = {
            name: self._runs(name, table, scores.tasks[name]) for name, table in scores.planned.items()
        }
        pairs = plan_comparisons(self.config["compare"], self.of_runs)
        compared: RunComparisons = {"pairs": pairs, "settings": self.settings}
        self.comparisons = {COMPARISONS: compared} if pairs else {}
        built_in = {*catalogue.files.stories, *catalogue.files.corpora} - studies.keys()
        on_request = Request(on_request=tuple(f"{name}/audit" for name in sorted(built_in)))
        self.request = joined([on_request, Request(checkpoints=encoders), *self._products()])

    def encoders_of(self, datasets: Iterable[AuditedDataset]) -> list[str]:
        """The records of the models that encode these datasets' candidates."""
        records = (each.get("encoder", self.settings["encoder"]) for each in datasets if each["files"])
        return list(dict.fromkeys(filter(None, records)))

    def encoder_for_filtering(self, folder: str) -> Checkpoint | None:
        """The encoder that may choose a dataset's items. It is None if all are tested on that dataset."""
        choice = self.choices[folder]
        return None if choice.is_under_test else choice.encoder

    def dataset_inputs(self, product: str) -> list[str]:
        datasets = self.of_datasets[product]["datasets"]
        return [*files_of(datasets), *self.encoders_of(datasets)]

    def run_inputs(self, table: str) -> list[str]:
        spec = self.of_runs[table]
        encoders = self.encoders_of(spec["datasets"].values())
        files = [*_predictions(spec["runs"]), *files_of(spec["datasets"].values())]
        return list(dict.fromkeys([*files, *_items(spec["runs"]), *encoders]))

    def prediction_inputs(self, table: str) -> list[str]:
        runs = self.of_runs[table]["runs"]
        return [*_predictions(runs), *_items(runs)]

    def comparison_inputs(self, product: str) -> list[str]:
        runs = [run for pair in self.comparisons[product]["pairs"] for run in pair]
        return [*_predictions(runs), *_items(runs)]

    def _choose_encoders(
        self, groups: Iterable[Mapping[str, AuditedDataset]], scores: ScoreTables
    ) -> tuple[Checkpoint, ...]:
        """Mark the datasets on which the usual encoder is under test, and return all encoders in use.

        Each of the `groups` has one dataset, or the configurations of one corpus, by folder.
        """
        if not self.encoder:
            return ()
        tested: dict[str, set[Checkpoint]] = defaultdict(set)
        for file, checkpoints in scores.checkpoints.items():
            if test := self._tests[file]:
                tested[test.origin].update(checkpoints)
        used = [self.encoder]
        for datasets in groups:
            models = (model for folder in datasets for model in tested[folder])
            choice = choose_encoder(self.encoder, self.config["other_encoders"], models)
            self.choices |= dict.fromkeys(datasets, choice)
            if choice.note:
                used.append(choice.encoder)
                for dataset in datasets.values():
                    dataset["encoder"] = choice.encoder.file
                    dataset["encoder_note"] = choice.note
        return tuple(dict.fromkeys(used))

    def _products(self) -> Iterator[Request]:
        for name, audit in self.of_datasets.items():
            files = self.dataset_inputs(name)
            yield product(
                self._preset,
                name,
                "audit_datasets",
                files,
                {"layout": audit},
            )
        for name, spec in self.of_runs.items():
            tables = tuple(name + end for end in RUN_TABLES)
            job = Job(
                "audit_runs",
                {"product": name},
                {"files": self.run_inputs(name)},
                [file for table in tables for file in product_files(self._preset, table)],
                {"layout": spec},
            )
            yield with_metric_files(Request((job,), tables=tables), [spec["metric"]])
        for name, compared in self.comparisons.items():
            yield product(
                self._preset, name, "compare_runs", self.comparison_inputs(name), {"layout": compared}
            )

    def _dataset(self, name: str, dataset: Dataset, configuration: str = "") -> AuditedDataset:
        files = {split: dataset.file(split) for split in dataset.splits if split not in dataset.lacking}
        absent = self._catalogue.left_out(name, configuration) or missing_for(
            [] if files else dataset.lacking.values()
        )
        return {
            "name": f"{name} {configuration}".strip(),
            "store": f"{STORE}/datasets/{dataset.folder}.json",
            **(absent or cell_source(files, deviations=[dataset.deviation])),
        }

    def _texts_dataset(self, name: str, dataset: Dataset) -> AuditedDataset:
        files = {"test": dataset.file("test")}
        return {**self._dataset(name, dataset), "files": files, "encoder": ""}

    def _runs(self, name: str, table: ScoreTable, task: Task) -> RunAudit:
        metric, *_ = main_metrics(metric_names(table)) or [task.default_metric]
        runs = [
            self._run(each)
            for each in table["cells"]
            if each["cell"]["metric"].removeprefix(BASELINE) == metric
        ]
        datasets = self._texts if task == GRADED else self.datasets
        return {
            "title": table["title"],
            "task": task.name,
            "metric": metric,
            "runs": runs,
            "datasets": {run["dataset"]: datasets[run["dataset"]] for run in runs if run["dataset"]},
            "store": f"{STORE}/tables/{self._preset}/{name}.json",
            "settings": self.settings,
            "headings": table.get("headings", {}),
        }

    def _run(self, planned: ScoredCell) -> AuditedRun:
        cell, files = planned["cell"], planned["predictions"]
        is_baseline = cell["metric"].startswith(BASELINE)
        test = self._tests[files[0]] if files else None
        run: AuditedRun = {
            "label": run_label(cell["row"], cell["column"], is_baseline),
            "row": cell["row"],
            "column": cell["column"],
            "is_baseline": is_baseline,
            "labels": {"status": cell["status"], "setup": cell["setup"], "model": cell["model"]}
            if test
            else missing(cell["note"])["labels"],
            "predictions": files,
            "dataset": test.origin if test else "",
            "test": test.file("test") if test else "",
        }
        if "design" in planned:
            run["design"] = planned["design"]
        return run


def _predictions(runs: Sequence[ComparedRun]) -> list[str]:
    return list(dict.fromkeys(file for run in runs for file in run["predictions"]))


def _items(runs: Sequence[ComparedRun]) -> list[str]:
    return list(dict.fromkeys(run["design"]["items"] for run in runs if "design" in run))
