"""Whether a result is what its settings, its inputs and its stage's version give today, and if not, why."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path
from typing import Any, Literal

from ensue.execution.adoption import Records
from ensue.execution.contents import content_of, is_trained_model
from ensue.execution.corrections import is_unaffected
from ensue.execution.job_records import JobRecord, Place
from ensue.execution.used_files import changed_file
from ensue.records.files import read_json
from ensue.records.jobs import CELLS, PROVENANCE, Job, Jobs
from ensue.records.precision import agreed, agreement_file
from ensue.sources.checkpoints import expected_identity, is_outdated, lacks_base
from ensue.sources.checksums import matches

SHOWN_CHARACTERS = 60
_ABSENT = object()


@dataclass(frozen=True)
class Cause:
    text: str
    kind: Literal["changed", "corrected", "unbuilt"] = "changed"


class Staleness:
    """A result that was deleted is not stale: its record still says what it held, for those made from it."""

    def __init__(self, jobs: Jobs) -> None:
        self.jobs, self._records = jobs, Records()
        self._own: dict[Job, Cause | None] = {}
        self._causes: dict[Job, Cause | None] = {}
        self._precisions: dict[Path, str] = {}

    def cause(self, job: Job) -> Cause | None:
        """The earliest change behind a result."""
        if job not in self._causes:
            upstream = list(filter(None, map(self.cause, self.jobs.producers(job))))
            causes = [*upstream, *filter(None, [self.own_cause(job)])]
            self._causes[job] = min(causes, key=lambda each: each.kind == "unbuilt", default=None)
        return self._causes[job]

    def of_file(self, name: str) -> Cause | None:
        job = self.jobs.making(name)
        return self.cause(job) if job else Cause("the configuration no longer has it")

    def own_cause(self, job: Job) -> Cause | None:
        """Why a job must run even if its stale inputs come out the same again."""
        if job not in self._own:
            judge = self._recorded if job.version else _copied if job.stage == "copy" else _fetched
            self._own[job] = Cause(job.damage) if job.damage else judge(job.resolved())
        return self._own[job]

    def finished(self, job: Job, dependents: set[Job]) -> None:
        self._own[job] = self._causes[job] = None
        for dependent in dependents:
            self._own.pop(dependent, None)
            self._causes.pop(dependent, None)

    def _recorded(self, job: Job) -> Cause | None:
        output = job.outputs[0]
        if (record := self._records.of(output)) is None:
            if Path(output).exists():
                return Cause(f"{output} has no record of what it was made from")
            return Cause(f"{output} is not built", "unbuilt")
        inputs = {name: self._settled_content(name) for name in job.input_files}
        if cause := change_since(record, job, inputs):
            return cause
        if change := changed_file(record, job):
            return Cause(change)
        for name in job.outputs:
            if content_of(name) not in (None, record.made.get(name)):
                return Cause(f"{name} was changed after it was made")
        file, used = agreement_file(output, job.settings), record.environment.get("auto_precision")
        # A default of fp32 gives way to the checkpoint's own precision on a GPU. A stated one does not.
        if file and used and {**job.settings.get("settings", {}), **job.access}.get("precision") == "fp32":
            return None if used == "fp32" else Cause(f"{output} is in {used}, and `precision` is now fp32")
        if file and used and used != (usual := self._precisions.setdefault(file, agreed(file) or used)):
            return Cause(f"{output} is in {used}, and the other jobs of its model in {usual}")
        if job.stage == "read_corpus":
            return _changed_on_server(job)
        return None

    def _settled_content(self, name: str) -> str | None:
        """What an input holds or, if it was deleted, held. None if it is still to be made again."""
        producer = self.jobs.making(name)
        if producer and self.cause(producer):
            return None
        if (content := input_content(name, self._records)) or not producer:
            return content or "absent"
        if not producer.version:
            return _expected(producer.resolved())
        record = self._records.of(name)
        return record.made.get(name) if record else None


def input_content(name: str, records: Records) -> str | None:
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
    # Features are found by their text, so those of a dataset that is now skipped do no harm.
    removed = [name for name in read if name not in given and job.stage != "encode"]
    new = [name for name in given if name not in read]
    if difference := _difference(then, now, job.defaults, []):
        return Cause(difference.replace("\0", output, 1))
    for names, change in ((removed, "was removed"), (new, "is new")):
        if names:
            return Cause(f"{names[0]} {change}" + f", with {len(names) - 1} more" * (len(names) > 1))
    for name, content in given.items():
        if content and read[name] not in (None, content):
            return Cause(f"{name} has changed")
    return None


def _difference(then: Any, now: Any, default: Any, path: list[str]) -> str:
    """Name the first setting that differs, with a null character in the place of its result."""
    if then == now or (then is _ABSENT and now == default):
        return ""
    if isinstance(then, dict) and isinstance(now, dict):
        defaults = default if isinstance(default, Mapping) else {}
        parts = (
            _difference(
                then.get(key, _ABSENT), now.get(key, _ABSENT), defaults.get(key, _ABSENT), [*path, key]
            )
            for key in {**now, **then}
        )
        return next(filter(None, parts), "")
    if isinstance(then, list) and isinstance(now, list) and any(isinstance(x, dict) for x in [*then, *now]):
        parts = (_difference(*pair, _ABSENT, path) for pair in zip(then, now, strict=False))
        return next(filter(None, parts), f"the {path[-1]} of \0 have changed")
    if "checksums" in path:
        change = "is new" if then is _ABSENT else "was removed" if now is _ABSENT else "has changed"
        return f"{path[-1]} {change}"
    was, becomes = _shown(then, now)
    return f"the setting {'.'.join(path[1:][-2:] or path)} of \0 was {was}, and is now {becomes}"


def _shown(*values: Any) -> list[str]:
    """Long values are shown from near the place where they differ."""
    texts = ["not set" if value is _ABSENT else repr(value) for value in values]
    if max(map(len, texts)) <= SHOWN_CHARACTERS:
        return texts
    shared = next((at for at, pair in enumerate(zip_longest(*texts)) if len(set(pair)) > 1), 0)
    start = max(0, shared - SHOWN_CHARACTERS // 3)
    end = start + SHOWN_CHARACTERS
    return ["…" * bool(start) + text[start:end] + "…" * (len(text) > end) for text in texts]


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


def _copied(job: Job) -> Cause | None:
    sources, copies = (
        [*files, *(name.replace(CELLS, PROVENANCE) for name in files if name.endswith(CELLS))]
        for files in (job.input_files, job.outputs)
    )
    for source, copy in zip(sources, copies, strict=True):
        original = content_of(source)
        if content_of(copy) not in (None, original) and (original or source in job.input_files):
            return Cause(f"{copy} is a copy of a result that has changed or is gone")
    return None


def _fetched(job: Job) -> Cause | None:
    """What lies in `resources/` speaks for itself, so that deleting `results/` downloads nothing again."""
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


def _expected(job: Job) -> str | None:
    """What a download that was deleted would hold, where that is known."""
    if job.stage == "fetch_model":
        mirror = os.getenv("ENSUE_MIRROR")
        return expected_identity(job.settings["name"], job.settings["pin"], Path(mirror) if mirror else None)
    pinned = job.settings.get("checksum") or ""
    return pinned if pinned.startswith("sha256:") else None
