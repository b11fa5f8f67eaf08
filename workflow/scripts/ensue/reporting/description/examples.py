"""A few stories, beside their released translations."""

from collections.abc import Iterator
from pathlib import Path

from ensue.records.cells import Cell
from ensue.records.items import Item, read_items
from ensue.reporting.description.parts import Layout, Part, endings, sentences_of
from ensue.reporting.description.wording import setup_notes, setup_of
from ensue.reporting.grids import Grid, Value
from ensue.reporting.table_files import write_table

FIELDS = ("context", "right ending", "wrong ending")


def write(path: Path, layout: Layout) -> None:
    part = layout["parts"]["stories"]
    pairs = {
        story.id: (story, english)
        for story, english in _with_translations(part, layout["parts"].get("translation"))
    }
    wanted = layout["examples"]
    chosen = wanted if all(id in pairs for id in wanted) else list(pairs)[: len(wanted)]
    cells = [] if pairs else [Cell(row="1", column="story", metric="words", **part["labels"])]
    rows: list[list[Value]] = []
    notes = setup_notes(layout)
    for number, (story, english) in enumerate(map(pairs.__getitem__, chosen), 1):
        words = sum(len(text.split()) for text in sentences_of([story]))
        cells.append(
            Cell(
                row=str(number), column="story", metric="words", value=words, note=story.id, **part["labels"]
            )
        )
        texts = zip(FIELDS, _texts(story), _texts(english) if english else [None] * len(FIELDS), strict=True)
        rows += [[number, *row] for row in texts]
        if not english:
            notes.append(f"The data holds no translation of example {number}.")
    title, header = layout["title"], ["example", "part", "story", "translation"]
    data = [[*row, setup_of(cells)] for row in rows]
    write_table(path, Grid(title, [*header, "setup"], data), Grid(title, header, rows, notes), cells)


def _with_translations(part: Part, translation: Part | None) -> Iterator[tuple[Item, Item | None]]:
    """A translated file has the stories of its original, in the same order."""
    files = translation["files"] if translation else {}
    for split, file in part["files"].items():
        stories = read_items(Path(file))
        translated = read_items(Path(files[split])) if split in files else [None] * len(stories)
        yield from zip(stories, translated, strict=True)


def _texts(story: Item) -> list[str]:
    # Most released sentences have no full stop, and would run together.
    context = " ".join(f"{text}." if text[-1].isalnum() else text for text in story.context)
    return [context, " / ".join(endings(story, right=True)), " / ".join(endings(story, right=False))]
