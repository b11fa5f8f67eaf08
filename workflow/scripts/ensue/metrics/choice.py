"""Choosing among the settings of a sweep, by their scores on dev alone."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from statistics import fmean

from ensue.metrics.computation import value_of
from ensue.metrics.metric import Metric, metric_named
from ensue.metrics.scores import UndefinedScoreError
from ensue.records.files import write_json, write_text
from ensue.records.predictions import Prediction, read_predictions
from ensue.records.specs import SweepOption


def choose_on_dev(options: Sequence[SweepOption], predictions: Path, choice: Path) -> None:
    """Pass on the test predictions of the best option. The first wins a tie.

    Tables share a choice, so it goes by the task's default metric, as a mean over the seeds.
    """
    runs = {option["label"]: list(map(_read_run, option["dev"])) for option in options}
    first_run = runs[options[0]["label"]][0]
    metric = metric_named(first_run[0].task.default_metric)
    scores = _dev_scores(metric, runs)
    scored = [option for option in options if option["label"] in scores]
    best = max(scored, key=lambda option: metric.merit(scores[option["label"]]))
    write_text(predictions, Path(best["test"]).read_text("utf-8"))
    write_json(choice, {"chosen": best["label"], "dev": scores})


def _dev_scores(metric: Metric, runs: Mapping[str, Sequence[list[Prediction]]]) -> dict[str, float]:
    """An option that gives every text the same score has no correlation, and is passed over."""
    scores, cause = {}, ""
    for label, own in runs.items():
        try:
            scores[label] = fmean(value_of(metric, run) for run in own)
        except UndefinedScoreError as error:
            cause = str(error)
    if not scores:
        raise UndefinedScoreError(f"No setting of the sweep has a score on dev. {cause}")
    return scores


def _read_run(files: Sequence[str]) -> list[Prediction]:
    return [each for file in files for each in read_predictions(Path(file))]
