"""One number of a table, with everything needed to judge it."""

from dataclasses import dataclass
from typing import Literal, TypedDict

Status = Literal["faithful", "substitute", "missing"]
# A cell of a table's baseline model has this before the name of its metric.
BASELINE = "baseline_"


class Estimate(TypedDict, total=False):
    """The numbers of a cell. With no items, there is only `n`."""

    value: float
    std: float | None
    runs: int
    n: int
    ci_low: float
    ci_high: float


@dataclass(frozen=True, slots=True, kw_only=True)
class Cell:
    """The fields are the columns of `tableN.cells.csv`, in order.

    Only a table that is broken down `by` a column has the `category`, under the header `group`.
    """

    row: str
    column: str
    metric: str
    value: float | None = None
    std: float | None = None
    runs: int | None = None
    n: int | None = None
    ci_low: float | None = None
    ci_high: float | None = None
    paper: float | None = None
    status: Status
    setup: str = ""
    note: str = ""
    model: str = ""
    category: str = ""

    @property
    def is_baseline(self) -> bool:
        return self.metric.startswith(BASELINE)

    @property
    def metric_name(self) -> str:
        return self.metric.removeprefix(BASELINE)
