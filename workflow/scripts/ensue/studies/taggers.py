"""The taggers under a preset: their settings, their data, and the files of their jobs."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ensue.corpora.languages import primary_language
from ensue.errors import EnsueError
from ensue.records.digests import digest
from ensue.records.items import SPLITS
from ensue.studies.catalogue import Catalogue
from ensue.studies.datasets import Dataset
from ensue.studies.models import Model
from ensue.studies.schema import conform, suggestion


@dataclass(frozen=True)
class TaggedData:
    """`sources` has a file for each split. A user's own data has no `language`: it is taken on trust."""

    folder: str
    sources: dict[str, str]
    entities: bool
    language: str | None = None
    departure: str = ""

    def file(self, split: str) -> str:
        return f"results/tagged/{self.folder}/{split}.jsonl"


@dataclass(frozen=True)
class TaggerRun:
    """`encoder` is the name of the model that it starts from, and `paper` the paper's tagger for its task."""

    model: Model
    encoder: str | None
    paper: Model
    data: TaggedData

    @property
    def name(self) -> str:
        return f"{self.model.folder}/{self.data.folder}"

    @property
    def module(self) -> str:
        return f"ensue.models.tagging.{self.model.settings['kind']}"

    @property
    def job(self) -> Mapping[str, int]:
        job: Mapping[str, int] = self.model.kind["job"]
        return job

    def tagged(self, dataset: Dataset, text: str) -> str:
        return f"results/taggers/{self.name}/{dataset.folder}/{text}.jsonl"

    def training_inputs(self) -> dict[str, Any]:
        return {"train": self.data.file("train"), "dev": self.data.file("dev"), **self._checkpoint()}

    def tagging_inputs(self) -> dict[str, Any]:
        settings = self.model.settings
        model = f"results/taggers/{self.name}/model"
        if not self.model.kind.get("trains"):
            model = settings.get("folder", f"resources/models/stanza-pos-{settings['language']}")
        return {"model": model, "test": self.data.file("test"), **self._checkpoint()}

    def _checkpoint(self) -> dict[str, list[str]]:
        return {
            "checkpoint": [f"resources/models/{self.model.checkpoint_record}.json"] if self.encoder else []
        }


class Taggers:
    """`by_task` holds the `pos` and the `ner` tagger of one dataset."""

    def __init__(self, study: Mapping[str, Any], catalogue: Catalogue, dataset: Dataset) -> None:
        self._study, self._catalogue, self._language = study, catalogue, primary_language(dataset.language)
        schemas = catalogue.bundle.read("workflow/schemas/taggers.schema.yaml")
        self._kinds = schemas["kinds"]
        given = conform(catalogue.config["taggers"], schemas["taggers"], "taggers")
        self.verb_tags: list[str] = given["verb_tags"]
        self.by_task: dict[str, TaggerRun] = {}
        for task, paper in study["taggers"]["paper"].items():
            data = self._data(task, given[task].pop("data", None))
            preset = study["taggers"].get(catalogue.config["preset"], {}).get(task, {})
            settings = self._merged(task, [paper, preset, given[task]])
            self.by_task[task] = TaggerRun(
                self._model(task, settings, catalogue.models),
                settings.get("encoder"),
                self._model(task, self._merged(task, [paper]), catalogue.paper_models),
                data,
            )

    def _merged(self, task: str, layers: list[Mapping[str, Any]]) -> dict[str, Any]:
        """Each layer changes the one before. One that changes the kind keeps only the encoder."""
        kinds = [name for name, schema in self._kinds.items() if task in schema["x-kind"]["tasks"]]
        merged: dict[str, Any] = {}
        for layer in layers:
            kind = layer.get("kind", merged.get("kind"))
            if kind not in kinds:
                raise EnsueError(
                    f"taggers.{task}.kind: '{kind}' is no {task} tagger. {suggestion(str(kind), kinds)}"
                )
            if kind != merged.get("kind"):
                carried = {"encoder"} & set(self._kinds[kind]["properties"])
                merged = {key: value for key, value in merged.items() if key in carried}
            merged.update(layer)
        return dict(conform(merged, self._kinds[merged["kind"]], f"taggers.{task}"))

    def _model(self, task: str, given: Mapping[str, Any], models: Mapping[str, Model]) -> Model:
        settings = dict(given)
        if "encoder" in settings:
            name = settings.pop("encoder")
            encoders = {key: model for key, model in models.items() if "checkpoint" in model.settings}
            if name not in encoders:
                raise EnsueError(
                    f"taggers.{task}.encoder: no encoder is called '{name}'. {suggestion(name, encoders)}"
                )
            settings |= {key: encoders[name].settings[key] for key in ("checkpoint", "revision")}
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
            for split in (split for split in SPLITS if not Path(files[split]).is_file()):
                raise EnsueError(f"taggers.{task}.data.{split}: {files[split]} is not a file.")
            return TaggedData(f"own-{task}-{digest(files)}", files, entities, departure="own tagged text")
        preset = catalogue.config["preset"]
        if sample := tagged["presets"].get(preset):
            files = {split: catalogue.bundle.path(sample[task].format(split=split)) for split in SPLITS}
            return TaggedData(f"{preset}-{task}", files, entities, tagged["language"], sample["departure"])
        files = {
            split: catalogue.sources.path(tagged["released"][task].format(split=split)) for split in SPLITS
        }
        return TaggedData(f"indolem-{task}", files, entities, tagged["language"])
