"""How large models and files are before they are downloaded, and what a job is first planned to ask for."""

from collections.abc import Mapping
from fnmatch import fnmatchcase

from ensue.records.jobs import Job, Resources
from ensue.studies.data.datasets import Dataset
from ensue.studies.planned_runs import Run
from ensue.studies.settings.configuration import Bundle

BASE_MINUTES = 30
MINUTES_PER_EPOCH_AND_DATASET = 6


class DownloadSizes:
    """Sizes are in megabytes, and None where they are not known."""

    def __init__(self, bundle: Bundle) -> None:
        self._sizes = bundle.read("config/download_sizes.yaml")

    def of_model(self, name: str) -> float | None:
        return _first_match(name, self._sizes["models"])

    def of_file(self, name: str) -> float | None:
        return _first_match(name, self._sizes["files"])


def _first_match(name: str, sizes: Mapping[str, float]) -> float | None:
    return next((size for pattern, size in sizes.items() if fnmatchcase(name, pattern)), None)


def job_size(run: Run[Dataset], sizes: DownloadSizes) -> Resources:
    """Its kind's figures, with a closer time for the papers' models. `JobSizes` adds what weights need."""
    size = run.model.kind.get("job", {}).copy()
    settings = run.model.settings
    if size.get("gpu") and "epochs" in settings and sizes.of_model(settings["checkpoint"]):
        size["runtime"] = BASE_MINUTES + MINUTES_PER_EPOCH_AND_DATASET * settings["epochs"] * len(run.train)
    return size


def resources_under(profile: str | None, job: Job) -> Resources:
    """On a machine with GPUs, encoding takes one under any preset."""
    return job.resources | {"gpu": 1} if profile == "gpu" and job.stage == "encode" else job.resources


def gpu_shares(job: Job | None, shares: int) -> int:
    """How many of a GPU's `shares` a job takes. Sequence-to-sequence models need it all."""
    return shares if job and job.stage in ("train_generator", "write_endings", "translate") else 1
