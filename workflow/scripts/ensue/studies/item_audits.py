"""The audit of each dataset's items, and its workbook.

It trains no model. Labels are checked with the predictions that the same call makes, or that are current.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path

from ensue.errors import EnsueError
from ensue.execution.staleness import Staleness
from ensue.records.item_audits import ItemAuditSpec, ItemSource, TestedRun
from ensue.records.jobs import Job
from ensue.records.specs import AuditedDataset, AuditedRun, ItemAuditFiles
from ensue.records.stages import declared
from ensue.studies.cell_sources import cell_source
from ensue.studies.data.corpora import SHARED_CONFIGURATION
from ensue.studies.data.datasets import Dataset
from ensue.studies.data.texts import TextSource
from ensue.studies.plan import Plan
from ensue.tasks import GRADED, RANKED


def _outputs(stage: str, name: str) -> list[str]:
    patterns = declared(stage).outputs
    assert not callable(patterns)
    return [pattern.format(name=name) for pattern in patterns]


class ItemAudits:
    """`asked` has the names of the datasets whose item audit `targets` need."""

    def __init__(self, plan: Plan, targets: Collection[str]) -> None:
        self._plan, self._targets = plan, targets
        catalogue = plan.catalogue
        self._datasets = catalogue.datasets | catalogue.texts.by_name
        for name, corpus in catalogue.corpora.by_name.items():
            # The configurations of a corpus share their passages, so one of them stands for all.
            has_usual = SHARED_CONFIGURATION in corpus.configurations
            usual = SHARED_CONFIGURATION if has_usual else next(iter(corpus.configurations))
            self._datasets[name] = corpus.dataset(usual)
        self._files = {name: _outputs("audit_items", name) for name in self._datasets}
        wanted = set(targets)
        self.asked = [
            name
            for name, files in self._files.items()
            if not wanted.isdisjoint([*files, *_outputs("item_workbook", name)])
        ]

    def jobs(self) -> Iterator[Job]:
        self._refuse_workbooks_as_input()
        for name, data in self._datasets.items():
            audit = self._audit_job(name, data)
            yield audit
            refusal = audit.refusal
            if data.task != RANKED:
                refusal = f"Only stories have a workbook. Ask for results/{name}/items.csv."
            *_, items, _ = audit.outputs
            outputs = _outputs("item_workbook", name)
            yield Job("item_workbook", {"name": name}, {"items": items}, outputs, refusal=refusal)

    def report_inputs(self) -> list[str]:
        return [file for name in self.asked for file in self._files[name][-2:]]

    def for_report(self, staleness: Staleness) -> list[ItemAuditFiles]:
        """Those that are asked for, or were built before."""
        shown = []
        for name, (*_, items, summary) in self._files.items():
            is_built = Path(items).is_file() and Path(summary).is_file()
            if is_built or name in self.asked:
                cause = staleness.of_file(items) if is_built else None
                files = ItemAuditFiles(
                    name=name,
                    items=items,
                    summary=summary,
                    splits=self._datasets[name].files(),
                    stale=cause.text if cause else "",
                )
                shown.append(files)
        return shown

    def _refuse_workbooks_as_input(self) -> None:
        for name, spec in self._plan.config["stories"].items():
            for key in spec.keys() & {"path", "train", "dev", "test"}:
                path = Path(spec[key]).expanduser()
                if path.name == "items.xlsx" and path.resolve().parent.parent == Path("results").resolve():
                    raise EnsueError(
                        f"stories.{name}.{key}: Ensue writes {path} anew. Move your edited workbook out of "
                        "results/, and name it there."
                    )

    def _audit_job(self, name: str, data: Dataset) -> Job:
        audit, outputs, dataset = self._plan.audit, self._files[name], self._audited(name, data)
        if not dataset["files"]:
            refusal = f"{name} cannot be audited. {dataset['labels'].get('note', '')}"
            return Job("audit_items", {"name": name}, {}, outputs, refusal=refusal)
        # Judging whether predictions are current takes time, which only an audit in use is worth.
        is_in_use = name in self.asked or any(Path(file).exists() for file in outputs)
        runs = list(self._tested_runs(data)) if is_in_use and data.task != GRADED else []
        source = self._source(name, data, dataset["files"])
        spec = ItemAuditSpec(
            task=data.task.name, dataset=dataset, settings=audit.settings, source=source, runs=runs
        )
        tables = data.source.files if source and data.source else {}
        inputs = {
            "files": [*dataset["files"].values(), *audit.encoders_of([dataset])],
            "tables": list(
                dict.fromkeys(file for split in dataset["files"] for file in tables.get(split, []))
            ),
            "predictions": [file for run in runs for file in run["predictions"]],
        }
        return Job("audit_items", {"name": name}, inputs, outputs, {"layout": spec})

    def _audited(self, name: str, data: Dataset) -> AuditedDataset:
        if data.task != GRADED:
            return self._plan.audit.datasets[data.folder]
        files = {split: data.file(split) for split in data.splits if split not in data.lacking}
        return {"name": name, "store": "", "encoder": "", **cell_source(files)}

    def _source(self, name: str, data: Dataset, splits: Collection[str]) -> ItemSource | None:
        """A translation that Ensue made has no rows, and a corpus's pairs have none."""
        source, entries = data.source, self._plan.config["stories"]
        if not source or data.translated_from:
            return None
        origin = entries.get(name, {}).get("from", name)
        return ItemSource(
            tables={} if source.collection else {split: source.files[split][0] for split in splits},
            split_values=dict(source.split_values) if isinstance(source, TextSource) else {},
            collection=source.collection,
            language=source.language,
            columns=source.columns,
            writer=str(entries.get(origin, {}).get("writer", "")),
            lists_all=origin == name,
        )

    def _tested_runs(self, data: Dataset) -> Iterator[TestedRun]:
        """The runs that saw the test items' whole context. A table's `limit` may have left out some items."""
        names, seen = set(), set()
        for run in self._runs_by_dataset.get(data.folder, []):
            folder, files = Path(run["test"]).parent.name, tuple(run["predictions"])
            is_whole = folder == data.folder or folder.removeprefix(f"{data.folder}.limit").isdecimal()
            if is_whole and files not in seen and not run["is_baseline"] and all(map(self._is_ready, files)):
                name = run["labels"].get("model") or run["label"]
                if name in names:
                    name = f"{name} ({run['label']})"
                names.add(name)
                seen.add(files)
                yield TestedRun(name=name, predictions=list(files))

    @cached_property
    def _runs_by_dataset(self) -> Mapping[str, Sequence[AuditedRun]]:
        runs = defaultdict(list)
        for table in self._plan.audit.of_runs.values():
            for run in table["runs"]:
                runs[run["dataset"]].append(run)
        return runs

    def _is_ready(self, file: str) -> bool:
        return file in self._coming or (Path(file).is_file() and not self._staleness.of_file(file))

    @cached_property
    def _coming(self) -> set[str]:
        return {file for job in self._plan.jobs.behind(self._targets) for file in job.outputs}

    @cached_property
    def _staleness(self) -> Staleness:
        return Staleness(self._plan.jobs)
