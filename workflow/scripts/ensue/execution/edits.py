"""Keeping a copy of each result that a user has edited, before its job replaces it."""

import shutil
from collections.abc import Iterator
from pathlib import Path

from ensue.execution.adoption import Records
from ensue.execution.contents import content_of
from ensue.records.digests import digest
from ensue.records.files import atomic, write_text
from ensue.records.jobs import RECORDS, Job, Jobs

# This folder is outside results/, because users delete that one to start again.
EDITED = Path("edited")
# This holds an empty file for each result that was replaced, so that an old copy of that result under a short
# name is not taken for an edit.
REPLACED = RECORDS / "replaced"
# A file without a record may have been edited, so it is kept, unless it is too large to edit by hand.
UNRECORDED_BYTES = 16 << 20


def keep_edits(job: Job, jobs: Jobs) -> Iterator[tuple[str, Path]]:
    """Yield each edited output of a job that is about to run, and where its copy lies."""
    if job.stage == "copy":
        edited = [copy for copy in job.outputs if _is_edited_copy(copy, _original_of(copy, jobs))]
    elif job.version:
        edited = [name for name in job.outputs if _is_edited(name)]
    else:
        edited = []
    for name in edited:
        yield name, _keep(name)


def note_replaced(job: Job) -> None:
    """Remember the checksums of a job's last outputs, before its record is overwritten."""
    if record := Records().of(job.outputs[0]):
        for content in filter(None, record.made.values()):
            write_text(REPLACED / digest(content, 16), "")


def _is_edited(name: str) -> bool:
    if record := Records().of(name):
        return content_of(name) not in (None, record.made.get(name))
    return Path(name).is_file() and Path(name).stat().st_size <= UNRECORDED_BYTES


def _original_of(name: str, jobs: Jobs) -> str:
    """The file in the preset's folder that a copy goes back to, perhaps through other copies."""
    while (job := jobs.making(name)) and job.stage == "copy":
        name = job.input_files[job.outputs.index(name)]
    return name


def _is_edited_copy(copy: str, original: str) -> bool:
    """Whether the user has edited a copy under a short name.

    Presets share the short names, so a copy is unedited if it equals any preset's present or past result.
    """
    content = content_of(copy)
    if content is None or (REPLACED / digest(content, 16)).exists():
        return False
    _, _, *product = Path(original).parts
    for folder in Path("results").iterdir():
        name = str(folder.joinpath(*product))
        if (record := Records().of(name)) and record.made.get(name) == content:
            return False
    return True


def _keep(name: str) -> Path:
    """The copy is named by its content, so that a later edit does not replace an earlier one."""
    source = Path(name)
    mark = digest(content_of(name))
    kept = EDITED / name.removeprefix("results/")
    kept = kept.with_name(f"{kept.stem}.{mark}{kept.suffix}")
    # The user may have gone on editing the copy.
    while kept.exists() and content_of(str(kept)) != content_of(name):
        kept = kept.with_stem(f"{kept.stem}-again")
    if source.is_dir():
        shutil.copytree(source, kept, dirs_exist_ok=True)
    else:
        with atomic(kept) as scratch:
            shutil.copy2(source, scratch)
    return kept
