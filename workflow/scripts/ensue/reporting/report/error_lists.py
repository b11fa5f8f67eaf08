"""Each model's errors, the most confident first, within a fixed size."""

import json
from collections.abc import Callable, Sequence
from functools import cache
from itertools import zip_longest
from statistics import fmean, mode
from typing import Any

from ensue.audit.run_comparisons import predictions_in
from ensue.records.items import Item
from ensue.records.predictions import Prediction
from ensue.records.specs import AuditedRun
from ensue.reporting.description.sources import running_text
from ensue.reporting.quoting import Quoting

BYTES = 4_000_000
CHARACTERS = 1000

# The item's place in its test set, how many seeds got it wrong, whether all of them tied, and the candidate
# that most of them put first.
Error = tuple[int, int, bool, int]


def list_errors(
    runs: Sequence[tuple[str, AuditedRun]],
    limit: int,
    budget: int = BYTES,
    quoted: Callable[[str], list[Item]] | None = None,
) -> dict[str, Any]:
    """Runs take turns until `budget` bytes are spent. The text of an item is stored once.

    `quoted` gives the items of a test file as they may be shown.
    """
    items_in = cache(quoted or Quoting().items)
    errors, sizes = [], []
    for _, run in runs:
        predictions = predictions_in(run["predictions"])
        errors.append(_errors(predictions, items_in(run["test"])))
        sizes.append(len(predictions[0]))
    listed: list[dict[str, Any]] = [
        {"table": table, "label": run["label"], "seeds": len(run["predictions"]), "wrong": len(own)}
        | {"tested": size, "errors": [], "has_context": any(item.context for item in items_in(run["test"]))}
        for (table, run), own, size in zip(runs, errors, sizes, strict=True)
    ]
    places: dict[tuple[str, int], int] = {}
    texts: list[object] = []
    for turn in zip_longest(*(own[:limit] for own in errors)):
        for (_, run), entry, error in zip(runs, listed, turn, strict=True):
            if error is None or budget <= 0:
                continue
            at, seeds, tied, chosen = error
            if (run["test"], at) not in places:
                places[run["test"], at] = len(texts)
                texts.append(_text(items_in(run["test"])[at]))
                budget -= len(as_script(texts[-1]).encode())
            entry["errors"].append([places[run["test"], at], seeds, int(tied), chosen])
            budget -= len(as_script(entry["errors"][-1])) + 1
    contexts = [max((len(item.context) for item in items_in(run["test"])), default=0) for _, run in runs]
    return {"items": texts, "runs": listed, "opening": _opening(listed, contexts)}


def _opening(listed: Sequence[dict[str, Any]], contexts: Sequence[int]) -> int:
    """The list to show first: in the first table that has errors with a context, that with the longest."""
    with_errors = [at for at, each in enumerate(listed) if each["errors"]]
    readable = [at for at in with_errors if contexts[at]] or with_errors
    in_first_table = [at for at in readable if listed[at]["table"] == listed[readable[0]]["table"]]
    return max(in_first_table, key=lambda at: contexts[at], default=0)


def as_script(value: object) -> str:
    """JSON that cannot close the script element that holds it."""
    return json.dumps(value, ensure_ascii=False, separators=(",", ":")).replace("<", r"\u003c")


def _errors(runs: Sequence[Sequence[Prediction]], items: Sequence[Item]) -> list[Error]:
    """Items that leaked from the training data have no prediction, so places are found by id."""
    ranked, places = [], {item.id: at for at, item in enumerate(items)}
    for seeds in zip(*runs, strict=True):
        at = places[seeds[0].item]
        if wrong := [each for each in seeds if not each.is_right]:
            confidence = fmean(each.task.confidence(each.scores) for each in wrong)
            error = at, len(wrong), all(each.is_tie for each in wrong), mode(map(_choice, wrong))
            ranked.append((-len(wrong), -confidence, error))
    return [error for *_, error in sorted(ranked)]


def _choice(prediction: Prediction) -> int:
    """The candidate that was put first. If a wrong one ties with the right one, it is the wrong one."""
    return max(range(len(prediction.scores)), key=lambda at: (prediction.scores[at], -prediction.labels[at]))


def _text(item: Item) -> list[object]:
    context, candidates = _cut(running_text(item)), list(map(_cut, item.candidates))
    return [_cut(item.id), context, candidates, item.labels, item.side, item.language]


def _cut(text: str) -> str:
    return text if len(text) <= CHARACTERS else text[:CHARACTERS] + "…"
