"""What the rules need to know, worked out once from the configuration."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ensue.studies.catalogue import Catalogue
from ensue.studies.configuration import Bundle, check_configuration
from ensue.studies.description import Description
from ensue.studies.tables import plan_score_table

TABLE_FILES = (".csv", ".cells.csv", ".md", ".tex")
FIGURE_FILES = (".png", ".pdf")


class Plan:
    """A product is a table or a figure, named `STUDY/NAME` and built under `results/PRESET/`."""

    def __init__(self, config: Mapping[str, Any], root: Path) -> None:
        self.bundle = Bundle(root)
        self.config = check_configuration(config, self.bundle)
        self.preset: str = self.config["preset"]
        cloze = self.bundle.read("config/studies/cloze.yaml")
        self.catalogue = Catalogue(self.config, cloze, self.bundle)
        self.score_tables = {
            f"cloze/{name}": plan_score_table(spec, self.catalogue) for name, spec in cloze["tables"].items()
        }
        self.catalogue.check_skip()
        self.description = Description(self.catalogue)
        self.tables = [*self.description.tables, *self.score_tables]
        self.figures = [*self.description.figures]

    def copies(self, products: list[str]) -> dict[str, str]:
        """Map each short name under `results/` to the name that it is copied from.

        They form a chain, so that asking for the shortest makes them all.
        """
        copies: dict[str, str] = {}
        for product in products:
            chain = [f"{self.preset}/{product}", product]
            if product.startswith("cloze/"):
                chain[1:] = [f"{self.preset}/{Path(product).name}", product, Path(product).name]
            copies.update(zip(chain[1:], chain, strict=False))
        return copies

    def targets(self) -> list[str]:
        names = [f"{table}.csv" for table in self.tables] + [f"{figure}.png" for figure in self.figures]
        return [f"results/{name.removeprefix('cloze/')}" for name in names]

    def announcements(self) -> list[str]:
        lines = [f"Ensue, preset {self.preset}: {self.catalogue.preset['description']}"]
        datasets = [data for name, data in self.catalogue.datasets.items() if name not in self.catalogue.skip]
        lacking = dict.fromkeys(reason for dataset in datasets for reason in dataset.lacking.values())
        return lines + [f"Some cells will be missing. {reason}" for reason in lacking]
