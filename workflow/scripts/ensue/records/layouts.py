"""What planning tells the job of each table and figure. Jobs' records store these, so keys are a format."""

from typing import Any, NotRequired, TypedDict

from ensue.records.cells import Status
from ensue.records.jobs import Settings


class Labels(TypedDict):
    """A missing cell has a `note` that says why, and any other has its `setup`."""

    status: Status
    setup: NotRequired[str]
    note: NotRequired[str]


class CellSource(TypedDict):
    """The files behind some cells, and the labels that those carry. Missing cells have no files."""

    files: dict[str, str]
    labels: Labels
    # Sizes: the headers of a file of stories. Tags: whether the tagger has its own.
    columns: NotRequired[Settings | None]
    own_tag_set: NotRequired[bool]
    # Endings: the generator's training files. BERTScore: its settings.
    trained_on: NotRequired[list[str]]
    settings: NotRequired[Settings]
    # Translations: the splits, and whether stories correspond by their place and not by id.
    splits: NotRequired[list[str]]
    by_place: NotRequired[bool]


class PlannedCell(Labels):
    row: str
    column: str
    metric: str
    paper: float | None


class ScoredCell(TypedDict):
    cell: PlannedCell
    predictions: list[str]


class ScoreTable(TypedDict):
    title: str
    corner: str
    rows: list[str]
    columns: list[str]
    cells: list[ScoredCell]


class SampleRow(TypedDict):
    source: str
    position: str
    label: int
    file: str | None
    cell: Labels


class SampleTable(TypedDict):
    title: str
    rows: list[SampleRow]


class ScoreFigure(TypedDict):
    kind: str
    title: str
    tables: dict[str, str]


class DescriptionLayout(TypedDict):
    """An entry of `description.yaml`, with the sources of its cells as `parts`."""

    kind: str
    title: str
    module: str
    parts: dict[str, CellSource]
    verb_tags: NotRequired[list[str]]


class GenerationTest(TypedDict):
    language: str
    stories: CellSource
    words: CellSource | None
    systems: dict[str, CellSource]


class Comparison(TypedDict):
    """Some generators on some test sets."""

    tests: dict[str, GenerationTest]
    bertscore: CellSource
    stemmed_languages: list[str]


class EndingsTable(Comparison):
    module: str
    files: dict[str, str]
    paper: NotRequired[Any]
    # How many English stories the paper trained on.
    rocstories: NotRequired[int]


class EndingsFigure(TypedDict):
    module: str
    stories: CellSource
    systems: dict[str, CellSource]
    files: dict[str, str]
    examples: Any
    papers_examples: Any


class Evaluation(TypedDict):
    """A rating task on some data. `obstacle` says why it has no sheets, and `built` which parts exist."""

    name: str
    task: str
    data: str
    parts: dict[str, CellSource]
    obstacle: str
    round: str | None
    raters: Any
    size: Any
    instructions: Any
    seed: int
    folder: str
    paper: Any
    target: str
    built: NotRequired[list[str]]


class RatingTable(TypedDict):
    """An entry of `ratings.yaml`, with its evaluations by label."""

    task: str
    paper: Any
    evaluations: dict[str, Evaluation]
    answers: NotRequired[str | None]


class AuditSettings(TypedDict):
    alpha: float
    margin: float
    code: list[int]


class AuditedDataset(CellSource):
    name: str
    store: str


class DatasetAudit(TypedDict):
    title: str
    datasets: list[AuditedDataset]
    settings: AuditSettings


class ComparedRun(TypedDict):
    label: str
    dataset: str
    predictions: list[str]
    labels: Labels


class AuditedRun(ComparedRun):
    row: str
    column: str
    is_baseline: bool
    test: str


class RunAudit(TypedDict):
    title: str
    metric: str
    runs: list[AuditedRun]
    datasets: dict[str, AuditedDataset]
    store: str
    settings: AuditSettings


class RunComparisons(TypedDict):
    pairs: list[list[ComparedRun]]
    settings: AuditSettings


class Export(TypedDict):
    """`files` is keyed by configuration, then by split."""

    name: str
    language: str
    origin: str
    licence: str
    files: dict[str, dict[str, str]]


class ReportLayout(TypedDict):
    """`told` tables go in words. `found` is a digest of the files that it reads but does not wait for."""

    preset: str
    description: str
    folder: str
    tables: list[str]
    told: list[str]
    figures: list[str]
    not_built: list[str]
    runs: dict[str, RunAudit]
    datasets: list[AuditedDataset]
    settings: AuditSettings
    listed_errors: int
    stale: dict[str, str]
    stale_data: dict[str, str]
    found: str
