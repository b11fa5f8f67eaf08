"""A dataset's items, each with the row of the user's file that it came from."""

import unicodedata
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ensue.corpora import workbook_columns
from ensue.corpora.cell_templates import headers_in
from ensue.corpora.rated_texts import read_rated_texts
from ensue.corpora.sheets import file_and_row, header_key, tidy
from ensue.corpora.stories import StoryRow, read_story_rows, with_unique_ids
from ensue.datasets.split_files import UNUSED
from ensue.datasets.stories.collection import read_collection_rows, stories_by_writer
from ensue.datasets.stories.splits import merged_stories
from ensue.datasets.stories.workbooks import rows_of_split
from ensue.errors import EnsueError
from ensue.records.item_audits import REMOVED, ItemSource
from ensue.records.items import Item
from ensue.tasks import RANKED

WRITER_HEADERS = ("writer", "author")


@dataclass(frozen=True)
class Entry:
    """`item` is as Ensue stored it, at `place` in its split. A story that is in no split has no place."""

    item: Item
    split: str
    place: int | None
    writer: str = ""
    source: StoryRow | None = None
    file: str = ""
    row: int | None = None

    @property
    def written(self) -> Item:
        """The item as its writer gave it, before its endings were shuffled or borrowed."""
        if not self.source:
            return self.item
        story = self.source.story
        return replace(self.item, candidates=story.candidates, labels=story.labels, stated_task=RANKED.name)

    @property
    def description(self) -> str:
        """How a flag names it. An id and a row may each occur again in another file."""
        where = f", {Path(self.file).name}, row {self.row}" if self.file else ""
        return f"{self.item.id} ({self.split}{where})"


def stored_entries(splits: Mapping[str, Sequence[Item]]) -> list[Entry]:
    return [
        Entry(item, split, place, item.rated.system if item.rated else "")
        for split, items in splits.items()
        for place, item in enumerate(items, 1)
    ]


def text_entries(splits: Mapping[str, Sequence[Item]], source: ItemSource) -> list[Entry]:
    entries = []
    for split, table in source["tables"].items():
        value = source["split_values"].get(split, "")
        places = read_rated_texts(Path(table), source["language"], source["columns"], value).places
        for entry in stored_entries({split: splits[split]}):
            file, number = file_and_row(places[entry.item.id])
            entries.append(replace(entry, file=file, row=number))
    return entries


def story_entries(splits: Mapping[str, Sequence[Item]], source: ItemSource) -> list[Entry]:
    """In the order of the user's files. The stories are read as they were for `splits`, to get their ids."""
    stored = stored_entries(splits)
    entries = list(_of_collection(stored, source) if source["collection"] else _of_tables(stored, source))
    if source["writer"] and not any(each.source and _named_writer(each.source, source) for each in entries):
        raise EnsueError(f"writer: no story has a name under '{source['writer']}'.")
    return entries


def _of_tables(stored: Sequence[Entry], source: ItemSource) -> Iterator[Entry]:
    for split, table in source["tables"].items():
        by_id = {entry.item.id: entry for entry in stored if entry.split == split}
        rows = rows_of_split(read_story_rows(Path(table), source["language"], source["columns"]), split)
        for row, story in zip(rows, with_unique_ids([each.story for each in rows]), strict=True):
            if entry := by_id.get(story.id):
                yield _with_row(entry, row, _named_writer(row, source))


def _of_collection(stored: Sequence[Entry], source: ItemSource) -> Iterator[Entry]:
    path = Path(source["collection"]).expanduser()
    by_writer = read_collection_rows(path, source["language"], source["columns"])
    # Merging keeps a story's categories, so its row can travel in them.
    marked = {
        writer: [each._replace(story=replace(each.story, categories={"row": each.row.place})) for each in own]
        for writer, own in by_writer.items()
    }
    merged = {story.categories["row"]: story for story in merged_stories(stories_by_writer(marked))[0]}
    by_id, taken = {entry.item.id: entry for entry in stored}, {story.id for story in merged.values()}
    for file_writer, rows in by_writer.items():
        for row in rows:
            story = merged.get(row.row.place)
            if story and story.id in by_id:
                entry = by_id[story.id]
            elif not source["lists_all"]:
                continue
            elif story:
                entry = Entry(replace(story, stated_task=RANKED.name), UNUSED, None)
            else:
                id = _free_id(row.story.id, taken)
                entry = Entry(replace(row.story, id=id, document=id, stated_task=RANKED.name), REMOVED, None)
            # A lone file's name is no writer's.
            yield _with_row(entry, row, _named_writer(row, source) or (file_writer if path.is_dir() else ""))


def _free_id(id: str, taken: set[str]) -> str:
    free, number = id, 1
    while free in taken:
        number += 1
        free = f"{id}-{number}"
    taken.add(free)
    return free


def _with_row(entry: Entry, row: StoryRow, writer: str) -> Entry:
    file, number = file_and_row(row.row.place)
    return replace(entry, writer=writer, source=row, file=file, row=number)


def _named_writer(row: StoryRow, source: ItemSource) -> str:
    if row.columns.is_workbook:
        return row.workbook_cell(workbook_columns.WRITER)
    cells = dict(zip(map(header_key, row.row.all_headers), row.row.all_cells, strict=False))
    headers = [source["writer"]] if source["writer"] else WRITER_HEADERS
    return next(filter(None, (tidy(cells.get(header_key(header), "")) for header in headers)), "")


def other_cells(row: StoryRow) -> dict[str, str]:
    """The columns that do not hold the story, and those that the user keeps."""
    columns = row.columns
    cells: dict[str, str] = {}
    used = row.row.cells.keys() - set(columns.kept)
    used_keys = set(map(header_key, headers_in(used)))
    for header, cell in zip(row.row.all_headers, row.row.all_cells, strict=False):
        if header.strip() and header_key(header) not in used_keys:
            cells.setdefault(unicodedata.normalize("NFC", header.strip()), cell)
    return cells


def documents_apart(entries: Sequence[Entry]) -> list[str]:
    """Each story's document. Files that each number their stories from 1 get the split before it."""
    holders = Counter(document for document, _ in {(each.item.document, each.split) for each in entries})
    return [
        f"{each.split}/{each.item.document}" if holders[each.item.document] > 1 else each.item.document
        for each in entries
    ]
