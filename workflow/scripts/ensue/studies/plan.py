"""What the rules need to know, worked out once from the configuration."""

from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from itertools import pairwise
from pathlib import Path

from ensue.errors import EnsueError
from ensue.records.jobs import Job, Jobs, Settings
from ensue.records.stages import FIGURE_FILES, TABLE_FILES
from ensue.studies.catalogue import Catalogue
from ensue.studies.contamination import Contamination, compared_only, without_comparisons
from ensue.studies.data.leaks import encoders_for, leak_job
from ensue.studies.description import Description
from ensue.studies.generation import Generation
from ensue.studies.measure import measure_request
from ensue.studies.models import Checkpoint
from ensue.studies.ratings import Ratings
from ensue.studies.requests import joined
from ensue.studies.rules import declared_request
from ensue.studies.scores.audit import Audit
from ensue.studies.scores.battery import Batteries
from ensue.studies.scores.jobs import scoring_jobs
from ensue.studies.scores.tables import ScoreTables
from ensue.studies.searched_corpora import only_searched, without_absent
from ensue.studies.settings.configuration import Bundle, check_configuration
from ensue.studies.settings.study_files import StudyFiles
from ensue.studies.table_plots import plot_requests

# The two papers.
STUDIES = ("cloze", "coherence")
PRESETS = ("laptop", "paper", "demo", "best")
_STORES = (
    *("audits", "benchmarks", "corpora", "datasets", "features", "generators", "progress", "provenance"),
    *("ratings", "runs", "tagged", "taggers", "translations", "vectors"),
)
# A user's NAME becomes the folder results/NAME. `best` is reserved only under that preset.
RESERVED = {*STUDIES, *PRESETS, *_STORES} - {"best"}


class Plan:
    """A product is a table or a figure, named `STUDY/NAME` and built under `results/PRESET/`."""

    def __init__(self, config: Settings, root: Path) -> None:
        self.given, self.bundle = config, Bundle(root)
        self.whole_config = check_configuration(config, self.bundle)
        self.config, comparisons = without_comparisons(self.whole_config)
        self.preset = self.config["preset"]
        files = StudyFiles(self.bundle, self.config)
        self._check_names(files)
        own_studies = [study for name, study in files.studies.items() if name not in STUDIES]
        searched = only_searched(self.config, compared_only(comparisons), own_studies)
        self.config = without_absent(self.config, searched)
        self.catalogue = catalogue = Catalogue(self.config, files, self.bundle)
        self.translations = catalogue.translations
        self.contamination = Contamination(catalogue, comparisons, searched)
        self.scores = ScoreTables(catalogue, self.contamination.searches)
        self.battery = Batteries(catalogue)
        self.score_tables = self.scores.planned | self.battery.planned
        self.description = Description(catalogue)
        self.generation = Generation(catalogue)
        self.ratings = Ratings(catalogue, self.generation, self.translations, self.score_tables)
        self.audit = Audit(catalogue, self.scores)
        planners = (self.scores, self.battery, self.description, self.generation, self.ratings, self.audit)
        plots = plot_requests(self.preset, self.score_tables | self.scores.sweeps, STUDIES)
        self.request = joined(
            [*(planner.request for planner in planners), self.contamination.request, *plots]
        )
        self.request = joined([self.request, measure_request(self.catalogue)])
        # A stage that plans its own jobs may build on what the planners ask for.
        self.request = joined([self.request, declared_request(self)])
        self.tables, self.figures = list(self.request.tables), list(self.request.figures)
        self.endings = dict.fromkeys(self.tables, TABLE_FILES) | dict.fromkeys(self.figures, FIGURE_FILES)
        self.on_request = set(self.request.on_request)
        self.on_request |= self.contamination.unwanted(self.endings, self.request.jobs)

    def _check_names(self, files: StudyFiles) -> None:
        config = self.config
        stories = {*files.stories, *config["stories"], *config["translations"]}
        corpora = {*files.corpora, *config["corpora"]}
        taken = [
            ("texts.", config["texts"], {*stories, *corpora, *files.studies, *config["tables"]}),
            ("The texts ", files.texts, {*config["stories"], *config["translations"], *config["corpora"]}),
            ("corpora.", config["corpora"], {*files.stories, *files.studies}),
            ("stories.", config["stories"], corpora | set(files.studies)),
            ("translations.", config["translations"], corpora | set(files.studies)),
            ("tables.", config["tables"], (stories - files.benchmarks) | corpora | set(files.studies)),
            ("config/studies/", files.studies.keys() - STUDIES, set()),
            ("The dataset ", [*files.stories, *files.corpora], set()),
        ]
        for place, names, others in taken:
            for name in names:
                if name.lower() in {*RESERVED, self.preset} or name in others:
                    raise EnsueError(
                        f"{place}{name}: a study, preset, folder or other dataset has this name."
                    )

    @property
    def other_presets(self) -> set[str]:
        """Those whose folders under `results/` this plan has no use for."""
        config = self.config
        names = (*config["stories"], *config["translations"], *config["corpora"], *config["tables"])
        return set(PRESETS) - {self.preset, *names, *config["texts"]}

    def checkpoints(self) -> dict[str, Checkpoint]:
        models = [*self.catalogue.models.values(), *(run.model for run in self.request.runs.values())]
        scorers = [each for model in models for each in model.checkpoints]
        encoders = encoders_for(self.request.leak_checks.values(), self.catalogue.skip)
        return {
            each.record: each
            for each in (*scorers, *encoders, *self.request.checkpoints, *self.translations.checkpoints)
        }

    @cached_property
    def jobs(self) -> Jobs:
        """All but those of the report and the rating tables, which depend on what else a call asks for."""
        catalogue, request = self.catalogue, self.request
        return Jobs(
            [
                *catalogue.sources.jobs(),
                *(checkpoint.job(catalogue.sources.manifest) for checkpoint in self.checkpoints().values()),
                *catalogue.stories.jobs(),
                *(job for data in catalogue.datasets.values() for job in data.kept_jobs().values()),
                *catalogue.corpora.jobs(),
                *catalogue.texts.jobs(),
                *self.translations.jobs(),
                *catalogue.neutral.jobs(self.audit.encoder_for_filtering),
                *(leak_job(each, catalogue.skip, catalogue.threads) for each in request.leak_checks.values()),
                *scoring_jobs(request, catalogue),
                *request.jobs,
                *self._copy_jobs(),
            ]
        )

    def jobs_for(self, targets: Sequence[str] = ()) -> Jobs:
        """A rating table reads what is built and what `targets` will build, and asks for no more."""
        coming = cache(lambda: {file for job in self.jobs.behind(targets) for file in job.outputs})
        return Jobs([*self.jobs, *self.ratings.table_jobs(lambda file: file in coming())])

    def _copy_jobs(self) -> Iterator[Job]:
        for product, ends in self.endings.items():
            for copy, source in copies_of(self.preset, product).items():
                sources, outputs = ([f"results/{name}{end}" for end in ends] for name in (source, copy))
                yield Job("copy", {"name": copy}, {"files": sources}, outputs)

    def files(self, product: str) -> list[str]:
        return [f"results/{self.preset}/{product}{end}" for end in self.endings[product]]

    def copies(self, products: list[str]) -> dict[str, str]:
        return {name: source for each in products for name, source in copies_of(self.preset, each).items()}

    def targets(self, study: str = "") -> list[str]:
        """The default products of a study, or of all studies, under their shortest names."""
        prefix = f"{study}/" if study else ""
        return [
            f"results/{name.removeprefix('cloze/')}{ends[0]}"
            for name, ends in self.endings.items()
            if name.startswith(prefix) and name not in self.on_request
        ]

    def announcements(self) -> list[str]:
        catalogue = self.catalogue
        lines = [f"Ensue, preset {self.preset}: {catalogue.preset['description']}"]
        lines += [
            f"{file} is not read: its `task` is not stories, pairs or texts."
            for file in catalogue.files.unread
        ]
        lines += [f"A search for test items is left out. {each}" for each in self.contamination.refusals]
        used = {*self.scores.models, *(run.model.name for run in self.request.runs.values())}
        if idle := catalogue.idle_settings(used):
            lines.append(f"No table uses these settings: {', '.join(idle)}.")
        return lines


def copies_of(preset: str, product: str) -> dict[str, str]:
    """Map each short name under `results/` to the name that it is copied from.

    They form a chain, so that asking for the shortest makes them all.
    """
    if product.startswith("cloze/"):
        name = Path(product).name
        chain = [f"{preset}/{product}", f"{preset}/{name}", product, name]
    else:
        chain = [f"{preset}/{product}", product]
    return {copy: source for source, copy in pairwise(chain)}
