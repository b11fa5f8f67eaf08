"""A study's cells and predictions as pandas frames."""

import math
import re
from collections.abc import Sequence
from difflib import get_close_matches
from itertools import product
from pathlib import Path

import pandas as pd

from ensue.datasets.grouped_runs import groups_of_items, groups_of_lines
from ensue.errors import EnsueError
from ensue.records.categories import categories_of, column_name
from ensue.records.items import SPLITS, Item, read_items
from ensue.records.jobs import CELLS
from ensue.records.predictions import Prediction, PredictionLine, given_lines, predictions_from
from ensue.reporting.table_files import read_cells
from ensue.tasks import GRADED

RESULTS = Path("results")
LISTED = 20
# A kept column does not take these names, even in a frame that lacks them.
_OPTIONAL_COLUMNS = ("label", "rotations", "is_cut", "task")
_ENDING = re.compile(r"\.(cells\.csv|provenance\.json|csv|md|tex)$")


def load_table(table: str | Path) -> pd.DataFrame:
    """Return a row for each cell. `table` is a name such as `main` or `coherence/table2`, or a file."""
    name = _ENDING.sub("", str(Path(table).expanduser()))
    # As among the targets, a table without its study is the story paper's.
    full_name = name if "/" in name else f"cloze/{name}"
    # An entry of the configuration stands for its table.
    own_table = f"{name}/table"
    for stem in (name, *(f"{RESULTS}/{each}" for each in (name, full_name, own_table)), own_table):
        if Path(stem + CELLS).is_file():
            return read_cells(stem)
    built = _names(RESULTS, [f"*{CELLS}", f"*/*{CELLS}", f"*/*/*{CELLS}"], CELLS)
    of_presets = [each for each in built if each.partition("/")[2] in (full_name, own_table)]
    if len(of_presets) > 1:
        raise EnsueError(f"Several presets have built {table}. Name one: {', '.join(of_presets)}.")
    if not of_presets:
        raise _not_found(f"There is no table {table}.", name, built, RESULTS)
    return read_cells(f"{RESULTS}/{of_presets[0]}")


def load_predictions(run: str | Path, test: str | None = None) -> pd.DataFrame:
    """Return a row for each candidate. `run` is a file of predictions, or a run's folder or name."""
    path, runs = Path(run).expanduser(), RESULTS / "runs"
    # `load_run` takes a run's `model` folder too.
    folder = path.parent if path.name in ("model", "predictions") else path
    folder = folder if folder.is_dir() else runs / folder
    files = [path] if path.is_file() else sorted(folder.glob("predictions/[!.]*.jsonl"))
    if not files:
        known = _names(runs, ["*/*/*/predictions"], "/predictions")
        raise _not_found(f"{run} is no file of predictions, and no run that has any.", str(run), known, runs)
    tests = [file.stem for file in files]
    if test is not None and test not in tests:
        raise _not_found(f"{run} has no predictions for {test}.", test, tests, files[0].parent)
    chosen = [file for file in files if test in (None, file.stem)]
    return pd.concat(map(_predictions, chosen), ignore_index=True)


def _predictions(file: Path) -> pd.DataFrame:
    lines = list(given_lines(file))
    frame = pd.DataFrame(lines)
    if "is_cut" in frame:
        frame["is_cut"] = frame["is_cut"].notna()
    predictions = {(each.item, each.document): each for each in predictions_from(lines, str(file))}
    folders = (folder / "datasets" for folder in file.absolute().parents)
    datasets = next((each for each in folders if (each / file.stem / "test.jsonl").is_file()), None)
    items = read_items(datasets / file.stem / "test.jsonl") if datasets else []
    # By the candidate too, as a dataset that was made again may give an id to another text.
    contexts = {(item.id, text): " ".join(item.context) for item in items for text in item.candidates}
    whole = _whole_split(datasets, file.stem, lines) if datasets else []
    groups = groups_of_items(whole) if whole else groups_of_lines(lines)
    keys = [(line["item"], line["document"]) for line in lines]
    frame.insert(0, "test", file.stem)
    frame.insert(3, "group", [groups[key] for key in keys])
    own = [predictions[key] for key in keys]
    if own[0].task == GRADED:
        frame = _as_rated(frame, own)
    else:
        frame.insert(4, "context", [contexts.get((line["item"], line["candidate"] or "")) for line in lines])
        frame = frame.assign(correct=[each.correct if each.rotations else each.is_right for each in own])
    if any(item.following for item in items):
        after = {(item.id, text): " ".join(item.following) for item in items for text in item.candidates}
        frame.insert(5, "following", [after.get((line["item"], line["candidate"] or "")) for line in lines])
    if datasets:
        # Derived datasets, such as `id.limit50`, have the categories of the whole.
        kept = datasets / file.stem.partition(".")[0] / "categories" / "test.json"
        if kept.is_file():
            _add_categories(frame, kept, lines)
    return frame


def _as_rated(frame: pd.DataFrame, predictions: Sequence[Prediction]) -> pd.DataFrame:
    """A whole text has no label, and one that the model did not rate has no score."""
    scores = [math.nan if each.is_unscored else each.scores[0] for each in predictions]
    return frame.drop(columns="label").assign(score=scores)


def _add_categories(frame: pd.DataFrame, file: Path, lines: Sequence[PredictionLine]) -> None:
    right_candidates = {line["item"]: line["candidate"] for line in lines if line["label"]}
    by_id = categories_of(file, right_candidates)
    for header in next(iter(by_id.values()), {}):
        cells = [by_id.get(line["item"], {}).get(header) for line in lines]
        frame[column_name(header, {*frame.columns, *_OPTIONAL_COLUMNS})] = cells


def _whole_split(datasets: Path, test: str, lines: Sequence[PredictionLine]) -> list[Item]:
    """The split that the predicted items come from, with their whole context. Empty if it is not there.

    A folder such as `id.context2.limit50` names each step from the whole dataset, and `id.held` has
    items of its dev or training set.
    """
    predicted = {(line["item"], line["document"], line["candidate"]) for line in lines}
    steps = test.split(".")
    for count, split in product(range(1, len(steps) + 1), reversed(SPLITS)):
        file = datasets / ".".join(steps[:count]) / f"{split}.jsonl"
        items = read_items(file) if file.is_file() else []
        if predicted <= {(item.id, item.document, text) for item in items for text in item.candidates}:
            return items
    return []


def _names(folder: Path, patterns: Sequence[str], ending: str) -> list[str]:
    paths = (path for pattern in patterns for path in folder.glob(pattern))
    return sorted(str(path.relative_to(folder)).removesuffix(ending) for path in paths)


def _not_found(problem: str, name: str, known: Sequence[str], folder: Path) -> EnsueError:
    if not known:
        return EnsueError(f"{problem} There is none in {folder.absolute()}.")
    nearest = get_close_matches(name, known, LISTED, cutoff=0)
    more = [f"... and {len(known) - LISTED} more"] if len(known) > LISTED else []
    return EnsueError("\n  ".join([f"{problem} These are in {folder}:", *nearest, *more]))
