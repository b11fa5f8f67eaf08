"""Which splits are frozen: by a user's file of ids, or because an earlier Ensue made them.

Today's rules would deal a stored split anew. So it is first written to a file under `splits/`, which from
then on is an input like the stories themselves, and from which a build from nothing gets the same split.
"""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from ensue.datasets.stories.split_settings import SplitSettings
from ensue.errors import EnsueError
from ensue.execution.job_records import record_file, stored_record
from ensue.records.digests import digest
from ensue.records.files import read_json
from ensue.records.items import SPLITS
from ensue.records.jobs import Job, Settings
from ensue.studies.settings.configuration import user_files

KEPT_SPLITS = Path("splits")
FIRST_DOCUMENTS = 100
# The first versions of `split_stories` and `select_items` that group and deal stories as today's do.
STORIES_DEALT_SINCE, SWEEPS_DEALT_SINCE = 6, 4
_NUMBERED = re.compile(rb'\{"id": "[^"]*:\d+"')


class Frozen(NamedTuple):
    """`files` has the file that freezes a split, if there is one, and `jobs` the job that is to write it."""

    files: list[str]
    jobs: list[Job]


def own_ids(split: Settings, key: str) -> list[str]:
    """The file that a user names under `split`, if any."""
    if "ids" not in split:
        return []
    path = Path(split["ids"]).expanduser()
    if path.resolve().is_relative_to(Path("results").resolve()):
        raise EnsueError(f"{key}.split.ids: Ensue writes {path} anew. Name a copy outside results/.")
    if path.is_dir():
        raise EnsueError(f"{key}.split.ids: name one file, and not a folder.")
    return user_files(split["ids"], f"{key}.split.ids")


def frozen_stories(folder: str, spec: Settings, files: list[str], key: str) -> Frozen:
    """A kept split is named by its settings, so that whoever changes those gets a new one."""
    if own := own_ids(spec["split"], key):
        return Frozen(own, [])
    try:
        settings = SplitSettings.from_mapping(spec["split"]).without_ids()
    except EnsueError:
        # The job that splits the stories reports the fault, and other results can still be built.
        return Frozen([], [])
    stored, kept = Path("results/datasets", folder), KEPT_SPLITS / f"{folder}-{digest(settings)}.csv"
    report = _stored(stored / "report.json")
    has_stories = any((stored / f"{split}.jsonl").exists() for split in SPLITS)
    made = stored_record(record_file(str(stored / "train.jsonl")))
    has_other_rules = "frozen" not in report or (made is not None and made[1].version < STORIES_DEALT_SINCE)
    is_earlier = has_stories and has_other_rules and report.get("settings") == settings
    return _kept(kept, is_earlier, files, {"stored": str(stored), "spec": spec})


def frozen_sweep(folder: str, train: str, dev: str) -> Frozen:
    """`train` and `dev` are the files into which a sweep divides the training set of `folder`."""
    stored = stored_record(record_file(dev)) if Path(dev).is_file() else None
    is_earlier = (
        stored is not None and stored[1].version < SWEEPS_DEALT_SINCE and "held_out" in stored[1].params
    )
    settings = {"stored": str(Path(dev).parent), "files": {"train": train, "dev": dev}}
    return _kept(KEPT_SPLITS / f"{folder}.held.csv", is_earlier, [], settings)


def with_kept_ids(jobs: Iterable[Job], folder: str) -> Iterator[Job]:
    """The jobs that read a corpus into `folder`, with what keeps its documents' earlier ids."""
    kept = _document_ids(folder)
    yield from kept.jobs
    for job in jobs:
        yield replace(job, inputs={**job.inputs, "kept": kept.files}) if job.stage == "read_corpus" else job


def _document_ids(folder: str) -> Frozen:
    """Documents without ids used to be named by their numbers, and their names decide the split."""
    stored, is_earlier = Path("results/corpora", folder), False
    if (reading := _stored(stored / "reading.json")) and "lasting_ids" not in reading:
        with suppress(OSError), (stored / "documents.jsonl").open("rb") as lines:
            is_earlier = any(map(_NUMBERED.match, islice(lines, FIRST_DOCUMENTS)))
    return _kept(KEPT_SPLITS / f"{folder}.json", is_earlier, [], {"stored": str(stored)})


def _kept(file: Path, is_earlier: bool, inputs: list[str], settings: Settings) -> Frozen:
    if file.is_file():
        return Frozen([str(file)], [])
    if not is_earlier:
        return Frozen([], [])
    # The stored files are no inputs of this job, as the jobs that replace them have to wait for it.
    return Frozen(
        [str(file)], [Job("keep_split", {"file": file.name}, {"files": inputs}, [str(file)], settings)]
    )


def _stored(file: Path) -> Settings:
    with suppress(OSError, ValueError):
        if isinstance(record := read_json(file), dict):
            return record
    return {}
