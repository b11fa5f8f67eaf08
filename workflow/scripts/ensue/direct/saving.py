"""Writing a direct call down as a study, from which the workflow builds the same table."""

import os
import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import yaml

from ensue.direct.running import TemporaryStudy, with_texts
from ensue.errors import EnsueError
from ensue.installation import ROOT
from ensue.records.files import read_json, write_text
from ensue.records.jobs import Job, Settings
from ensue.sources.download import copy_file
from ensue.sources.hub_datasets import PINS
from ensue.studies.settings.configuration import CONFIG_FILE
from ensue.studies.settings.study_files import FOLDERS


def check_free(folder: Path) -> None:
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise EnsueError(f"{folder} is there already, so nothing was done. Name a new folder to save in.")
    nearest = next(filter(Path.exists, [folder, *folder.absolute().parents]))
    if not (nearest.is_dir() and os.access(nearest, os.W_OK)):
        raise EnsueError(f"The study could not be saved, as {nearest} is no folder that you may write to.")


def save_study(
    folder: Path, config: Settings, jobs: Sequence[Job], study: TemporaryStudy, replies: Mapping[str, str]
) -> None:
    """The data is copied. Models stay where they are."""
    try:
        places = _copy_inputs(folder, jobs, study)
        for name, source in {**replies, str(PINS): str(study.folder / PINS)}.items():
            if Path(source).is_dir():
                shutil.copytree(source, folder / name, dirs_exist_ok=True)
        revisions = _revisions(jobs, study)
        models = {name: _pinned(entry, revisions) for name, entry in config["models"].items() if entry}
        saved = with_texts({**config, "models": models}, lambda text: places.get(text, text))
        write_text(folder / CONFIG_FILE, yaml.safe_dump(saved, allow_unicode=True, sort_keys=False))
    except OSError as error:
        raise EnsueError(f"Could not save the study in {folder}: {error.strerror or error}.") from error


def _copy_inputs(folder: Path, jobs: Sequence[Job], study: TemporaryStudy) -> dict[str, str]:
    """Copy the user's files that the jobs read, and return the new names of those that have one."""
    files = [file for job in jobs for file in job.input_files if file not in study.places]
    if Path.cwd() != ROOT:
        # They may define the dataset.
        files += [str(file) for name in FOLDERS for file in Path(name).glob("[!.]*.y*ml")]
    places: dict[str, str] = {}
    # Files that lie together stay together, as a table's answers are looked for beside it.
    outside: dict[Path, int] = {}
    for file in dict.fromkeys(files):
        path = Path(file)
        if path.is_absolute() or ".." in path.parts:
            number = outside.setdefault(path.parent, len(outside) + 1)
            places[file] = f"data/{number}/{path.name}"
        copy_file(path, folder / places.get(file, file))
    return places


def _revisions(jobs: Sequence[Job], study: TemporaryStudy) -> dict[str, str]:
    """The revision of each model that came from the Hub. Only the record of a download lists its files."""
    records = (read_json(study.path(job.outputs[0])) for job in jobs if job.stage == "fetch_model")
    return {record["name"]: record["revision"] for record in records if "files" in record}


def _pinned(entry: Settings, revisions: Mapping[str, str]) -> dict[str, Any]:
    """A model's entry, with its folders' whole paths and the revision that it had on the Hub."""
    pinned = dict(entry)
    for key in entry.keys() & {"checkpoint", "next_sentence", "language_model"}:
        pinned[key] = with_texts(entry[key], _whole_path)
    checkpoint = entry.get("checkpoint")
    if isinstance(checkpoint, str) and checkpoint in revisions:
        pinned.setdefault("revision", revisions[checkpoint])
    return pinned


def _whole_path(checkpoint: str) -> str:
    path = Path(checkpoint).expanduser()
    return str(path.resolve()) if path.is_dir() else checkpoint
