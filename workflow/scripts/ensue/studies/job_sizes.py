"""The memory and the cards that a job needs for its models, by the size of their weight files.

Snakemake asks again just before a job starts. By then its models are downloaded, and no size is a guess.
"""

import math
from contextlib import suppress
from pathlib import Path

from ensue.errors import EnsueError
from ensue.records.files import read_json
from ensue.records.jobs import TRAININGS, Job, Jobs, Resources, Settings
from ensue.records.trials import STEPS, outcome_file
from ensue.sources.checkpoints import ModelRecord, folder_at_hand, recorded_folder, revision_pin
from ensue.sources.model_folders import Weights, base_of, weights_in
from ensue.studies.resources import DownloadSizes

# The host needs PROGRAM_MB for Python, PyTorch and a dataset. The cards need WORKING_GPU_MB for CUDA, a batch
# and an output layer in 32 bits.
PROGRAM_MB, WORKING_GPU_MB = 4000, 6000
ROOM = 1.25
# Weights, gradients, Adam's two moments and the best epoch so far, and a copy of most while saving.
COPIES_IN_TRAINING = 10
# LoRA's activations, as a share of the weights in 32 bits.
LORA_ACTIVATIONS = 0.25
UNKNOWN_MODEL_MB, USUAL_CARD_MB = 4000, 40000


class JobSizes:
    def __init__(self, jobs: Jobs, downloads: DownloadSizes, mirror: Path | None) -> None:
        self._jobs, self._downloads, self._mirror = jobs, downloads, mirror
        self._measured: dict[tuple[Job, tuple[int, ...]], list[Weights]] = {}

    def resources(self, job: Job, planned: Resources, card_mb: int) -> Resources:
        """Raise what was `planned` for a job to what its models need, on cards of `card_mb` megabytes."""
        if (weights := self._weights(job)) is None:
            return planned
        sized, gpus = planned.copy(), planned.get("gpu", 0)
        sized["mem_mb"] = max(planned["mem_mb"], self._host_mb(job, weights, gpus))
        if gpus and not _trains_every_weight(self._configuring(job)):
            sized["gpu"] = max(gpus, math.ceil((self.gpu_mb(job) + WORKING_GPU_MB) / card_mb))
        return sized

    def gpu_mb(self, job: Job) -> float:
        """What a job's models take on its cards, with room to spare."""
        if (weights := self._weights(job)) is None:
            return 0
        if _trains_every_weight(job):
            # Weights, gradients and Adam's two moments.
            return ROOM * 4 * weights.fp32_mb
        return ROOM * _loaded_mb(self._configuring(job), weights)

    def _host_mb(self, job: Job, weights: Weights, gpus: int) -> int:
        if _trains_every_weight(job):
            # Each card has a process of its own.
            return round(PROGRAM_MB + COPIES_IN_TRAINING * weights.fp32_mb) * max(gpus, 1)
        if gpus:
            return round(PROGRAM_MB + ROOM * weights.stored_mb)
        # A CPU holds the weights as stored, in 32 bits, and in 16 or 8.
        return round(PROGRAM_MB + weights.stored_mb + 1.5 * weights.fp32_mb)

    def _configuring(self, job: Job) -> Job:
        """Return the job that holds the model's settings. For a prediction, that is its training."""
        if job.stage == "predict":
            return self._jobs.making(str(job.inputs["model"])) or job
        return job

    def _weights(self, job: Job) -> Weights | None:
        """Return the total size of the weights that a job loads."""
        parts = [part for download in self._models_of(job) for part in self._parts(download)]
        if not parts:
            return None
        return Weights(sum(part.stored_mb for part in parts), sum(part.fp32_mb for part in parts))

    def _models_of(self, job: Job) -> list[Job]:
        """The jobs that fetch its pretrained models, or else those that its trained model began as."""
        if job.stage not in STEPS:
            return []
        producers = self._jobs.producers(job)
        if downloads := [each for each in producers if each.stage == "fetch_model"]:
            return downloads
        training = next((each for each in producers if each.stage in TRAININGS), None)
        return self._models_of(training) if training else []

    def _parts(self, download: Job) -> list[Weights]:
        """A model's weights and, for an adapter, those of its base."""
        # `check` keeps its own records of the models that it fetches.
        records = [
            file for file in map(Path, [download.outputs[0], outcome_file(download)]) if file.is_file()
        ]
        state = download, tuple(file.stat().st_mtime_ns for file in records)
        if state not in self._measured:
            self._measured[state] = self._measure(download, records)
        return self._measured[state]

    def _measure(self, download: Job, records: list[Path]) -> list[Weights]:
        name, pin = download.settings["name"], download.settings["pin"]
        # The job that fetches or loads a damaged model says what is wrong with it.
        with suppress(EnsueError, OSError, ValueError, KeyError):
            return _recorded_parts(records) or self._named_parts(name, pin)
        return [self._guess(name)]

    def _named_parts(self, name: str, pin: Settings) -> list[Weights]:
        if (folder := folder_at_hand(name, pin, self._mirror)) is None:
            return [self._guess(name)]
        if (base := base_of(folder)) is None:
            return [weights_in(folder)]
        below = folder_at_hand(base.name, revision_pin(base.revision), self._mirror)
        return [weights_in(folder), weights_in(below) if below else self._guess(base.name)]

    def _guess(self, name: str) -> Weights:
        megabytes = self._downloads.of_model(name) or UNKNOWN_MODEL_MB
        return Weights(megabytes, megabytes)


def _recorded_parts(records: list[Path]) -> list[Weights]:
    """Empty unless one of the records leads to all the files."""
    for record in records:
        known: ModelRecord = read_json(record)
        models = [known, known["base"]] if "base" in known else [known]
        folders = [folder for model in models if (folder := recorded_folder(record, model))]
        if len(folders) == len(models) and not base_of(folders[-1]):
            return list(map(weights_in, folders))
    return []


def _model_settings(job: Job) -> Settings:
    return job.settings.get("settings") or job.settings.get("decoding") or {}


def _trains_every_weight(job: Job) -> bool:
    """Whether a job trains all of its model's weights, which must then fit on one card."""
    settings = _model_settings(job)
    is_fine_tuning = "epochs" in settings and job.kind != "frozen" and not settings.get("lora")
    return job.stage in TRAININGS and is_fine_tuning


def _loaded_mb(job: Job, weights: Weights) -> float:
    settings = _model_settings(job)
    if settings.get("precision") == "fp32" and "precision" not in job.access:
        loaded = weights.fp32_mb
    elif settings.get("lora") or settings.get("precision") in ("bf16", "fp16"):
        loaded = weights.fp32_mb / 2
    else:
        loaded = weights.stored_mb
    return loaded + LORA_ACTIVATIONS * weights.fp32_mb if settings.get("lora") else loaded
