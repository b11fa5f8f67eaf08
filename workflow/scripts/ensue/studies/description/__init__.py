"""The tables and figures that describe the stories."""

from collections.abc import Sequence

from ensue.corpora.languages import primary_language
from ensue.records.items import SPLITS
from ensue.records.specs import CellSource, DescriptionSpec
from ensue.studies.catalogue import Catalogue
from ensue.studies.cell_sources import cell_source, files_of, missing
from ensue.studies.description.sizes import plan_sizes
from ensue.studies.description.taggers import Tagger, Taggers
from ensue.studies.requests import Request, joined, product


class Description:
    """A product's spec is its entry in the study file, its `module`, and its cells' sources."""

    def __init__(self, catalogue: Catalogue) -> None:
        study = catalogue.bundle.read("config/studies/cloze/description.yaml")
        self._catalogue, self._name = catalogue, study["stories"]
        self.stories = catalogue.datasets[self._name]
        self._taggers = Taggers(study, catalogue, self.stories)
        self.taggers = {each.run.name: each for each in self._taggers.by_task.values()}
        self.specs = {
            f"cloze/{name}": self._spec(entry) for name, entry in (study["tables"] | study["figures"]).items()
        }
        figures, preset = [f"cloze/{name}" for name in study["figures"]], catalogue.config["preset"]
        tagging = tuple(job for each in self.taggers.values() for job in each.jobs(self.stories, catalogue))
        products = (
            product(preset, name, "describe", self.inputs(name), {"layout": spec}, name in figures)
            for name, spec in self.specs.items()
        )
        self.request = joined([Request(tagging), *products])

    def inputs(self, product: str) -> list[str]:
        return files_of(self.specs[product]["parts"].values())

    def _spec(self, entry: DescriptionSpec) -> DescriptionSpec:
        spec = entry | {"module": f"ensue.reporting.description.{entry['kind']}"}
        if "datasets" in entry:
            return spec | {"parts": plan_sizes(entry, self._catalogue)}
        if "tags" in entry:
            sources = {task: self._tags(self._taggers.by_task[task], entry) for task in entry["tags"]}
            return spec | {"parts": sources, "verb_tags": self._taggers.verb_tags}
        sources = {"stories": self._splits(self._name, SPLITS)}
        translation = entry.get("translation")
        # A translation is matched by its place in the file, which holds only for the two built-in datasets.
        if translation and not {self._name, translation} & self._catalogue.config["stories"].keys():
            sources["translation"] = self._splits(translation, self._catalogue.datasets[translation].splits)
        return spec | {"parts": sources}

    def _splits(self, name: str, splits: Sequence[str]) -> CellSource:
        dataset = self._catalogue.datasets[name]
        files = {split: dataset.file(split) for split in splits}
        return self._catalogue.left_out(name) or cell_source(files, deviations=[dataset.deviation])

    def _tags(self, tagger: Tagger, spec: DescriptionSpec) -> CellSource:
        stories, model = self.stories, tagger.run.model
        if absent := self._catalogue.left_out(self._name, tagger.encoder or ""):
            return absent
        if tagger.data.language not in (None, primary_language(stories.language)):
            return missing(f"Give tagged text in '{stories.language}' as `taggers.{model.name}.data`.")
        files = {text: tagger.tagged(stories, text) for text in ("stories", "test")}
        planned = cell_source(
            {**files, "gold": tagger.data.file("test")},
            model.describe(tagger.paper),
            [tagger.data.deviation, "" if spec.get("test_sets_only") else stories.deviation],
            same_method=model.is_same(tagger.paper),
        )
        return {**planned, "own_tag_set": not model.kind.get("trains")}
