"""From a run's scores of the battery's texts to its predictions on each test's pairs."""

import math
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from ensue.datasets.battery.building import text_id
from ensue.datasets.battery.settings import COUNTS, file_of
from ensue.records.files import read_json, write_json
from ensue.records.items import Item, read_items
from ensue.records.predictions import Prediction, read_predictions, save_predictions

# Scores that differ by less than this share of their size differ by rounding alone.
ROUNDING = 1e-9


def compare_copies(scores: Path, battery: Path, tests: Sequence[str], folder: Path) -> None:
    """Write a file of predictions for each test, and what its cell is to count."""
    by_id = {prediction.item: prediction for prediction in read_predictions(scores)}
    too_short, counts = read_json(battery / COUNTS)["too_short"], {}
    for test in tests:
        pairs = read_items(battery / file_of(test))
        texts = [[by_id[text_id(pair.document, text)] for text in pair.candidates] for pair in pairs]
        predictions = [_compared(pair, *own) for pair, own in zip(pairs, texts, strict=True)]
        save_predictions(folder / file_of(test), pairs, predictions)
        unanswered = sum(any(text.is_unscored for text in own) for own in texts)
        counts[test] = {"too_short": too_short[test], "unanswered": unanswered}
    write_json(folder / COUNTS, counts)


def _compared(pair: Item, original: Prediction, copy: Prediction) -> Prediction:
    """A model that gave one of the texts no score has not told them apart, which is a tie."""
    tie = Prediction(pair.id, pair.document, pair.labels, (0.0, 0.0), is_cut=original.is_cut or copy.is_cut)
    if original.is_unscored or copy.is_unscored:
        return tie
    first, second = original.scores[0], copy.scores[0]
    if math.isclose(first, second, rel_tol=ROUNDING):
        second = first
    return replace(tie, scores=(first, second))
