"""The stored runs and features that no configured result and no built table needs."""

import os
from collections import defaultdict
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from ensue.errors import EnsueError
from ensue.execution.adoption import Records
from ensue.execution.contents import content_of
from ensue.execution.job_records import JobRecord, stored_record
from ensue.execution.named_files import texts_in
from ensue.execution.renamed_runs import renamed_runs
from ensue.installation import ROOT
from ensue.models.scorers import KINDS
from ensue.records.files import read_json
from ensue.records.jobs import CELLS, PROVENANCE, RECORDS, Settings
from ensue.studies.plan import PRESETS, RESERVED, STUDIES, Plan

RESULTS = Path("results")
# The folders of results/ that hold what tables are made from.
_STORES = RESERVED - {*STUDIES, *PRESETS}
# How many parts of a path name one run, or one file of features.
_DEPTHS = {"runs": 5, "taggers": 4, "generators": 4, "features": 5}
_NO_RUNS = (RESULTS / "generators/data", RESULTS / "generators/scores")


@dataclass(frozen=True)
class Orphan:
    """A run's folder or a file of features. Only what jobs `made` there is Ensue's to delete."""

    path: Path
    made: tuple[Path, ...]

    @property
    def size(self) -> int:
        files = (file for each in self.made for file in (each, *each.rglob("*")))
        return sum(file.lstat().st_size for file in files if file.is_file())


@dataclass(frozen=True)
class Unneeded:
    """`holding_tables` were built from further runs or features, which the configuration no longer has."""

    orphans: list[Orphan]
    holding_tables: list[str]


def find_unneeded(config: Settings) -> Unneeded:
    records = [found[1] for found in map(stored_record, sorted(RECORDS.glob("*.json"))) if found]
    by_output = {name: record for record in records for name in record.outputs}
    stored: dict[Path, list[str]] = defaultdict(list)
    for name in sorted(by_output):
        if (unit := _unit_of(name)) and Path(name).exists():
            stored[unit].append(name)
    configured = _configured_files(config)
    unplanned = stored.keys() - _units_among(_with_used_files(configured, by_output), stored)
    held = {
        table: unplanned & _units_among(files, stored) for table, files in _built_results(by_output).items()
    }
    orphans = [
        Orphan(unit, _made_files(stored[unit]))
        for unit in sorted(unplanned.difference(*held.values()))
        if _may_be_deleted(stored[unit], by_output)
    ]
    return Unneeded(orphans, sorted(table for table, units in held.items() if units))


def _unit_of(name: str) -> Path | None:
    path = Path(name)
    if len(path.parts) < 2 or path.parts[0] != RESULTS.name or any(map(path.is_relative_to, _NO_RUNS)):
        return None
    depth = _DEPTHS.get(path.parts[1])
    return Path(*path.parts[:depth]) if depth and len(path.parts) >= depth else None


def _units_among(names: Iterable[str], units: Iterable[Path]) -> set[Path]:
    """A name may be a file within a run, or a folder of several runs, and a user may spell it in any way."""
    results, touched, named = RESULTS.resolve(), set[Path](), set[Path]()
    for name in set(names):
        path = Path(name)
        if not name.startswith("results/") or ".." in path.parts:
            path = Path(os.path.realpath(os.path.expanduser(name)))  # noqa: PTH111
            if results not in path.parents:
                continue
            path = RESULTS / path.relative_to(results)
        named.add(path)
        touched.update([path, *path.parents])
    return {unit for unit in units if unit in touched or not named.isdisjoint(unit.parents)}


def _configured_files(config: Settings) -> set[str]:
    """All that any preset would read or make, and any path that the configuration names."""
    files = set(texts_in(config))
    selected = config.get("preset", PRESETS[0])
    for preset in dict.fromkeys([selected, *PRESETS]):
        try:
            jobs = Plan({**config, "preset": preset}, ROOT).jobs_for()
        except EnsueError:
            # Settings that suit one preset may be wrong under another, which then can build nothing.
            if preset == selected:
                raise
            continue
        files.update(name for job in jobs for name in (*job.input_files, *job.outputs))
        files.update(job.settings["name"] for job in jobs.of_stage("fetch_model"))
        files.update(str(run.old) for run in renamed_runs(jobs))
    return files


def _with_used_files(files: set[str], by_output: Mapping[str, JobRecord]) -> set[str]:
    """Add the files that a study's own code has used in making these."""
    records = (by_output[name] for name in files if name in by_output)
    return files | {name for record in records for name in (*record.named, *(record.opened or {}))}


def _built_results(by_output: Mapping[str, JobRecord]) -> dict[str, set[str]]:
    """The files behind each table, figure or sheet that is there, whichever configuration built it."""
    behind = {}
    for name, record in by_output.items():
        is_result = name.startswith("results/") and Path(name).parts[1] not in _STORES
        if is_result and Path(name).exists():
            behind[record.outputs[0]] = _files_behind(record, by_output)
    # A table's provenance outlives the records, and a copy under a short name may be of an earlier table.
    for pattern in ("*", "*/*", "*/*/*"):
        for file in RESULTS.glob(pattern + PROVENANCE):
            table = str(file).removesuffix(PROVENANCE)
            if Path(f"{table}.csv").exists() or Path(table + CELLS).exists():
                own = behind.setdefault(f"{table}.csv", set())
                with suppress(ValueError, KeyError, TypeError):
                    for job in read_json(file)["jobs"]:
                        own.update(job["inputs"], job["outputs"])
    return behind


def _files_behind(record: JobRecord, by_output: Mapping[str, JobRecord]) -> set[str]:
    found: set[str] = set()
    pending = list(record.inputs)
    while pending:
        name = pending.pop()
        if name not in found:
            found.add(name)
            pending += by_output[name].inputs if name in by_output else ()
    return _with_used_files(found, by_output)


def _may_be_deleted(names: list[str], by_output: Mapping[str, JobRecord]) -> bool:
    """Not if a user has changed it, if it lies elsewhere behind a link, or if a server was paid for it."""
    records, results = Records(), RESULTS.resolve()
    for name in names:
        record = records.of(name)
        if Path(name).resolve() != results / Path(name).relative_to(RESULTS):
            return False
        if _is_served(by_output[name].params.get("settings") or {}):
            return False
        if record is None or content_of(name) != record.made.get(name):
            return False
    return True


def _is_served(settings: Settings) -> bool:
    kind = settings.get("kind", "")
    if kind == "prompt":
        return "model" in settings
    return kind in KINDS and KINDS[kind].get("network", False)


def _made_files(names: list[str]) -> tuple[Path, ...]:
    """A threshold lies beside its predictions, and is no output of their job."""
    outputs = list(map(Path, names))
    thresholds = (file.with_suffix(".threshold.json") for file in outputs if file.suffix == ".jsonl")
    return (*outputs, *filter(Path.is_file, thresholds))
