"""What a planner asks for. Requests are values: the plan joins them, and no planner sees another's."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from functools import cached_property

from ensue.records.jobs import Job, Settings
from ensue.records.stages import FIGURE_FILES, TABLE_FILES
from ensue.studies.data.datasets import Dataset, LeakCheck
from ensue.studies.models import Checkpoint
from ensue.studies.planned_runs import Run


@dataclass(frozen=True)
class Scoring:
    """A run's predictions on a test set. Its model is deleted afterwards, unless some scoring keeps it."""

    run: Run[Dataset]
    test: Dataset
    keeps_model: bool = True


@dataclass(frozen=True)
class Request:
    """`tables` and `figures` are named `STUDY/NAME`. Those `on_request` are built only if asked for."""

    jobs: tuple[Job, ...] = ()
    scorings: tuple[Scoring, ...] = ()
    checks: tuple[LeakCheck, ...] = ()
    checkpoints: tuple[Checkpoint, ...] = ()
    tables: tuple[str, ...] = ()
    figures: tuple[str, ...] = ()
    on_request: tuple[str, ...] = ()

    @cached_property
    def runs(self) -> dict[str, Run[Dataset]]:
        return {each.run.name: each.run for each in self.scorings}

    @cached_property
    def leak_checks(self) -> dict[str, LeakCheck]:
        """By the file that records each."""
        of_runs = (check for each in self.scorings for check in each.run.leak_checks(each.test).values())
        return {check.file: check for check in (*of_runs, *self.checks)}

    def run_names(self, kept: bool) -> list[str]:
        keeping = {each.run.name for each in self.scorings if each.keeps_model}
        return [name for name in self.runs if (name in keeping) == kept]


def joined(requests: Iterable[Request]) -> Request:
    parts = list(requests)
    names = [each.name for each in fields(Request)]
    return Request(**{name: tuple(item for part in parts for item in getattr(part, name)) for name in names})


def product_files(preset: str, product: str, is_figure: bool = False) -> list[str]:
    return [f"results/{preset}/{product}{end}" for end in (FIGURE_FILES if is_figure else TABLE_FILES)]


def product(
    preset: str,
    name: str,
    stage: str,
    inputs: Sequence[str],
    settings: Settings,
    is_figure: bool = False,
) -> Request:
    """The request for a table or figure that one job makes."""
    outputs = product_files(preset, name, is_figure)
    job = Job(stage, {"product": name}, {"files": inputs}, outputs, settings)
    return Request((job,), figures=(name,)) if is_figure else Request((job,), tables=(name,))
