"""A small study whose predictions are made up, so that no model has to train."""

from pathlib import Path

import planted
from ensue.records.items import write_items
from ensue.records.predictions import write_predictions
from ensue.reporting.score_tables import write_score_table
from toys import plan

STORIES = {"preset": "demo", "skip": ["en", "en-to-id"]}
PAIRS = {"preset": "demo", "skip": ["wiki", "ted-es"]}


def by_length(item):
    return tuple(len(text) - 40.5 for text in item.candidates)


def perfect(item):
    return tuple(label - 0.5 for label in item.labels)


def build(table, config, splits=None):
    """Write a table with the data and predictions behind it. Only the ID row and XLM-R are never wrong."""
    planned = plan(**config)
    layout = planned.audit.of_runs[table]
    splits = splits or planted.splits(planted.longer, pairs=layout["metric"] == "f1")
    for dataset in layout["datasets"].values():
        for split, file in dataset["files"].items():
            write_items(Path(file), splits.get(split, []))
    for run in layout["runs"]:
        for file in run["predictions"]:
            scorer = perfect if run["row"] == "ID" or "/xlmr-" in file else by_length
            write_items(Path(run["test"]), splits["test"])
            write_predictions(Path(file), splits["test"], list(map(scorer, splits["test"])))
    write_score_table(Path(f"results/{planned.preset}/{table}.csv"), planned.score_tables[table])
    return planned
