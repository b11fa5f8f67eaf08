"""One rater's spreadsheet."""

import re
import textwrap
from collections.abc import Sequence
from pathlib import Path
from unicodedata import east_asian_width
from zipfile import ZipFile

from openpyxl import Workbook
from openpyxl.cell import Cell
from openpyxl.styles import Alignment, Border, Font, PatternFill, Side
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.datavalidation import DataValidation
from openpyxl.worksheet.worksheet import Worksheet

from ensue.ratings.keys import Key, row_id
from ensue.ratings.sampling import order_for
from ensue.ratings.store import BLANK_MARK
from ensue.ratings.tasks import COMMENT, ID, TASKS, Question
from ensue.records.files import atomic

HOUSEKEEPING = (
    "Answer in the yellow cells of the tab Ratings. Selecting one shows its question.",
    "Work alone, and without machine translators or chatbots. Leave a cell empty if you cannot answer.",
    "You may sort or filter the rows, and add comments. Leave the headers, ids and texts as they are.",
    "Send the file back as .xlsx or CSV, under any name.",
)
MAX_ROW_HEIGHT = 409
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_WRAPPED = Alignment(wrap_text=True, vertical="top")
_LINE = Side(style="thin", color="BBBBBB")
_BORDER = Border(left=_LINE, right=_LINE, top=_LINE, bottom=_LINE)
_GREY, _YELLOW = (PatternFill("solid", fgColor=colour) for colour in ("E3E7ED", "FFF7CC"))


def write_workbook(path: Path, key: Key, rater: int) -> None:
    book = Workbook()
    book.remove(book.worksheets[0])
    book.properties.creator = "Ensue"
    # The ratings come first, because saving as CSV may keep only the first tab.
    _ratings(book.create_sheet("Ratings"), key, rater)
    _instructions(book.create_sheet("Instructions"), key, rater)
    for sheet in book.worksheets:
        sheet.page_setup.orientation, sheet.page_setup.fitToHeight = "landscape", 0
        sheet.page_setup.fitToPage = True
    with atomic(path) as scratch:
        book.save(scratch)
        with ZipFile(scratch, "a") as archive:
            archive.comment = BLANK_MARK


def _ratings(sheet: Worksheet, key: Key, rater: int) -> None:
    questions, headers, round = TASKS[key.task].questions, key.headers, key.round
    widths = {ID: 15, **{header: 58 if header == "story" else 38 for header in headers}}
    widths |= {**{question.header: 13 for question in questions}, COMMENT: 24}
    for column, (header, width) in enumerate(widths.items(), 1):
        cell = text_cell(sheet, 1, column, header)
        cell.font, cell.fill, cell.border = Font(name="Calibri", bold=True), _GREY, _BORDER
        sheet.column_dimensions[get_column_letter(column)].width = width
    sheet.row_dimensions[1].height = max(row_height(header, width) for header, width in widths.items())
    # LibreOffice does not fit these rows to their text. One height for all survives sorting.
    height = max(
        row_height(text, widths[header]) for entry in key.entries for header, text in entry.shown.items()
    )
    validations: dict[tuple[Question, int | None], DataValidation] = {}
    for row, number in enumerate(order_for(key, rater), 2):
        entry = key.entries[number - 1]
        sheet.row_dimensions[row].height = height
        texts = [row_id(round, rater, number), *(entry.shown.get(header, "") for header in headers)]
        for column, text in enumerate(texts, 1):
            text_cell(sheet, row, column, text).border = _BORDER
        for column, question in enumerate(questions, len(texts) + 1):
            answer = sheet.cell(row, column)
            answer.fill, answer.border = _YELLOW, _BORDER
            answer.alignment = Alignment(horizontal="center", vertical="top")
            if (question, entry.most) not in validations:
                validations[question, entry.most] = _validation(question, entry.most)
            validations[question, entry.most].add(answer.coordinate)
        comment = sheet.cell(row, len(widths))
        comment.border, comment.alignment = _BORDER, _WRAPPED
    for validation in validations.values():
        sheet.add_data_validation(validation)
    sheet.freeze_panes, sheet.print_title_rows = "A2", "1:1"
    # Sorting through the filter moves whole rows, and leaves the header on top.
    sheet.auto_filter.ref = sheet.dimensions


def row_height(text: str, width: int) -> int:
    """In points, for wrapped text in a column of `width` digits."""
    spaced = "".join(letter * (2 if east_asian_width(letter) in "WF" else 1) for letter in text)
    lines = sum(len(textwrap.wrap(line, width - 1)) for line in spaced.split("\n"))
    return min(15 * lines + 6, MAX_ROW_HEIGHT)


def _validation(question: Question, most: int | None) -> DataValidation:
    choices = ["yes", "no"] if question.least is None else map(str, range(question.least, (most or 0) + 1))
    listed = ",".join(choices)
    return DataValidation(
        type="list",
        formula1=f'"{listed}"',
        allow_blank=True,
        showInputMessage=True,
        promptTitle=question.header,
        prompt=question.wording,
        showErrorMessage=True,
        error=f"Choose one of: {listed.replace(',', ', ')}.",
    )


def _instructions(sheet: Worksheet, key: Key, rater: int) -> None:
    task = TASKS[key.task]
    asked = [
        (question.header, question.wording + (" Answer yes or no." if question.least is None else ""))
        for question in task.questions
    ]
    blocks: list[Sequence[tuple[str, str]]] = [
        [(task.title, f"Rater {rater}, {len(key.entries)} rows")],
        [("", text) for text in (key.instructions, task.instructions) if text],
        asked,
        [("", text) for text in HOUSEKEEPING],
    ]
    for row, (label, text) in enumerate((line for block in blocks for line in (*block, ("", ""))), 1):
        text_cell(sheet, row, 1, label).font = Font(name="Calibri", bold=True)
        text_cell(sheet, row, 2, text)
    sheet.column_dimensions["A"].width, sheet.column_dimensions["B"].width = 26, 100
    sheet.sheet_view.showGridLines = False


def text_cell(sheet: Worksheet, row: int, column: int, text: str) -> Cell:
    cell = sheet.cell(row, column, _NOT_XML.sub(" ", text) or None)
    assert isinstance(cell, Cell)
    cell.alignment = _WRAPPED
    if text:
        cell.data_type = "s"
    # This keeps it text even after a rater has edited the cell.
    cell.quotePrefix = text.startswith(tuple("=+-@"))
    return cell
