"""Which column of a table of rated texts holds what."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ensue.corpora.cell_templates import Rewording, headers_in
from ensue.corpora.sheets import Columns, header_key, read_sheet
from ensue.corpora.story_columns import KNOWN_COLUMNS, named_columns
from ensue.errors import EnsueError

_ONE_HEADER = ("id", "text", "source", "system", "split", "ratings_key")
_KEYS = (*_ONE_HEADER, "ratings", "keep")
_KEYS_OF_ANY_TABLE = {"id", "keep"}
EXAMPLE = "{text: Essay, ratings: [Rater 1, Rater 2]}"
# A table whose `columns` name no ratings has one of these.
USUAL_RATINGS = ("ratings", "rating")


@dataclass(frozen=True)
class TextColumns:
    """An empty name stands for a column that is not read. `optional` ones are read if the table has them.

    A cell under `ratings` may hold JSON, in which the ratings are then found under `ratings_key`.
    """

    text: str
    ratings: tuple[str, ...]
    id: str
    source: str
    system: str
    split: str
    ratings_key: str
    kept: tuple[str, ...]
    optional: tuple[str, ...]
    rewording: Rewording

    @property
    def needed(self) -> tuple[str, ...]:
        """The headers that the table must have."""
        names = (self.text, *self.ratings, self.id, self.source, self.system, self.split, *self.kept)
        return tuple(dict.fromkeys(headers_in(name for name in names if name and name not in self.optional)))

    def headers(self, are_records: bool) -> Columns:
        """A JSON object may leave out any key, where a table would have a blank cell."""
        if are_records:
            return Columns(headers_in([self.text]), self.needed + self.optional)
        return Columns(self.needed, self.optional)


def names_rated_texts(setting: Any) -> bool:
    """Whether a `columns` setting is that of rated texts, and not that of stories or pairs."""
    return isinstance(setting, Mapping) and not setting.keys().isdisjoint({*_KEYS} - _KEYS_OF_ANY_TABLE)


def holds_rated_texts(path: Path, setting: Any) -> bool:
    """Whether `columns` says so or, if it names no headers, the table has the usual ones of rated texts."""
    if setting and not (isinstance(setting, Mapping) and setting.keys() <= _KEYS_OF_ANY_TABLE):
        return names_rated_texts(setting)
    of_texts = {header: Columns(("text", header)) for header in USUAL_RATINGS}
    layouts = {name: each.headers for name, each in KNOWN_COLUMNS.items()} | of_texts
    if not path.is_file():
        return False
    with suppress(EnsueError):
        # These headers are the same in every code page.
        first = next(read_sheet(path, layouts, [], "en"), None)
        return first is not None and first.layout in of_texts
    return False


def text_layouts(setting: Mapping[str, Any] | None, has_split: bool = False) -> dict[str, TextColumns]:
    """The sets of columns that a file may have."""
    given, rewording = named_columns({} if setting is None else setting, _KEYS, EXAMPLE)
    for key in _ONE_HEADER:
        if len(given.get(key, ())) > 1:
            raise EnsueError(f"columns: `{key}` takes one header, not {len(given[key])}.")
    ratings = given.get("ratings", ())
    if len(set(map(header_key, ratings))) < len(ratings):
        raise EnsueError(f"columns: a header is named twice among {', '.join(ratings)}.")
    # In a file with headers of its own, a column called `source` may mean something else, such as a genre.
    usual = ("id",) if ratings else ("id", "source", "system")
    optional = tuple(key for key in usual if key not in given)
    names = {"text": "text", "split": "split"} | {key: key for key in optional}
    names |= {key: given[key][0] for key in _ONE_HEADER if key in given}
    choices = [ratings] if ratings else [(header,) for header in USUAL_RATINGS]
    return {
        ", ".join(choice): TextColumns(
            text=names["text"],
            ratings=choice,
            id=names["id"],
            source=names.get("source", ""),
            system=names.get("system", ""),
            split=names["split"] if has_split else "",
            ratings_key=names.get("ratings_key", ""),
            kept=tuple(dict.fromkeys(given.get("keep", ()))),
            optional=tuple(key for key in optional if key not in given.get("keep", ())),
            rewording=rewording,
        )
        for choice in choices
    }
