"""The names under which tables and figures are asked for, and the named targets that stand for several."""

import re
import sys
from collections.abc import Iterable
from pathlib import Path

from ensue.records.jobs import PROVENANCE, Job
from ensue.studies.plan import STUDIES, Plan
from ensue.studies.scores.audit import COMPARISONS, POWER, RUN_TABLES
from ensue.studies.table_plots import PLOT

REPORT, BUNDLE = "results/report.html", "results/study.zip"
NO_STUDY = "There is no table of your own yet. Add `stories`, `corpora` or `tables` to config/config.yaml."
# The titles of the products whose spec has none, by their module.
_TITLES = {
    "scores": "Scores of the written endings",
    "faults": "Faults of the written endings",
    "examples": "Written endings of test stories",
}


def short_name(plan: Plan, product: str) -> str:
    return f"results/{product.removeprefix('cloze/')}{plan.endings[product][0]}"


def names_of(plan: Plan, product: str) -> list[str]:
    """Under `results/`, without an ending: where it is built, and then its copies."""
    return [f"{plan.preset}/{product}", *plan.copies([product])]


def products_among(plan: Plan, files: Iterable[str]) -> dict[str, str]:
    """Map each product that one of `files` belongs to, to that file without its ending."""
    results = Path("results").resolve()
    products = {
        results / f"{name}{end}": (product, f"results/{name}")
        for product, ends in plan.endings.items()
        for name in names_of(plan, product)
        for end in (*ends, PROVENANCE)
    }
    return dict(filter(None, (products.get(Path(file).parent.resolve() / Path(file).name) for file in files)))


def own_products(plan: Plan) -> list[str]:
    """What the user's configuration and study files add to the default target."""
    usual = (name for name in plan.endings if name not in plan.on_request)
    return in_order(name for name in usual if name.partition("/")[0] not in STUDIES)


def study_files(plan: Plan) -> list[str]:
    """The user's own tables and figures, and the references of each table of scores."""
    own = own_products(plan)
    references = [f"results/{name}.bib" for name in own if name in plan.score_tables]
    return [*(short_name(plan, name) for name in own), *references]


def item_audit_files(plan: Plan) -> list[str]:
    """The flags of the stories and texts that the user has written or gathered, and so can mend."""
    catalogue = plan.catalogue
    datasets = catalogue.datasets | catalogue.texts.by_name
    entries = {**plan.config["stories"], **plan.config["texts"]}
    return [
        f"results/{name}/items.csv"
        for name, entry in entries.items()
        if "from" not in entry and not datasets[name].lacking and not catalogue.left_out(name)
    ]


def demo_files(plan: Plan) -> list[str]:
    """The default target under the demo's own folder, where nobody takes it for a result."""
    return [target.replace("results/", "results/demo/", 1) for target in plan.targets()]


def companions(plan: Plan) -> set[str]:
    """The products that every table of scores, or every dataset, has."""
    of_tables = {table + end for table in plan.score_tables for end in (*RUN_TABLES, POWER, PLOT)}
    return of_tables | (plan.audit.of_datasets.keys() & plan.on_request)


def title_of(job: Job | None) -> str:
    spec = (job.settings.get("layout") or job.settings.get("spec") or {}) if job else {}
    return str(spec.get("title") or _TITLES.get(spec.get("module", "").rpartition(".")[2], ""))


def in_order(products: Iterable[str]) -> list[str]:
    """A user's own data comes first, and then each paper's products by their numbers."""

    def key(product: str) -> tuple[int, str, int, str]:
        study, _, name = product.partition("/")
        number = re.fullmatch(r"(?:table|figure)(\d*)", name)
        if study in STUDIES:
            place = STUDIES.index(study)
        elif product == COMPARISONS:
            place = len(STUDIES)
        else:
            place = -1
        return place, study, int(number[1] or 0) if number else sys.maxsize, name

    return sorted(products, key=key)
