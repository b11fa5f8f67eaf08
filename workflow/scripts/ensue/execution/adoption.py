"""Taking over the results of format 1, whose records name no version and no checksums of outputs."""

import hashlib
import os
from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

from ensue.execution.contents import content_of, is_model_record, is_trained_model
from ensue.execution.job_records import (
    FORMAT,
    JobRecord,
    Place,
    recipe_of,
    record_file,
    stored_record,
)
from ensue.records.digests import digest
from ensue.records.files import read_json, write_text
from ensue.records.jobs import PROVENANCE, RECORDS
from ensue.records.precision import agree, agreement_file
from ensue.sources.checkpoints import has_newer_files, is_outdated
from ensue.sources.checksums import matches

ADOPTED = RECORDS / "format"
# This matches no checksum, so a job with such an input runs again.
OTHER = "other"
END_BYTES = 16 << 20
# The files of a copied folder get dates in any order, but within this time. Two runs lie further apart.
COPYING_SECONDS = 3


class Records:
    """Reads the records of a study, and gives those of format 1 in today's form.

    `assumed` records, by their output, count as if they were stored.
    """

    def __init__(self, assumed: Mapping[str, JobRecord] | None = None) -> None:
        self._assumed = assumed or {}
        self._adopted: dict[str, JobRecord] = {}

    def of(self, output: str) -> JobRecord | None:
        if output in self._assumed:
            return self._assumed[output]
        if (stored := stored_record(record_file(output))) is None:
            return None
        format, record = stored
        return self._adopt(record) if format == 1 else record

    def models_behind(self, inputs: Mapping[str, str | None]) -> dict[str, str | None]:
        """The pretrained models among a job's inputs, and behind them."""
        models = {name: content for name, content in inputs.items() if is_model_record(name)}
        for earlier in filter(None, (self.of(name) for name in inputs if name.startswith("results/"))):
            models = earlier.models | models
        return models

    def adopt_all(self) -> int:
        """Rewrite the records of format 1, and count them. Call this before a job changes any file."""
        if ADOPTED.exists():
            return 0
        for format, record in filter(None, map(stored_record, sorted(RECORDS.glob("*.json")))):
            if format == 1:
                self._adopt(record)
        # The first precision that is proposed wins. So int8 and fp16, which some machines lack, come last.
        for record in sorted(self._adopted.values(), key=lambda each: _precision(each) in ("int8", "fp16")):
            if (file := agreement_file(record.outputs[0], record.params)) and _precision(record):
                agree(file, _precision(record))
        # Adopting a record needs the old records of its inputs. These are rewritten last, so that an
        # interrupted adoption can be repeated.
        for record in reversed(self._adopted.values()):
            record.write()
        if RECORDS.is_dir():
            write_text(ADOPTED, f"{FORMAT}\n")
        return len(self._adopted)

    def _adopt(self, old: JobRecord) -> JobRecord:
        if old.outputs[0] not in self._adopted:
            inputs = {name: self._input(old, name, then) for name, then in old.inputs.items()}
            self._adopted[old.outputs[0]] = replace(
                old,
                inputs=inputs,
                made={name: content_of(name) for name in old.outputs},
                recipe=recipe_of(1, old.params, inputs),
                models=self.models_behind(inputs),
                origin="adopted",
            )
        return self._adopted[old.outputs[0]]

    def _input(self, old: JobRecord, name: str, then: str | None) -> str | None:
        """What an input held, in today's form. `then` is what the old record says."""
        if is_model_record(name):
            return _pretrained(name, then)
        if is_trained_model(name):
            training = self.of(name)
            return training.recipe if training and self._has_used(old, name) else OTHER
        if then is None or (then.startswith("sha256-ends:") and _ends(Path(name)) in (then, None)):
            return content_of(name)
        return then

    def _has_used(self, old: JobRecord, model: str) -> bool:
        """Format 1 does not say which training a prediction came from. A table's provenance does."""
        _, training = stored_record(record_file(model)) or (0, old)
        if trainings := self._trainings_in_tables.get(_key(vars(old))):
            return _key(vars(training)) in trainings
        trained, used = (record_file(name).stat().st_mtime for name in (model, old.outputs[0]))
        return trained < used + COPYING_SECONDS

    @cached_property
    def _trainings_in_tables(self) -> dict[str, set[str]]:
        trainings = defaultdict(set)
        for file in Path("results").glob(f"*/*/*{PROVENANCE}"):
            with suppress(ValueError, KeyError):
                jobs = {job["outputs"][0]: job for job in read_json(file)["jobs"]}
                for job in jobs.values():
                    for model in filter(is_trained_model, job["inputs"].keys() & jobs.keys()):
                        trainings[_key(job)].add(_key(jobs[model]))
        return trainings


def _key(job: Mapping[str, Any]) -> str:
    return digest([job["outputs"], job["inputs"], Place().comparable(job["params"])], 16)


def _pretrained(name: str, then: str | None) -> str | None:
    """Format 1 knew a model by its record's bytes, which name its weights and the place where they lay."""
    record = Path(name)
    if record.is_file():
        is_same = matches(record, then) and not is_outdated(record, {}) and not has_newer_files(record)
        return content_of(name) if is_same else OTHER
    fetched = stored_record(record_file(name))
    is_folder = not fetched or "state" in fetched[1].params.get("pin", {})
    return OTHER if is_folder else None


def _ends(path: Path) -> str | None:
    """Format 1 knew a file of over 2 GiB by its size and its ends."""
    if not path.is_file():
        return None
    with path.open("rb") as file:
        size, ends = path.stat().st_size, hashlib.sha256(file.read(END_BYTES))
        file.seek(-min(END_BYTES, size), os.SEEK_END)
        ends.update(file.read())
    return f"sha256-ends:{size}:{ends.hexdigest()}"


def _precision(record: JobRecord) -> str:
    return record.environment.get("auto_precision") or ""
