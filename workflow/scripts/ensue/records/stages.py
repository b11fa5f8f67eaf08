"""What the declaration of a stage holds. The declarations themselves are in `ensue/stages/`."""

import pkgutil
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, Any, Final, Literal, NamedTuple

if TYPE_CHECKING:
    from ensue.records.jobs import Job, JobSpec

TABLE_FILES = (".csv", ".cells.csv", ".md", ".tex")
FIGURE_FILES = (".png", ".pdf")
TABLE = tuple("results/<preset>/{product}" + ending for ending in TABLE_FILES)
FIGURE = tuple("results/<preset>/{product}" + ending for ending in FIGURE_FILES)

# Downloads and copies state this as their version. They are compared with what they should hold.
BY_CONTENT: Final = "by content"

# Where a job runs on a cluster. A quick one stays on the login node, unless the site gives it resources.
Node = Literal["login", "quick", "compute"]


class Version(NamedTuple):
    """`correction` tells users why their results of earlier versions are made again."""

    number: int
    correction: str = ""


@dataclass(frozen=True, kw_only=True)
class Stage:
    """One step of the pipeline. Each of its jobs calls `function` with its own files and settings."""

    name: str
    function: Callable[["Job"], None] | None
    # Raise it when the results change, and every result of an earlier version is made again.
    version: Version | Literal["by content"]
    # The kinds of model or corpus with a version of their own, so that correcting one leaves the others.
    kinds: Mapping[str, Version] = field(default_factory=dict)
    # The names under which a job may be given files.
    inputs: Sequence[str] = ()
    # Paths with {wildcards}. <preset> stands for the selected preset, and a folder ends in a slash.
    # A stage that needs several rules gives a function, from the plan to the outputs of each rule by name.
    outputs: Sequence[str] | Callable[[Any], Mapping[str, Sequence[str]]]
    # By default, the stage's name and each wildcard of its first output: logs/NAME/{one}/{other}.log.
    log: str = ""
    node: Node = "quick"
    # What each job asks for, unless its planner knows better. `Resources` in jobs.py has the names.
    resources: Mapping[str, int] = field(default_factory=dict)
    priority: int = 0
    # A function from the plan to the stage's jobs. It may use the catalogue and the planners' `request`,
    # but not the plan's `jobs`, which are joined afterwards. Without it, a planner in `studies/` makes them.
    jobs: Callable[[Any], Iterable["JobSpec"]] | None = None

    def __post_init__(self) -> None:
        if not isinstance(self.version, Version) and self.version != BY_CONTENT:
            raise TypeError(f"The stage {self.name} needs a version. A new stage starts at Version(1).")

    def version_of(self, kind: str = "") -> Version | None:
        """None says that the stage is judged by content."""
        if isinstance(self.version, Version):
            return self.kinds.get(kind, self.version)
        return None


def stage(**declaration: Any) -> Callable[[Callable[["Job"], None]], Stage]:
    """Declare a stage with the fields of `Stage`. It takes the name of the decorated function."""
    return lambda function: Stage(name=function.__name__, function=function, **declaration)


@cache
def declared_stages() -> dict[str, Stage]:
    """Every stage by its name. They are found like plug-ins, so that no list of them has to be kept."""
    stages: dict[str, Stage] = {}
    for module in pkgutil.iter_modules(import_module("ensue.stages").__path__, "ensue.stages."):
        for value in vars(import_module(module.name)).values():
            if isinstance(value, Stage) and stages.setdefault(value.name, value) is not value:
                raise ValueError(f"The stage {value.name} is declared twice.")
    return stages


def declared(name: str) -> Stage:
    if name not in declared_stages():
        raise LookupError(f"The stage {name} is not declared in ensue/stages/, so it has no version.")
    return declared_stages()[name]
