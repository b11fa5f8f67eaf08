"""Choosing among the settings of a sweep, by their scores on dev alone."""

from collections.abc import Sequence
from pathlib import Path

from ensue.metrics.classification import METRICS, measures, tally
from ensue.records.files import write_json, write_text
from ensue.records.predictions import read_predictions
from ensue.records.specs import SweepOption


def choose_on_dev(options: Sequence[SweepOption], predictions: Path, choice: Path) -> None:
    """Pass on the test predictions of the best, by its mean over seeds. The first wins a tie."""
    scores = {option["label"]: _dev_score(option["dev"]) for option in options}
    best = max(options, key=lambda option: scores[option["label"]])
    write_text(predictions, Path(best["test"]).read_text("utf-8"))
    write_json(choice, {"chosen": best["label"], "dev": scores})


def _dev_score(files: Sequence[Sequence[str]]) -> float:
    runs = [[each for file in own for each in read_predictions(Path(file))] for own in files]
    metric = "f1" if len(runs[0][0].labels) == 1 else "accuracy"
    return float(measures(tally(runs).sum(axis=0))[:, METRICS.index(metric)].mean())
