"""A table's scores in each category of the columns that its `by` names."""

from collections.abc import Mapping, Sequence

from ensue.records.jobs import Job
from ensue.records.specs import Breakdown, ScoreTable
from ensue.studies.data.datasets import Dataset
from ensue.studies.requests import Request, product_files
from ensue.studies.scores.table_metrics import metric_names, with_metric_files

BREAKDOWN_TABLES = ("-groups", "-groups-significance")


def breakdown_request(
    preset: str,
    name: str,
    table: ScoreTable,
    by: Sequence[str],
    tests: Mapping[str, Dataset | None],
    measures: Mapping[str, str],
    alpha: float,
) -> Request:
    """`tests` has the test set of each file of predictions, and `measures` its listed measure, if any."""
    files: list[str] = []
    listings: dict[str, Job] = {}
    for each in table["cells"]:
        if each["predictions"] and (test := tests[each["predictions"][0]]):
            listing = test.categories_job("test", by)
            listings[each["cell"]["column"]] = listing
            files += [*each["predictions"], each["design"]["items"], *listing.outputs]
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
    tables = tuple(name + ending for ending in BREAKDOWN_TABLES)
    outputs = [file for each in tables for file in product_files(preset, each)]
    job = Job(
        "break_down", {"product": name}, {"files": list(dict.fromkeys(files))}, outputs, {"layout": spec}
    )
    request = with_metric_files(Request((job,)), metric_names(table))
    return Request((*request.jobs, *listings.values()), tables=tables)
