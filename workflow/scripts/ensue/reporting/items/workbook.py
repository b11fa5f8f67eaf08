"""The workbook in which writers mend their stories. `corpora/story_columns.py` reads it back."""

import re
from collections.abc import Sequence
from pathlib import Path

from openpyxl import Workbook
from openpyxl.styles import Alignment, Font, PatternFill
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.datavalidation import DataValidation
from openpyxl.worksheet.worksheet import Worksheet

from ensue.corpora.sheets import header_key
from ensue.corpora.workbook_columns import (
    ANSWER,
    CONTEXT,
    ENDING,
    FOLLOWING,
    ID,
    PLACE,
    PROBLEMS,
    SPLIT,
    WRITER,
)
from ensue.ratings.workbook import row_height, text_cell
from ensue.records.files import atomic, read_json_lines
from ensue.records.item_audits import REMOVED, AuditedItem

INSTRUCTIONS = (
    f"Each row of the tab Stories is a story. The column {PROBLEMS} says what to look at. Filter it to see "
    "only the stories that need work.",
    f"Reword any sentence. {ANSWER} is the number of the ending that is right.",
    "A giveaway lets a reader choose without reading the story. Write the wrong ending as long, as fluent "
    "and as likely as the right one, so that only the story decides.",
    "Of two duplicates, delete one row or write a new story in it.",
    "A suspected wrong label is only the opinion of some models. Read the story, and decide yourself.",
    f"You may sort, delete and add whole rows. In a new row, leave {ID}, {SPLIT} and {PLACE} empty. In the "
    "other rows, leave them as they are.",
    "Keep the headers. Save the file as .xlsx, and send it back.",
)
_WIDTHS = {PROBLEMS: 48, WRITER: 12, ANSWER: 9, ID: 15, SPLIT: 9, PLACE: 9}
_USUAL_WIDTH = 28
# A spreadsheet leaves whatever is typed into such a cell as it is, even if it looks like a formula or a date.
_TEXT = "@"
_GREY, _YELLOW = (PatternFill("solid", fgColor=colour) for colour in ("E3E7ED", "FFF7CC"))
_OWN_KEYS = {header_key(header) for header in _WIDTHS} - {header_key(WRITER)}
_SERIES = re.compile(rf"({'|'.join(map(header_key, (CONTEXT, ENDING, FOLLOWING)))})\d+")

Cells = dict[str, str | int | None]


def write_workbook(path: Path, stored_items: Path) -> None:
    book = Workbook()
    book.remove(book.worksheets[0])
    book.properties.creator = "Ensue"
    # The stories come first, because saving as CSV may keep only the first tab.
    _stories(book.create_sheet("Stories"), list(read_json_lines(stored_items)))
    instructions = book.create_sheet("Instructions")
    instructions.column_dimensions["A"].width = 110
    for row, text in enumerate(INSTRUCTIONS, 1):
        text_cell(instructions, row, 1, text)
        instructions.row_dimensions[row].height = row_height(text, 110)
    with atomic(path) as scratch:
        book.save(scratch)


def _stories(sheet: Worksheet, records: Sequence[AuditedItem]) -> None:
    # The reader requires the first sentence of the context, if there is a column for it.
    first_sentence = 1 if all(each["context"] for each in records) else 2
    rows = [_cells(each, first_sentence) for each in records]
    widths = {header: _WIDTHS.get(header, _USUAL_WIDTH) for header in _headers(rows)}
    for column, (header, width) in enumerate(widths.items(), 1):
        cell = text_cell(sheet, 1, column, header)
        cell.font, cell.fill = Font(name="Calibri", bold=True), _GREY
        whole = sheet.column_dimensions[get_column_letter(column)]
        whole.width, whole.alignment = width, Alignment(wrap_text=True, vertical="top")
        if header not in (ANSWER, PLACE):
            whole.number_format = _TEXT
    sheet.row_dimensions[1].height = max(row_height(header, width) for header, width in widths.items())
    for number, row in enumerate(rows, 2):
        for column, header in enumerate(widths, 1):
            value = row.get(header)
            if header in (ANSWER, PLACE):
                sheet.cell(number, column, value).alignment = Alignment(horizontal="center", vertical="top")
            else:
                text_cell(sheet, number, column, str(value or "")).number_format = _TEXT
        if row[PROBLEMS]:
            sheet.cell(number, 1).fill = _YELLOW
    _check_answers(sheet, list(widths))
    sheet.freeze_panes = "B2"
    # Sorting through the filter moves whole rows, and leaves the header on top.
    sheet.auto_filter.ref = sheet.dimensions


def _cells(item: AuditedItem, first_sentence: int) -> Cells:
    story = item["workbook"]
    assert story
    cells: Cells = {PROBLEMS: "\n".join(flag["text"] for flag in item["flags"]), WRITER: item["writer"]}
    cells |= {f"{CONTEXT}{number}": text for number, text in enumerate(item["context"], first_sentence)}
    cells |= {f"{ENDING}{number}": text for number, text in enumerate(story["endings"], 1)}
    cells |= {f"{FOLLOWING}{number}": text for number, text in enumerate(item["following"], 1)}
    # Once a copy is reworded it is a new story, which is dealt to a split like any other.
    split = "" if item["split"] == REMOVED else item["split"]
    cells |= {ANSWER: story["answer"], ID: story["id"], SPLIT: split, PLACE: story["place"]}
    for header, text in story["cells"].items():
        key = header_key(header)
        if key == header_key(WRITER) and text.strip() in ("", item["writer"]):
            continue
        is_taken = key in _OWN_KEYS or key == header_key(WRITER) or _SERIES.fullmatch(key)
        cells[f"Your {header}" if is_taken else header] = text
    return cells


def _headers(rows: Sequence[Cells]) -> list[str]:
    present = list(dict.fromkeys(header for row in rows for header in row))

    def series(stem: str) -> list[str]:
        return [header for header in present if re.fullmatch(rf"{stem}\d+", header)]

    story = [PROBLEMS, WRITER, *series(CONTEXT), *series(ENDING), ANSWER, *series(FOLLOWING)]
    own = [ID, SPLIT, PLACE]
    return [*story, *(header for header in present if header not in (*story, *own)), *own]


def _check_answers(sheet: Worksheet, headers: Sequence[str]) -> None:
    endings = [header.removeprefix(ENDING) for header in headers if re.fullmatch(rf"{ENDING}\d+", header)]
    letter = get_column_letter(headers.index(ANSWER) + 1)
    validation = DataValidation(
        type="whole",
        operator="between",
        formula1="1",
        formula2=str(len(endings)),
        showErrorMessage=True,
        error=f"Give the number of the right ending: {' or '.join(endings)}.",
    )
    validation.add(f"{letter}2:{letter}1048576")
    sheet.add_data_validation(validation)
