"""Everything that tables can draw on under one configuration, and the runs that they asked for."""

from collections.abc import Mapping
from typing import Any

from ensue.errors import EnsueError
from ensue.studies.configuration import Bundle
from ensue.studies.datasets import Dataset, StoryDatasets
from ensue.studies.models import Model, resolve_models
from ensue.studies.runs import Run
from ensue.studies.schema import suggestion
from ensue.studies.sources import Sources
from ensue.studies.vectors import Vectors, resolve_vectors


class Catalogue:
    def __init__(self, config: Mapping[str, Any], study: Mapping[str, Any], bundle: Bundle) -> None:
        self.config, self.bundle = config, bundle
        self.preset = bundle.read(f"config/presets/{config['preset']}.yaml")
        self.sources = Sources(bundle.read("config/sources.yaml"), config)
        self.stories = StoryDatasets(study, self.preset, config, self.sources, bundle)
        self.datasets = self.stories.by_name
        kinds = bundle.read("workflow/schemas/models.schema.yaml")["kinds"]
        paper = bundle.read("config/presets/paper.yaml")["models"]
        self.paper_models = resolve_models([paper], kinds)
        self.models = resolve_models([paper, self.preset["models"], config["models"]], kinds)
        self.skip = {name.lower() for name in [*self.preset.get("skip", []), *config["skip"]]}
        self.runs: dict[str, Run] = {}
        self.vectors: dict[str, Vectors] = {}
        self.folders: dict[str, Dataset] = {dataset.folder: dataset for dataset in self.datasets.values()}
        for language in config["vectors"]:
            self.vectors_for(language)

    def check_skip(self, *others: str) -> None:
        known = {name.lower() for name in [*self.models, *self.datasets, *others]}
        for name in sorted(self.skip - known):
            raise EnsueError(f"skip: nothing is called '{name}'. {suggestion(name, known)}")

    def vectors_for(self, language: str) -> Vectors:
        vectors = resolve_vectors(language, self.preset, self.config, self.sources, self.bundle)
        return self.vectors.setdefault(vectors.name, vectors)

    def enter(self, run: Run, test: Dataset) -> str:
        """Make a run known to the rules, and return the file of its predictions on `test`."""
        self.runs[run.name] = run
        self.folders.update((dataset.folder, dataset) for dataset in [*run.train, test])
        return run.predictions(test)

    def encoders(self) -> dict[str, Model]:
        return {model.encoder_folder: model for model in self.models.values() if model.encoding}

    def checkpoints(self) -> dict[str, Model]:
        return {
            model.checkpoint_record: model for model in self.models.values() if "checkpoint" in model.settings
        }
