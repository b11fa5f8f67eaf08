"""The taggers under a preset: their settings, their data, and the files of their jobs."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from ensue.corpora.languages import primary_language
from ensue.errors import EnsueError
from ensue.records.digests import digest
from ensue.records.items import SPLITS
from ensue.records.jobs import Files, Job, Resources, Settings
from ensue.studies.catalogue import Catalogue
from ensue.studies.data.datasets import Dataset
from ensue.studies.models import Model, layered
from ensue.studies.planned_runs import Run
from ensue.studies.settings.schema import check_known, conform


@dataclass(frozen=True)
class TaggedData:
    """`sources` has a file for each split. A user's own data has no `language`: it is taken on trust."""

    folder: str
    sources: dict[str, str]
    entities: bool
    language: str | None = None
    deviation: str = ""

    def file(self, split: str) -> str:
        return f"results/tagged/{self.folder}/{split}.jsonl"


@dataclass(frozen=True)
class Tagger:
    """`encoder` is the name of the model that its run starts from, and `paper` the paper's for its task."""

    run: Run[TaggedData]
    encoder: str | None
    paper: Model

    @property
    def data(self) -> TaggedData:
        return self.run.train[0]

    @property
    def job(self) -> Resources:
        return self.run.model.kind["job"]

    def tagged(self, dataset: Dataset, text: str) -> str:
        return self.run.file(f"{dataset.folder}/{text}.jsonl")

    def training_inputs(self) -> dict[str, Files]:
        return {
            "train": self.data.file("train"),
            "dev": self.data.file("dev"),
            "checkpoint": self._checkpoint(),
        }

    def tagging_inputs(self) -> dict[str, Files]:
        settings, model = self.run.model.settings, self.run.file("model")
        if not self.run.model.kind.get("trains"):
            model = settings.get("folder", f"resources/models/stanza-pos-{settings['language']}")
        return {"model": model, "test": self.data.file("test"), "checkpoint": self._checkpoint()}

    def jobs(self, stories: Dataset, catalogue: Catalogue) -> Iterator[Job]:
        model, name, data, inputs = self.run.model, self.run.name, self.data, self.tagging_inputs()
        outputs = list(map(data.file, SPLITS))
        reading = {"entities": data.entities, "language": stories.language}
        yield Job("tagged_data", {"data": data.folder}, data.sources, outputs, reading)
        settings = {"settings": dict(model.settings), "exact_on_cpu": catalogue.exact_on_cpu}
        job = partial(
            Job, settings=settings, kind=model.settings["kind"], defaults={"settings": model.defaults}
        )
        resources, folder = self.job | {"threads": catalogue.threads}, [str(inputs["model"])]
        if model.kind.get("trains"):
            yield job(
                "train_tagger",
                {"tagger": name},
                self.training_inputs(),
                folder,
                resources=resources | {"runtime": 120},
            )
        elif "folder" not in model.settings:
            yield Job("fetch_stanza_tagger", {"language": model.settings["language"]}, {}, folder)
        inputs["stories"] = list(map(stories.file, SPLITS))
        outputs = [self.tagged(stories, text) for text in ("test", "stories")]
        yield job(
            "tag",
            {"tagger": name, "dataset": stories.folder},
            inputs,
            outputs,
            resources=resources | {"runtime": 60},
        )

    def _checkpoint(self) -> list[str]:
        return [each.file for each in self.run.model.checkpoints]


class Taggers:
    """`by_task` holds the `pos` and the `ner` tagger of one dataset."""

    def __init__(self, study: Settings, catalogue: Catalogue, dataset: Dataset) -> None:
        self._study, self._catalogue, self._language = study, catalogue, primary_language(dataset.language)
        schemas = catalogue.bundle.read("workflow/schemas/taggers.schema.yaml")
        self._kinds = schemas["kinds"]
        given = conform(catalogue.config["taggers"], schemas["taggers"], "taggers")
        self.verb_tags: list[str] = given["verb_tags"]
        self.by_task: dict[str, Tagger] = {}
        for task, paper in study["taggers"]["paper"].items():
            data = self._data(task, given[task].pop("data", None))
            preset = study["taggers"].get(catalogue.config["preset"], {}).get(task, {})
            kinds = {
                name: schema for name, schema in self._kinds.items() if task in schema["x-kind"]["tasks"]
            }
            settings, papers = (
                layered(f"taggers.{task}", layers, kinds, f"'{{}}' is no {task} tagger")
                for layers in ([paper, preset, given[task]], [paper])
            )
            run = Run(self._model(task, settings, catalogue.models), (data,), store="taggers")
            self.by_task[task] = Tagger(
                run, settings.get("encoder"), self._model(task, papers, catalogue.paper_models)
            )

    def _model(self, task: str, given: Settings, models: Mapping[str, Model]) -> Model:
        settings = dict(given)
        if "encoder" in settings:
            name = settings.pop("encoder")
            encoders = {key: model for key, model in models.items() if "checkpoint" in model.settings}
            check_known(f"taggers.{task}.encoder", "encoder", [name], encoders)
            settings |= {key: encoders[name].settings.get(key) for key in ("checkpoint", "revision")}
        else:
            settings["language"] = self._language
        if "folder" in settings:
            settings["folder"] = str(Path(settings["folder"]).expanduser())
            if not Path(settings["folder"]).is_dir():
                raise EnsueError(f"taggers.{task}.folder: {settings['folder']} is not a folder.")
        schema = self._kinds[settings["kind"]]
        properties = {**schema["properties"], "checkpoint": {}, "revision": {"default": None}, "language": {}}
        return Model(task, dict(sorted(settings.items())), (0,), {**schema, "properties": properties})

    def _data(self, task: str, own: Mapping[str, str] | None) -> TaggedData:
        tagged, catalogue, entities = self._study["tagged"], self._catalogue, task == "ner"
        if own:
            files = {split: str(Path(own[split]).expanduser()) for split in SPLITS}
            for split, file in files.items():
                if not Path(file).is_file():
                    raise EnsueError(f"taggers.{task}.data.{split}: {file} is not a file.")
            return TaggedData(f"own-{task}-{digest(files)}", files, entities, deviation="own tagged text")
        preset = catalogue.config["preset"]
        if sample := tagged["presets"].get(preset):
            files = {split: catalogue.bundle.path(sample[task].format(split=split)) for split in SPLITS}
            return TaggedData(f"{preset}-{task}", files, entities, tagged["language"], sample["departure"])
        files = {
            split: catalogue.sources.path(tagged["released"][task].format(split=split)) for split in SPLITS
        }
        return TaggedData(f"indolem-{task}", files, entities, tagged["language"])
