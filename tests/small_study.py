"""A study of a few stories, with word overlap, a frozen encoder and a fine-tuned one."""

import csv
from pathlib import Path

from tiny_models import tiny_encoder
from toys import stories

TABLE = "results/scores/table.csv"
SIZES = {"train": 24, "dev": 8, "test": 20}


def write_stories(path, count, seed, line_end="\n"):
    with Path(path).open("w", newline="") as file:
        writer = csv.writer(file, lineterminator=line_end)
        writer.writerow(["A", "B", "Good", "Bad"])
        for story in stories(count, seed):
            right = story.labels.index(1)
            writer.writerow([*story.context[-2:], story.candidates[right], story.candidates[1 - right]])


def write_study(folder, models=("ngram", "frozen", "tuned")):
    """Write its data and its model, and return its configuration."""
    tiny_encoder(folder / "tiny")
    for seed, (split, count) in enumerate(SIZES.items()):
        write_stories(folder / f"{split}.csv", count, seed)
    columns = {"context": ["A", "B"], "right": "Good", "wrong": "Bad"}
    tuning = {"kind": "finetune", "epochs": 1, "seeds": [1], "check_tokenizer": False}
    return {
        "stories": {
            "mine": {"language": "en", "columns": columns, **{each: f"{each}.csv" for each in SIZES}}
        },
        "models": {
            "frozen": {"kind": "frozen", "checkpoint": "./tiny", "layers": 2},
            "tuned": {"checkpoint": "./tiny", **tuning},
        },
        "tables": {"scores": {"test": ["mine"], "models": list(models)}},
    }
