"""Stories with their endings, from a table in any known set of columns."""

import hashlib
import json
import logging
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from pathlib import Path
from string import ascii_lowercase
from typing import Any, NamedTuple

from ensue.corpora.cell_templates import Rewording, headers_in
from ensue.corpora.label_files import label_file, read_labels
from ensue.corpora.sheet_files import texts_in, whole_number
from ensue.corpora.sheets import NoHeaderError, Row, SheetError, read_sheet
from ensue.corpora.story_columns import StoryColumns, layouts_of, workbook_layouts
from ensue.corpora.text_faults import text_problem
from ensue.errors import EnsueError
from ensue.records.items import Item

logger = logging.getLogger(__name__)

MAX_SENTENCE_CHARACTERS = 5000
FIRST_STORIES = 200
HEADER_WORDS = 3


class StoryRow(NamedTuple):
    """A story, with the row that it was read from. Its id may be another story's too."""

    story: Item
    row: Row
    columns: StoryColumns

    def workbook_cell(self, header: str) -> str:
        """A cell of the item audit's workbook. Another file's column of that name means something else."""
        return self.row.cells.get(header, "") if self.columns.is_workbook else ""


def read_stories(
    path: Path, language: str, columns: Mapping[str, Any] | None = None, labelled: bool = True
) -> list[Item]:
    """Return a file's stories and their endings in the file's order, or raise all its faults at once.

    `columns` names other headers: `context` with `right` and `wrong`, or with `endings` and `answer`.
    Unless `labelled`, a story may lack its answer, and all its labels are then 0.
    """
    return with_unique_ids([each.story for each in read_story_rows(path, language, columns, labelled)])


def read_story_rows(
    path: Path, language: str, columns: Mapping[str, Any] | None = None, labelled: bool = True
) -> list[StoryRow]:
    if not labelled and isinstance(columns, Mapping) and "endings" in columns:
        columns = {"answer": "answer", **columns}
    path, faults = Path(path), list[str]()
    layouts = _layouts(path, columns, labelled)
    try:
        rows = list(
            read_sheet(path, {name: each.headers for name, each in layouts.items()}, faults, language)
        )
    except NoHeaderError as error:
        usual = {name: each for name, each in layouts.items() if not each.is_workbook}
        expected = (f"\n  {name}: {', '.join(each.headers.required)}" for name, each in usual.items())
        raise EnsueError(
            f"{error} Use these headers, or name your own with `columns` or --columns:{''.join(expected)}"
        ) from error
    is_workbook = bool(rows) and layouts[rows[0].layout].is_workbook
    if rows and not columns and not is_workbook:
        _refuse_other_headers(path, rows, layouts)
    if not is_workbook and (labels := label_file(path, columns)):
        rows = _with_labels(rows, labels, layouts["columns"], language, faults)
    _check_counting(path, rows, layouts)
    faults += _missing_categories(path, rows, layouts)
    found = []
    for row in rows:
        if story := _story(row, layouts[row.layout], language, faults):
            found.append(StoryRow(story, row, layouts[row.layout]))
    placed = [(each.row.place, each.story) for each in found]
    if faults:
        raise SheetError(faults)
    if not placed:
        raise EnsueError(f"{path}: the file holds no stories.")
    if not rows[0].has_header and not layouts[rows[0].layout].answer and _starts_with_names(placed):
        raise EnsueError(f"{rows[0].place} looks like a header. Name the columns by it, and not by number.")
    for oddity in _oddities(placed):
        logger.warning("%s", oddity)
    return found


def context_length(path: Path, language: str, columns: Mapping[str, Any] | None) -> int | None:
    """The most sentences that a file's first stories have. Its faults are for `read_stories` to report."""
    with suppress(EnsueError):
        layouts = _layouts(path, columns, labelled=True)
        rows = islice(
            read_sheet(path, {name: each.headers for name, each in layouts.items()}, [], language),
            FIRST_STORIES,
        )
        stories = filter(None, (_story(row, layouts[row.layout], "", []) for row in rows))
        return max((max(len(story.context), len(story.following)) for story in stories), default=None)
    return None


def content_id(story: Item) -> str:
    """A short hash of the text, which the order of the endings does not change."""
    endings = sorted(zip(story.labels, story.candidates, strict=True))
    return hashlib.sha256(json.dumps([story.whole_context, endings]).encode()).hexdigest()[:12]


def with_unique_ids(stories: list[Item]) -> list[Item]:
    """Give the second story with an id the suffix -2, and so on."""
    taken = {story.id for story in stories}
    seen: Counter[str] = Counter()
    unique = []
    for story in stories:
        seen[story.id] += 1
        if seen[story.id] > 1:
            while (id := f"{story.id}-{seen[story.id]}") in taken:
                seen[story.id] += 1
            taken.add(id)
            story = replace(story, id=id)
        unique.append(story)
    return unique


def _layouts(path: Path, columns: Mapping[str, Any] | None, labelled: bool) -> dict[str, StoryColumns]:
    has_label_file = label_file(path, columns) is not None
    layouts = {
        name: replace(each, labelled=labelled, has_label_file=has_label_file)
        for name, each in layouts_of(columns).items()
    }
    return layouts | workbook_layouts(columns)


def _with_labels(
    rows: list[Row], file: Path, columns: StoryColumns, language: str, faults: list[str]
) -> list[Row]:
    """Give each row its line of the file of answers, as one more cell."""
    if faults:
        # An unreadable row would shift the answers of all that follow.
        raise SheetError(faults)
    labels = read_labels(file, language)
    if len(labels) != len(rows):
        raise EnsueError(
            f"{file} has {len(labels):,} lines for {len(rows):,} items. It needs one for each, and no header."
        )
    return [
        replace(row, cells={**row.cells, str(columns.answer): label})
        for row, label in zip(rows, labels, strict=True)
    ]


def _refuse_other_headers(path: Path, rows: Sequence[Row], layouts: Mapping[str, StoryColumns]) -> None:
    """A file that has none of a known layout's endings has a layout of its own, and not just a slip."""
    if not any(header in row.cells for row in rows for header in layouts[row.layout].endings):
        raise EnsueError(
            f"{path}: Ensue cannot tell which columns hold the endings. Its headers are "
            f"{', '.join(filter(None, rows[0].all_headers))}. Name them with `columns` or --columns, as in "
            "{context: [S1, S2], endings: [First, Second], answer: Key}."
        )


def _check_counting(path: Path, rows: Sequence[Row], layouts: Mapping[str, StoryColumns]) -> None:
    """Answers that count the endings in another way are one fault, and not one of each row."""
    if not rows:
        return
    columns = layouts[rows[0].layout]
    if not columns.answer or columns.answer_values or not columns.labelled or columns.is_workbook:
        return
    answers, count, unknown = set(), 0, 0
    for row in rows:
        if cell := row.cells.get(columns.answer):
            endings = _sentences(row, columns, columns.endings, columns.more_endings, [])
            answers.add(plain_answer(cell))
            count = max(count, len(endings))
            if plain_answer(cell) not in map(plain_answer, _answer_values(row, columns, len(endings))):
                unknown += 1
    # One odd answer under known headers is more likely a slip.
    if unknown < (1 if "columns" in layouts else 2):
        return
    for series in (range(count), range(1, count + 1), ascii_lowercase[:count]):
        if answers <= set(series):
            values = ", ".join(map(str, series)).upper()
            raise EnsueError(
                f"{path}: '{columns.answer}' seems to count the endings as {values}. "
                f"If so, say it in `columns`, with `answer_values: [{values}]`."
            )


def _missing_categories(path: Path, rows: Sequence[Row], layouts: Mapping[str, StoryColumns]) -> list[str]:
    """A JSON object may leave out a kept key, as long as some have it."""
    kept = layouts[rows[0].layout].kept if rows else ()
    absent = [name for name in kept if not any(name in row.cells for row in rows)]
    return [f"{path}: the column '{name}' is missing." for name in absent]


def _starts_with_names(placed: Sequence[tuple[str, Item]]) -> bool:
    """Whether the first story is a few bare words in each cell, while all the others have sentences."""

    def is_bare(story: Item) -> bool:
        texts = (*story.whole_context, *story.candidates)
        return all(len(text.split()) <= HEADER_WORDS and text[-1].isalnum() for text in texts)

    first, *others = (story for _, story in placed)
    return bool(others) and is_bare(first) and not any(map(is_bare, others))


def _sentences(
    row: Row, columns: StoryColumns, names: Sequence[str], more: Sequence[str], problems: list[str]
) -> tuple[str, ...]:
    """Of the `more` columns that continue a series, only those that are filled count."""
    filled = filter(row.cells.get, more)
    if columns.lists and names == columns.context and row.cells.get(names[0]) == "[]":
        return ()
    return sentences_in(row, [*names, *filled], columns.rewording, problems, columns.lists)


def _story(row: Row, columns: StoryColumns, language: str, faults: list[str]) -> Item | None:
    problems: list[str] = []
    context = _sentences(row, columns, columns.context, columns.more_context, problems)
    endings = _sentences(row, columns, columns.endings, columns.more_endings, problems)
    following = _sentences(row, columns, columns.following, columns.more_following, problems)
    if columns.is_one_series:
        context, endings = context + endings[:-1], endings[-1:]
    right = 0
    if columns.answer and not columns.labelled and not row.cells.get(columns.answer):
        right = -1
    elif columns.answer and columns.answer in row.cells and len(endings) >= len(columns.endings):
        values, answer = _answer_values(row, columns, len(endings)), row.cells[columns.answer]
        try:
            right = list(map(plain_answer, values)).index(plain_answer(answer))
        except ValueError:
            problems.append(f"'{columns.answer}' must be {' or '.join(values)}, not {answer[:50]!r}.")
    faults.extend(f"{row.place}: {problem}" for problem in problems)
    if problems:
        return None
    labels = tuple(int(at == right) for at in range(len(endings)))
    categories = {name: row.cells.get(name, "") for name in columns.kept}
    story = Item("", context, endings, labels, "", language, following=following, categories=categories)
    id = id_in(row, columns.ids) or content_id(story)
    return replace(story, id=id, document=id)


def _answer_values(row: Row, columns: StoryColumns, count: int) -> Sequence[str]:
    if count == 1 and not columns.labelled:
        return ("1", "0")  # A lone candidate belongs or does not.
    if columns.answer_values:
        return columns.answer_values[:count]
    if columns.lists or (len(columns.endings) == 1 and texts_in(row.cells.get(columns.endings[0], ""))):
        return list(map(str, range(count)))
    # A further ending that is left empty keeps its number.
    further = (at for at, name in enumerate(columns.more_endings) if row.cells.get(name))
    return [
        str(at + 1) for at in (*range(len(columns.endings)), *(len(columns.endings) + at for at in further))
    ]


def plain_answer(answer: str) -> int | str:
    return answer.casefold() if (number := whole_number(answer)) is None else number


def id_in(row: Row, names: Sequence[str]) -> str:
    present = (name for name in names if all(map(row.cells.get, headers_in([name]))))
    return next((Rewording().text(row, name) for name in present), "")


def sentences_in(
    row: Row, names: Sequence[str], rewording: Rewording, problems: list[str], only_lists: bool = False
) -> tuple[str, ...]:
    """A missing column is a fault of the header, and not of each row."""
    sentences: list[str] = []
    for name in (name for name in names if row.cells.keys() >= set(headers_in([name]))):
        listed = rewording.listed(row, name)
        if listed == [] or (only_lists and not listed):
            problems.append(f"'{name}' must be a JSON list of sentences.")
            continue
        try:
            own = listed or [rewording.text(row, name)]
        except ValueError as error:
            problems.append(str(error))
            continue
        for number, sentence in enumerate(own, 1):
            if problem := _sentence_problem(sentence):
                problems.append(f"{f'sentence {number} of ' if listed else ''}'{name}' {problem}.")
        sentences += own
    return tuple(sentences)


def _sentence_problem(sentence: str) -> str | None:
    if len(sentence) > MAX_SENTENCE_CHARACTERS:
        return f"is longer than the limit of {MAX_SENTENCE_CHARACTERS} characters"
    return text_problem(sentence)


def _oddities(placed: list[tuple[str, Item]]) -> Iterator[str]:
    first_with_text: dict[str, str] = {}
    first_with_id: dict[str, str] = {}
    for place, story in placed:
        same_text = first_with_text.setdefault(content_id(story), place)
        same_id = first_with_id.setdefault(story.id, place)
        if same_text != place:
            yield f"{place}: repeats the story of {same_text}."
        elif same_id != place:
            yield f"{place}: another story has the id '{story.id}' ({same_id})."
        if len(set(story.candidates)) < len(story.candidates):
            yield f"{place}: two endings are the same."
