"""A trial is a model's own jobs, run on a few items to learn whether they work and how fast."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ensue.records.jobs import Job

FOLDER = "logs/check"
# The scripts that run a model, each with the inputs that its time grows with.
STEPS = {
    "encode": ["data"],
    "train": ["train"],
    "predict": ["test"],
    "train_generator": ["train"],
    "write_endings": ["test"],
    "measure_endings": [],
    "translate": ["stories"],
    "train_tagger": ["train"],
    "tag": ["test", "stories"],
}


@dataclass(frozen=True)
class Trial:
    """`data` is what its `steps` read, apart from each other's outputs and those of the `downloads`."""

    steps: Sequence[Job]
    downloads: Sequence[Job]
    data: Sequence[str]

    @property
    def file(self) -> str:
        return outcome_file(self.steps[-1])

    @property
    def heaviest(self) -> Job:
        return max(self.steps, key=lambda job: (job.resources.get("gpu", 0), job.resources.get("mem_mb", 0)))


@dataclass
class Outcome:
    """`speeds` has, by `step_name`, the seconds of any one job and those for each item. Memory is in MB."""

    error: str = ""
    device: str = ""
    memory: int = 0
    gpu_memory: int = 0
    machine_memory: int = 0
    speeds: dict[str, tuple[float, float]] = field(default_factory=dict)


def outcome_file(job: Job) -> str:
    return f"{FOLDER}/{job.outputs[0].partition('/')[2]}.check"


def model_of(job: Job) -> str:
    """A model's folder opens the name of each of its jobs."""
    return "bertscore" if job.stage == "measure_endings" else next(iter(job.wildcards.values())).split("/")[0]


def step_name(job: Job) -> str:
    return f"{job.stage} {model_of(job)}"


def files_under(job: Job, name: str) -> list[str]:
    files = job.inputs.get(name, [])
    return [files] if isinstance(files, str) else list(files)


def workload(job: Job) -> int | None:
    """Items times epochs, or None if its data is still to be made."""
    files = [Path(file) for name in STEPS[job.stage] for file in files_under(job, name)]
    if not all(map(Path.exists, files)):
        return None
    epochs: int = job.settings.get("settings", {}).get("epochs", 1) if job.stage.startswith("train") else 1
    return epochs * sum(file.read_bytes().count(b"\n") for file in files)


def is_served(job: Job) -> bool:
    return "endpoint" in job.access
