"""What the report shows, and which of that it waits for.

Only the products that the same call asks for are inputs. Any other is read as it lies on disk: as an
input, one that is outdated or was built with other settings would be trained anew.
"""

import re
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from ensue.execution.provenance import recorded_inputs
from ensue.records.digests import digest
from ensue.studies.audit import COMPARISONS, RUN_TABLES
from ensue.studies.plan import FIGURE_FILES, STUDIES, TABLE_FILES, Plan

TEMPLATES = Path(__file__).parents[1] / "reporting/report/templates"
PROVENANCE = ".provenance.json"


class Report:
    def __init__(self, plan: Plan, targets: Iterable[str]) -> None:
        self._plan, self._folder = plan, f"results/{plan.preset}"
        self._ends: dict[str, tuple[str, ...]] = dict.fromkeys(plan.tables, TABLE_FILES)
        self._ends |= dict.fromkeys(plan.figures, FIGURE_FILES)
        results = Path("results").resolve()
        products = {
            results / f"{name}{end}": product
            for product, ends in self._ends.items()
            for name in (f"{plan.preset}/{product}", *plan.copies([product]))
            for end in (*ends, PROVENANCE)
        }
        named = (products.get(Path(target).parent.resolve() / Path(target).name) for target in targets)
        self.asked = {each for product in filter(None, named) for each in (product, *self._behind(product))}

    def inputs(self) -> list[str]:
        return [file for product in self._ends if product in self.asked for file in self._files(product)]

    def layout(self) -> dict[str, Any]:
        plan, audit = self._plan, self._plan.audit
        found = [name for name in self._ends if name not in self.asked and _exist(self._files(name))]
        shown = {*self.asked, *found}
        of_runs = {name: layout for name, layout in audit.of_runs.items() if name in shown}
        datasets = [each for layout in of_runs.values() for each in layout["datasets"].values()]
        datasets += [
            each for name in shown & set(audit.of_datasets) for each in audit.of_datasets[name]["datasets"]
        ]
        # The page tells these in words instead.
        told = {*audit.of_datasets, *(name + end for name in of_runs for end in RUN_TABLES)}
        unasked = [self._path(name) + end for name in found for end in (*self._ends[name], PROVENANCE)]
        unasked += [file for name in found for file in recorded_inputs(Path(self._path(name) + PROVENANCE))]
        return {
            "preset": plan.preset,
            "description": plan.catalogue.preset["description"],
            "folder": self._folder,
            "tables": sorted(shown & set(plan.tables), key=_order),
            "told": sorted(told & shown),
            "figures": sorted(shown & set(plan.figures), key=_order),
            "not_built": [
                f"results/{name}{ends[0]}"
                for name, ends in sorted(self._ends.items(), key=lambda entry: _order(entry[0]))
                if name not in {*shown, *plan.on_request, *audit.tables}
            ],
            "runs": of_runs,
            "datasets": [each for each in audit.datasets.values() if each["files"] and each in datasets],
            "settings": audit.settings,
            "listed_errors": audit.config["listed_errors"],
            # Parameters are what makes Snakemake write the page again when these change.
            "found": digest([(file, _state(Path(file))) for file in unasked], 16),
            "templates": digest([file.read_text("utf-8") for file in sorted(TEMPLATES.iterdir())], 16),
        }

    def _behind(self, product: str) -> list[str]:
        """The tables that come with a product at no further cost."""
        if product in self._plan.score_figures:
            return list(self._plan.score_figures[product]["tables"].values())
        return [table for table in self._plan.score_tables if product in (table + end for end in RUN_TABLES)]

    def _path(self, product: str) -> str:
        return f"{self._folder}/{product}"

    def _files(self, product: str) -> list[str]:
        return [self._path(product) + end for end in self._ends[product]]


def _order(product: str) -> tuple[int, str, int, str]:
    """A user's own data comes first, and then each paper's products by their numbers."""
    study, _, name = product.partition("/")
    number = re.fullmatch(r"(?:table|figure)(\d*)", name)
    place = STUDIES.index(study) if study in STUDIES else len(STUDIES) if product == COMPARISONS else -1
    return place, study, int(number[1] or 0) if number else sys.maxsize, name


def _exist(files: Iterable[str]) -> bool:
    return all(Path(file).is_file() for file in files)


def _state(file: Path) -> tuple[int, int] | None:
    return (file.stat().st_size, file.stat().st_mtime_ns) if file.is_file() else None
