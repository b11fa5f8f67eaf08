"""What each result was made from. Its record in `results/provenance/` alone decides whether it is current."""

import os
import re
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, fields
from pathlib import Path
from typing import Any

from ensue.errors import EnsueError
from ensue.records.digests import digest
from ensue.records.files import read_json, write_json
from ensue.records.jobs import RECORDS, Settings

FORMAT = 2
# These keys are left out when settings are compared. Each is given with the keys that lead to it.
NOT_SETTINGS = (
    # They name code, and only a stage's version says whether that has changed.
    ("code",),
    ("module",),
    ("layout", "module"),
    ("layout", "settings", "code"),
    # Format 1 noticed changed files by them.
    ("contents",),
    ("lost",),
    ("settings", "stamp"),
)
_BUNDLED = re.compile(r"(?:^|/)(resources/(?:demo/.*|english_split\.csv))$")


@dataclass(frozen=True)
class Place:
    """Where a study lies. Paths are compared without it, so that the study and Ensue itself may move."""

    folder: str = field(default_factory=os.getcwd)
    home: str = field(default_factory=lambda: os.path.expanduser("~"))  # noqa: PTH111

    def portable(self, value: Any) -> Any:
        """`value` with every path in it made relative to Ensue, to the study or to the home folder."""
        if isinstance(value, Mapping):
            return {self.portable(str(key)): self.portable(part) for key, part in value.items()}
        if isinstance(value, list | tuple):
            return list(map(self.portable, value))
        if not isinstance(value, str) or "/" not in value:
            return value
        if "resources/" in value and (bundled := _BUNDLED.search(value)):
            return bundled[1]
        value = value.removeprefix(f"{self.folder}/")
        return f"~{value.removeprefix(self.home)}" if value.startswith(f"{self.home}/") else value

    def comparable(self, params: Settings) -> dict[str, Any]:
        settings: dict[str, Any] = self.portable(params)
        for *parents, key in NOT_SETTINGS:
            holder = settings
            for parent in parents:
                holder = holder.get(parent) or {}
            holder.pop(key, None)
        return settings


@dataclass(frozen=True)
class JobRecord:
    """How a job made its outputs. A checksum of None is not known, and so matches any content."""

    rule: str
    outputs: list[str]
    # The checksum of each input.
    inputs: dict[str, str | None]
    params: dict[str, Any]
    environment: dict[str, Any]
    # With its kind, such as `train/frozen`. Format 1 recorded none.
    stage: str = ""
    version: int = 1
    # The checksum of each output.
    made: dict[str, str | None] = field(default_factory=dict)
    # A digest of version, settings and inputs. Later jobs know a trained model by this, and not by its
    # checksum, as no two trainings on a GPU give the same bytes.
    recipe: str = ""
    # The pretrained models behind the result.
    models: dict[str, str | None] = field(default_factory=dict)
    # `run`, `adopted` or `touched`.
    origin: str = "run"
    place: Place = field(default_factory=Place)
    # The files that a study's own code opened, or only named. Earlier releases recorded no `opened`.
    opened: dict[str, str] | None = None
    named: dict[str, str] = field(default_factory=dict)

    def write(self) -> None:
        # A job counts as finished once its first output has a record, so that one is written last.
        for output in reversed(self.outputs):
            write_json(record_file(output), {"format": FORMAT, "job": asdict(self)})

    @classmethod
    def of(cls, job: Mapping[str, Any]) -> "JobRecord":
        known = {each.name: job[each.name] for each in fields(cls) if each.name in job}
        return cls(**{**known, "place": Place(**job.get("place", {}))})


def recipe_of(version: int, params: Settings, inputs: Mapping[str, str | None]) -> str:
    here = Place()
    return f"recipe:{digest([version, here.comparable(params), here.portable(inputs)], 32)}"


def record_file(output: str, study: Path = Path()) -> Path:
    return study / RECORDS / f"{digest(output, 16)}.json"


def stored_record(file: Path) -> tuple[int, JobRecord] | None:
    """Return a file's format and its record. A full disk or a power cut can leave one that is empty."""
    try:
        stored = read_json(file)
        if stored["format"] > FORMAT:
            raise EnsueError(f"{file} was written by a newer Ensue. Upgrade to use this study.")
        return stored["format"], JobRecord.of(stored["job"])
    except (FileNotFoundError, ValueError, KeyError, TypeError):
        return None
