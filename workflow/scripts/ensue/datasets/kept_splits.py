"""Writing down a split that an earlier Ensue made and stored, so that today's rules do not move it."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from ensue.corpora.languages.code_pages import code_page
from ensue.corpora.sheets import tidy
from ensue.datasets.passages.document_ids import fingerprint
from ensue.datasets.split_files import UNUSED, SplitRow, write_split_file
from ensue.datasets.stories.collection import read_collection
from ensue.datasets.stories.frozen import recognise, split_row
from ensue.datasets.stories.splits import merged_stories
from ensue.errors import EnsueError
from ensue.records.documents import read_documents
from ensue.records.files import read_json, write_json
from ensue.records.items import SPLITS, Item, read_items

logger = logging.getLogger(__name__)


def keep_split(settings: Mapping[str, Any], output: Path) -> None:
    """`settings` name the `stored` folder. Stories have their `spec`, and a sweep its `files`."""
    folder = Path(settings["stored"])
    try:
        if "spec" in settings:
            write_split_file(output, _story_rows(folder, settings["spec"]))
        elif "files" in settings:
            write_split_file(output, _sweep_rows(settings["files"]))
        else:
            documents = read_documents(folder / "documents.jsonl")
            write_json(output, {fingerprint(document): document.id for document in documents})
    except (ValueError, KeyError, TypeError) as error:
        raise EnsueError(
            f"{folder} is damaged, so its split cannot be kept. Restore it, or delete it to split anew."
        ) from error
    logger.warning("%s keeps the split that an earlier Ensue made. It is now part of your data.", output)


def _sweep_rows(files: Mapping[str, str]) -> Sequence[SplitRow]:
    stored = {split: read_items(Path(file)) for split, file in files.items() if Path(file).exists()}
    splits = {tidy(item.document): split for split, items in stored.items() for item in items}
    return [SplitRow(document, split) for document, split in splits.items()]


def _story_rows(folder: Path, spec: Mapping[str, Any]) -> Sequence[SplitRow]:
    files = {split: file for split in SPLITS if (file := folder / f"{split}.jsonl").exists()}
    stored = [(story, split) for split, file in files.items() for story in read_items(file)]
    stories, *_ = merged_stories(read_collection(Path(spec["path"]), spec["language"], spec["columns"]))
    as_stored = [split_row(story, split) for story, split in stored]
    as_mended = [split_row(_in_own_code_page(story), split) for story, split in stored]
    texts = {split_row(story, "").fingerprint for story in stories}
    rows = [
        mended if mended.fingerprint in texts and row.fingerprint not in texts else row
        for row, mended in zip(as_stored, as_mended, strict=True)
    ]
    if not read_json(folder / "report.json")["unused"] or len(files) < len(SPLITS):
        return rows
    # The stories that were left over are stored nowhere. Unless they are listed, they pass for new ones.
    listed, ids = recognise(stories, rows), {row.id for row in rows}
    spare = (story for at, story in enumerate(stories) if at not in listed and story.id not in ids)
    return [*rows, *(split_row(story, UNUSED) for story in spare)]


def _in_own_code_page(story: Item) -> Item:
    """A story may have been stored from a file that was misread as Windows-1252."""

    def mended(texts: Sequence[str]) -> tuple[str, ...]:
        return tuple(text.encode("cp1252", "replace").decode(page, "replace") for text in texts)

    page = f"cp{code_page(story.language) or 1252}"
    return replace(story, context=mended(story.context), candidates=mended(story.candidates))
