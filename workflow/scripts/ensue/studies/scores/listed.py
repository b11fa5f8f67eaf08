"""A model with a list of measures, revisions or checkpoints has a row for each, and a plot over its steps."""

import re
from collections.abc import Iterator, Mapping

from ensue.records.specs import StepPoint
from ensue.studies.models import Model
from ensue.studies.settings.types import Choice, TableSpec

# As in step1000, checkpoint-500 and step_20k. A name's other numbers may be its size or its version.
_STEP = re.compile(r"(?:steps?|checkpoint|ckpt|iter)[-_]?(\d+)(k\b)?", re.IGNORECASE)
_OVER_TIME = ("checkpoint", "revision")


def with_listed_rows(spec: TableSpec, models: Mapping[str, Model]) -> TableSpec:
    """Repeat each row or column that has such a model. A table with published figures stays as it is."""
    if "paper" in spec:
        return spec
    rows: dict[str, Choice] = {}
    repeats: dict[str, list[str]] = {}
    has_model_columns = any("model" in choice for choice in spec["columns"].values())
    for label, choice in spec["rows"].items():
        model = None if has_model_columns else _model_of(spec["all"] | choice, models)
        own = dict(_repeated(label, choice, model))
        rows |= own
        repeats[label] = list(own)
    columns: dict[str, Choice] = {}
    for label, choice in spec["columns"].items():
        if "except" in choice:
            choice = {**choice, "except": [each for row in choice["except"] for each in repeats.get(row, [])]}
        model = _model_of(spec["all"] | choice, models) if has_model_columns else None
        columns.update(_repeated(label, choice, model))
    return {**spec, "rows": rows, "columns": columns}


def _model_of(choice: Choice, models: Mapping[str, Model]) -> Model | None:
    try:
        return models[choice["model"].format_map(choice)]
    except KeyError:
        # `plan_cell` tells the user of a choice that is lacking or unknown.
        return None


def _repeated(label: str, choice: Choice, model: Model | None) -> Iterator[tuple[str, Choice]]:
    if model is None or not model.listed:
        yield label, choice
        return
    for name in model.rows:
        yield label + name.removeprefix(model.name), {**choice, "model_row": name}


def step_lines(spec: TableSpec, models: Mapping[str, Model]) -> dict[str, list[StepPoint]]:
    """By the name of a line in the plot, its points. `spec` has its listed rows already."""
    lines: dict[str, list[StepPoint]] = {}
    for label, choice in [*spec["rows"].items(), *spec["columns"].items()]:
        if "model_row" not in choice or (model := _model_of(spec["all"] | choice, models)) is None:
            continue
        row = model.rows[choice["model_row"]]
        varying = [key for key in _OVER_TIME if len(model.listed.get(key, [])) > 1]
        if not varying:
            continue
        # Several checkpoints, each at several revisions, are a line each.
        along = varying[-1]
        name = label.removesuffix(choice["model_row"].removeprefix(model.name))
        if others := [row.listed_label(key) for key in model.listed if key != along]:
            name += f" ({', '.join(others)})"
        tick = row.listed_label(along)
        lines.setdefault(name, []).append({"label": label, "tick": tick, "step": _step_of(tick)})
    return lines


def _step_of(name: str) -> int | None:
    if not (found := _STEP.findall(name)):
        return None
    digits, thousands = found[-1]
    return int(digits) * 1000 if thousands else int(digits)
