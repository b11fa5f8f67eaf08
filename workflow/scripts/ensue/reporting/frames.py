"""A study's cells and predictions as pandas frames."""

import re
from collections.abc import Sequence
from difflib import get_close_matches
from pathlib import Path

import pandas as pd

from ensue.errors import EnsueError
from ensue.metrics.accuracy import credit, is_right
from ensue.records.items import read_items
from ensue.records.jobs import CELLS
from ensue.records.predictions import given_lines, read_given
from ensue.reporting.table_files import read_cells

RESULTS = Path("results")
LISTED = 20
_ENDING = re.compile(r"\.(cells\.csv|provenance\.json|csv|md|tex)$")


def load_table(table: str | Path) -> pd.DataFrame:
    """Return a row for each cell. `table` is a name such as `coherence/table2`, or any of its files."""
    name = _ENDING.sub("", str(Path(table).expanduser()))
    # As among the targets, a table without its study is the story paper's.
    full_name = name if "/" in name else f"cloze/{name}"
    for stem in (name, f"{RESULTS}/{name}", f"{RESULTS}/{full_name}"):
        if Path(stem + CELLS).is_file():
            return read_cells(stem)
    built = _names(RESULTS, [f"*{CELLS}", f"*/*{CELLS}", f"*/*/*{CELLS}"], CELLS)
    of_presets = [each for each in built if each.partition("/")[2] == full_name]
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
    frame = pd.DataFrame(given_lines(file))
    if "is_cut" in frame:
        frame["is_cut"] = frame["is_cut"].notna()
    right = {
        (each.item, each.document): credit(each) if each.rotations else is_right(each)
        for each in read_given(file)
    }
    datasets = (folder / "datasets" / file.stem / "test.jsonl" for folder in file.absolute().parents)
    items = read_items(*[each for each in datasets if each.is_file()][:1])
    # By the candidate too, as a dataset that was made again may give an id to another text.
    contexts = {(item.id, text): " ".join(item.context) for item in items for text in item.candidates}
    frame.insert(0, "test", file.stem)
    frame.insert(3, "context", [contexts.get((row.item, row.candidate)) for row in frame.itertuples()])
    return frame.assign(correct=[right[row.item, row.document] for row in frame.itertuples()])


def _names(folder: Path, patterns: Sequence[str], ending: str) -> list[str]:
    paths = (path for pattern in patterns for path in folder.glob(pattern))
    return sorted(str(path.relative_to(folder)).removesuffix(ending) for path in paths)


def _not_found(problem: str, name: str, known: Sequence[str], folder: Path) -> EnsueError:
    if not known:
        return EnsueError(f"{problem} There is none in {folder.absolute()}.")
    nearest = get_close_matches(name, known, LISTED, cutoff=0)
    more = [f"... and {len(known) - LISTED} more"] if len(known) > LISTED else []
    return EnsueError("\n  ".join([f"{problem} These are in {folder}:", *nearest, *more]))
