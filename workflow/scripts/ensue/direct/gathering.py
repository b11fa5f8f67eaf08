"""Reading a direct call's results from its temporary study, before that is deleted."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations

import pandas as pd

from ensue.direct.names import GROUP_TESTS, GROUPS, PRODUCT, TABLE
from ensue.direct.results import Evaluation, scores_grid
from ensue.direct.running import TemporaryStudy
from ensue.reporting.frames import load_predictions
from ensue.reporting.run_audits import write_comparisons
from ensue.reporting.table_files import read_cells, read_table
from ensue.studies.models import Model
from ensue.studies.plan import Plan
from ensue.studies.requests import Scoring

HARNESS_NOTE = "The measure `plain` gives what lm-evaluation-harness calls `acc`."


def gathered(plan: Plan, study: TemporaryStudy, scorings: Sequence[Scoring]) -> Evaluation:
    def stem_of(product: str) -> str:
        return str(study.path(plan.files(product)[0]).with_suffix(""))

    (tested,) = plan.config["tables"][TABLE]["test"]
    scores, tests = [stem_of(PRODUCT)], [_paired_tests(plan, study)]
    tables = [
        scores_grid(f"Scores on {tested}", read_table(scores[0])[1]),
        replace(read_table(tests[0])[0], title=_tests_title(plan)),
    ]
    if any(_is_as_in_harness(each.run.model) for each in scorings):
        tables[0] = replace(tables[0], notes=[*tables[0].notes, HARNESS_NOTE])
    if GROUPS in plan.tables:
        scores.append(stem_of(GROUPS))
        tests.append(stem_of(GROUP_TESTS))
        tables += [
            replace(scores_grid("Scores by group", read_table(scores[1])[1]), notes=()),
            replace(read_table(tests[1])[0], title="Paired tests within groups"),
        ]
    runs = plan.audit.of_runs[PRODUCT]["runs"]
    first = [study.path(run["predictions"][0]) for run in runs if run["row"] == runs[0]["row"]]
    predictions = pd.concat(map(load_predictions, first), ignore_index=True)
    return Evaluation(_cells(scores), predictions, _cells(tests), [grid for grid in tables if grid.rows])


def _tests_title(plan: Plan) -> str:
    """Of several metrics, only the first is tested."""
    if len(plan.config["tables"][TABLE].get("metrics", ())) > 1:
        return f"Paired tests of {plan.audit.of_runs[PRODUCT]['metric']}"
    return "Paired tests"


def _is_as_in_harness(model: Model) -> bool:
    return (model.settings["kind"], model.settings.get("measure")) == ("likelihood", "plain")


def _cells(stems: Sequence[str]) -> pd.DataFrame:
    """A cell of all the items has an empty `group`."""
    return pd.concat(map(read_cells, stems), ignore_index=True).fillna({"group": ""})


def _paired_tests(plan: Plan, study: TemporaryStudy) -> str:
    """Test each two rows on each test set, but not one measure against another. Return the table's stem."""
    audit = plan.audit.of_runs[PRODUCT]
    measures = plan.scores.listed_measures
    runs = audit["runs"]
    if len({run["column"] for run in runs}) == 1:
        runs = [{**run, "label": run["row"]} for run in runs]
    pairs = []
    for one, other in combinations(runs, 2):
        own_measures = {measures.get(run["predictions"][0]) for run in (one, other)} - {None}
        if one["column"] == other["column"] and len(own_measures) < 2:
            pairs.append([one, other])
    path = study.folder / "tests.csv"
    compared = {"pairs": pairs, "settings": audit["settings"], "metric": audit["metric"]}
    write_comparisons(path, study.placed(compared))
    return str(path.with_suffix(""))
