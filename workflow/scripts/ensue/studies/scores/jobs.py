"""The jobs behind the predictions that tables ask for: features or vectors, training and predicting."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from ensue.records.jobs import Job
from ensue.records.precision import STORED
from ensue.studies.catalogue import Catalogue
from ensue.studies.data.datasets import Dataset
from ensue.studies.data.vectors import Vectors
from ensue.studies.models import Model
from ensue.studies.planned_runs import Run
from ensue.studies.requests import Request
from ensue.studies.resources import DownloadSizes, job_size

PREDICTION_MINUTES = 30


def scoring_jobs(request: Request, catalogue: Catalogue) -> Iterator[Job]:
    sizes, deleted = DownloadSizes(catalogue.bundle), set(request.run_names(kept=False))
    uses = [(run, dataset, "fit") for run in request.runs.values() for dataset in run.train]
    uses += [(each.run, each.test, "test") for each in request.scorings]
    samples = ((each.run, each.run.calibration_sample(each.test)) for each in request.scorings)
    uses += [(run, sample, "fit") for run, sample in samples if sample]
    encoded_together = defaultdict(set)
    for _, dataset, part in uses:
        encoded_together[dataset.encoded_with, part].update(dataset.files_of(part))
    for dataset in {dataset.folder: dataset for _, dataset, _ in uses}.values():
        yield from dataset.derivation_jobs()
    planned_features: set[str] = set()
    for run, dataset, part in uses:
        if run.vectors and not dataset.is_held_out:
            yield from _vector_jobs(run, run.vectors, dataset.whole(), part)
        elif (features := run.assets([dataset], part).get("features")) and features[
            0
        ] not in planned_features:
            planned_features.update(features)
            files = sorted(encoded_together[dataset.encoded_with, part])
            yield _encoding_job(run, dataset, part, files, catalogue)
    for name, run in request.runs.items():
        yield Job(
            "train",
            {"run": name},
            run.training_inputs(),
            [run.file("model")],
            {"settings": dict(run.model.settings), "seed": run.seed},
            run.model.settings["kind"],
            {"settings": run.model.defaults},
            resources=job_size(run, sizes),
            is_temporary=name in deleted,
            access=run.model.access,
            batch=_batch_of(run.model),
            is_trivial=not run.train,
        )
    for each in request.scorings:
        model = each.run.model
        is_prompted = model.settings["kind"] == "prompt"
        resources = job_size(each.run, sizes)
        if not is_prompted:
            resources["runtime"] = PREDICTION_MINUTES
        yield Job(
            "predict",
            {"run": each.run.name, "dataset": each.test.folder},
            {**each.run.prediction_inputs(each.test), "model": each.run.file("model")},
            [each.run.predictions(each.test)],
            model.server,
            kind=model.settings["kind"],
            resources=resources,
            access={**model.access, "replies": model.replies} if is_prompted else model.access,
            batch=_batch_of(model),
        )


def _batch_of(model: Model) -> str:
    """Only light models of Ensue's own share a process. A study's scorer may keep state between runs."""
    is_light = "job" not in model.kind and not model.kind.get("network")
    return model.folder if is_light and not model.own_code else ""


def _vector_jobs(run: Run[Dataset], vectors: Vectors, dataset: Dataset, part: str) -> Iterator[Job]:
    if vectors.texts:
        yield Job(
            "train_vectors",
            {"vectors": vectors.name},
            {"texts": vectors.texts},
            [vectors.file],
            {"settings": dict(vectors.settings)},
        )
    # A .vec is streamed, but fastText loads a .bin whole.
    loaded_mb = Path(vectors.file).stat().st_size >> 20 if vectors.file.endswith(".bin") else 0
    yield Job(
        "pick_vectors",
        {"vectors": vectors.name, "dataset": dataset.folder, "part": part},
        {"source": vectors.file, "data": dataset.files_of(part)},
        run.assets([dataset], part)["vectors"],
        resources={"mem_mb": 1000 + loaded_mb},
    )


def _encoding_job(
    run: Run[Dataset],
    dataset: Dataset,
    part: str,
    files: list[str],
    catalogue: Catalogue,
) -> Job:
    model, shots = run.model, run.shot_files()
    exact_on_cpu = catalogue.exact_on_cpu and model.settings.get("precision") == "auto"
    inputs = {"data": files, "checkpoints": [checkpoint.file for checkpoint in model.checkpoints]}
    settings: dict[str, object] = {
        "settings": model.encoding,
        "exact_on_cpu": exact_on_cpu,
        "module": model.kind["encoder"],
    }
    if shots:
        inputs["shots"] = shots
        settings["seed"] = run.seed
    return Job(
        "encode",
        {"encoder": run.encoder_folder(), "dataset": dataset.encoded_with, "part": part},
        inputs,
        run.assets([dataset], part)["features"],
        settings,
        model.settings["kind"],
        {"settings": model.defaults},
        resources={"threads": catalogue.threads, "gpu": 1 if catalogue.config["preset"] == "paper" else 0},
        access={"precision": STORED} if _is_fp32_by_default(model, catalogue) else {},
        batch="" if model.own_code else run.encoder_folder(),
    )


def _is_fp32_by_default(model: Model, catalogue: Catalogue) -> bool:
    """Models that share their features get fp32 on a GPU too, if any of them states it."""
    if model.settings.get("precision") != "fp32" or model.states_precision:
        return False
    rows = (row for each in catalogue.models.values() for row in each.rows.values())
    stating = (each for each in rows if each.states_precision and each.encoding)
    return all(each.encoder_folder != model.encoder_folder for each in stating)
