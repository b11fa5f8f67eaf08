"""A job is one use of a stage: the files that it reads and writes, and its settings."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, TypedDict

from ensue.records.stages import VERSIONS, Version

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


@dataclass(frozen=True, eq=False)
class Job:
    """`script` and `wildcards` name it to the rules. `kind` is that of its model, tagger or corpus.

    `late_settings` are read from the disk when they are needed, and join `settings`. A setting that a
    record lacks counts as its entry in `defaults`. `damage` is a reason to run that no record can show, and
    `refusal` says why the job cannot be asked for. A temporary output is deleted once it is read.
    """

    script: str
    wildcards: Mapping[str, str]
    inputs: Mapping[str, Files]
    outputs: Sequence[str]
    settings: Settings = field(default_factory=dict)
    kind: str = ""
    defaults: Settings = field(default_factory=dict)
    late_settings: Callable[[], Settings] | None = None
    damage: str = ""
    refusal: str = ""
    resources: Resources = field(default_factory=Resources)
    is_temporary: bool = False
    # How a model is reached. This changes no result, and is in no record.
    access: Settings = field(default_factory=dict)

    @property
    def stage(self) -> str:
        return f"{self.script}/{self.kind}" if self.kind else self.script

    @property
    def version(self) -> Version | None:
        return VERSIONS.get(self.stage, Version(1) if self.kind else None)

    @property
    def code(self) -> str:
        """Stands for the code in the names of checkpoints, which so outlive edits that change no result."""
        return f"{self.stage} {self.version and self.version.number}"

    @cached_property
    def input_files(self) -> list[str]:
        groups = ([files] if isinstance(files, str) else files for files in self.inputs.values())
        return list(dict.fromkeys(file for group in groups for file in group))

    @property
    def tables(self) -> list[str]:
        """The tables among its outputs, each without a file ending."""
        return [file.removesuffix(CELLS) for file in self.outputs if file.endswith(CELLS)]

    def resolved(self) -> "Job":
        if self.late_settings is None:
            return self
        return replace(self, settings={**self.settings, **self.late_settings()}, late_settings=None)


class Jobs:
    """All that one configuration can build. Of several jobs with the same outputs, the first counts."""

    def __init__(self, jobs: Iterable[Job]) -> None:
        self._by_output: dict[str, Job] = {}
        self._by_name: dict[tuple[str, frozenset[tuple[str, str]]], Job] = {}
        for job in jobs:
            if job.outputs[0] not in self._by_output:
                self._by_output |= dict.fromkeys(job.outputs, job)
                self._by_name[job.script, frozenset(job.wildcards.items())] = job

    def __iter__(self) -> Iterator[Job]:
        return iter(self._by_name.values())

    def of_script(self, script: str) -> list[Job]:
        return [job for job in self if job.script == script]

    def making(self, file: str) -> Job | None:
        return self._by_output.get(file)

    def named(self, script: str, wildcards: Mapping[str, str]) -> Job | None:
        return self._by_name.get((script, frozenset(wildcards.items())))

    def producers(self, job: Job) -> list[Job]:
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
