"""Stories or coherence pairs to be scored, with or without their answers."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from ensue.corpora.input_files import existing_path
from ensue.corpora.released_pairs import read_pairs
from ensue.corpora.sheets import NoHeaderError
from ensue.corpora.stories import read_stories
from ensue.errors import EnsueError
from ensue.records.items import Item, Side


def read_new_items(
    path: str | Path, side: Side, columns: Mapping[str, Any] | None = None, language: str = ""
) -> list[Item]:
    """Read any table of stories, or a TSV file in the coherence authors' layout, which has no header."""
    file = existing_path(Path(path))
    try:
        return [replace(item, side=side) for item in read_stories(file, language, columns, labelled=False)]
    except EnsueError as error:
        if columns or file.suffix.lower() != ".tsv" or not isinstance(error.__cause__, NoHeaderError):
            raise
        try:
            return read_pairs(file, language, side)
        except EnsueError as other:
            raise EnsueError(f"{error}\nNor does it hold coherence pairs: {other}") from other
