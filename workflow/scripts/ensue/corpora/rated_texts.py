"""Texts with people's ratings, from a table with any headers."""

import json
import logging
import unicodedata
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

from ensue.corpora.cell_templates import headers_in
from ensue.corpora.numbers import NumberReader, as_name, is_blank
from ensue.corpora.rated_items import rated_item
from ensue.corpora.sheet_files import as_text, is_json_name
from ensue.corpora.sheets import Columns, NoHeaderError, Row, SheetError, read_sheet, tidy
from ensue.corpora.stories import id_in, with_unique_ids
from ensue.corpora.text_columns import EXAMPLE, TextColumns, text_layouts
from ensue.corpora.text_faults import text_problem
from ensue.errors import EnsueError
from ensue.records.digests import digest
from ensue.records.items import Item

logger = logging.getLogger(__name__)

LISTED_VALUES = 10
# In a tiny table, one or two repeats would be most of its texts.
FEWEST_REPEATED = 3
# What R and pandas write for a missing text. Other words for a blank, such as "none", may be a system's name.
_NO_TEXT = ("NA", "NaN", "nan")


class RatedTexts(NamedTuple):
    """`unrated` has the ids of the texts that are left out, as all their ratings are blank.

    `places` has each text's file and first row, by its id.
    """

    items: list[Item]
    unrated: list[str]
    places: dict[str, str]


@dataclass
class _Text:
    """`id` is empty if the table gives none. `kept` has the distinct cells of each kept column."""

    place: str
    id: str
    text: str
    source: str
    system: str
    ratings: list[float | None]
    kept: dict[str, list[str]]


def read_rated_texts(
    path: Path, language: str, columns: Mapping[str, Any] | None = None, split: str = ""
) -> RatedTexts:
    """Return a file's texts in its order, or raise all its faults at once.

    With `split`, only the rows that have this value in the split column are read.
    """
    path, faults = Path(path), list[str]()
    rows, layout = _rows(path, language, text_layouts(columns, has_split=bool(split)), faults)
    if split:
        rows = _rows_of_split(path, rows, layout.split, split, faults)
    texts = _merged(list(_texts(rows, layout, faults)))
    if faults:
        raise SheetError(faults)
    _refuse_ids_of_ratings(path, texts, layout.id)
    _warn_of_repeats(texts)
    items = with_unique_ids([_item(text, language) for text in texts])
    rated = [item for item in items if item.rated and item.rated.given]
    if not rated:
        raise EnsueError(f"{path}: no text has a rating under {', '.join(layout.ratings)}.")
    unrated = [item.id for item in items if item.rated and not item.rated.given]
    return RatedTexts(rated, unrated, {item.id: text.place for item, text in zip(items, texts, strict=True)})


def read_unrated_texts(path: Path, language: str, columns: Mapping[str, Any] | None) -> list[Item]:
    """Return the texts of a table that need have no ratings, for a trained run to score."""
    faults: list[str] = []
    layout, *_ = text_layouts(columns).values()
    rows, layout = _rows(Path(path), language, {"texts": replace(layout, ratings=())}, faults)
    texts = list(_texts(rows, layout, faults))
    if faults:
        raise SheetError(faults)
    # Without an id, a row is known only by its place, so each keeps a score of its own.
    if all(text.id for text in texts):
        texts = _merged(texts)
    return with_unique_ids([replace(_item(text, language), rated=None) for text in texts])


def split_values(path: Path, language: str, columns: Mapping[str, Any]) -> set[str]:
    """The values in a table's split column, in lower case."""
    rows, layout = _rows(path, language, text_layouts(columns, has_split=True), [])
    return {row.cells.get(layout.split, "").casefold() for row in rows}


def lacks_column(path: Path, language: str, columns: Mapping[str, Any] | None, header: str) -> bool:
    """Whether a table of texts surely has no such column. Its faults are for `read_rated_texts` to report."""
    layout, *_ = text_layouts(columns).values()
    required = layout.headers(are_records=not layout.headers(are_records=False).are_numbers).required
    with suppress(EnsueError):
        rows = read_sheet(path, {"texts": Columns(required, (header,))}, [], language)
        return not any(header in row.cells for row in rows)
    return False


def _rows(
    path: Path, language: str, layouts: Mapping[str, TextColumns], faults: list[str]
) -> tuple[list[Row], TextColumns]:
    are_records = is_json_name(path)
    headers = {name: layout.headers(are_records) for name, layout in layouts.items()}
    if are_records:
        # Only the text is required of a record, so the first layout would hide the others' ratings.
        optional = tuple(header for each in headers.values() for header in each.optional)
        headers = {name: replace(each, optional=optional) for name, each in headers.items()}
    try:
        rows = list(read_sheet(path, headers, faults, language))
    except NoHeaderError as error:
        expected = ", ".join(list(layouts.values())[-1].needed)
        raise EnsueError(
            f"{error} It needs the headers {expected}. Name your own with `columns`, as in {EXAMPLE}."
        ) from error
    present = {header for row in rows for header in row.cells}
    layout = max(layouts.values(), key=lambda each: present.issuperset(each.needed))
    absent = [header for header in layout.needed if header not in present]
    if faults and (absent or not rows):
        raise SheetError(faults)
    if not rows:
        raise EnsueError(f"{path}: the file holds no texts.")
    if absent:
        raise SheetError([f"{path}: the column '{header}' is missing." for header in absent])
    return rows, layout


def _rows_of_split(path: Path, rows: Sequence[Row], header: str, split: str, faults: list[str]) -> list[Row]:
    values = [as_name(row.cells.get(header, "")) for row in rows]
    faults += [f"{row.place}: '{header}' is empty." for row in rows if not row.cells.get(header)]
    own = [row for row, value in zip(rows, values, strict=True) if value.casefold() == split.casefold()]
    if not own:
        known = ", ".join(repr(value[:50]) for value, _ in Counter(values).most_common(LISTED_VALUES))
        raise EnsueError(f"{path}: no row has '{split}' under '{header}'. That column has {known}.")
    return own


def _texts(rows: Sequence[Row], layout: TextColumns, faults: list[str]) -> Iterator[_Text]:
    problems_of_rows: list[list[str]] = [[] for _ in rows]
    cells_of_rows = [_rating_cells(row, layout, own) for row, own in zip(rows, problems_of_rows, strict=True)]
    numbers = NumberReader(cell for cells in cells_of_rows for _, cell in cells)
    sources, systems = _names(rows, layout.source), _names(rows, layout.system)
    for row, cells, problems in zip(rows, cells_of_rows, problems_of_rows, strict=True):
        ratings = []
        for header, cell in cells:
            try:
                ratings.append(numbers.read(cell))
            except ValueError as error:
                problems.append(f"'{header}' {error}")
        text = _text_in(row, layout, problems)
        faults += (f"{row.place}: {problem}" for problem in problems)
        id = as_name(id_in(row, [layout.id]))
        source, system = sources[id_in(row, [layout.source])], systems[id_in(row, [layout.system])]
        kept = {header: [row.cells.get(header, "")] for header in layout.kept}
        yield _Text(row.place, id, text, source, system, ratings, kept)


def name_key(name: str) -> str:
    """Sources or systems whose names have the same key are one."""
    return unicodedata.normalize("NFKC", name).casefold().removesuffix(".")


def _names(rows: Sequence[Row], column: str) -> dict[str, str]:
    """Map each cell of the column of sources or of systems to its name, in the commonest spelling."""
    names: dict[str, str] = {}
    spellings: dict[str, str] = {}
    for cell, _ in Counter(id_in(row, [column]) for row in rows).most_common():
        name = "" if cell in _NO_TEXT else as_name(cell)
        names[cell] = spellings.setdefault(name_key(name), name) if name else ""
        if names[cell] != name:
            logger.warning("Under '%s', '%s' is read as '%s'.", column, name, names[cell])
    return names


def _text_in(row: Row, layout: TextColumns, problems: list[str]) -> str:
    cells = {header: _in_paragraphs(row.untidied.get(header, "")) for header in headers_in([layout.text])}
    row = replace(row, cells={**row.cells, **cells})
    try:
        listed = layout.rewording.listed(row, layout.text) if layout.text in row.cells else None
        text = layout.rewording.text(row, layout.text) if listed is None else " ".join(listed)
    except ValueError as error:
        problems.append(str(error))
        return ""
    if problem := text_problem("" if text in _NO_TEXT else text.strip(), "text"):
        problems.append(f"'{layout.text}' {problem}.")
    return text


def _in_paragraphs(cell: str) -> str:
    """Tidy a cell but keep its blank lines, which the raters saw and which set a heading apart."""
    lines = map(tidy, cell.splitlines())
    return "\n\n".join(" ".join(paragraph) for is_filled, paragraph in groupby(lines, bool) if is_filled)


def _rating_cells(row: Row, layout: TextColumns, problems: list[str]) -> list[tuple[str, str]]:
    """Each rating of a row as text, with its header."""
    cells: list[tuple[str, str]] = []
    for header in layout.ratings:
        cell = row.cells.get(header, "")
        try:
            if cell.startswith(("[", "{")):
                cells += ((header, each) for each in _listed_ratings(cell, header, layout.ratings_key))
            elif is_blank(cell) and cell.casefold() not in layout.rewording.values.get(header, {}):
                cells.append((header, ""))
            else:
                cells.append((header, layout.rewording.cell(row, header)))
        except ValueError as error:
            problems.append(str(error))
    return cells


def _listed_ratings(cell: str, header: str, key: str) -> list[str]:
    """A cell may list its raters' ratings, or hold them by rater. `key` leads into it, or into each entry."""
    try:
        value = json.loads(cell)
    except (ValueError, RecursionError):
        if key or not (cell.startswith("[") and cell.endswith("]")):
            raise ValueError(f"'{header}' must be a number or JSON, and not {cell[:50]!r}.") from None
        # pandas writes a list as Python does, and NumPy leaves out the commas.
        return [each.strip("'") for each in cell[1:-1].replace(",", " ").split()]
    if key:
        try:
            value = value[key] if isinstance(value, dict) else [entry[key] for entry in value]
        except (KeyError, TypeError):
            raise ValueError(f"'{header}' has no '{key}', which `ratings_key` names.") from None
    if isinstance(value, dict):
        value = list(value.values())
    return list(map(as_text, value if isinstance(value, list) else [value]))


def _merged(texts: Sequence[_Text]) -> list[_Text]:
    """Rows with the same id, text, source and system are one text, with a row for each rater.

    Where rows have no id, two systems may have written the same text. So such rows are one text only if they
    name one source and one system, or if most texts stand in several rows.
    """
    has_row_per_rater = _most_are_repeated(texts)
    merged: dict[tuple[str, ...], _Text] = {}
    for text in texts:
        is_identified = text.id or has_row_per_rater or (text.source and text.system)
        name = text.id if is_identified else text.place
        first = merged.setdefault((name, text.text, text.source, text.system), text)
        if first is not text:
            first.ratings += text.ratings
            for header, cells in text.kept.items():
                first.kept[header] += [cell for cell in cells if cell and cell not in first.kept[header]]
    return list(merged.values())


def _most_are_repeated(texts: Sequence[_Text]) -> bool:
    rows_of_text = Counter((text.text, text.source, text.system) for text in texts)
    repeated = sum(rows > 1 for rows in rows_of_text.values())
    return repeated >= FEWEST_REPEATED and repeated > len(rows_of_text) / 2


def _refuse_ids_of_ratings(path: Path, texts: Sequence[_Text], header: str) -> None:
    """If the ids number the ratings, each rating would count as a text, and no raters would be averaged."""
    if _most_are_repeated(texts):
        raise EnsueError(
            f"{path}: most texts stand in several rows that differ under '{header}'. If each row is one "
            "rater's, name a column of the texts' ids as `id` under `columns`, or remove this one. If "
            "several systems wrote the same texts, name their column as `system`."
        )


def _warn_of_repeats(texts: Sequence[_Text]) -> None:
    first_with_id: dict[str, _Text] = {}
    repeats = [text for text in texts if first_with_id.setdefault(_id(text), text) is not text]
    if not repeats:
        return
    text, first = repeats[0], first_with_id[_id(repeats[0])]
    if text.id:
        problem = f"another text has the id '{text.id}' ({first.place})."
    else:
        problem = f"repeats the text of {first.place}. If they are its raters, give both rows one id."
    logger.warning("%s: %s Such rows count as texts of their own: %d.", text.place, problem, len(repeats))


def _id(text: _Text) -> str:
    return text.id or digest([text.text, text.source, text.system], 12)


def _item(text: _Text, language: str) -> Item:
    item = rated_item(_id(text), text.text, text.ratings, language, text.source, text.system)
    categories = {header: " | ".join(filter(None, cells)) for header, cells in text.kept.items()}
    return replace(item, categories=categories)
