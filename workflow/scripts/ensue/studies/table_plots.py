"""The plot that each table of scores has, and the one over the steps of a training."""

from collections.abc import Collection, Iterator, Mapping

from ensue.records.jobs import CELLS
from ensue.records.specs import ScoreFigure, ScoreTable, StepPoint
from ensue.studies.requests import Request, product
from ensue.studies.scores.table_metrics import metric_names, with_metric_files

PLOT, STEPS = "-plot", "-steps"


def plot_requests(
    preset: str, tables: Mapping[str, ScoreTable], papers: Collection[str]
) -> Iterator[Request]:
    """The `papers` have figures of their own, so the plots of their tables are no default."""
    for name, table in tables.items():
        spec: ScoreFigure = {
            "kind": "intervals",
            "title": table["title"],
            "tables": {table["corner"]: name},
            "headings": table.get("headings", {}),
        }
        cells = [f"results/{preset}/{name}{CELLS}"]
        request = product(preset, name + PLOT, "score_figure", cells, {"spec": spec}, is_figure=True)
        yield with_metric_files(request, metric_names(table))
        if name.partition("/")[0] in papers:
            yield Request(on_request=(name + PLOT,))


def step_plot(preset: str, name: str, table: ScoreTable, lines: dict[str, list[StepPoint]]) -> Request:
    spec: ScoreFigure = {
        "kind": "steps",
        "title": f"{table['title']}, over training",
        "tables": {table["corner"]: name},
        "lines": lines,
    }
    cells = [f"results/{preset}/{name}{CELLS}"]
    request = product(preset, name + STEPS, "score_figure", cells, {"spec": spec}, is_figure=True)
    return with_metric_files(request, metric_names(table))
