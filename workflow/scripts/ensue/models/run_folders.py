"""Training a scorer into a run's folder, and predicting from that folder."""

import json
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, TypedDict

from ensue.errors import EnsueError
from ensue.models.along_text import as_steps
from ensue.models.calibration import Calibration, store_threshold
from ensue.models.progress import delete_backup, job_progress, keep_backup, restore_backup
from ensue.models.scorer import Assets, Chosen, Scorer
from ensue.models.scorers import KINDS
from ensue.records.files import read_json, write_json
from ensue.records.items import Item, Side, read_items
from ensue.records.jobs import Settings
from ensue.records.predictions import save_predictions

FORMAT = 1


class Task(TypedDict):
    side: Side
    threshold: bool
    context: int | None


def read_run(folder: Path) -> Any:
    run = read_json(folder / "run.json")
    if run["format"] > FORMAT:
        raise EnsueError(f"{folder} was written by a newer Ensue. Upgrade to read it.")
    return run


def write_run(folder: Path, **run: object) -> None:
    """Call this last: a folder with this file is complete."""
    write_json(folder / "run.json", {"format": FORMAT, **run})


def new_scorer(settings: Settings, assets: Assets, seed: int, access: Settings | None = None) -> Scorer:
    scorer: Scorer = KINDS.load(settings["kind"]).SCORER(settings, assets, seed)
    scorer.access = access or {}
    return scorer


def load_scorer(folder: Path, assets: Assets, access: Settings | None = None) -> Scorer:
    run = read_run(folder)
    scorer = new_scorer(run["settings"], assets, run["seed"], access)
    scorer.load(folder)
    return scorer


def train_run(
    folder: Path,
    settings: Settings,
    seed: int,
    train: Sequence[Path],
    dev: Sequence[Path],
    assets: Assets,
    code: str | None = None,
    awaited: Sequence[str] = (),
    access: Settings | None = None,
) -> None:
    """Given a digest of the `code`, an interrupted training resumes.

    A backup of the finished model is kept until all of the `awaited` predictions are made.
    """
    scorer = new_scorer(settings, assets, seed, access)
    data = [*train, *dev, *assets.features, *assets.vectors]
    identity = [settings, seed, len(train)]
    with job_progress(
        folder, data, assets.checkpoint, identity, code if scorer.resumes else None
    ) as progress:
        if progress and restore_backup(folder, progress.name):
            return
        scorer.progress = progress
        items = read_items(*train)
        scorer.check_training(items)
        chosen = _as_json(scorer.fit(items, read_items(*dev)))
        folder.mkdir(parents=True, exist_ok=True)
        scorer.save(folder)
        write_run(folder, settings=settings, seed=seed, task=_task(items), chosen=chosen)
        if progress and awaited:
            keep_backup(folder, progress.name)


def _as_json(chosen: Chosen) -> Any:
    """A user's scorer may give NumPy's or PyTorch's numbers and arrays."""
    return json.loads(json.dumps(chosen, default=lambda value: value.tolist()))


def _task(train: Sequence[Item]) -> Task:
    """A model that learns nothing ranks endings."""
    return {
        "side": train[0].side if train else "after",
        "threshold": bool(train) and train[0].task.has_threshold,
        "context": max((len(item.context) for item in as_steps(train)), default=None),
    }


def predict(
    folder: Path,
    test: Path,
    assets: Assets,
    output: Path,
    awaited: Sequence[str] = (),
    access: Settings | None = None,
    calibration: Calibration | None = None,
    leaked: Collection[str] = (),
) -> None:
    """The items whose ids have `leaked` from the training data get no prediction."""
    items = [item for item in read_items(test) if item.id not in leaked]
    scorer = load_scorer(folder, assets, access)
    scorer.check_items(items)
    threshold = calibration.threshold(scorer) if calibration else None
    predictions = scorer.predictions_for(items)
    if threshold:
        predictions = [replace(each, scores=(each.scores[0] - threshold,)) for each in predictions]
    store_threshold(folder, output, items[0].language if items else "", threshold)
    save_predictions(output, items, predictions)
    delete_backup(folder, awaited)
