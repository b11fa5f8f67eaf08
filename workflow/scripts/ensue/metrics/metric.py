"""What a metric is, and how one is found by its name. Planning reads this, so it imports nothing heavy.

A metric is one file: in this folder, or in `metrics/` of the study. It assigns its `Traits` to `METRIC`, and
has one of the functions that computation.py describes.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from types import ModuleType
from typing import Literal, NamedTuple, Required, TypedDict

from ensue.errors import EnsueError
from ensue.metrics.rotations import ROTATION_METRICS
from ensue.records.cells import BASELINE
from ensue.registry import Registry
from ensue.tasks import TASKS, Task


class Traits(TypedDict, total=False):
    tasks: Required[list[str]]
    # Its lowest and its highest possible value.
    scale: Required[list[float]]
    better: Required[Literal["higher", "lower"]]
    digits: int
    # Its name in a sentence, in a column's header, and in a title.
    label: str
    short_label: str
    full_label: str
    unit: str
    # What a model scores that knows nothing. With "dataset", it is the accuracy that the audit calls chance.
    chance: float | Literal["dataset"]
    # It reads only the labels and `correct` of predictions, so the score of a fair guess can be worked out.
    reads_only_correct: bool
    # It gives a tie the credit of a guess. Otherwise a table says that ties count as wrong.
    guesses_ties: bool
    # It only explains another metric, and is neither tested nor plotted in a table that has a better one.
    secondary: bool


_TRAITS_SCHEMA = {
    "type": "object",
    "additionalProperties": False,
    "required": ["tasks", "scale", "better"],
    "properties": {
        "tasks": {"type": "array", "minItems": 1, "items": {"enum": list(TASKS)}},
        "scale": {"type": "array", "minItems": 2, "maxItems": 2, "items": {"type": "number"}},
        "better": {"enum": ["higher", "lower"]},
        # Cells are stored with four decimals.
        "digits": {"type": "integer", "minimum": 0, "maximum": 4},
        "label": {"type": "string", "minLength": 1},
        "short_label": {"type": "string", "minLength": 1},
        "full_label": {"type": "string", "minLength": 1},
        "unit": {"type": "string"},
        "chance": {"type": "number"},
        "reads_only_correct": {"type": "boolean"},
        "guesses_ties": {"type": "boolean"},
        "secondary": {"type": "boolean"},
    },
}
METRICS = Registry[Traits]("ensue.metrics", "METRIC")


class Scale(NamedTuple):
    """The lowest and the highest value that a metric can take."""

    lowest: float
    highest: float

    @property
    def span(self) -> float:
        return self.highest - self.lowest


@dataclass(frozen=True)
class Metric:
    """`Traits` explains the fields. `own_files` has its file if that is the study's, and is else empty."""

    name: str
    tasks: tuple[str, ...]
    scale: Scale
    is_higher_better: bool
    digits: int
    label: str
    short_label: str
    full_label: str
    unit: str
    chance: float | Literal["dataset"] | None
    reads_only_correct: bool
    guesses_ties: bool
    is_secondary: bool
    own_files: tuple[str, ...]

    @cached_property
    def module(self) -> ModuleType:
        """It holds the computation, and is run only when a score is needed."""
        return METRICS.load(self.name)

    @property
    def title(self) -> str:
        """For a table's title or a plot's axis."""
        return f"{self.full_label} ({self.unit})" if self.unit else self.full_label

    def printed(self, value: float, sign: str = "") -> str:
        return f"{value:{sign}.{self.digits}f}"

    def merit(self, value: float) -> float:
        """Turn a score, or a difference of two, so that more is better."""
        return value if self.is_higher_better else -value

    def check_fits(self, task: Task) -> None:
        if task.name not in self.tasks:
            raise EnsueError(
                f"The metric {self.name} is for {' and '.join(self.tasks)}, and this test set holds "
                f"{task.name}. Use one that fits, such as {task.default_metric}."
            )


def metric_named(name: str) -> Metric:
    if metric := find_metric(name):
        return metric
    raise EnsueError(
        f"There is no metric '{name}'. Choose among {', '.join(METRICS)}, "
        f"or add metrics/{name}.py with its METRIC."
    )


def find_metric(name: str) -> Metric | None:
    """Cells also hold counts and other figures, whose names are no metric's."""
    traits = METRICS.get(name)
    if traits is None:
        return None
    own_files = METRICS.own_files(name)
    if own_files:
        _check_own(name, traits, own_files[0])
    label = traits.get("label", name.replace("_", " "))
    return Metric(
        name=name,
        tasks=tuple(traits["tasks"]),
        scale=Scale(*traits["scale"]),
        is_higher_better=traits["better"] == "higher",
        digits=int(traits.get("digits", 2)),
        label=label,
        short_label=traits.get("short_label", label),
        full_label=traits.get("full_label", label),
        unit=traits.get("unit", ""),
        chance=traits.get("chance"),
        reads_only_correct=traits.get("reads_only_correct", False),
        guesses_ties=traits.get("guesses_ties", False),
        is_secondary=traits.get("secondary", False),
        own_files=tuple(own_files),
    )


def main_metrics(names: Iterable[str]) -> list[str]:
    """Those of a table's metrics that are not secondary, or else its first. The first of them leads."""
    distinct = list(dict.fromkeys(name.removeprefix(BASELINE) for name in names))
    metrics = filter(None, map(find_metric, distinct))
    return [metric.name for metric in metrics if not metric.is_secondary] or distinct[:1]


def _check_own(name: str, traits: Traits, file: str) -> None:
    from jsonschema import ValidationError, validate  # Only a study with its own metric waits for this.

    # A reader of a table must be able to trust that `accuracy` means Ensue's.
    if METRICS.is_bundled(name) or name in ROTATION_METRICS or name.startswith(BASELINE):
        raise EnsueError(f"{file}: Ensue's tables already use the name {name}. Rename the file.")
    try:
        validate(traits, _TRAITS_SCHEMA)
    except ValidationError as error:
        place = ".".join(["METRIC", *map(str, error.path)])
        raise EnsueError(f"{file}: {place}: {error.message}.") from None
    lowest, highest = traits["scale"]
    if not -math.inf < lowest < highest < math.inf:
        raise EnsueError(f"{file}: METRIC.scale: give the lowest possible value, and then the highest.")
