"""A trial is a model's own jobs, run on a few items to learn whether they work and how fast."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ensue.records.jobs import Job

FOLDER = "logs/check"
# The stages that run a model, each with the inputs that its time grows with.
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
    """The `steps` to try, the `downloads` that they need, and the other files that they read, as `data`."""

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
    """What a trial found. Memory is in MB.

    `speeds` maps each `step_name` to a job's fixed seconds and its seconds for each item.
    """

    error: str = ""
    device: str = ""
    memory: int = 0
    gpu_memory: int = 0
    machine_memory: int = 0
    speeds: dict[str, tuple[float, float]] = field(default_factory=dict)


def outcome_file(job: Job) -> str:
    return f"{FOLDER}/{job.outputs[0].partition('/')[2]}.check"


def model_of(job: Job) -> str:
    """Return the model's name, which is the start of the job's first wildcard."""
    return "bertscore" if job.stage == "measure_endings" else next(iter(job.wildcards.values())).split("/")[0]


def step_name(job: Job) -> str:
    return f"{job.stage} {model_of(job)}"


def files_under(job: Job, name: str) -> list[str]:
    files = job.inputs.get(name, [])
    return [files] if isinstance(files, str) else list(files)


def workload(job: Job) -> int | None:
    """Return the job's items times its epochs, or None if its data is still to be made."""
    files = [Path(file) for name in STEPS[job.stage] for file in files_under(job, name)]
    if not all(map(Path.exists, files)):
        return None
    epochs: int = job.settings.get("settings", {}).get("epochs", 1) if job.stage.startswith("train") else 1
    return epochs * sum(file.read_bytes().count(b"\n") for file in files)


def is_served(job: Job) -> bool:
    return "endpoint" in job.access
