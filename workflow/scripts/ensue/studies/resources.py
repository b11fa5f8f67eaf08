"""How large models and files are before they are downloaded, and so what their jobs ask for."""

from collections.abc import Mapping
from fnmatch import fnmatchcase

from ensue.records.jobs import Job, Resources
from ensue.studies.data.datasets import Dataset
from ensue.studies.models import Model
from ensue.studies.runs import Run
from ensue.studies.settings.configuration import Bundle

BASE_MEM_MB, BASE_MINUTES = 4000, 30
# Weights, gradients, Adam's two moments and the best epoch so far, and a copy of most while saving.
COPIES_OF_WEIGHTS = 10
MINUTES_PER_EPOCH_AND_DATASET = 6
UNKNOWN_MODEL_MB = 4000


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
    """Its kind's figures, refined for a pretrained model whose size is known."""
    size = run.model.kind.get("job", {}).copy()
    settings = run.model.settings
    if size.get("gpu") and "epochs" in settings and (weights := sizes.of_model(settings["checkpoint"])):
        size["mem_mb"] = BASE_MEM_MB + round(COPIES_OF_WEIGHTS * weights)
        size["runtime"] = BASE_MINUTES + MINUTES_PER_EPOCH_AND_DATASET * settings["epochs"] * len(run.train)
    return size


def encoding_mem_mb(model: Model, sizes: DownloadSizes) -> int:
    """Loading holds the weights as stored, in 32 bits, and in the precision used."""
    weights = max(sizes.of_model(each.name) or UNKNOWN_MODEL_MB for each in model.checkpoints)
    return BASE_MEM_MB + round(3 * weights)


def resources_under(profile: str | None, job: Job) -> Resources:
    """On a machine with GPUs, encoding takes one under any preset."""
    return job.resources | {"gpu": 1} if profile == "gpu" and job.script == "encode" else job.resources


def gpu_shares(job: Job | None, shares: int) -> int:
    """How many of a GPU's `shares` a job takes. Sequence-to-sequence models need it all."""
    return shares if job and job.script in ("train_generator", "write_endings", "translate") else 1
