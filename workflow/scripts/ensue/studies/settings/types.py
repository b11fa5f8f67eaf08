"""The shapes of the files that planning reads. The schemas in `workflow/schemas/` explain each key."""

from pathlib import Path
from typing import Literal, Required, TypedDict

from ensue.records.jobs import Settings
from ensue.records.specs import BaselineLine, ScoreFigure


class Config(TypedDict):
    preset: str
    mirror: Path | None
    supplied: str
    contact: str
    skip: list[str]
    limit: int | None
    models: dict[str, Settings | str]
    tables: dict[str, Settings]
    vectors: dict[str, Settings]
    stories: dict[str, Settings]
    texts: dict[str, Settings]
    measure: Settings
    taggers: Settings
    generation: Settings
    translations: dict[str, Settings]
    ratings: Settings
    audit: Settings
    jobs_per_gpu: int
    gpu_fallback: bool
    keep_models: bool
    origin: Literal["released", "raw"]
    corpora: dict[str, Settings]
    passages: Settings
    extractor: str | None
    splitter: str | None
    abbreviations: dict[str, list[str]]
    templates: dict[str, Settings | str]
    dumps: dict[str, str]


class Preset(TypedDict, total=False):
    description: Required[str]
    models: Required[dict[str, Settings]]
    stories: dict[str, Settings]
    corpora: dict[str, Settings]
    vectors: dict[str, Settings]
    greeting: str
    audit: Settings
    left_out: Settings
    extractor: str
    splitter: str
    exact_on_cpu: bool
    encoding_threads: int


# What a table's `all`, a row and a column choose for a cell. Any other key fills the {braces} in names.
Choice = TypedDict(
    "Choice",
    {
        "model": str,
        # Of a model with a list of measures, revisions or checkpoints, one of its `rows`.
        "model_row": str,
        "baseline": str,
        "train": list[str],
        "test": str,
        "context": int,
        "configuration": str,
        "limit": int | None,
        "keep_model": bool,
        "except": list[str],
        "corpus": str,
        "label": int,
    },
    total=False,
)


class TableSpec(TypedDict, total=False):
    """`paper` has the published figures by metric and row. Only a table that has them can be faithful."""

    title: Required[str]
    corner: Required[str]
    task: Required[str]
    metrics: Required[list[str]]
    all: Required[Choice]
    rows: Required[dict[str, Choice]]
    columns: Required[dict[str, Choice]]
    paper: dict[str, dict[str, list[float | None]]]
    means: dict[str, list[str]]
    chance: bool
    by: list[str]
    words: BaselineLine


class SampleSpec(TypedDict):
    title: str
    all: Choice
    rows: list[Choice]


class Study(TypedDict):
    task: str
    files: dict[str, Settings]
    stories: dict[str, Settings]
    texts: dict[str, Settings]
    corpora: dict[str, Settings]
    disjoint: list[list[str]]
    tables: dict[str, TableSpec]
    samples: dict[str, SampleSpec]
    figures: dict[str, ScoreFigure]
