"""The tables and figures that describe the stories."""

from collections.abc import Mapping, Sequence
from typing import Any

from ensue.corpora.languages import primary_language
from ensue.records.items import SPLITS
from ensue.studies.catalogue import Catalogue
from ensue.studies.parts import Part, missing, part, skipped
from ensue.studies.sizes import plan_sizes
from ensue.studies.taggers import TaggerRun, Taggers


class Description:
    """A product's layout is its entry in the study file, its `module`, and the `parts` behind it."""

    def __init__(self, catalogue: Catalogue) -> None:
        study = catalogue.bundle.read("config/studies/description.yaml")
        self._catalogue, self._name = catalogue, study["stories"]
        self.stories = catalogue.datasets[self._name]
        self._taggers = Taggers(study, catalogue, self.stories)
        self.taggers = {run.name: run for run in self._taggers.by_task.values()}
        self.tagged_data = {run.data.folder: run.data for run in self.taggers.values()}
        self.tables = [f"cloze/{name}" for name in study["tables"]]
        self.figures = [f"cloze/{name}" for name in study["figures"]]
        specs = {**study["tables"], **study["figures"]}
        self.layouts = {f"cloze/{name}": self._layout(spec) for name, spec in specs.items()}

    def inputs(self, product: str) -> list[str]:
        parts = self.layouts[product]["parts"].values()
        return list(dict.fromkeys(file for each in parts for file in each["files"].values()))

    def _layout(self, spec: Mapping[str, Any]) -> dict[str, Any]:
        layout = {**spec, "module": f"ensue.reporting.description.{spec['kind']}"}
        if "datasets" in spec:
            return {**layout, "parts": plan_sizes(spec, self._catalogue)}
        if "tags" in spec:
            parts = {task: self._tags(self._taggers.by_task[task], spec) for task in spec["tags"]}
            return {**layout, "parts": parts, "verb_tags": self._taggers.verb_tags}
        parts = {"stories": self._splits(self._name, SPLITS)}
        translation = spec.get("translation")
        # A translation is matched by its place in the file, which holds only for the two built-in datasets.
        if translation and not {self._name, translation} & self._catalogue.config["stories"].keys():
            parts["translation"] = self._splits(translation, self._catalogue.datasets[translation].splits)
        return {**layout, "parts": parts}

    def _splits(self, name: str, splits: Sequence[str]) -> Part:
        dataset = self._catalogue.datasets[name]
        files = {split: dataset.file(split) for split in splits}
        return skipped(self._catalogue, name) or part(files, departures=[dataset.departure])

    def _tags(self, run: TaggerRun, spec: Mapping[str, Any]) -> Part:
        stories = self.stories
        if absent := skipped(self._catalogue, self._name, run.encoder or ""):
            return absent
        if run.data.language not in (None, primary_language(stories.language)):
            return missing(f"Give tagged text in '{stories.language}' as `taggers.{run.model.name}.data`.")
        files = {text: run.tagged(stories, text) for text in ("stories", "test")}
        planned = part(
            {**files, "gold": run.data.file("test")},
            run.model.describe(run.paper),
            [run.data.departure, "" if spec.get("test_sets_only") else stories.departure],
            same_method=run.model.is_same(run.paper),
        )
        return {**planned, "own_tag_set": not run.model.kind.get("trains")}
