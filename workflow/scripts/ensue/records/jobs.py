"""A job is one use of a stage: the files that it reads and writes, and its settings."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, TypedDict

from ensue.records.stages import Version, declared

# Plain values, as JSON has them.
Settings = Mapping[str, Any]
Files = str | Sequence[str]

RECORDS = Path("results/provenance")
CELLS, PROVENANCE = ".cells.csv", ".provenance.json"
TRAININGS = ("train", "train_generator", "train_tagger")


class Resources(TypedDict, total=False):
    """What a job asks for at its first attempt. `runtime` is in minutes."""

    threads: int
    gpu: int
    mem_mb: int
    mem_mb_per_thread: int
    runtime: int


@dataclass(frozen=True)
class Context:
    """What a job is told only when it starts. None of it changes the result."""

    threads: int = 1
    gpus: int = 0
    mirror: Path | None = None
    # The predictions of the same run that were submitted to the cluster together with this job.
    awaited_predictions: Sequence[str] = ()
    # The jobs of its batch that the same process does first.
    earlier_steps: Sequence["Job"] = ()
    # What an earlier step has loaded, and left for the later ones.
    loaded: dict[str, Any] = field(default_factory=dict, compare=False)


@dataclass(frozen=True)
class JobSpec:
    """A job as its stage's declaration plans it. The outputs follow from the wildcards."""

    wildcards: Mapping[str, str]
    inputs: Mapping[str, Files] = field(default_factory=dict)
    settings: Settings = field(default_factory=dict)
    refusal: str = ""


@dataclass(frozen=True, eq=False)
class Job:
    """The rules know a job by its `stage` and its `wildcards`."""

    stage: str
    wildcards: Mapping[str, str]
    inputs: Mapping[str, Files]
    outputs: Sequence[str]
    settings: Settings = field(default_factory=dict)
    # The kind of its model, tagger or corpus.
    kind: str = ""
    # If a stored record lacks a setting, it counts as having this value.
    defaults: Settings = field(default_factory=dict)
    # Gives further settings, which are read from the disk only when they are needed.
    late_settings: Callable[[], Settings] | None = None
    # A reason to run that no record can show.
    damage: str = ""
    # Why the job cannot be asked for.
    refusal: str = ""
    # Files that it would read, and that are not at hand. A stored result stands without them.
    absent_inputs: Sequence[str] = ()
    # These are added to the resources that its stage declares.
    resources: Resources = field(default_factory=Resources)
    # Its output is deleted once the jobs that read it are done.
    is_temporary: bool = False
    # How a model or a file is reached. This changes no result, and is in no record.
    access: Settings = field(default_factory=dict)
    # The jobs of a stage that have the same name here may be done one after another by one process.
    batch: str = ""
    # It takes no time, so the jobs that read its output may do it themselves.
    is_trivial: bool = False
    context: Context = field(default_factory=Context)

    def __post_init__(self) -> None:
        object.__setattr__(self, "resources", {**declared(self.stage).resources, **self.resources})

    @property
    def stage_with_kind(self) -> str:
        """How records and messages name its stage, such as `train/frozen`."""
        return f"{self.stage}/{self.kind}" if self.kind else self.stage

    @property
    def version(self) -> Version | None:
        """None for a download or a copy, which is judged by its content."""
        return declared(self.stage).version_of(self.kind)

    @property
    def code(self) -> str:
        """Identifies the code in the names of checkpoints. An edit that changes no result leaves it alone."""
        number = self.version.number if self.version else None
        return f"{self.stage_with_kind} {number}"

    @cached_property
    def input_files(self) -> list[str]:
        return list(dict.fromkeys(file for files in self.inputs.values() for file in _as_list(files)))

    def paths(self, name: str) -> list[Path]:
        """The input files of this name, which may be none."""
        if name not in declared(self.stage).inputs:
            raise LookupError(f"The stage {self.stage} declares no input {name}.")
        return [Path(file) for file in _as_list(self.inputs.get(name, ()))]

    def path(self, name: str) -> Path:
        return self.paths(name)[0]

    def optional_path(self, name: str) -> Path | None:
        paths = self.paths(name)
        return paths[0] if paths else None

    @property
    def output_paths(self) -> list[Path]:
        return [Path(file) for file in self.outputs]

    @property
    def output(self) -> Path:
        """The first output. A table's other files are written beside it."""
        return Path(self.outputs[0])

    @property
    def tables(self) -> list[str]:
        """The tables among its outputs, each without a file ending."""
        return [file.removesuffix(CELLS) for file in self.outputs if file.endswith(CELLS)]

    def resolved(self) -> "Job":
        """The same job with its late settings read."""
        if self.late_settings is None:
            return self
        return replace(self, settings={**self.settings, **self.late_settings()}, late_settings=None)


def _as_list(files: Files) -> list[str]:
    return [files] if isinstance(files, str) else list(files)


class Jobs:
    """All that one configuration can build. Of several jobs with the same outputs, the first counts."""

    def __init__(self, jobs: Iterable[Job]) -> None:
        self._by_output: dict[str, Job] = {}
        self._by_name: dict[tuple[str, frozenset[tuple[str, str]]], Job] = {}
        for job in jobs:
            if job.outputs[0] not in self._by_output:
                self._by_output |= dict.fromkeys(job.outputs, job)
                self._by_name[job.stage, frozenset(job.wildcards.items())] = job

    def __iter__(self) -> Iterator[Job]:
        return iter(self._by_name.values())

    def of_stage(self, stage: str) -> list[Job]:
        return [job for job in self if job.stage == stage]

    def making(self, file: str) -> Job | None:
        return self._by_output.get(file)

    def named(self, stage: str, wildcards: Mapping[str, str]) -> Job | None:
        return self._by_name.get((stage, frozenset(wildcards.items())))

    def producers(self, job: Job) -> list[Job]:
        """The jobs that make the inputs of `job`."""
        return list(dict.fromkeys(filter(None, map(self.making, job.input_files))))

    def behind(self, files: Iterable[str]) -> list[Job]:
        """The jobs that make `files` and all that they need, each after those that it reads from."""
        found: dict[Job, None] = {}

        def add(job: Job) -> None:
            if job not in found:
                for producer in self.producers(job):
                    add(producer)
                found[job] = None

        for job in filter(None, map(self.making, files)):
            add(job)
        return list(found)
