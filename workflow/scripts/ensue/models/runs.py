"""Training a scorer into a run's folder, and predicting from that folder."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from statistics import median
from typing import Any, TypedDict

from ensue.errors import EnsueError
from ensue.models.progress import drop_spare, job_progress, keep_spare, take_spare
from ensue.models.scorer import Assets, Scorer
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


def new_scorer(settings: Settings, assets: Assets, seed: int) -> Scorer:
    scorer: Scorer = KINDS.load(settings["kind"]).SCORER(settings, assets, seed)
    return scorer


def load_scorer(folder: Path, assets: Assets) -> Scorer:
    run = read_run(folder)
    scorer = new_scorer(run["settings"], assets, run["seed"])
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
) -> None:
    """Given a digest of the `code`, an interrupted training resumes. A spare model lasts until all of the
    `awaited` predictions are made.
    """
    scorer = new_scorer(settings, assets, seed)
    data = [*train, *dev, *assets.features, *assets.vectors]
    identity = [settings, seed, len(train)]
    with job_progress(
        folder, data, assets.checkpoint, identity, code if scorer.resumes else None
    ) as progress:
        if progress and take_spare(folder, progress.name):
            return
        scorer.progress = progress
        items = read_items(*train)
        chosen = scorer.fit(items, read_items(*dev))
        folder.mkdir(parents=True, exist_ok=True)
        scorer.save(folder)
        write_run(folder, settings=settings, seed=seed, task=_task(items), chosen=chosen)
        if progress and awaited:
            keep_spare(folder, progress.name)


def _task(train: Sequence[Item]) -> Task:
    """A model that learns nothing ranks endings."""
    return {
        "side": train[0].side if train else "after",
        "threshold": bool(train) and len(train[0].labels) == 1,
        "context": max((len(item.context) for item in train), default=None),
    }


def predict(
    folder: Path,
    test: Path,
    assets: Assets,
    output: Path,
    awaited: Sequence[str] = (),
    access: Settings | None = None,
    recentre: bool = False,
) -> None:
    """To `recentre` is to accept the better half of the pairs, which needs none of their labels."""
    items, scorer = read_items(test), load_scorer(folder, assets)
    scorer.access = access or {}
    predictions = scorer.predictions_for(items)
    if recentre:
        centre = median(each.scores[0] for each in predictions)
        predictions = [replace(each, scores=(each.scores[0] - centre,)) for each in predictions]
    save_predictions(output, items, predictions)
    drop_spare(folder, awaited)
