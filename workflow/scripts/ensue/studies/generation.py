"""The generators that write endings, and their tables."""

from collections.abc import Mapping, Sequence
from typing import Any

from ensue.studies.catalogue import Catalogue
from ensue.studies.ending_layouts import (
    bertscore_part,
    figure_layout,
    table_layouts,
    with_size_check,
    words_part,
)
from ensue.studies.generation_settings import GenerationSettings
from ensue.studies.generators import (
    GeneratorRun,
    Stage,
    absence,
    find_rocstories,
    lacking,
    leak_checks,
    own_stage,
)
from ensue.studies.parts import Part, part

# The scores, the faults and the examples.
PAPERS_PRODUCTS = ("table6", "ending_faults", "figure4")
OWN_PRODUCTS = ("generation", "ending_faults", "endings")


class Generation:
    """A comparison is some systems on some test sets. It has one file of scores and three products."""

    def __init__(self, catalogue: Catalogue) -> None:
        self._catalogue = catalogue
        self.settings = GenerationSettings(catalogue)
        self.rocstories = find_rocstories(self.settings, catalogue)
        catalogue.skippable |= {"generation", "mbart", "bertscore"}
        self.tables: list[str] = []
        self.figures: list[str] = []
        self.on_request: list[str] = []
        # By test dataset, then by system: a part whose file `endings` has lines of `item` and `ending`.
        self.endings: dict[str, dict[str, Part]] = {}
        self.runs: dict[str, GeneratorRun] = {}
        self.leak_checks: dict[tuple[str, str], list[str]] = {}
        self.comparisons: dict[str, dict[str, Any]] = {}
        self.layouts: dict[str, dict[str, Any]] = {}
        study = self.settings.study
        self._compare("cloze", study["systems"], study["tests"], study["figure"]["test"])
        for name in [*catalogue.config["stories"], *catalogue.config["translations"]]:
            if name not in self.endings and "test" in catalogue.datasets[name].splits:
                self.on_request += self._compare(name, {name: [name]}, {name: name}, name)

    def training_inputs(self, name: str) -> dict[str, Any]:
        run = self.runs[name]
        start = run.previous.model if run.previous else self.settings.checkpoint("generator").file
        return {"start": start, "train": run.stages[-1].train, "dev": list(run.stages[-1].dev)}

    def measured_files(self, comparison: str) -> list[str]:
        planned = self.comparisons[comparison]
        files = list(planned["bertscore"]["files"].values())
        for test in planned["tests"].values():
            parts = [test["stories"], *filter(None, [test["words"]]), *test["systems"].values()]
            files += [file for each in parts for file in each["files"].values()]
        return list(dict.fromkeys(files))

    def shown_files(self, product: str) -> list[str]:
        return list(self.layouts[product]["files"].values())

    def _compare(
        self, name: str, systems: Mapping[str, Sequence[str]], tests: Mapping[str, str], shown: str
    ) -> list[str]:
        settings, study, catalogue = self.settings, self.settings.study, self._catalogue
        comparison: dict[str, Any] = {
            "tests": {label: self._test(test, systems) for label, test in tests.items()},
            "bertscore": bertscore_part(settings, catalogue),
            "stemmed_languages": settings["stemmed_languages"],
        }
        self.comparisons[name] = comparison
        stem = f"results/generators/scores/{catalogue.config['preset']}/{name}"
        scores, faults = table_layouts(comparison, stem, study["paper"] if name == "cloze" else {})
        if self.rocstories:
            scores = with_size_check(scores, self.rocstories.stage().train, study["rocstories"]["stories"])
        figure = figure_layout(comparison["tests"][shown], settings)
        products = [f"{name}/{each}" for each in (PAPERS_PRODUCTS if name == "cloze" else OWN_PRODUCTS)]
        self.layouts.update(zip(products, (scores, faults, figure), strict=True))
        self.tables += products[:2]
        self.figures += products[2:]
        return products

    def _test(self, name: str, systems: Mapping[str, Sequence[str]]) -> dict[str, Any]:
        catalogue, test = self._catalogue, self._catalogue.datasets[name]
        self.endings[name] = {label: self._endings(train, name) for label, train in systems.items()}
        stories = absence(catalogue, [name], lacking(test, "test")) or part(
            {"test": test.file("test")}, "no model", [test.departure], same_method=False
        )
        words = words_part(name, self.settings.study, catalogue)
        return {"language": test.language, "stories": stories, "words": words, "systems": self.endings[name]}

    def _endings(self, train: Sequence[str], name: str) -> Part:
        settings, test = self.settings, self._catalogue.datasets[name]
        stages = tuple(map(self._stage, train))
        needs = [*(reason for stage in stages for reason in stage.lacking), *lacking(test, "test")]
        if absent := absence(self._catalogue, ["mbart", *train, name], needs):
            return absent
        checkpoint = settings.checkpoint("generator")
        self._catalogue.need(checkpoint)
        generator = f"{checkpoint.record.rpartition('-')[0]}-{settings.digest('generator')}"
        for count in range(1, len(stages) + 1):
            run = GeneratorRun(generator, stages[:count])
            self.runs[run.name] = run
        self.leak_checks[run.name, test.folder] = leak_checks(self._catalogue, train, test)
        changes = ", ".join(settings.departures("generator") + settings.departures("decoding"))
        departures = [*(each for stage in stages for each in stage.departures), test.departure]
        file = f"results/generators/{run.name}/endings-{settings.digest('decoding')}/{test.folder}.jsonl"
        planned = part(
            {"endings": file},
            f"fine-tuned {checkpoint.name}" + (f" ({changes})" if changes else ""),
            list(dict.fromkeys(departures)),
            same_method=settings.is_papers("generator") and settings.is_papers("decoding"),
        )
        return {**planned, "trained_on": [stage.train for stage in stages]}

    def _stage(self, name: str) -> Stage:
        dataset = self._catalogue.datasets[name]
        return (
            self.rocstories.stage()
            if self.rocstories and self.rocstories.dataset == dataset
            else own_stage(dataset)
        )
