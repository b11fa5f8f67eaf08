"""Cells from the lines that `ensue.metrics.endings.measuring` wrote."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from ensue.metrics.endings.bleu import bleu
from ensue.metrics.intervals import Array, interval
from ensue.records.files import read_json_lines

Layout = Mapping[str, Any]
Line = Mapping[str, Any]


def lines_by_place(layout: Layout) -> dict[tuple[str, str], list[Line]]:
    """Return the lines of each system and test set."""
    lines = defaultdict(list)
    for line in read_json_lines(Path(layout["files"]["scores"])) if layout["files"] else []:
        lines[line["system"], line["test"]].append(line)
    return lines


def systems_of(layout: Layout) -> list[str]:
    return list(next(iter(layout["tests"].values()))["systems"])


def labels_of(test: Layout, system: str, *needed: Layout) -> dict[str, str]:
    """Those of the system's part, or of the stories for a baseline, unless a `needed` part is missing."""
    parts = [test["systems"].get(system, test["stories"]), *needed]
    return dict(next((part for part in parts if not part["files"]), parts[0])["labels"])


def measured(lines: Sequence[Line], metric: str) -> dict[str, Any]:
    """Return a cell's numbers, on a scale of 0 to 100. The interval resamples the stories."""
    is_bleu = metric == "bleu"
    tallies = np.array([line[metric] if is_bleu else [line[metric], 1] for line in lines], dtype=float)
    measure = _corpus_bleu if is_bleu else _percent
    low, high = interval(tallies, [line["document"] for line in lines], measure)
    value = measure(tallies.sum(0, keepdims=True))[0]
    return {"value": float(value), "runs": 1, "n": len(lines), "ci_low": float(low), "ci_high": float(high)}


def _percent(sums: Array) -> Array:
    return 100 * sums[:, 0] / sums[:, 1]


def _corpus_bleu(sums: Array) -> Array:
    return np.array(list(map(bleu, sums.tolist())))
