"""Stories with their endings, from a table in any known set of columns."""

import hashlib
import json
import logging
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from ensue.corpora.sheets import NoHeaderError, Row, SheetError, read_sheet, tidy
from ensue.corpora.story_columns import KNOWN_COLUMNS, StoryColumns, from_setting
from ensue.errors import EnsueError
from ensue.records.items import Item

logger = logging.getLogger(__name__)

MAX_SENTENCE_CHARACTERS = 5000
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
        for row in read_sheet(Path(path), {name: each.headers for name, each in layouts.items()}, faults):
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
    context = _sentences(row, columns.context, columns.lists, problems)
    endings = _sentences(row, columns.endings, columns.lists, problems)
    right = 0
    if columns.answer and not columns.labelled and not row.cells.get(columns.answer):
        right = -1
    elif columns.answer and columns.answer in row.cells:
        values = tuple(map(str, range(len(endings)))) if columns.lists else columns.answer_values
        if len(endings) == 1 and not columns.labelled:
            values = ("1", "0")  # A lone candidate belongs or does not.
        answer = row.cells[columns.answer]
        try:
            right = list(map(_plain_answer, values)).index(_plain_answer(answer))
        except ValueError:
            if values:
                problems.append(f"'{columns.answer}' must be {' or '.join(values)}, not {answer[:50]!r}.")
    faults.extend(f"{row.place}: {problem}" for problem in problems)
    if problems:
        return None
    story = Item("", context, endings, tuple(int(at == right) for at in range(len(endings))), "", language)
    id = next(filter(None, map(row.cells.get, columns.ids)), None) or content_id(story)
    return replace(story, id=id, document=id)


def _plain_answer(answer: str) -> str:
    """A spreadsheet may show 2 as 2.0, 2,00 or 2.00E+00."""
    match = re.fullmatch(r"(\d{1,9})(?:[.,]0+)?(?:[eE]\+0+)?", answer)
    return str(int(match[1])) if match else answer.casefold()


def _sentences(row: Row, headers: tuple[str, ...], lists: bool, problems: list[str]) -> tuple[str, ...]:
    sentences = []
    for header in filter(row.cells.__contains__, headers):
        cell = _json_list(row.cells[header]) if lists else [row.cells[header]]
        if not cell:
            problems.append(f"'{header}' must be a JSON list of sentences.")
        for number, sentence in enumerate(cell, 1):
            if problem := _sentence_problem(sentence):
                problems.append(f"{f'sentence {number} of ' if lists else ''}'{header}' {problem}.")
        sentences += cell
    return tuple(sentences)


def _json_list(cell: str) -> list[str]:
    try:
        value = json.loads(cell)
    except (ValueError, RecursionError):
        return []
    is_text = isinstance(value, list) and all(isinstance(sentence, str) for sentence in value)
    return list(map(tidy, value)) if is_text else []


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
