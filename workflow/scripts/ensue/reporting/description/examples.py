"""A few stories, beside their released translations."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from ensue.records.cells import Cell
from ensue.records.items import Item
from ensue.records.specs import CellSource, DescriptionSpec
from ensue.reporting.description.products import setup_notes, setup_of
from ensue.reporting.description.sources import (
    endings,
    running_text,
    sentences_of,
    stories_of,
)
from ensue.reporting.quoting import Quoting
from ensue.reporting.table_files import Row, write_grid

FIELDS = ("context", "right ending", "wrong ending")


def write(path: Path, spec: DescriptionSpec) -> None:
    source = spec["parts"]["stories"]
    stories = _with_translations(source, spec["parts"].get("translation"))
    pairs, wanted = {story.id: (story, english) for story, english in stories}, spec["examples"]
    chosen = wanted if all(id in pairs for id in wanted) else list(pairs)[: len(wanted)]
    cell = partial(Cell, column="story", metric="words", **source["labels"])
    cells, notes = [] if pairs else [cell(row="1")], setup_notes(spec)
    rows: list[Row] = []
    # Words are counted in the story itself, even where only its id is shown.
    whole = {story.id: story for story in stories_of(source)}
    for number, (story, english) in enumerate(map(pairs.__getitem__, chosen), 1):
        words = sum(len(text.split()) for text in sentences_of([whole[story.id]]))
        cells.append(cell(row=str(number), value=words, note=story.id))
        texts = zip(FIELDS, _texts(story), _texts(english) if english else [None] * len(FIELDS), strict=True)
        rows += [[number, *row, setup_of(cells)] for row in texts]
        if not english:
            notes.append(f"The data holds no translation of example {number}.")
    write_grid(path, spec["title"], ["example", "part", "story", "translation"], rows, notes, cells)


def _with_translations(
    source: CellSource, translation: CellSource | None
) -> Iterator[tuple[Item, Item | None]]:
    """A translated file has the stories of its original, in the same order."""
    files, quoting = translation["files"] if translation else {}, Quoting()
    for split, file in source["files"].items():
        stories = quoting.items(file)
        translated = quoting.items(files[split]) if split in files else [None] * len(stories)
        yield from zip(stories, translated, strict=True)


def _texts(story: Item) -> list[str]:
    return [running_text(story), *(" / ".join(endings(story, right)) for right in (True, False))]
