"""What a request still needs: jobs, downloads and disk."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from ensue.sources.manifest import DOWNLOADS
from ensue.studies.catalogue import Catalogue
from ensue.studies.download_sizes import DownloadSizes
from ensue.studies.models import Checkpoint
from ensue.studies.raw_corpora import RawCorpus

# Weights, Adam's two moments and the best epoch so far, and then the saved model.
COPIES_WHILE_TRAINING = 5


@dataclass(frozen=True)
class PlannedJob:
    """`keeps_folder` says that it writes a folder that is not temporary, as a kept model is.

    Jobs with the same `submission` wait in a cluster's queue as one.
    """

    inputs: Sequence[str]
    outputs: Sequence[str]
    is_due: bool = True
    on_gpu: bool = False
    keeps_folder: bool = False
    writes_folder: bool = False
    submission: str = ""


def streamed_corpora(catalogue: Catalogue) -> dict[str, RawCorpus]:
    """The corpora that are read straight from a server, by their file of documents."""
    return {
        raw.stored_files()["documents"]: raw
        for raw in catalogue.corpora.raw.values()
        if raw.dump or raw.source.startswith(("http://", "https://"))
    }


def fetched_files(jobs: Sequence[PlannedJob], catalogue: Catalogue) -> list[str]:
    """The files of every job that may use the network."""
    streamed = streamed_corpora(catalogue)
    outputs = {file for job in jobs for file in job.outputs}
    return sorted(file for file in outputs if file.startswith("resources/") or file in streamed)


def estimate(jobs: Sequence[PlannedJob], catalogue: Catalogue) -> str:
    sizes, due = DownloadSizes(catalogue.bundle), [job for job in jobs if job.is_due]
    models = {checkpoint.file: checkpoint for checkpoint in catalogue.checkpoints().values()}
    downloads = dict(_downloads(fetched_files(due, catalogue), catalogue, sizes))

    def weights(job: PlannedJob) -> float | None:
        return next((sizes.of_model(models[file].name) for file in job.inputs if file in models), None)

    on_gpu, done = [job for job in due if job.on_gpu], len(jobs) - len(due)
    lines = [
        f"jobs:        {len(due)} to run, {len(on_gpu)} of them on a GPU; {done} already done",
        f"downloads:   {_total(list(downloads.values()))}",
        f"kept models: {_total([weights(job) for job in on_gpu if job.keeps_folder])}",
    ]
    if largest := max((weights(job) or 0 for job in on_gpu if job.writes_folder), default=0):
        gigabytes = COPIES_WHILE_TRAINING * largest / 1000
        lines.append(f"temporary:   up to {gigabytes:.1f} GB for each training that runs at once")
    if any(job.submission for job in on_gpu):
        lines.append(f"GPU queue:   {len({job.submission or job.outputs[0] for job in on_gpu})} submissions")
    if unknown := [name for name, size in downloads.items() if size is None]:
        lines.append(f"of unknown size: {', '.join(unknown)}")
    return "\n".join(lines)


def _downloads(
    files: Sequence[str], catalogue: Catalogue, sizes: DownloadSizes
) -> Iterator[tuple[str, float | None]]:
    """Name what must come over the network: not what the mirror, a folder or the model cache has."""
    models = {checkpoint.file: checkpoint for checkpoint in catalogue.checkpoints().values()}
    streamed, sources = streamed_corpora(catalogue), catalogue.sources
    by_address = {entry["url"]: name for name, entry in sources.downloads.items()}
    for file in files:
        name = file.removeprefix(f"{DOWNLOADS}/").removeprefix("resources/models/")
        if file in models:
            if not _is_at_hand(models[file], catalogue):
                yield models[file].name, sizes.of_model(models[file].name)
        elif raw := streamed.get(file):
            name = (
                by_address.get(raw.source) or raw.source or f"part of Wikipedia ({raw.reading['language']})"
            )
            yield name, sizes.of_file(name)
        elif not (name in sources.gated or name.startswith("wikipedia/") or _is_mirrored(name, catalogue)):
            yield name, sizes.of_file(name)


def _is_mirrored(name: str, catalogue: Catalogue) -> bool:
    return bool(catalogue.sources.mirror and (catalogue.sources.mirror / name).exists())


def _is_at_hand(checkpoint: Checkpoint, catalogue: Catalogue) -> bool:
    pin = checkpoint.pin(catalogue.sources.manifest)
    if Path(checkpoint.name).expanduser().is_dir():
        return True
    if _is_mirrored(f"models/{checkpoint.name}", catalogue) and not checkpoint.revision:
        return True
    # Hugging Face's documented layout. Its client is not among what planning may import.
    home = os.getenv("HF_HOME") or Path(os.getenv("XDG_CACHE_HOME") or "~/.cache", "huggingface")
    cache = Path(os.getenv("HF_HUB_CACHE") or Path(home, "hub")).expanduser()
    snapshots = f"models--{checkpoint.name.replace('/', '--')}/snapshots/{pin.get('revision', '*')}"
    return any(file.suffix in (".safetensors", ".bin") for file in cache.glob(f"{snapshots}/*"))


def _total(megabytes: Sequence[float | None]) -> str:
    if not megabytes:
        return "0, 0 GB"
    if set(megabytes) == {None}:
        return f"{len(megabytes)}, size unknown"
    gigabytes = sum(size or 0 for size in megabytes) / 1000
    amount = f"{gigabytes:.1f}" if gigabytes >= 0.1 else f"{gigabytes:.3f}"
    return f"{len(megabytes)}, {'at least' if None in megabytes else 'about'} {amount} GB"
