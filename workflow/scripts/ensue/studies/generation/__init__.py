"""The generators that write endings, and their tables."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from ensue.records.jobs import Files, Job
from ensue.records.specs import CellSource, Comparison, EndingsFigure, EndingsTable, GenerationTest
from ensue.studies.catalogue import Catalogue
from ensue.studies.cell_sources import cell_source, files_of
from ensue.studies.data.datasets import Dataset, LeakCheck, leak_checks
from ensue.studies.generation.judging import judging_request
from ensue.studies.generation.settings import GenerationSettings
from ensue.studies.generation.specs import (
    bertscore_source,
    figure_layout,
    table_layouts,
    with_size_check,
    words_source,
)
from ensue.studies.generation.stages import Stage, absence, find_rocstories, lacking, own_stage
from ensue.studies.planned_runs import Run
from ensue.studies.requests import Request, joined, product

# The scores, the faults and the examples.
PAPERS_PRODUCTS = ("table6", "ending_faults", "figure4")
OWN_PRODUCTS = ("generation", "ending_faults", "endings")
JUDGED = "ending_coherence"


class Generation:
    """A comparison is some systems on some test sets. It has one file of scores and four products."""

    def __init__(self, catalogue: Catalogue) -> None:
        self._catalogue, self._preset = catalogue, catalogue.config["preset"]
        self.settings = GenerationSettings(catalogue)
        self.rocstories = find_rocstories(self.settings, catalogue)
        # By test dataset, then by system: a source whose file `endings` has lines of `item` and `ending`.
        self.endings: dict[str, dict[str, CellSource]] = {}
        self.runs: dict[str, Run[Stage]] = {}
        self.comparisons: dict[str, Comparison] = {}
        self.specs: dict[str, EndingsTable | EndingsFigure] = {}
        self._writings: list[tuple[Run[Stage], Dataset, list[LeakCheck]]] = []
        study = self.settings.study
        requests = [self._compare("cloze", study["systems"], study["tests"], study["figure"]["test"])]
        for name in [*catalogue.config["stories"], *catalogue.config["translations"]]:
            if name not in self.endings and "test" in catalogue.datasets[name].splits:
                own = self._compare(name, {name: [name]}, {name: name}, name)
                requests.append(replace(own, on_request=own.tables + own.figures))
        needed = ["generator"] if self.runs else []
        if not absence(catalogue, ["bertscore"]):
            needed.append("bertscore")
        work = Request(
            tuple(self._jobs()),
            checks=tuple(check for *_, checks in self._writings for check in checks),
            checkpoints=tuple(map(self.settings.checkpoint, needed)),
        )
        self.request = joined([*requests, work])

    def training_inputs(self, name: str) -> dict[str, Files]:
        """A run of several stages continues from that of all but the last."""
        run = self.runs[name]
        *earlier, last = run.train
        start = replace(run, train=tuple(earlier)).file("model") if earlier else run.model.checkpoints[0].file
        return {"start": start, "train": last.train, "dev": list(last.dev)}

    def measured_files(self, comparison: str) -> list[str]:
        planned = self.comparisons[comparison]
        sources = [planned["bertscore"]]
        for test in planned["tests"].values():
            sources += [test["stories"], *filter(None, [test["words"]]), *test["systems"].values()]
        return files_of(sources)

    def shown_files(self, product: str) -> list[str]:
        # The intervals need the groups of the test stories.
        tests = self.comparisons[product.rpartition("/")[0]]["tests"].values()
        files = self.specs[product]["files"]
        stories = files_of(test["stories"] for test in tests) if "scores" in files else []
        return [*files.values(), *stories]

    def _compare(
        self, name: str, systems: Mapping[str, Sequence[str]], tests: Mapping[str, str], shown: str
    ) -> Request:
        settings, study = self.settings, self.settings.study
        comparison = self.comparisons[name] = {
            "tests": {label: self._test(test, systems) for label, test in tests.items()},
            "bertscore": bertscore_source(settings, self._catalogue),
            "stemmed_languages": settings["stemmed_languages"],
        }
        stem = f"results/generators/scores/{self._preset}/{name}"
        scores, faults = table_layouts(
            self.comparisons[name], stem, study["paper"] if name == "cloze" else {}
        )
        if self.rocstories:
            scores = with_size_check(scores, self.rocstories.stage().train, study["rocstories"]["stories"])
        figure = figure_layout(self.comparisons[name]["tests"][shown], settings)
        names = [f"{name}/{each}" for each in (PAPERS_PRODUCTS if name == "cloze" else OWN_PRODUCTS)]
        self.specs |= {names[0]: scores, names[1]: faults, names[2]: figure}
        measuring = Job(
            "measure_endings",
            {"comparison": name},
            {"files": self.measured_files(name)},
            [f"{stem}.jsonl", f"{stem}.json"],
            {"comparison": comparison},
            resources={"threads": self._catalogue.threads},
        )
        products = (
            product(
                self._preset,
                each,
                "show_endings",
                self.shown_files(each),
                {"layout": self.specs[each]},
                each == names[2],
            )
            for each in names
        )
        judged = judging_request(f"{name}/{JUDGED}", comparison, tests, settings, self._catalogue)
        return joined([Request((measuring,)), *products, judged])

    def _test(self, name: str, systems: Mapping[str, Sequence[str]]) -> GenerationTest:
        catalogue, test = self._catalogue, self._catalogue.datasets[name]
        self.endings[name] = {label: self._endings(train, name) for label, train in systems.items()}
        stories = absence(catalogue, [name], lacking(test, "test")) or cell_source(
            {"test": test.file("test")}, "no model", [test.deviation], same_method=False
        )
        words = words_source(name, self.settings.study, catalogue)
        return {"language": test.language, "stories": stories, "words": words, "systems": self.endings[name]}

    def _endings(self, train: Sequence[str], name: str) -> CellSource:
        settings, datasets = self.settings, self._catalogue.datasets
        stages, test = tuple(self._stage(datasets[each]) for each in train), datasets[name]
        needs = [*(reason for stage in stages for reason in stage.lacking), *lacking(test, "test")]
        if absent := absence(self._catalogue, ["mbart", *train, name], needs):
            return absent
        for count in range(1, len(stages) + 1):
            run = Run(settings.models["generator"], stages[:count], store="generators")
            self.runs[run.name] = run
        self._writings.append((run, test, leak_checks([datasets[each] for each in train], test)))
        changes = ", ".join(settings.deviations("generator") + settings.deviations("decoding"))
        deviations = [*(each for stage in stages for each in stage.deviations), test.deviation]
        source = cell_source(
            {"endings": self._endings_file(run, test)},
            f"fine-tuned {settings['generator']['checkpoint']}" + (f" ({changes})" if changes else ""),
            list(dict.fromkeys(deviations)),
            same_method=settings.is_papers("generator") and settings.is_papers("decoding"),
            model=run.model.real_name(self._catalogue.sources.manifest),
        )
        return {**source, "trained_on": [stage.train for stage in stages]}

    def _endings_file(self, run: Run[Stage], test: Dataset) -> str:
        return run.file(f"endings-{self.settings.digest('decoding')}/{test.folder}.jsonl")

    def _stage(self, dataset: Dataset) -> Stage:
        return (
            self.rocstories.stage()
            if self.rocstories and self.rocstories.dataset == dataset
            else own_stage(dataset)
        )

    def _jobs(self) -> Iterator[Job]:
        settings, exact_on_cpu = self.settings, self._catalogue.exact_on_cpu
        if self.rocstories:
            yield self.rocstories.job()
        for name, run in self.runs.items():
            yield Job(
                "train_generator",
                {"run": name},
                self.training_inputs(name),
                [run.file("model")],
                {"settings": settings["generator"], "exact_on_cpu": exact_on_cpu},
                defaults={"settings": run.model.defaults},
                resources=settings.job("train"),
            )
        for run, test, checks in self._writings:
            yield Job(
                "write_endings",
                {"run": run.name, "dataset": test.folder},
                {
                    "model": run.file("model"),
                    "test": test.file("test"),
                    "checks": [each.file for each in checks],
                },
                [self._endings_file(run, test)],
                {"decoding": settings["decoding"], "exact_on_cpu": exact_on_cpu},
                defaults={"decoding": settings.models["decoding"].defaults},
                resources=settings.job("write"),
            )
