import csv
import io
import pickle
from zipfile import ZIP_DEFLATED, ZipFile

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook

from ensue.corpora import sheet_files
from ensue.corpora.sheets import Columns, SheetError, read_sheet
from ensue.errors import EnsueError

LAYOUTS = {"rating": Columns(("Story text", "Score"), ("Note",))}
PLAIN = 'Story text,Score\n"Café, then home.",1\nNone,2\n'
ROWS = [{"Story text": "Café, then home.", "Score": "1"}, {"Story text": "None", "Score": "2"}]


def read(path, content=None):
    if content is not None:
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    faults = []
    rows = [row.cells for row in read_sheet(path, LAYOUTS, faults, "en")]
    return rows, [fault.replace(str(path), path.name) for fault in faults]


def workbook(path, hidden=(), **sheets):
    book = Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        sheet.sheet_state = "hidden" if name in hidden else "visible"
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


SAVED_FORMS = {
    "plain.csv": PLAIN,
    "mark.csv": PLAIN.encode("utf-8-sig"),
    "windows.csv": PLAIN.replace("\n", "\r\n").encode("cp1252"),
    "old-mac.csv": PLAIN.replace("\n", "\r"),
    "unicode-text.txt": 'Story text\tScore\r\n"Café, then home."\t1\r\nNone\t2\r\n'.encode("utf-16"),
    "semicolons.csv": "sep=;\nStory text;Score\nCafé, then home.;1\nNone;2",
    "title.csv": "Ratings; week 1,\n\n" + PLAIN,
    "blank-rows.csv": PLAIN.replace("\n", "\n\n , \n"),
    "header-case.csv": PLAIN.replace("Story text,Score", " STORY_TEXT ,score:"),
    "other-columns.csv": ',Score,By,Story text,\n1,1,Ani,"Café, then home.",\n2,2,,None,why\n3,,,,\n',
    "spaces.csv": 'Story text, Score\n "Cafe\u0301,\xa0then\r\nhome. ", 1\nNone\0,2\n',
    "colours.csv": PLAIN.replace("None", "\x1b[32mNone\x1b[0m"),
    "joined.csv": PLAIN.replace("None", "\ufeffStory text,Score\nNone"),
    "lines.jsonl": '{"story_text":"Café, then home.","score":1}\r\n\n{"score":2.0,"story_text":"None"}',
    "array.json": '[\n{"Story text":"Café, then home.","Score":1},\n{"Story text":"None","Score":"2"}\n]',
}


@pytest.mark.parametrize("name", SAVED_FORMS)
def test_every_saved_form_gives_the_same_rows(tmp_path, name):
    assert read(tmp_path / name, SAVED_FORMS[name]) == (ROWS, [])


def test_a_workbook_is_read_past_its_instructions_title_and_hidden_sheets(tmp_path):
    table = [
        ["Week 1"],
        [],
        [None, "Story text", "Score"],
        [None, "Café, then home.", 1],
        [],
        [None, "None", 2.0],
    ]
    path = workbook(tmp_path / "a.xlsx", hidden=["old"], help=[["Rate each story."]], old=table, week=table)
    assert read(path) == (ROWS, [])


def test_several_sheets_are_one_table_and_it_is_said(tmp_path, caplog):
    header = ["Story text", "Score"]
    path = workbook(tmp_path / "a.xlsx", one=[header, ["Café, then home.", 1]], two=[header, ["None", 2]])
    rows = list(read_sheet(path, LAYOUTS, []))
    assert [row.cells for row in rows] == ROWS
    assert rows[1].place == f"{path}, sheet 'two', row 2"
    assert "'one', 'two' are read as one table" in caplog.text


@pytest.mark.parametrize(
    "texts", [['"Stop," she said.', "He did."], ['"Stop.', 'Please stop."'], ['"Stop.', "He did."]]
)
def test_dialogue_survives_in_the_unquoted_tsv_of_google_sheets(tmp_path, texts):
    rows, faults = read(tmp_path / "a.tsv", "Story text\tScore\n" + "".join(f"{text}\t1\n" for text in texts))
    assert ([row["Story text"] for row in rows], faults) == (texts, [])


@given(
    st.lists(st.text('ab,;|"\t\n é', min_size=1).filter(str.strip), min_size=1, max_size=4),
    st.sampled_from(",;|"),
)
def test_whatever_a_csv_writer_saves_is_read_back(tmp_path_factory, texts, delimiter):
    saved = io.StringIO()
    csv.writer(saved, delimiter=delimiter).writerows([["Story text", "Score"], *([t, 1] for t in texts)])
    rows, faults = read(tmp_path_factory.getbasetemp() / "a.csv", saved.getvalue())
    assert ([row["Story text"] for row in rows], faults) == ([" ".join(t.split()) for t in texts], [])


def test_broken_rows_are_numbered_as_a_spreadsheet_shows_them_and_reading_goes_on(tmp_path):
    text = 'Title\nStory text,Score\n"Two\nlines",1\nYes, please,1\n"Stop," he said,1\nFine,2\n"Cut sh'
    rows, faults = read(tmp_path / "a.csv", text)
    assert [row["Story text"] for row in rows] == ["Two lines", "Fine"]
    assert [fault[:30] for fault in faults] == [
        "a.csv, row 4: 3 cells under 2 ",
        "a.csv, row 5: a quotation mark",
        "a.csv, row 7: a quotation mark",
    ]


def test_a_column_that_occurs_twice_is_a_fault(tmp_path):
    _, faults = read(tmp_path / "a.csv", "Story text,Score,score\nA,1,2\n")
    assert faults == ["a.csv, row 1: the column 'Score' occurs 2 times. Keep one."]


def test_broken_json_lines_are_each_named(tmp_path):
    rows, faults = read(tmp_path / "a.jsonl", '{"Story text":"A","Score":1}\n{"Story\n3\n{"x":1}\n')
    assert rows == [{"Story text": "A", "Score": "1"}]
    assert [fault[:30] for fault in faults] == [
        "a.jsonl, line 2: not a JSON ob",
        "a.jsonl, line 3: not a JSON ob",
        "a.jsonl, line 4: none of the e",
    ]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("absent.csv", None, "Could not read"),
        ("a.csv", "", "is empty"),
        ("a.csv", "\n \n", "is empty"),
        ("a.csv", "<html>Sign in</html>", "found no header.*<html>Sign in"),
        ("a.xlsx", "PK\x03\x04 cut short", "not a readable Excel workbook"),
        ("a.ods", "x", "Save it as .xlsx or CSV"),
    ],
)
def test_an_unusable_file_is_refused_with_the_cause(tmp_path, name, content, message):
    with pytest.raises(EnsueError, match=message):
        read(tmp_path / name, content)


def test_input_past_the_size_limits_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(sheet_files, "MAX_MEGABYTES", 1)
    monkeypatch.setattr(sheet_files, "MAX_UNPACKED_MEGABYTES", 2)
    with pytest.raises(EnsueError, match="limit of 1 MB"):
        read(tmp_path / "a.csv", b"a" * (2**20 + 1))
    with ZipFile(tmp_path / "a.xlsx", "w", ZIP_DEFLATED) as archive:
        archive.writestr("sheet.xml", b"a" * 3 * 2**20)
    with pytest.raises(EnsueError, match="limit of 2 MB"):
        read(tmp_path / "a.xlsx")


def test_a_flood_of_faults_is_counted_and_survives_a_worker_process():
    lines = str(pickle.loads(pickle.dumps(SheetError(["fault"] * 1005)))).splitlines()
    assert (lines[0], lines[-1], len(lines)) == ("1005 faults:", "  ... and 5 more.", 1002)
