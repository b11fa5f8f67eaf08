"""What the rules need to know, worked out once from the configuration."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from ensue.errors import EnsueError
from ensue.studies.audit import Audit
from ensue.studies.catalogue import Catalogue
from ensue.studies.configuration import Bundle, check_configuration
from ensue.studies.description import Description
from ensue.studies.generation import Generation
from ensue.studies.own_tables import own_tables
from ensue.studies.ratings import Ratings
from ensue.studies.tables import plan_sample_table, plan_score_table
from ensue.studies.translations import Translations

TABLE_FILES = (".csv", ".cells.csv", ".md", ".tex")
FIGURE_FILES = (".png", ".pdf")
STUDIES = ("cloze", "coherence")
PRESETS = ("laptop", "paper", "demo")
_STORES = (
    "benchmarks",
    "corpora",
    "datasets",
    "features",
    "runs",
    "tagged",
    "taggers",
    "vectors",
    "audits",
    "generators",
    "progress",
    "provenance",
    "ratings",
    "translations",
)
# A user's NAME becomes the folder results/NAME.
RESERVED = {*STUDIES, *PRESETS, *_STORES}


class Plan:
    """A product is a table or a figure, named `STUDY/NAME` and built under `results/PRESET/`."""

    def __init__(self, config: Mapping[str, Any], root: Path) -> None:
        self.bundle = Bundle(root)
        self.config = check_configuration(config, self.bundle)
        self.preset: str = self.config["preset"]
        studies = {name: self.bundle.read(f"config/studies/{name}.yaml") for name in STUDIES}
        self._check_names(studies)
        self.catalogue = Catalogue(self.config, studies["cloze"], self.bundle)
        self.translations = Translations(self.catalogue)
        tables = [*_products(studies, "tables"), *own_tables(self.catalogue)]
        self.score_tables = {name: plan_score_table(spec, self.catalogue) for name, spec in tables}
        self.sample_tables = {
            name: plan_sample_table(spec, self.catalogue) for name, spec in _products(studies, "samples")
        }
        self.score_figures = dict(_products(studies, "figures"))
        self.description = Description(self.catalogue)
        self.generation = Generation(self.catalogue)
        self.ratings = Ratings(self.catalogue, self.generation, self.translations, self.score_tables)
        self.audit = Audit(self.catalogue, self.score_tables)
        self.catalogue.check_skip()
        sections = (self.description, self.generation, self.ratings, self.audit)
        self.tables = [*self.sample_tables, *self.score_tables]
        self.tables += [table for section in sections for table in section.tables]
        self.figures = [*self.score_figures, *(figure for section in sections for figure in section.figures)]
        self.endings = dict.fromkeys(self.tables, TABLE_FILES) | dict.fromkeys(self.figures, FIGURE_FILES)
        self.on_request = {*self.generation.on_request, *self.ratings.on_request, *self.audit.on_request}

    def _check_names(self, studies: Mapping[str, Any]) -> None:
        stories = {*studies["cloze"]["stories"], *self.config["stories"], *self.config["translations"]}
        corpora = {*studies["coherence"]["corpora"], *self.config["corpora"]}
        taken = {
            "corpora": set(studies["cloze"]["stories"]),
            "stories": corpora,
            "translations": corpora,
            "tables": stories | corpora,
        }
        for key, others in taken.items():
            for name in self.config[key]:
                if name.lower() in RESERVED or name in others:
                    raise EnsueError(f"{key}.{name}: a study, preset, folder or other dataset has this name.")

    def files(self, product: str) -> list[str]:
        return [f"results/{self.preset}/{product}{end}" for end in self.endings[product]]

    def copies(self, products: list[str]) -> dict[str, str]:
        return {name: source for each in products for name, source in copies_of(self.preset, each).items()}

    def targets(self, study: str = "") -> list[str]:
        names = [f"{table}.csv" for table in self.tables] + [f"{figure}.png" for figure in self.figures]
        return [
            f"results/{name.removeprefix('cloze/')}"
            for name in names
            if name.startswith(study and f"{study}/") and name.rpartition(".")[0] not in self.on_request
        ]

    def announcements(self) -> list[str]:
        lines = [f"Ensue, preset {self.preset}: {self.catalogue.preset['description']}"]
        if idle := self.catalogue.idle_settings():
            lines.append(f"No table uses these settings: {', '.join(idle)}.")
        datasets = [data for name, data in self.catalogue.datasets.items() if name not in self.catalogue.skip]
        lacking = dict.fromkeys(reason for dataset in datasets for reason in dataset.lacking.values())
        return lines + [f"Some story cells will be missing. {reason}" for reason in lacking]


def copies_of(preset: str, product: str) -> dict[str, str]:
    """Map each short name under `results/` to the name that it is copied from.

    They form a chain, so that asking for the shortest makes them all.
    """
    chain = [f"{preset}/{product}", product]
    if product.startswith("cloze/"):
        chain[1:] = [f"{preset}/{Path(product).name}", product, Path(product).name]
    return dict(zip(chain[1:], chain, strict=False))


def _products(studies: Mapping[str, Any], kind: str) -> Iterator[tuple[str, Any]]:
    for study, contents in studies.items():
        yield from ((f"{study}/{name}", spec) for name, spec in contents.get(kind, {}).items())
