"""What a run's jobs ask for at their first attempt."""

from ensue.studies.download_sizes import DownloadSizes
from ensue.studies.models import Model
from ensue.studies.runs import Run

BASE_MEM_MB, BASE_MINUTES = 4000, 30
# Weights, gradients, Adam's two moments and the best epoch so far, and a copy of most while saving.
COPIES_OF_WEIGHTS = 10
MINUTES_PER_EPOCH_AND_DATASET = 6
UNKNOWN_MODEL_MB = 4000


def job_size(run: Run, sizes: DownloadSizes) -> dict[str, int]:
    """Its kind's figures, refined for a pretrained model whose size is known."""
    size = dict(run.model.kind.get("job", {}))
    settings = run.model.settings
    if size.get("gpu") and "epochs" in settings and (weights := sizes.of_model(settings["checkpoint"])):
        size["mem_mb"] = BASE_MEM_MB + round(COPIES_OF_WEIGHTS * weights)
        size["runtime"] = BASE_MINUTES + MINUTES_PER_EPOCH_AND_DATASET * settings["epochs"] * len(run.train)
    return size


def encoding_mem_mb(model: Model, sizes: DownloadSizes) -> int:
    """Loading holds the weights as stored, in 32 bits, and in the precision used."""
    weights = max(sizes.of_model(checkpoint.name) or UNKNOWN_MODEL_MB for checkpoint in model.checkpoints)
    return BASE_MEM_MB + round(3 * weights)
