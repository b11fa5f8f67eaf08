"""The data of a direct call, as entries of a configuration."""

import json
import os
from collections.abc import Collection, Iterable, Mapping, Sequence, Sized
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ensue.corpora.languages import same_language
from ensue.corpora.languages.code_pages import UNDETERMINED
from ensue.corpora.rated_texts import split_values
from ensue.corpora.text_columns import holds_rated_texts
from ensue.direct.names import TABLE, unique_name
from ensue.errors import EnsueError
from ensue.records.files import write_text
from ensue.records.items import SPLITS
from ensue.records.jobs import Settings
from ensue.studies.plan import PRESETS, RESERVED
from ensue.studies.settings.schema import suggestion
from ensue.studies.settings.study_files import StudyFiles
from ensue.tasks import BINARY, GRADED, RANKED, Task

# Rows with these keys need no `columns`. Their context may be one text, or a list of sentences.
USUAL_COLUMNS = {"context": "context", "endings": "candidates", "answer": "label"}
_KINDS_OF_DATA = "a dataset's name, a path, a list of dicts, a DataFrame or a datasets.Dataset"


@dataclass(frozen=True)
class Data:
    """`name` is what the table tests on, and `config` has the entries that define it.

    `labels` says what to call each temporary file in a message.
    """

    name: str
    task: Task
    config: Settings = field(default_factory=dict)
    labels: Mapping[str, str] = field(default_factory=dict)


def given_data(
    data: Any,
    columns: Settings | None,
    language: str | None,
    by: Sequence[str],
    files: StudyFiles,
    scratch: Path,
) -> Data:
    """Rows in memory are written to a file in `scratch`, so that the workflow's reader checks them."""
    known = {*files.stories, *files.families, *files.corpora, *files.texts}
    if isinstance(data, str) and data in known and not Path(data).is_file():
        return _built_in(data, files, columns, language)
    if columns is not None and not isinstance(columns, Mapping):
        raise EnsueError("columns: give a mapping, such as {context: [S1, S2], right: Good, wrong: Bad}.")
    paths, labels = {}, {}
    for split, given in _splits(data).items():
        if isinstance(given, str | os.PathLike):
            paths[split] = _existing_file(os.fspath(given), known)
            continue
        rows = _rows(given)
        if columns is None and rows[0].keys() >= set(USUAL_COLUMNS.values()):
            columns = _usual_columns(rows)
        paths[split] = str(scratch / f"{split}.json")
        labels[paths[split]] = "The data" if split == "test" else f"The {split} data"
        write_text(Path(paths[split]), json.dumps(rows, default=_plain_value))
    stem = "data" if paths["test"] in labels else Path(paths["test"]).stem
    name = _dataset_name(stem, {*known, *files.studies})
    task: Task = BINARY if columns and "candidate" in columns else RANKED
    if holds_rated_texts(Path(paths["test"]), columns):
        task = GRADED
    return Data(name, task, _own_entry(name, task, paths, columns or {}, language, by), labels)


def _built_in(name: str, files: StudyFiles, columns: Settings | None, language: str | None) -> Data:
    if columns:
        raise EnsueError(f"{name} is a built-in dataset, and has its own `columns`.")
    task: Task = BINARY if name in files.corpora else RANKED
    if name in files.texts:
        task = GRADED
    if not language:
        return Data(name, task)
    entries = files.stories | files.corpora | files.texts
    members = files.expanded([name])
    for member in members:
        if same_language(entries[member]["language"], language):
            return Data(member, task)
    languages = ", ".join(entries[member]["language"] for member in members)
    raise EnsueError(f"{name} is not in the language '{language}'. It is in: {languages}.")


def _splits(data: Any) -> dict[str, Any]:
    if not isinstance(data, Mapping):
        return {"test": data}
    splits = {"dev" if name == "validation" else name: rows for name, rows in data.items()}
    if "test" not in splits or not splits.keys() <= set(SPLITS) or len(splits) < len(data):
        raise EnsueError(
            f"Give the data as {_KINDS_OF_DATA}. A mapping holds splits: `test`, and perhaps `train` and "
            f"`dev`. This one has {', '.join(map(str, data)) or 'no keys'}."
        )
    return splits


def _existing_file(name: str, known: Collection[str]) -> str:
    path = Path(name).expanduser()
    if path.is_dir():
        raise EnsueError(f"{name} is a folder. Name the file with the items to score.")
    if not path.exists():
        advice = "" if path.suffix else f" Nor is it a built-in dataset. {suggestion(name, known)}"
        raise EnsueError(f"There is no file {name}.{advice}")
    return str(path)


def _rows(data: Any) -> list[dict[str, Any]]:
    import pandas as pd

    if isinstance(data, pd.DataFrame):
        if data.columns.has_duplicates:
            raise EnsueError(f"The data has two columns called {data.columns[data.columns.duplicated()][0]}.")
        data = data.astype(object).where(data.notna(), None).to_dict("records")
    if not isinstance(data, Iterable):
        raise EnsueError(f"Give the data as {_KINDS_OF_DATA}, not as {type(data).__name__}.")
    rows = []
    for number, row in enumerate(data, 1):
        if not isinstance(row, Mapping):
            raise EnsueError(
                f"The data, record {number}: this is of the type {type(row).__name__}, not a dict."
            )
        rows.append({str(key): value for key, value in row.items()})
    if not rows:
        raise EnsueError("The data has no rows.")
    return rows


def _usual_columns(rows: Sequence[Mapping[str, Any]]) -> Settings:
    """As in a file that `ensue inspect` printed, text may follow the candidates."""
    for row in rows:
        following = row.get("following")
        if isinstance(following, Sized) and len(following) > 0:
            return {**USUAL_COLUMNS, "following": "following"}
    return USUAL_COLUMNS


def _plain_value(value: Any) -> Any:
    """NumPy's and PyTorch's values become Python's. Anything else, such as a date, becomes text."""
    import pandas as pd

    if value is pd.NA or value is pd.NaT:
        return None
    return value.tolist() if hasattr(value, "tolist") else str(value)


def _dataset_name(stem: str, known: Collection[str]) -> str:
    # Names that start like this are kept for the built-in datasets.
    wanted = f"my-{stem}" if stem.startswith(("own", "demo")) else stem
    return unique_name(wanted, {*known, *RESERVED, *PRESETS, TABLE}, "data")


def _own_entry(
    name: str,
    task: Task,
    paths: Mapping[str, str],
    columns: Settings,
    language: str | None,
    by: Sequence[str],
) -> Settings:
    entry: dict[str, Any] = {**paths, "language": language or UNDETERMINED}
    # A kept column is in the predictions too.
    if by and task != BINARY:
        kept = columns.get("keep", [])
        kept = kept if isinstance(kept, list | tuple) else [kept]
        columns = {**columns, "keep": list(dict.fromkeys([*kept, *by]))}
    if columns:
        entry["columns"] = dict(columns)
    if task == BINARY:
        return {"corpora": {name: {"format": "pairs", **entry}}}
    if task == GRADED:
        return {"texts": {name: _divided(entry) if "split" in columns else entry}}
    return {"stories": {name: entry}}


def _divided(entry: Settings) -> Settings:
    """The entry of a table with a split column. Where it has no `train` rows, a model learns from `dev`."""
    if entry.keys() & {"train", "dev"}:
        raise EnsueError("Give the splits either as a mapping or by `columns.split`, and not in both ways.")
    values = split_values(Path(entry["test"]), entry["language"], entry["columns"])
    others = [value for value in ("train", "dev", "validation") if value in values]
    return {
        **entry,
        "path": entry["test"],
        "test": "test",
        **dict(zip(("train", "dev"), others, strict=False)),
    }
