"""The files that a study's own code has used: putting them in a job's record, and noticing a change.

A file that the code was seen to open always counts as used. So does a file that the code only names, since a
compiled library may have read it unnoticed. A named file stops counting in two cases. If any job is seen to
write it, it is a log. If any job is seen to read it, then Python reads it, and this job did not.
"""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal

from ensue.execution.adoption import Records
from ensue.execution.contents import is_trained_model
from ensue.execution.file_watch import ABSENT, FileWatch, state_of
from ensue.execution.job_records import JobRecord
from ensue.execution.named_files import imported_modules, named_files, names_anything
from ensue.models.scorers import KINDS
from ensue.records.digests import digest
from ensue.records.files import write_text
from ensue.records.jobs import RECORDS, Job

USES = RECORDS / "uses"
Use = Literal["read", "written"]


def with_used_files(record: JobRecord, watch: FileWatch) -> JobRecord:
    if record.stage == "write_bundle":
        # A bundle holds the files that its jobs used, and those may change while the results stay the same.
        behind = filter(None, map(Records().of, record.params["layout"]["recorded"]))
        return replace(record, opened={name: state_of(name) for each in behind for name in used_files(each)})
    if not watch.modules:
        return record
    declared = set(map(watch.name_of, record.inputs))
    states = {name: state for name, state in watch.states.items() if name not in declared}
    opened = {name: state for name, state in states.items() if name not in watch.writable}
    written = {name for name in states.keys() & watch.writable if state_of(name) != states[name]}
    for name in written:
        _note_use(name, "written")
    for name, state in opened.items():
        if state != ABSENT:
            _note_use(name, "read")
    paths = [*named_files(map(Path, watch.modules), _settings(record)), *_weights_beside(opened)]
    # A database is opened for writing even if it is only read.
    names = {*filter(None, map(watch.name_of, paths)), *(states.keys() & watch.writable)}
    named = {name: state_of(name) for name in sorted(names - declared - opened.keys() - written)}
    return replace(record, opened=dict(sorted(opened.items())), named=named)


def used_files(record: JobRecord) -> dict[str, str]:
    """What each file held when the job ran. A name that ends in a slash is a folder that it listed."""
    used = dict(record.opened or {})
    for name, state in record.named.items():
        is_read_elsewhere = state != ABSENT and _use_file(name, "read").exists()
        if not (is_read_elsewhere or _use_file(name, "written").exists()):
            used[name] = state
    return used


def changed_file(record: JobRecord, job: Job) -> str:
    """Say which used file has changed since the job ran. Return an empty string if none has."""
    if record.opened is None:
        return _unknown_use(record, job)
    for name, then in used_files(record).items():
        if (now := state_of(name)) == then:
            continue
        if then == ABSENT:
            return f"{name} is new"
        return f"{name} was removed" if now == ABSENT else f"{name} has changed"
    return ""


def as_they_are_now(record: JobRecord, old: JobRecord | None, job: Job) -> JobRecord:
    """Record the present state of the used files. This is for `--touch`, which runs no code to watch."""
    if old is None or old.opened is None:
        watch = FileWatch()
        watch.modules.update(_own_code(job))
        return with_used_files(record, watch)
    opened, named = ({name: state_of(name) for name in files} for files in (old.opened, old.named))
    return replace(record, opened=opened, named=named)


def resumed_code(job: Job) -> str:
    """Return a name for a training's code, so that an edited scorer resumes from no old checkpoint."""
    modules = imported_modules(map(Path, _own_code(job)))
    if not modules:
        return job.code
    return f"{job.code} {digest([state_of(str(module)) for module in modules], 16)}"


def _unknown_use(record: JobRecord, job: Job) -> str:
    """An earlier release did not watch the code. Its results stand if the code names no other file."""
    # A sampler's settings name the stories, which are inputs.
    settings = _settings(record) if job.stage in ("train", "predict") else []
    for module in _own_code(job):
        if other := names_anything(Path(module), settings):
            return f"{module} uses {other}, and an earlier Ensue did not record what that held"
    return ""


def _own_code(job: Job) -> list[str]:
    return KINDS.own_files(job.kind) if job.stage == "predict" else list(job.inputs.get("code", ()))


def _settings(record: JobRecord) -> list[Any]:
    """A scorer that predicts has the settings of its training. Its kind and checkpoint are inputs already."""
    trainings = filter(None, map(Records().of, filter(is_trained_model, record.inputs)))
    given = (each.params.get("settings") or {} for each in (record, *trainings))
    return [value for each in given for key, value in each.items() if key not in ("kind", "checkpoint")]


def _weights_beside(opened: Mapping[str, str]) -> Iterator[Path]:
    """transformers opens a model's config.json in Python, and its weights and vocabulary in compiled code."""
    for file in map(Path, opened):
        if file.name.endswith("config.json"):
            for pattern in ("*.safetensors", "tokenizer.json", "*.model"):
                yield from file.parent.glob(pattern)


def _note_use(name: str, use: Use) -> None:
    if not _use_file(name, use).exists():
        write_text(_use_file(name, use), "")


def _use_file(name: str, use: Use) -> Path:
    return USES / f"{digest(name, 16)}.{use}"
