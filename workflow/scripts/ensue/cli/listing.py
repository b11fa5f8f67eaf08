"""`ensue list`: what can be asked for here."""

import argparse
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from ensue.cli.common import add_settings, given_settings
from ensue.installation import ROOT
from ensue.tasks import GRADED

if TYPE_CHECKING:
    from ensue.studies.plan import Plan

Rows = Iterator[tuple[str, ...]]


def add_to(commands: "argparse._SubParsersAction[argparse.ArgumentParser]") -> None:
    summary = "list the tables that can be asked for here, or the datasets, models or trained runs"
    listing = commands.add_parser("list", help=summary, description=summary)
    listing.set_defaults(command=_list)
    listing.add_argument("what", nargs="?", choices=_KINDS, default="tables")
    listing.add_argument("--all", action="store_true", help="in your own study, add the papers' tables")
    add_settings(listing)


def _list(args: argparse.Namespace) -> None:
    from ensue.cli.printed_tables import print_columns
    from ensue.studies.plan import Plan

    rows, footnote = _KINDS[args.what]
    plan = Plan(given_settings(args), ROOT)
    lines = list(rows(plan))
    if args.what == "tables" and not args.all and (hidden := _unused_papers_tables(plan)):
        lines = [line for line in lines if line[0] not in hidden]
        footnote += "\n`ensue list --all` adds the papers' tables and figures."
    print_columns(iter(lines))
    sys.stdout.flush()
    print(footnote, file=sys.stderr)


def _tables(plan: "Plan") -> Rows:
    from ensue.studies.targets import companions, in_order, short_name, title_of

    jobs, left_out = plan.jobs_for(), companions(plan)
    for product in in_order(plan.endings.keys() - left_out):
        file = plan.files(product)[0]
        state = "built" if Path(file).exists() else ""
        yield short_name(plan, product), state, title_of(jobs.making(file))


def _unused_papers_tables(plan: "Plan") -> set[str]:
    """Those that a user with a study of their own has not built. They would push the user's out of sight."""
    from ensue.studies.plan import STUDIES
    from ensue.studies.targets import own_products, short_name

    if not own_products(plan):
        return set()
    papers = (product for product in plan.endings if product.partition("/")[0] in STUDIES)
    return {short_name(plan, product) for product in papers if not Path(plan.files(product)[0]).exists()}


def _datasets(plan: "Plan") -> Rows:
    catalogue = plan.catalogue
    for name, data in catalogue.datasets.items():
        note = catalogue.why_left_out(name) or next(iter(data.lacking.values()), data.deviation)
        yield name, "stories", data.language, " ".join(data.splits), note
    for name, data in catalogue.texts.by_name.items():
        note = catalogue.why_left_out(name) or next(iter(data.lacking.values()), data.deviation)
        yield name, "texts", data.language, " ".join(data.splits), note
    for name, corpus in catalogue.corpora.by_name.items():
        note, count = catalogue.why_left_out(name) or corpus.deviation, len(corpus.configurations)
        size = "1 configuration" if count == 1 else f"{count} configurations"
        yield name, "pairs", corpus.language, size, note


def _models(plan: "Plan") -> Rows:
    catalogue = plan.catalogue
    for name, model in (catalogue.models | catalogue.models_by_task[GRADED.name]).items():
        yield name, model.settings["kind"], catalogue.why_left_out(name) or model.describe(None)


def _runs(plan: "Plan") -> Rows:
    for run in sorted(Path("results/runs").glob("*/*/seed-*")):
        tests = sorted(file.stem for file in run.glob("predictions/[!.]*.jsonl"))
        if (has_model := (run / "model").is_dir()) or tests:
            yield str(run), "model" if has_model else "no model", f"tested on {', '.join(tests) or 'nothing'}"


_KINDS: dict[str, tuple[Callable[["Plan"], Rows], str]] = {
    "tables": (
        _tables,
        "Build one with `ensue run TARGET`. A table of scores also has TABLE-plot.png, TABLE-cues.csv,\n"
        "TABLE-significance.csv and TABLE-power.csv, and any table its TABLE.bib. Stories or pairs have\n"
        "results/NAME/audit.csv, and results/NAME/items.csv says what is wrong with each item.",
    ),
    "datasets": (_datasets, "Add your own under `stories`, `corpora` or `texts` in config/config.yaml."),
    "models": (_models, "Add your own under `models` in config/config.yaml."),
    "runs": (_runs, "A run that has its model scores new text with `ensue score RUN FILE`."),
}
