"""Each job notes how it made its files, and a table's record gathers the notes of all jobs behind it."""

import hashlib
import json
import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from ensue.execution.environment import environment
from ensue.records.digests import digest
from ensue.records.files import read_json, write_json
from ensue.sources.checksums import checksum

FORMAT = 1
NOTES = Path("results/provenance")
CELLS, RECORD = ".cells.csv", ".provenance.json"
# Reading a whole dump would take longer than the job that samples it.
WHOLE_FILE_BYTES, END_BYTES = 2 << 30, 16 << 20


def forget(outputs: Sequence[str]) -> None:
    """Call this before a job starts, so that no record outlives the files that it describes."""
    for file in [*map(_note_of, outputs), *_records_of(outputs)]:
        file.unlink(missing_ok=True)


def note_job(rule: str, inputs: Sequence[str], outputs: Sequence[str], params: Mapping[str, Any]) -> None:
    note = {
        "rule": rule,
        "outputs": list(outputs),
        "inputs": {name: _checksum(Path(name)) for name in sorted(set(inputs))},
        "params": {name: value for name, value in params.items() if _is_plain(value)},
        "environment": environment(),
    }
    for output in outputs:
        write_json(_note_of(output), {"format": FORMAT, "job": note})
    for record in _records_of(outputs):
        table = str(record).removesuffix(RECORD)
        write_json(record, table_record([file for file in outputs if file.startswith(f"{table}.")]))


def table_record(files: Sequence[str]) -> dict[str, Any]:
    jobs, noted = _jobs_behind(files)
    made_with = [job.pop("environment") for job in jobs]
    environments = list({digest(each): each for each in made_with}.values())
    inputs = {name: value for job in jobs for name, value in job["inputs"].items()}
    outside = {name: inputs[name] for name in sorted(inputs) if not name.startswith("results/")}
    models = [name for name in outside if name.startswith("resources/models/") and name.endswith(".json")]
    return {
        "format": FORMAT,
        "files": {Path(file).name: _checksum(Path(file)) for file in files},
        "ensue": made_with[0]["ensue"],
        "inputs": {name: value for name, value in outside.items() if name not in models},
        "models": [_model(Path(name)) for name in models if Path(name).is_file()],
        "seeds": sorted({seed for job in jobs if isinstance(seed := _seed(job["params"]), int)}),
        "devices": sorted({each["device"] for each in environments}),
        "libraries": _libraries(environments),
        "unrecorded": sorted(name for name in inputs.keys() - noted if name.startswith("results/")),
        "environments": environments,
        "jobs": [
            {**job, "environment": environments.index(each)}
            for job, each in zip(jobs, made_with, strict=True)
        ],
    }


def recorded_inputs(record: Path) -> dict[str, str]:
    """The checksums of the downloads and users' files behind a table. An old table has no record."""
    return read_json(record)["inputs"] if record.is_file() else {}


def changed_inputs(record: Path) -> list[str]:
    """A file that is gone is not among them: it may have been cleared away to save disk."""
    inputs = recorded_inputs(record).items()
    return [name for name, then in inputs if then and _checksum(Path(name)) not in (then, None)]


def _jobs_behind(files: Iterable[str]) -> tuple[list[dict[str, Any]], set[str]]:
    """Return the jobs, nearest first, and the files that they made."""
    jobs: list[dict[str, Any]] = []
    noted: set[str] = set()
    pending = list(files)
    for file in pending:
        if file not in noted and _note_of(file).is_file():
            jobs.append(read_json(_note_of(file))["job"])
            noted.update(jobs[-1]["outputs"])
            pending += jobs[-1]["inputs"]
    return jobs, noted


def _libraries(environments: Sequence[Mapping[str, Any]]) -> dict[str, list[str]]:
    versions: dict[str, list[str]] = {}
    for name, version in sorted({pair for each in environments for pair in each["libraries"].items()}):
        versions.setdefault(name, []).append(version)
    return versions


def _model(record: Path) -> dict[str, Any]:
    known = read_json(record)
    return {key: known.get(key) for key in ("name", "revision", "checksums")}


def _note_of(output: str) -> Path:
    return NOTES / f"{digest(output, 16)}.json"


def _records_of(outputs: Sequence[str]) -> list[Path]:
    return [Path(name.removesuffix(CELLS) + RECORD) for name in outputs if name.endswith(CELLS)]


def _checksum(path: Path) -> str | None:
    """A folder, such as a trained model, has none. The job that made it stands for it."""
    if not path.is_file():
        return None
    size = path.stat().st_size
    if size <= WHOLE_FILE_BYTES:
        return checksum(path)
    with path.open("rb") as file:
        ends = hashlib.sha256(file.read(END_BYTES))
        file.seek(-END_BYTES, os.SEEK_END)
        ends.update(file.read())
    return f"sha256-ends:{size}:{ends.hexdigest()}"


def _is_plain(value: Any) -> bool:
    """Other values say where a file may be had, and change no result."""
    try:
        json.dumps(value)
    except TypeError:
        return False
    return True


def _seed(params: dict[str, Any]) -> Any:
    """Generators, taggers and coherence datasets keep theirs among their settings."""
    return params.get("seed", (params.get("settings") or {}).get("seed"))
