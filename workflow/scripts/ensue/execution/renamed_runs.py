"""A run is known by what it was made from, so a model that was only renamed is not trained again.

A run's folder bears its model's name. So the run is given a second folder under the new name, with records of
its own. The old folder stays, as another configuration may still use it.
"""

import os
import shutil
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from ensue.execution.adoption import Records
from ensue.execution.job_records import JobRecord
from ensue.execution.staleness import Staleness
from ensue.records.jobs import Job, Jobs
from ensue.records.precision import agree, agreement_file

RUNS = Path("results/runs")


@dataclass(frozen=True)
class RenamedRun:
    """The run in the folder `old` is the one that the plan wants in `new`."""

    old: Path
    new: Path

    def records(self) -> list[JobRecord]:
        """Those of its training and then of its predictions, under the new name."""
        outputs = [self.old / "model", *sorted(self.old.glob("predictions/*.jsonl"))]
        found = (Records().of(str(output)) for output in outputs)
        return [self._renamed_record(record) for record in found if record]

    def files(self) -> set[str]:
        """The files and folders that it has, under the new name."""
        return {self._renamed(str(path)) for path in self.old.rglob("*")}

    def take_over(self) -> None:
        training, *predictions = self.records()
        shutil.copytree(self.old, self.new, copy_function=_link_or_copy, dirs_exist_ok=True)
        # A seed that is added later must be trained in the same precision.
        precision = training.environment.get("auto_precision")
        if precision and (file := agreement_file(training.outputs[0], training.params)):
            agree(file, precision)
        for record in [*predictions, training]:
            record.write()

    def _renamed_record(self, record: JobRecord) -> JobRecord:
        return replace(
            record,
            outputs=[self._renamed(name) for name in record.outputs],
            inputs={self._renamed(name): content for name, content in record.inputs.items()},
            made={self._renamed(name): content for name, content in record.made.items()},
        )

    def _renamed(self, name: str) -> str:
        path = Path(name)
        return str(self.new / path.relative_to(self.old)) if path.is_relative_to(self.old) else name


def renamed_runs(jobs: Jobs) -> list[RenamedRun]:
    """The planned runs that were never made under their own name, but are current under another."""
    staleness, records, found = Staleness(jobs), Records(), []
    model_folders = sorted(RUNS.glob("*"))
    for job in jobs.of_stage("train"):
        folder = job.output.parent
        if records.of(job.outputs[0]) or any(path.is_file() for path in folder.rglob("*")):
            continue
        # No record holds the `access` of a study's own scorer, and two models may differ in just that.
        if job.access and "code" in job.inputs:
            continue
        current = []
        for other in _under_other_names(job, model_folders):
            run = RenamedRun(other, folder)
            if records.of(str(other / "model")) and not staleness.cause_by_record(job, run.records()[0]):
                current.append(run)
        if current:
            # After several renamings, the most complete one saves the most work.
            found.append(max(current, key=lambda run: len(run.files())))
    return found


def _under_other_names(training: Job, model_folders: list[Path]) -> Iterator[Path]:
    """A run's folder is NAME-KIND-HASH/DATA/SEED. These folders differ from the job's only in NAME."""
    model_folder, _, data_and_seed = training.wildcards["run"].partition("/")
    _, kind, settings_hash = model_folder.rpartition(f"-{training.kind}-")
    for other in model_folders:
        if other.name.endswith(kind + settings_hash) and (other / data_and_seed).is_dir():
            yield other / data_and_seed


def _link_or_copy(source: str, target: str) -> None:
    """A model may take gigabytes. A hard link takes no room, but not every file system has them."""
    try:
        os.link(source, target)
    except OSError:
        shutil.copy2(source, target)
