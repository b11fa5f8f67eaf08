"""What a request still needs: jobs, downloads and disk."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence

from ensue.records.jobs import TRAININGS, Job, Settings
from ensue.records.specs import Prompted
from ensue.sources.checkpoints import folder_at_hand
from ensue.sources.manifest import DOWNLOADS
from ensue.studies.catalogue import Catalogue
from ensue.studies.data.raw_corpora import RawCorpus
from ensue.studies.requests import Request
from ensue.studies.resources import DownloadSizes, resources_under

# Weights, Adam's two moments and the best epoch so far, and then the saved model.
COPIES_WHILE_TRAINING = 5


def streamed_corpora(catalogue: Catalogue) -> dict[str, RawCorpus]:
    """The corpora that are read straight from a server, by their file of documents."""
    return {raw.stored_files()["documents"]: raw for raw in catalogue.corpora.raw.values() if raw.is_streamed}


def fetched_files(jobs: Sequence[Job], catalogue: Catalogue) -> list[str]:
    """The files of every job that may use the network."""
    streamed = streamed_corpora(catalogue)
    outputs = {file for job in jobs for file in job.outputs}
    return sorted(file for file in outputs if file.startswith("resources/") or file in streamed)


def estimate(
    jobs: Sequence[Job],
    catalogue: Catalogue,
    due: Collection[Job],
    profile: str | None = None,
    last_of_batch: Callable[[Job], Job] = lambda job: job,
) -> str:
    """A batch counts as one job. On SLURM, a run's training and its predictions wait in the queue as one."""
    sizes, coming = DownloadSizes(catalogue.bundle), [job for job in jobs if job in due]
    models = {job.outputs[0]: job.settings for job in jobs if job.stage == "fetch_model"}
    downloads = dict(_downloads(fetched_files(coming, catalogue), models, catalogue, sizes))

    def weights(job: Job) -> float | None:
        return next(
            (sizes.of_model(models[file]["name"]) for file in job.input_files if file in models), None
        )

    on_gpu, done = (
        [job for job in coming if resources_under(profile, job).get("gpu")],
        len(jobs) - len(coming),
    )
    trainings = [job for job in on_gpu if job.stage in TRAININGS]
    count, count_on_gpu = (len(set(map(last_of_batch, each))) for each in (coming, on_gpu))
    lines = [
        f"jobs:        {count} to run, {count_on_gpu} of them on a GPU; {done} already done",
        f"downloads:   {_total(list(downloads.values()))}",
        f"kept models: {_total([weights(job) for job in trainings if not job.is_temporary])}",
    ]
    if largest := max((weights(job) or 0 for job in trainings), default=0):
        gigabytes = COPIES_WHILE_TRAINING * largest / 1000
        lines.append(f"temporary:   up to {gigabytes:.1f} GB for each training that runs at once")
    if profile == "slurm" and on_gpu:
        submissions = {job.wildcards["run"] if job.stage in ("train", "predict") else job for job in on_gpu}
        lines.append(f"GPU queue:   {len(submissions)} submissions")
    if unknown := [name for name, size in downloads.items() if size is None]:
        lines.append(f"of unknown size: {', '.join(unknown)}")
    return "\n".join(lines)


def prompted(request: Request, due: Collection[Job]) -> list[Prompted]:
    """The predictions still to be made that put questions to a chat model."""
    coming = {job.outputs[0] for job in due}
    return [
        {
            "model": each.run.model.name,
            "settings": each.run.model.settings,
            "seed": each.run.seed or 0,
            "train": [data.file("train") for data in each.run.train],
            "test": each.test.file("test"),
            "replies": each.run.model.replies,
        }
        for each in request.scorings
        if each.run.model.settings["kind"] == "prompt" and each.run.predictions(each.test) in coming
    ]


def _downloads(
    files: Sequence[str], models: Mapping[str, Settings], catalogue: Catalogue, sizes: DownloadSizes
) -> Iterator[tuple[str, float | None]]:
    """Name what must come over the network: not what the mirror, a folder or the model cache has."""
    streamed, sources = streamed_corpora(catalogue), catalogue.sources
    by_address = {entry["url"]: name for name, entry in sources.downloads.items() if "url" in entry}
    for file in files:
        name = file.removeprefix(f"{DOWNLOADS}/").removeprefix("resources/models/")
        if model := models.get(file):
            if not folder_at_hand(model["name"], model["pin"], sources.mirror):
                yield model["name"], sizes.of_model(model["name"])
        elif raw := streamed.get(file):
            name = (
                by_address.get(raw.source) or raw.source or f"part of Wikipedia ({raw.reading['language']})"
            )
            yield name, sizes.of_file(name)
        elif not (name in sources.gated or name.startswith("wikipedia/") or _is_mirrored(name, catalogue)):
            yield name, sizes.of_file(name)


def _is_mirrored(name: str, catalogue: Catalogue) -> bool:
    return bool(catalogue.sources.mirror and (catalogue.sources.mirror / name).exists())


def _total(megabytes: Sequence[float | None]) -> str:
    if not megabytes:
        return "0, 0 GB"
    if set(megabytes) == {None}:
        return f"{len(megabytes)}, size unknown"
    gigabytes = sum(size or 0 for size in megabytes) / 1000
    amount = f"{gigabytes:.1f}" if gigabytes >= 0.1 else f"{gigabytes:.3f}"
    return f"{len(megabytes)}, {'at least' if None in megabytes else 'about'} {amount} GB"
