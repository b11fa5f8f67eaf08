"""A table's metrics while planning: whether they fit its task, and which files of the study they need."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from ensue.errors import EnsueError
from ensue.metrics.metric import METRICS, Metric, metric_named
from ensue.records.cells import BASELINE
from ensue.records.specs import ScoreTable
from ensue.studies.requests import Request
from ensue.tasks import Task


def checked_metrics(place: str, names: Iterable[str], task: Task) -> list[Metric]:
    """`place` names the table in an error."""
    try:
        metrics = list(map(metric_named, names))
        for metric in metrics:
            metric.check_fits(task)
    except EnsueError as error:
        raise EnsueError(f"{place}.metrics: {error}") from None
    return metrics


def metric_names(table: ScoreTable) -> list[str]:
    return list(dict.fromkeys(each["cell"]["metric"].removeprefix(BASELINE) for each in table["cells"]))


def with_metric_files(request: Request, names: Sequence[str]) -> Request:
    """A study's own metric is an input of the jobs that use it, so that an edit makes them stale."""
    files = [file for name in dict.fromkeys(names) for file in METRICS.own_files(name)]
    if not files:
        return request
    jobs = (replace(job, inputs={**job.inputs, "code": files}) for job in request.jobs)
    return replace(request, jobs=tuple(jobs))
