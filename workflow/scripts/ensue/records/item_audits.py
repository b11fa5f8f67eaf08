"""The item audit: what its job is told, and what it stores for the workbook and the report."""

from typing import NotRequired, TypedDict

from ensue.records.jobs import Settings
from ensue.records.specs import AuditedDataset, AuditSettings

# The kinds of flag, the gravest first. A flag's text starts with its kind.
WRONG_LABEL = "suspected wrong label"
CONTRADICTORY, EXACT, NEAR = "contradictory duplicate", "exact duplicate", "near duplicate"
EQUAL, NEARLY_EQUAL = "equal endings", "nearly equal endings"
DAMAGED, GIVEAWAY = "damaged text", "giveaway"
KINDS = (WRONG_LABEL, CONTRADICTORY, EXACT, NEAR, EQUAL, NEARLY_EQUAL, DAMAGED, GIVEAWAY)
# In the place of its split, for a story that was dropped as a copy when the writers' files were merged.
REMOVED = "removed"

# What `keep` may list. They are applied in this order, since any later loss would unbalance the cues.
DISTINCT, ANSWERABLE, UNDAMAGED, CUE_NEUTRAL = "distinct", "answerable", "undamaged", "cue_neutral"
# They apply in this order. Duplicates are sought among sound items, so that a sound copy is the one to stay.
FILTERS = (ANSWERABLE, UNDAMAGED, DISTINCT, CUE_NEUTRAL)


class ItemSource(TypedDict):
    """The user's table for each split, or the `collection` that Ensue splits itself.

    If it `lists_all`, the stories that are in no split are audited too. `writer` is a header.
    Where one table of rated texts holds several splits, `split_values` has what it calls each.
    """

    tables: dict[str, str]
    split_values: dict[str, str]
    collection: str
    language: str
    columns: Settings | None
    writer: str
    lists_all: bool


class TestedRun(TypedDict):
    """`predictions` has a file for each seed and template."""

    name: str
    predictions: list[str]


class ItemAuditSpec(TypedDict):
    task: str
    dataset: AuditedDataset
    settings: AuditSettings
    source: ItemSource | None
    runs: list[TestedRun]


class Flag(TypedDict):
    """`text` says in plain words what is wrong. `twin` is the id of the item that this one repeats."""

    kind: str
    text: str
    twin: NotRequired[str]


class WorkbookRow(TypedDict):
    """A story as its writer gave it. `answer` counts from 1, and `cells` has the file's other columns."""

    id: str
    place: int | None
    endings: list[str]
    answer: int
    cells: dict[str, str]


class AuditedItem(TypedDict):
    id: str
    split: str
    group: str
    writer: str
    file: str
    row: int | None
    language: str
    context: list[str]
    following: list[str]
    candidates: list[str]
    labels: list[int]
    rating: float | None
    margins: dict[str, float]
    suspicion: float | None
    flags: list[Flag]
    workbook: WorkbookRow | None
