"""The jobs that train scorers, taggers and generators, and apply them."""

from collections.abc import Iterator

from ensue.records.items import SPLITS
from ensue.records.jobs import Job
from ensue.studies.catalogue import Catalogue
from ensue.studies.datasets import Dataset
from ensue.studies.plan import Plan
from ensue.studies.runs import Run


def jobs(plan: Plan) -> Iterator[Job]:
    catalogue = plan.catalogue
    # Jobs that read `precision: auto` carry this, so that the paper preset never reuses rougher work.
    exact_on_cpu = bool(catalogue.preset.get("exact_on_cpu"))
    for run in catalogue.runs.values():
        yield from _run(run, catalogue.tests[run.name], catalogue, exact_on_cpu)
    for name, vectors in catalogue.vectors.items():
        if vectors.texts:
            settings = {"settings": dict(vectors.settings)}
            yield Job("train_vectors", {"vectors": name}, {"texts": vectors.texts}, [vectors.file], settings)
    yield from _taggers(plan, exact_on_cpu)
    yield from _generators(plan, exact_on_cpu)


def _run(run: Run, tests: dict[str, Dataset], catalogue: Catalogue, exact_on_cpu: bool) -> Iterator[Job]:
    model, name, kind = run.model, run.name, run.model.settings["kind"]
    folder, settings = f"results/runs/{name}/model", {"settings": dict(model.settings), "seed": run.seed}
    yield Job(
        "train", {"run": name}, run.training_inputs(), [folder], settings, kind, {"settings": model.defaults}
    )
    for test in tests.values():
        inputs = {**run.prediction_inputs(test), "model": folder}
        yield Job(
            "predict", {"run": name, "dataset": test.folder}, inputs, [run.predictions(test)], kind=kind
        )
    for part, datasets in (("fit", run.train), ("test", tests.values())):
        for dataset in datasets:
            if run.vectors:
                whole = dataset.whole()
                yield Job(
                    "pick_vectors",
                    {"vectors": run.vectors.name, "dataset": whole.folder, "part": part},
                    {"source": run.vectors.file, "data": list(map(whole.file, whole.splits_of(part)))},
                    run.assets([dataset], part)["vectors"],
                )
            elif model.encoding:
                is_auto = model.settings["precision"] == "auto"
                yield Job(
                    "encode",
                    {"encoder": model.encoder_folder, "dataset": dataset.encoded_with, "part": part},
                    {
                        "data": catalogue.files_encoded_together(dataset.encoded_with, part),
                        "checkpoints": [checkpoint.file for checkpoint in model.checkpoints],
                    },
                    run.assets([dataset], part)["features"],
                    {
                        "settings": model.encoding,
                        "exact_on_cpu": exact_on_cpu and is_auto,
                        "module": model.kind["encoder"],
                    },
                    kind,
                    {"settings": model.defaults},
                )


def _taggers(plan: Plan, exact_on_cpu: bool) -> Iterator[Job]:
    stories = plan.description.stories
    for folder, data in plan.description.tagged_data.items():
        outputs = list(map(data.file, SPLITS))
        yield Job("tagged_data", {"data": folder}, data.sources, outputs, {"entities": data.entities})
    for name, run in plan.description.taggers.items():
        model, inputs = run.model, run.tagging_inputs()
        settings = {"settings": dict(model.settings), "exact_on_cpu": exact_on_cpu}
        rest = settings, model.settings["kind"], {"settings": model.defaults}
        if model.kind.get("trains"):
            yield Job("train_tagger", {"tagger": name}, run.training_inputs(), [inputs["model"]], *rest)
        elif "folder" not in model.settings:
            yield Job("fetch_stanza_tagger", {"language": model.settings["language"]}, {}, [inputs["model"]])
        inputs["stories"] = list(map(stories.file, SPLITS))
        outputs = [run.tagged(stories, text) for text in ("test", "stories")]
        yield Job("tag", {"tagger": name, "dataset": stories.folder}, inputs, outputs, *rest)


def _generators(plan: Plan, exact_on_cpu: bool) -> Iterator[Job]:
    generation, settings = plan.generation, plan.generation.settings
    if rocstories := generation.rocstories:
        inputs, stage = (
            {"stories": rocstories.file, "held_out": rocstories.dataset.files()},
            rocstories.stage(),
        )
        yield Job("read_rocstories", {"name": stage.folder}, inputs, [stage.train], {"spec": rocstories.spec})
    for name, run in generation.runs.items():
        yield Job(
            "train_generator",
            {"run": name},
            generation.training_inputs(name),
            [run.model],
            {"settings": settings["generator"], "exact_on_cpu": exact_on_cpu},
            defaults={"settings": settings.defaults("generator")},
        )
    for (name, test), checks in generation.leak_checks.items():
        yield Job(
            "write_endings",
            {"run": name, "dataset": test},
            {
                "model": generation.runs[name].model,
                "test": f"results/datasets/{test}/test.jsonl",
                "apart": checks,
            },
            [f"results/generators/{name}/endings-{settings.digest('decoding')}/{test}.jsonl"],
            {"decoding": settings["decoding"], "exact_on_cpu": exact_on_cpu},
            defaults={"decoding": settings.defaults("decoding")},
        )
    for name, comparison in generation.comparisons.items():
        stem, inputs = (
            f"results/generators/scores/{plan.preset}/{name}",
            {"files": generation.measured_files(name)},
        )
        outputs = [f"{stem}.jsonl", f"{stem}.json"]
        yield Job("measure_endings", {"comparison": name}, inputs, outputs, {"comparison": comparison})
