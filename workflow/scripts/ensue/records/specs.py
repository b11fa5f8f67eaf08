"""Specs: what planning tells the job of each table and figure.

A job has its spec under the key "layout" of its settings. Records store that, so all keys are a format.
"""

from typing import NotRequired, TypedDict

from ensue.records.cells import Status
from ensue.records.jobs import Settings

# The paper's figures, by row and then by column.
PaperFigures = dict[str, dict[str, float]]
# What is printed in the place of a table's title, row or column that stands for a preset's stand-in.
Headings = dict[str, str]


class Labels(TypedDict):
    """A missing cell has a `note` that says why, and any other has its `setup`."""

    status: Status
    setup: NotRequired[str]
    note: NotRequired[str]
    model: NotRequired[str]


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


class RunDesign(TypedDict):
    """How a cell's files of predictions came about. They hold each seed of each of the `templates` in turn.

    `items` is the file that has the tested items with their whole context.
    `is_random` says that another seed would give other predictions. `asked` is the file that the runs were
    given to predict, of which they left out any leaked items. `unrated` lists the texts without a rating.
    """

    items: str
    templates: int
    is_random: bool
    asked: NotRequired[str]
    unrated: NotRequired[str]


class ScoredCell(TypedDict):
    """`choice` is the file that says which settings of a sweep dev chose.

    `unpinned` names, by its record, each pretrained model whose revision is known only once it is fetched.
    A cell of the battery has a file of `counts` for each of its runs.
    """

    cell: PlannedCell
    predictions: list[str]
    design: NotRequired[RunDesign]
    choice: NotRequired[str]
    unpinned: NotRequired[dict[str, str]]
    counts: NotRequired[list[str]]


class BatterySettings(TypedDict):
    """`sentences` is the length of an excerpt, and `limit` the most documents."""

    language: str
    tests: list[str]
    sentences: int
    seed: int
    limit: int | None


class SweepOption(TypedDict):
    """`dev` has the files of predictions for each seed."""

    label: str
    dev: list[list[str]]
    test: str


class Prompted(TypedDict):
    model: str
    settings: Settings
    seed: int
    train: list[str]
    test: str
    replies: str


class BaselineLine(TypedDict):
    """The row or the column in which a table of rated texts has the number of words."""

    label: str
    is_column: bool


class ScoreTable(TypedDict):
    """`means` has, for each further column, the columns that it is the mean of."""

    title: str
    corner: str
    column_note: NotRequired[str]
    rows: list[str]
    columns: list[str]
    cells: list[ScoredCell]
    means: NotRequired[dict[str, list[str]]]
    chance: NotRequired[bool]
    words: NotRequired[BaselineLine]
    headings: NotRequired[Headings]


class Breakdown(TypedDict):
    """`categories` has, for each column of the table, the file with its test items' cells under `by`."""

    title: str
    table: ScoreTable
    by: list[str]
    categories: dict[str, str]
    alpha: float
    # By file of predictions, the measure of a row whose model lists several.
    measures: NotRequired[dict[str, str]]
    # By test set, the records of the search for contamination, if `by` asks for that.
    searches: NotRequired[dict[str, list[str]]]


class SampleRow(TypedDict):
    source: str
    position: str
    label: int
    file: str | None
    cell: Labels


class SampleTable(TypedDict):
    title: str
    rows: list[SampleRow]


class StepPoint(TypedDict):
    """The row or column with this `label` is of the checkpoint `tick`, whose name may state its `step`."""

    label: str
    tick: str
    step: int | None


class ScoreFigure(TypedDict):
    kind: str
    title: str
    tables: dict[str, str]
    headings: NotRequired[Headings]
    lines: NotRequired[dict[str, list[StepPoint]]]


class DescriptionSpec(TypedDict):
    """An entry of `description.yaml`, with the sources of its cells as `parts`."""

    kind: str
    title: str
    module: str
    parts: dict[str, CellSource]
    tags: NotRequired[list[str]]
    test_sets_only: NotRequired[bool]
    verb_tags: NotRequired[list[str]]
    translation: NotRequired[str]
    examples: NotRequired[list[str]]
    top: NotRequired[int]
    # By column: its entity types, its n-grams' length, or its dataset.
    types: NotRequired[dict[str, list[str]]]
    sizes: NotRequired[dict[str, int]]
    datasets: NotRequired[dict[str, str]]


class CountsSpec(DescriptionSpec):
    paper: dict[str, int]


class FiguresSpec(DescriptionSpec):
    paper: PaperFigures


class SizesSpec(DescriptionSpec):
    """`paper` has the size of each split, by task and language."""

    paper: dict[str, dict[str, list[int]]]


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
    # By system, test set and metric.
    paper: NotRequired[dict[str, PaperFigures]]
    # How many English stories the paper trained on.
    rocstories: NotRequired[int]


class JudgedTest(TypedDict):
    """`scores` has the predictions of each of the judge's runs, and `checks` its records of leaks."""

    stories: CellSource
    systems: dict[str, CellSource]
    judge: Labels
    scores: list[str]
    checks: list[str]
    templates: int


class JudgedEndings(TypedDict):
    module: str
    title: str
    tests: dict[str, JudgedTest]


class EndingsFigure(TypedDict):
    module: str
    stories: CellSource
    systems: dict[str, CellSource]
    files: dict[str, str]
    examples: list[str]
    papers_examples: list[str]


class RatingDesign(TypedDict):
    """The rows of each source, the number of sources, and the raters if they are known."""

    size: int
    parts: int
    raters: int | None


class Evaluation(TypedDict):
    """A rating task on some data. `obstacle` says why it has no sheets, and `built` which sources exist."""

    name: str
    task: str
    data: str
    parts: dict[str, CellSource]
    obstacle: str
    round: str | None
    raters: int
    size: int
    instructions: str
    seed: int
    folder: str
    paper: RatingDesign
    target: str
    built: NotRequired[list[str]]


class RatingTable(TypedDict):
    """An entry of `ratings.yaml`, with its evaluations by label."""

    own: str
    kind: str
    task: str
    title: str
    corner: str
    legend: str
    paper: PaperFigures
    evaluations: dict[str, Evaluation]
    answers: NotRequired[str | None]


class AnswerReading(TypedDict):
    """`checksums` has each sheet and key in `folder`, so that a change to any is seen."""

    folder: str
    yes_words: list[str]
    no_words: list[str]
    checksums: dict[str, str]
    # By evaluation. A language names the code page of a sheet that is not in Unicode.
    languages: NotRequired[dict[str, str]]


class AuditSettings(TypedDict):
    """`encoder` is a model's record, and `cues` are those that a cue-neutral subset neutralises."""

    encoder: NotRequired[str]
    cues: NotRequired[list[str]]
    alpha: float
    margin: float
    code: list[int]


class AuditedDataset(CellSource):
    """Where the settings' encoder is under test, `encoder` takes its place, and `encoder_note` says so."""

    name: str
    store: str
    encoder: NotRequired[str]
    encoder_note: NotRequired[str]


class PowerSettings(TypedDict):
    """`difference` is in points. `disagreement` is a percentage, assumed where no models have run."""

    alpha: float
    difference: float
    disagreement: float


class DatasetAudit(TypedDict):
    title: str
    power: PowerSettings
    datasets: list[AuditedDataset]
    settings: AuditSettings


class ComparedRun(TypedDict):
    label: str
    dataset: str
    predictions: list[str]
    design: NotRequired[RunDesign]
    labels: Labels


class AuditedRun(ComparedRun):
    row: str
    column: str
    is_baseline: bool
    test: str


class RunAudit(TypedDict):
    title: str
    task: str
    metric: str
    runs: list[AuditedRun]
    datasets: dict[str, AuditedDataset]
    store: str
    settings: AuditSettings
    headings: NotRequired[Headings]


class PowerTable(TypedDict):
    title: str
    audit: RunAudit
    settings: PowerSettings


def run_label(row: str, column: str, is_baseline: bool) -> str:
    return f"{row} / {column} baseline" if is_baseline else f"{row} / {column}"


class RunComparisons(TypedDict):
    """Without a `metric`, each pair is compared by the default one of its task."""

    title: NotRequired[str]
    metric: NotRequired[str]
    pairs: list[list[ComparedRun]]
    settings: AuditSettings


class Export(TypedDict):
    """`files` is keyed by configuration, then by split. `cards` say which items were dropped."""

    name: str
    language: str
    origin: str
    licence: str
    files: dict[str, dict[str, str]]
    cards: NotRequired[list[str]]
    # Its endings are in another order than the user's own file has, which the exported ids must show.
    is_shuffled: NotRequired[bool]
    # By split, the file of its kept columns.
    categories: NotRequired[dict[str, str]]


class Filling(TypedDict):
    """Under this `preset` and `skip`, so many of a table's `missing` cells are `filled`."""

    preset: str
    skip: list[str]
    filled: int
    missing: int


class ItemAuditFiles(TypedDict):
    """What the report is told of an item audit. `splits` are the files of the audited items."""

    name: str
    items: str
    summary: str
    splits: list[str]
    stale: str


class ReportSpec(TypedDict):
    """`told` tables go in words. `found` is a digest of the files that it reads but does not wait for.

    `fillings` and `paper_setups` are keyed by table. The files of `stale_plots` are not offered.
    """

    preset: str
    description: str
    skip: list[str]
    folder: str
    tables: list[str]
    told: list[str]
    figures: list[str]
    not_built: list[str]
    runs: dict[str, RunAudit]
    datasets: list[AuditedDataset]
    settings: AuditSettings
    power: PowerSettings
    item_audits: list[ItemAuditFiles]
    listed_errors: int
    stale: dict[str, str]
    stale_data: dict[str, str]
    stale_plots: list[str]
    fillings: dict[str, list[Filling]]
    paper_setups: dict[str, str]
    found: str
