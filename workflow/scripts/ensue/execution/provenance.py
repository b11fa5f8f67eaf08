"""Each job leaves a record of how it made its files, and a table's provenance gathers all those behind it."""

from collections import deque
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from ensue.execution.adoption import Records
from ensue.execution.contents import content_of, is_model_record, is_trained_model
from ensue.execution.environment import environment
from ensue.execution.file_watch import ABSENT
from ensue.execution.job_records import JobRecord, recipe_of
from ensue.execution.staleness import change_since, input_content
from ensue.execution.used_files import as_they_are_now, used_files
from ensue.records.credentials import without_keys
from ensue.records.digests import digest
from ensue.records.files import read_json, write_json
from ensue.records.jobs import CELLS, PROVENANCE, TRAININGS, Job
from ensue.sources.hub_datasets import pinned_revision

FORMAT = 1
_SHOWN = ("rule", "stage", "version", "outputs", "inputs", "params")


def begin(job: Job, rule: str) -> JobRecord:
    """Take the inputs' checksums before they are read, so that an edit during the job shows later.

    The old record stays until the new one is written. If the job fails, later results are still judged by it.
    """
    records = Records()
    version = job.version.number if job.version else 1
    inputs = {name: input_content(name, records) for name in sorted(job.input_files)}
    models = records.models_behind(inputs)
    recipe = recipe_of(version, job.settings, inputs)
    if old := records.of(job.outputs[0]):
        if old.origin == "adopted":
            old.write()
        # A model that is made again from the same things keeps its recipe, so its predictions stay current.
        if job.version and not (old.opened or old.named) and not change_since(old, job, inputs):
            recipe = old.recipe
    return JobRecord(
        rule=rule,
        outputs=list(job.outputs),
        inputs=inputs,
        params=dict(job.settings),
        environment={},
        stage=job.stage_with_kind,
        version=version,
        recipe=recipe,
        models=models,
        opened={},
    )


def complete(record: JobRecord, code: str = "") -> None:
    """`code` is a digest of the source that ran. It is there for readers, and decides nothing."""
    made = {name: content_of(name) for name in record.outputs}
    params = {**record.params, "code": code} if code else record.params
    record = replace(_with_whole_recipe(record), params=params, made=made, environment=environment())
    # A table's provenance is written before its record, so that no table counts as finished without it.
    for table in (name.removesuffix(CELLS) for name in record.outputs if name.endswith(CELLS)):
        files = [file for file in record.outputs if file.startswith(f"{table}.")]
        write_json(Path(table + PROVENANCE), table_record(files, record))
    record.write()


def accept(job: Job) -> None:
    """`--touch`: take the user's word that what is there is what the job would make."""
    old = Records().of(job.outputs[0])
    if job.version and (old or all(Path(name).exists() for name in job.outputs)):
        made = {name: content_of(name) or (old.made.get(name) if old else None) for name in job.outputs}
        made_with = old.environment if old else environment()
        record = _with_whole_recipe(as_they_are_now(begin(job, job.stage), old, job))
        replace(record, made=made, environment=made_with, origin="touched").write()


def _with_whole_recipe(record: JobRecord) -> JobRecord:
    """A model is also made from the files that its scorer used, which are known only afterwards."""
    if used := {**record.named, **(record.opened or {})}:
        return replace(record, recipe=recipe_of(record.version, record.params, {**used, **record.inputs}))
    return record


def inherited_precision(job: Job) -> str:
    """What `precision: auto` came to when the model that a job uses was trained."""
    if job.stage in TRAININGS:
        return ""
    trainings = filter(None, map(Records().of, filter(is_trained_model, job.input_files)))
    return next((each.environment.get("auto_precision") or "" for each in trainings), "")


def table_record(files: Sequence[str], latest: JobRecord | None = None) -> dict[str, Any]:
    """`latest` is the record of the table's own job, if that is not yet stored."""
    jobs = _jobs_behind(files, latest)
    environments = list({digest(job.environment): job.environment for job in jobs}.values())
    inputs = {name: value for job in jobs for name, value in job.inputs.items()}
    used = (pair for job in jobs for pair in used_files(job).items())
    inputs |= {name: state for name, state in used if state != ABSENT}
    outside = {name: inputs[name] for name in sorted(inputs) if not name.startswith("results/")}
    recorded = {name for job in jobs if job.origin != "touched" for name in job.outputs}
    record = {
        "format": FORMAT,
        "files": {Path(file).name: content_of(file) for file in files},
        "ensue": jobs[0].environment["ensue"],
        "inputs": {name: value for name, value in outside.items() if not is_model_record(name)},
        "models": [_model(Path(name)) for name in filter(is_model_record, outside) if Path(name).is_file()],
        "revisions": {name: each for name in outside if (each := pinned_revision(name, outside[name]))},
        "seeds": sorted({seed for job in jobs if isinstance(seed := _seed(job.params), int)}),
        "devices": sorted({each["device"] for each in environments}),
        "libraries": _libraries(environments),
        "unrecorded": sorted(name for name in inputs.keys() - recorded if name.startswith("results/")),
        "environments": environments,
        "jobs": [
            {**{key: getattr(job, key) for key in _SHOWN}, "environment": environments.index(job.environment)}
            for job in jobs
        ],
    }
    return dict(without_keys(record))


def _jobs_behind(files: Iterable[str], latest: JobRecord | None) -> list[JobRecord]:
    """The records of the jobs that made `files`, followed by those of their inputs, and so on."""
    jobs: list[JobRecord] = []
    made: set[str] = set()
    records, pending = Records(), deque(files)
    while pending:
        file = pending.popleft()
        if file in made:
            continue
        job = latest if latest and file in latest.outputs else records.of(file)
        if job:
            jobs.append(job)
            made.update(job.outputs)
            pending += job.inputs
    return jobs


def _libraries(environments: Sequence[Mapping[str, Any]]) -> dict[str, list[str]]:
    versions: dict[str, list[str]] = {}
    for name, version in sorted({pair for each in environments for pair in each["libraries"].items()}):
        versions.setdefault(name, []).append(version)
    return versions


def _model(record: Path) -> dict[str, object]:
    known = read_json(record)
    return {key: known.get(key) for key in ("name", "revision", "checksums")}


def _seed(params: dict[str, Any]) -> Any:
    """Generators, taggers and coherence datasets keep theirs among their settings."""
    return params.get("seed", (params.get("settings") or {}).get("seed"))
