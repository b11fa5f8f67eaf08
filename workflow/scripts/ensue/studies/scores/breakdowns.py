"""A table's scores in each category of the columns that its `by` names."""

from collections.abc import Mapping, Sequence

from ensue.errors import EnsueError
from ensue.records.contamination import CONTAMINATION
from ensue.records.jobs import Job
from ensue.records.specs import Breakdown, ScoreTable
from ensue.studies.data.datasets import Dataset
from ensue.studies.requests import Request, product_files
from ensue.studies.scores.table_metrics import metric_names, with_metric_files
from ensue.tasks import BINARY

BREAKDOWN_TABLES = ("-groups", "-groups-significance")


def breakdown_request(
    preset: str,
    name: str,
    table: ScoreTable,
    by: Sequence[str],
    tests: Mapping[str, Dataset | None],
    measures: Mapping[str, str],
    searches: Mapping[str, list[str]],
    alpha: float,
) -> Request:
    """`tests` has the test set of each file of predictions, and `measures` its listed measure, if any.

    `searches` has the records of the search for contamination, by test set.
    """
    files: list[str] = []
    tested: dict[str, Dataset] = {}
    for each in table["cells"]:
        if each["predictions"] and (test := tests[each["predictions"][0]]):
            tested[each["cell"]["column"]] = test
            files += [*each["predictions"], each["design"]["items"]]
    own_searches = _searches_of(name, list(tested.values()), searches) if CONTAMINATION in by else {}
    headers = [header for header in by if header != CONTAMINATION or not own_searches]
    listings = {column: test.categories_job("test", headers) for column, test in tested.items() if headers}
    files += [job.outputs[0] for job in listings.values()]
    files += [record for records in own_searches.values() for record in records]
    title = table.get("headings", {}).get(table["title"], table["title"])
    spec: Breakdown = {
        "title": f"{title}, by {' and by '.join(by)}",
        "table": table,
        "by": list(by),
        "categories": {column: job.outputs[0] for column, job in listings.items()},
        "alpha": alpha,
    }
    if own_measures := {file: measures[file] for file in files if file in measures}:
        spec["measures"] = own_measures
    if own_searches:
        spec["searches"] = own_searches
    tables = tuple(name + ending for ending in BREAKDOWN_TABLES)
    outputs = [file for each in tables for file in product_files(preset, each)]
    job = Job(
        "break_down", {"product": name}, {"files": list(dict.fromkeys(files))}, outputs, {"layout": spec}
    )
    request = with_metric_files(Request((job,)), metric_names(table))
    return Request((*request.jobs, *listings.values()), tables=tables)


def _searches_of(
    name: str, tests: Sequence[Dataset], searches: Mapping[str, list[str]]
) -> dict[str, list[str]]:
    """Where no test set is compared with anything, `contamination` may be a column of the user's own."""
    files = {test.whole().file("test"): test for test in tests}
    own = {file: searches[file] for file in files if file in searches}
    for file, test in files.items():
        if file not in own and (own or test.task == BINARY):
            raise EnsueError(
                f"{name}: `by: {CONTAMINATION}` needs `compare_with`, and {test.origin} has none."
            )
    return own
