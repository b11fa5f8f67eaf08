"""Each measure's scores against people's ratings, and a text in which it finds a weak sentence."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ensue.metrics.correlations import ranks, texts_of
from ensue.records.predictions import Prediction, read_predictions
from ensue.records.specs import AuditedRun, RunAudit
from ensue.reporting import scatter
from ensue.reporting.sections import Page, Section
from ensue.tasks import GRADED

MOST_PLOTS = 24
# A long text is shown only this many sentences to each side of its weakest.
NEIGHBOURS = 6
CHARACTERS = 1000


def section(page: Page) -> Section | None:
    tables = [
        {
            "name": name,
            "heading": page.headings[name],
            "measures": [_measure(run, table, page) for run in table["runs"][:MOST_PLOTS]],
            "not_shown": max(0, len(table["runs"]) - MOST_PLOTS),
        }
        for name, table in page.runs.items()
        if table["task"] == GRADED.name and table["runs"]
    ]
    return Section("Scores and ratings", {"tables": tables, "frame": scatter}) if tables else None


def _measure(run: AuditedRun, table: RunAudit, page: Page) -> dict[str, Any]:
    predictions = [each for each in read_predictions(Path(run["predictions"][0])) if not each.is_unscored]
    texts, dataset = texts_of(predictions), table["datasets"][run["dataset"]]
    examples = []
    if page.spec["listed_errors"]:
        gated = page.quoting.gated_ids(dataset["files"]["test"])
        examples = _examples(predictions, gated)
    return {
        "label": run["label"],
        "texts": len(predictions),
        "runs": len(run["predictions"]),
        "plot": scatter.scatter(texts.ratings.tolist(), texts.scores.tolist()),
        "examples": examples,
    }


def _examples(predictions: Sequence[Prediction], gated: set[str]) -> list[dict[str, Any]]:
    """The text with the lowest score, and the one whose score lies furthest below its rating, by rank."""
    places = [at for at, each in enumerate(predictions) if each.item not in gated and _has_weakest(each)]
    if not places:
        return []
    texts = texts_of(predictions)
    shortfall = ranks(texts.ratings) - ranks(texts.scores)
    lowest = min(places, key=lambda at: texts.scores[at])
    underrated = max(places, key=lambda at: shortfall[at])
    examples = [_example("The lowest score", predictions[lowest])]
    if underrated != lowest and shortfall[underrated] > 0:
        examples.append(_example("The score that lies furthest below the rating", predictions[underrated]))
    return examples


def _has_weakest(prediction: Prediction) -> bool:
    return len({sentence.score for sentence in prediction.sentences} - {None}) > 1


def _example(reason: str, prediction: Prediction) -> dict[str, Any]:
    assert prediction.rated
    scores = {at: each.score for at, each in enumerate(prediction.sentences) if each.score is not None}
    weakest = min(scores, key=lambda at: scores[at])
    sentences = [_cut(each.text) for each in prediction.sentences]
    before, after = sentences[:weakest], sentences[weakest + 1 :]
    if len(before) > NEIGHBOURS:
        before = ["…", *before[-NEIGHBOURS:]]
    if len(after) > NEIGHBOURS:
        after = [*after[:NEIGHBOURS], "…"]
    return {
        "reason": reason,
        "id": _cut(prediction.item),
        "score": f"{prediction.scores[0]:.3g}",
        "rating": f"{prediction.rated.rating:.3g}",
        "before": " ".join(before),
        "weakest": sentences[weakest],
        "after": " ".join(after),
    }


def _cut(text: str) -> str:
    return text if len(text) <= CHARACTERS else text[:CHARACTERS] + "…"
