"""Stories with their endings, from a table in any known set of columns."""

import hashlib
import json
import logging
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

from ensue.corpora.cell_templates import Rewording, headers_in
from ensue.corpora.sheet_files import texts_in, whole_number
from ensue.corpora.sheets import NoHeaderError, Row, SheetError, read_sheet
from ensue.corpora.story_columns import KNOWN_COLUMNS, StoryColumns, from_setting
from ensue.errors import EnsueError
from ensue.records.items import Item

logger = logging.getLogger(__name__)

MAX_SENTENCE_CHARACTERS = 5000
FIRST_STORIES = 200
# What is left of a sentence that starts with "-" or "=" once a spreadsheet has taken it for a formula.
_FORMULA_ERROR = re.compile(r"#(NAME\?|REF!|VALUE!|ERROR!|DIV/0!|NUM!|N/A)")
_HALF_CHARACTER = re.compile("[\ud800-\udfff]")


def read_stories(
    path: Path, language: str, columns: Mapping[str, Any] | None = None, labelled: bool = True
) -> list[Item]:
    """Return a file's stories and their endings in the file's order, or raise all its faults at once.

    `columns` names other headers: `context` with `right` and `wrong`, or with `endings` and `answer`.
    Unless `labelled`, a story may lack its answer, and all its labels are then 0.
    """
    if not labelled and isinstance(columns, Mapping) and "endings" in columns:
        columns = {"answer": "answer", **columns}
    layouts = {"columns": from_setting(columns)} if columns else KNOWN_COLUMNS
    layouts = {name: replace(each, labelled=labelled) for name, each in layouts.items()}
    faults: list[str] = []
    placed = []
    try:
        headers = {name: each.headers for name, each in layouts.items()}
        for row in read_sheet(Path(path), headers, faults, language):
            if story := _story(row, layouts[row.layout], language, faults):
                placed.append((row.place, story))
    except NoHeaderError as error:
        expected = (f"\n  {name}: {', '.join(each.headers.required)}" for name, each in layouts.items())
        raise EnsueError(
            f"{error} Use these headers, or name your own with `columns` or --columns:{''.join(expected)}"
        ) from error
    if faults:
        raise SheetError(faults)
    if not placed:
        raise EnsueError(f"{path}: the file holds no stories.")
    for oddity in _oddities(placed):
        logger.warning("%s", oddity)
    return with_unique_ids([story for _, story in placed])


def context_length(path: Path, language: str, columns: Mapping[str, Any] | None) -> int | None:
    """The most sentences that a file's first stories have. Its faults are for `read_stories` to report."""
    with suppress(EnsueError):
        layouts = {"columns": from_setting(columns)} if columns else KNOWN_COLUMNS
        rows = islice(
            read_sheet(path, {name: each.headers for name, each in layouts.items()}, [], language),
            FIRST_STORIES,
        )
        stories = filter(None, (_story(row, layouts[row.layout], "", []) for row in rows))
        return max((len(story.context) for story in stories), default=None)
    return None


def content_id(story: Item) -> str:
    """A short hash of the text, which the order of the endings does not change."""
    endings = sorted(zip(story.labels, story.candidates, strict=True))
    return hashlib.sha256(json.dumps([story.context, endings]).encode()).hexdigest()[:12]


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


def _story(row: Row, columns: StoryColumns, language: str, faults: list[str]) -> Item | None:
    problems: list[str] = []
    context, endings = (
        sentences_in(row, [*names, *filter(row.cells.get, more)], columns.rewording, problems, columns.lists)
        for names, more in ((columns.context, columns.more_context), (columns.endings, columns.more_endings))
    )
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
    story = Item("", context, endings, tuple(int(at == right) for at in range(len(endings))), "", language)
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
    if not sentence:
        return "is empty"
    if len(sentence) > MAX_SENTENCE_CHARACTERS:
        return f"is longer than the limit of {MAX_SENTENCE_CHARACTERS} characters"
    if _FORMULA_ERROR.fullmatch(sentence):
        return f"holds the spreadsheet error {sentence}. Type the sentence again after an apostrophe"
    if _HALF_CHARACTER.search(sentence):
        return "holds half of a character (a lone surrogate)"
    return None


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
