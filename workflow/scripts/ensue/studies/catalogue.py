"""Everything that tables can draw on under one configuration, and the runs that they asked for."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from ensue.corpora.languages import primary_language
from ensue.errors import EnsueError
from ensue.studies.configuration import Bundle
from ensue.studies.corpora import Corpora
from ensue.studies.datasets import PARTS, Dataset, StoryDatasets, apart_record
from ensue.studies.models import Checkpoint, Model, kind_schemas, resolve_models
from ensue.studies.own_models import users_models
from ensue.studies.runs import Run
from ensue.studies.schema import suggestion
from ensue.studies.sources import Sources
from ensue.studies.vectors import Vectors, resolve_vectors

# Each of these stands for all names that start with it and a hyphen.
FAMILIES = ("wiki", "ted", "mono")


class Catalogue:
    def __init__(self, config: Mapping[str, Any], study: Mapping[str, Any], bundle: Bundle) -> None:
        self.config, self.bundle = config, bundle
        self.preset = bundle.read(f"config/presets/{config['preset']}.yaml")
        self.sources = Sources(bundle.read("config/sources.yaml"), config)
        self.stories = StoryDatasets(study, self.preset, config, self.sources, bundle)
        self.datasets = self.stories.by_name
        self.corpora = Corpora(self.preset, config, self.sources, bundle)
        kinds = kind_schemas(bundle.read("workflow/schemas/models.schema.yaml"))
        paper = bundle.read("config/presets/paper.yaml")["models"]
        self.paper_models = resolve_models([paper], kinds)
        self.models, self._pair_models = users_models(config, [paper, self.preset["models"]], kinds)
        self.skip = {name.lower() for name in config["skip"]}
        self.runs: dict[str, Run] = {}
        self.tests: dict[str, dict[str, Dataset]] = defaultdict(dict)
        self.vectors: dict[str, Vectors] = {}
        self.folders = {dataset.folder: dataset for dataset in self.datasets.values()}
        self.leak_checks: dict[str, tuple[Dataset, Dataset]] = {}
        self.skippable: set[str] = set()
        self._needed: list[Checkpoint] = []
        self._kept: set[str] = set()
        self._parts: dict[tuple[str, str], set[str]] = defaultdict(set)

    def check_skip(self) -> None:
        corpora = self.corpora.by_name
        configurations = [name for corpus in corpora.values() for name in corpus.configurations]
        names = [*self.models, *self.datasets, *corpora, *configurations, *FAMILIES, *self.skippable]
        known = {name.lower() for name in names}
        if unknown := sorted(self.skip - known):
            raise EnsueError(f"skip: nothing is called '{unknown[0]}'. {suggestion(unknown[0], known)}")

    def idle_settings(self) -> list[str]:
        """Name what the user set that no table will use."""
        config, used = self.config, {run.model.name for run in self.runs.values()}
        languages = {
            code
            for data in self.datasets.values()
            for code in (data.language, primary_language(data.language))
        }
        idle = [f"vectors.{language}" for language in config["vectors"] if language not in languages]
        used |= {
            tagger.get("encoder", "") for tagger in config["taggers"].values() if isinstance(tagger, dict)
        }
        idle += [f"models.{name}" for name in config["models"] if name not in {*used, *self.paper_models}]
        raw_only = ("passages", "extractor", "splitter", "abbreviations", "templates")
        return idle + [
            f"{key} (without origin=raw)" for key in raw_only if config[key] and not self.corpora.raw
        ]

    def why_left_out(self, name: str) -> str:
        """Return the note for the cells of a model, dataset or configuration that is not to be used."""
        family = name.partition("-")[0]
        if skipped := self.skip & {name.lower(), family if family in FAMILIES else None}:
            typed = next(each for each in self.config["skip"] if each.lower() == min(skipped))
            return f"Skipped: take {typed} out of `skip`."
        left_out = self.preset.get("left_out", {})
        is_users = name in self.config["models"] or name in self.config["corpora"]
        return str(left_out["note"]) if name in left_out.get("names", []) and not is_users else ""

    def model(self, name: str, choice: Mapping[str, Any]) -> Model:
        return (self._pair_models if "configuration" in choice else self.models)[name]

    def dataset(self, name: str, choice: Mapping[str, Any]) -> Dataset:
        if "configuration" in choice:
            return self.corpora.by_name[name].dataset(choice["configuration"])
        return self.datasets[name].shortened(choice.get("context"))

    def vectors_for(self, language: str) -> Vectors:
        vectors = resolve_vectors(language, self.preset, self.config, self.sources, self.bundle)
        return self.vectors.setdefault(vectors.name, vectors)

    def enter(self, run: Run, test: Dataset, keep_model: bool) -> str:
        """Make a run known to the rules, and return the file of its predictions on `test`."""
        self.runs[run.name] = run
        self.folders[test.folder] = self.tests[run.name][test.folder] = test
        self.leak_checks |= run.leak_checks(test)
        if keep_model or self.config["keep_models"] or not run.model.kind.get("large"):
            self._kept.add(run.name)
        for part in PARTS:
            for dataset in run.train if part == "fit" else [test]:
                self._parts[dataset.encoded_with, part].update(map(dataset.file, dataset.splits_of(part)))
        return run.predictions(test)

    def leak_inputs(self, train: str, test: str) -> dict[str, Any]:
        check = self.leak_checks[apart_record(train, test)]
        trained, tested = (dataset.untranslated() for dataset in check)
        fit = list(map(trained.file, trained.splits_of("fit")))
        return {"train": fit, "ids": list(trained.id_files), "test": tested.file("test")}

    def run_names(self, kept: bool) -> list[str]:
        return [name for name in self.runs if (name in self._kept) == kept]

    def files_encoded_together(self, group: str, part: str) -> list[str]:
        return sorted(self._parts[group, part])

    def files_of_part(self, folder: str, part: str) -> list[str]:
        return list(map(self.folders[folder].file, self.folders[folder].splits_of(part)))

    def encoders(self) -> dict[str, Model]:
        models = [*self.models.values(), *self._pair_models.values()]
        return {model.encoder_folder: model for model in models if model.encoding}

    def need(self, checkpoint: Checkpoint) -> str:
        """Make a pretrained model that no scorer uses known to the rules, and return its record."""
        self._needed.append(checkpoint)
        return checkpoint.file

    def checkpoints(self) -> dict[str, Checkpoint]:
        scorers = [each for model in self.models.values() for each in model.checkpoints]
        return {each.record: each for each in [*scorers, *self._needed]}
