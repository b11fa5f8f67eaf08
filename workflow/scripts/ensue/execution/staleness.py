"""Whether a result is what its settings, its inputs and its stage's version give today, and if not, why."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from ensue.execution.adoption import Records
from ensue.execution.contents import content_of, is_trained_model
from ensue.execution.corrections import is_unaffected
from ensue.execution.job_records import JobRecord, Place
from ensue.execution.setting_changes import first_difference
from ensue.execution.used_files import changed_file
from ensue.records.files import read_json
from ensue.records.jobs import CELLS, PROVENANCE, Job, Jobs
from ensue.records.precision import agreed, agreement_file
from ensue.sources.checkpoints import expected_identity, is_outdated, lacks_base
from ensue.sources.checksums import matches


@dataclass(frozen=True)
class Cause:
    text: str
    kind: Literal["changed", "corrected", "unbuilt"] = "changed"


class Staleness:
    """Deleting a result makes nothing stale, as its record still says what it held."""

    def __init__(self, jobs: Jobs, records: Records | None = None) -> None:
        self.jobs, self._records = jobs, records or Records()
        self._own: dict[Job, Cause | None] = {}
        self._causes: dict[Job, Cause | None] = {}
        self._precisions: dict[Path, str] = {}

    def cause(self, job: Job) -> Cause | None:
        """The earliest change behind a result."""
        if job not in self._causes:
            upstream = [self.cause(producer) for producer in self.jobs.producers(job)]
            causes = [cause for cause in [*upstream, self.own_cause(job)] if cause]
            # A change tells the user more than a file that is not built.
            self._causes[job] = min(causes, key=lambda each: each.kind == "unbuilt", default=None)
        return self._causes[job]

    def of_file(self, name: str) -> Cause | None:
        job = self.jobs.making(name)
        return self.cause(job) if job else Cause("the configuration no longer has it")

    def own_cause(self, job: Job) -> Cause | None:
        """Why a job must run even if its stale inputs come out the same again."""
        if job not in self._own:
            self._own[job] = self._find_own_cause(job)
        return self._own[job]

    def finished(self, job: Job, dependents: set[Job]) -> None:
        """Count `job` as current, and judge its dependents again."""
        self._own[job] = self._causes[job] = None
        for dependent in dependents:
            self._own.pop(dependent, None)
            self._causes.pop(dependent, None)

    def _find_own_cause(self, job: Job) -> Cause | None:
        output = job.outputs[0]
        if job.damage:
            return Cause(job.damage)
        if job.stage == "copy":
            return _outdated_copy(job)
        if not job.version:
            return _outdated_download(job.resolved())
        if record := self._records.of(output):
            return self.cause_by_record(job.resolved(), record)
        if Path(output).exists():
            return Cause(f"{output} has no record of what it was made from")
        return Cause(f"{output} is not built", "unbuilt")

    def cause_by_record(self, job: Job, record: JobRecord) -> Cause | None:
        """Why the result that `record` describes is not what `job` would make."""
        inputs = {name: self._settled_content(name) for name in job.input_files}
        if cause := change_since(record, job, inputs):
            return cause
        if change := changed_file(record, job):
            return Cause(change)
        for name in job.outputs:
            if content_of(name) not in (None, record.made.get(name)):
                return Cause(f"{name} was changed after it was made")
        if cause := self._other_precision(job, record):
            return cause
        if job.stage == "read_corpus":
            return _changed_on_server(job)
        return None

    def _other_precision(self, job: Job, record: JobRecord) -> Cause | None:
        output = job.outputs[0]
        file, used = agreement_file(output, job.settings), record.environment.get("auto_precision")
        if not file or not used:
            return None
        # Where fp32 is only the default, `access` lets a GPU use the checkpoint's own precision.
        wanted = {**job.settings.get("settings", {}), **job.access}.get("precision")
        if wanted == "fp32":
            return None if used == "fp32" else Cause(f"{output} is in {used}, and `precision` is now fp32")
        usual = self._precisions.setdefault(file, agreed(file) or used)
        if used != usual:
            return Cause(f"{output} is in {used}, and the other jobs of its model in {usual}")
        return None

    def _settled_content(self, name: str) -> str | None:
        """What an input holds or, if it was deleted, held. None if it is still to be made again."""
        producer = self.jobs.making(name)
        if producer and self.cause(producer):
            return None
        if (content := input_content(name, self._records)) or not producer:
            return content or "absent"
        if not producer.version:
            return _expected_content(producer.resolved())
        record = self._records.of(name)
        return record.made.get(name) if record else None


def input_content(name: str, records: Records) -> str | None:
    """A trained model is known by its recipe, and any other input by its checksum."""
    if is_trained_model(name) and (training := records.of(name)):
        return training.recipe
    return content_of(name)


def change_since(record: JobRecord, job: Job, inputs: Mapping[str, str | None]) -> Cause | None:
    """How `job` differs from the one that left `record`. An input whose content is None matches any."""
    assert job.version
    output, here = job.outputs[0], Place()
    if record.stage not in ("", job.stage_with_kind):
        return Cause(f"{output} was made by the stage {record.stage}")
    if record.version > job.version.number:
        return Cause(f"{output} was made by a newer Ensue")
    if record.version < job.version.number and not is_unaffected(job, record.version):
        return Cause(f"the stage {job.stage_with_kind} was corrected: {job.version.correction}", "corrected")
    then, now = record.place.comparable(record.params), here.comparable(job.settings)
    read, given = record.place.portable(record.inputs), here.portable(inputs)
    # Features are looked up by their text, so it does no harm if they also cover a dataset that is gone.
    expected = {*given, *job.absent_inputs}
    removed = [name for name in read if name not in expected and job.stage != "encode"]
    clean = here.portable(_clean_checks(job, inputs))
    new = [name for name in given if name not in read and name not in clean]
    if difference := first_difference(then, now, job.defaults, output):
        return Cause(difference)
    if removed:
        return _change_of_files(removed, "was removed")
    if new:
        return _change_of_files(new, "is new")
    for name, content in given.items():
        if content and read.get(name) not in (None, content):
            return Cause(f"{name} has changed")
    return None


def _clean_checks(job: Job, inputs: Mapping[str, str | None]) -> list[str]:
    """The leak checks that have found nothing so far. A result that was made without one of them stands."""
    return [
        check
        for check in job.inputs.get("checks", [])
        if inputs[check] is None or (Path(check).is_file() and "left_out" not in read_json(Path(check)))
    ]


def _change_of_files(names: list[str], change: str) -> Cause:
    if len(names) == 1:
        return Cause(f"{names[0]} {change}")
    return Cause(f"{names[0]} {change}, with {len(names) - 1} more")


def _changed_on_server(job: Job) -> Cause | None:
    dumps = [Path(file) for file in job.inputs["dump"] if Path(file).is_file()]
    source = read_json(dumps[0])["source"] if dumps else job.settings["source"]
    if "://" not in source:
        return None
    # Imported here, as most studies need no HTTP client to be planned.
    from ensue.sources.served_files import serves_other_content

    if serves_other_content(source, Path(job.outputs[0]).parent):
        return Cause(f"{source} serves other content than was read from it")
    return None


def _outdated_copy(job: Job) -> Cause | None:
    sources, copies = _with_provenance(job.input_files), _with_provenance(job.outputs)
    for source, copy in zip(sources, copies, strict=True):
        original = content_of(source)
        if content_of(copy) not in (None, original) and (original or source in job.input_files):
            return Cause(f"{copy} is a copy of a result that has changed or is gone")
    return None


def _with_provenance(files: Sequence[str]) -> list[str]:
    """A table's provenance is copied with it, although it is no job's output."""
    return [*files, *(name.replace(CELLS, PROVENANCE) for name in files if name.endswith(CELLS))]


def _outdated_download(job: Job) -> Cause | None:
    """A download is judged without a record, so that deleting `results/` does not repeat it."""
    path = Path(job.outputs[0])
    if not path.is_file():
        return None
    if content_of(job.outputs[0]) == "unreadable" or not path.stat().st_size:
        return Cause(f"{path} is damaged")
    if job.stage == "fetch_model" and is_outdated(path, job.settings["pin"]):
        return Cause(f"the model {job.settings['name']} has changed")
    if job.stage == "fetch_model" and lacks_base(path):
        return Cause(f"the base model of the adapter {job.settings['name']} was not recorded")
    if not matches(path, job.settings.get("checksum")):
        original = "supplied file" if job.stage == "take_supplied" else "pinned file or the mirror's copy"
        return Cause(f"{path} is not the {original}")
    return None


def _expected_content(job: Job) -> str | None:
    """What a download that was deleted would hold, where that is known."""
    if job.stage == "fetch_model":
        mirror = os.getenv("ENSUE_MIRROR")
        return expected_identity(job.settings["name"], job.settings["pin"], Path(mirror) if mirror else None)
    pinned = job.settings.get("checksum") or ""
    return pinned if pinned.startswith("sha256:") else None
