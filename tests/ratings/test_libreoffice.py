import shutil
import subprocess
from dataclasses import replace
from pathlib import Path

import pytest
from openpyxl import load_workbook

from rating_sheets import ENDING_HEADERS, Study, choose, fill, number_in, stories

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice Calc"),
]

AWKWARD = ["=1+1", '=HYPERLINK("x")', "-5", "@home", "#N/A", "1/2", "TRUE", '"Año," é <b>\x0b日本語']
SYNTHETIC = {
    "choice": lambda row: choose(row, wrong_on=[0, 1]),
    "endings": lambda row: dict(
        zip(ENDING_HEADERS, ["Y", "ya" if "by" in row["ending"] else "tidak", 1, True, "no", 0], strict=True)
    ),
    "translation-id-to-en": lambda row: {"adequacy": 4, "fluency": "5"},
    "analysis": lambda row: {
        "temporal": "yes" if number_in(row["story"]) % 3 else "N",
        "causal": 1,
        "sentences needed": 3,
    },
}


def convert(files, format, folder):
    profile = f"-env:UserInstallation={Path('profile').resolve().as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", format, "--outdir", folder, *files]
    subprocess.run(command, check=True, capture_output=True)


def test_each_sheet_goes_through_libreoffice_and_back(caplog):
    """A sheet is opened and saved, filled in, then saved again: one rater's as XLSX, the other's as CSV."""
    study = Study(count=len(AWKWARD))
    test = [
        replace(story, context=(text, *story.context[1:]))
        for story, text in zip(stories(len(AWKWARD), "test"), AWKWARD, strict=True)
    ]
    sheets = {}
    for name in SYNTHETIC:
        study.build(name, test)
        if name == "endings":
            file = study.file(name, "EN", "endings")
            file.write_text(file.read_text().replace("story 0 by EN", '=LEN(\\"by EN\\")'))
        sheets[name] = study.export(name, build=False)
    convert([sheet for pair in sheets.values() for sheet in pair], "xlsx", "opened")
    for name, pair in sheets.items():
        for sheet in pair:
            opened = load_workbook(f"opened/{sheet.name}").worksheets[0]
            assert opened.data_validations.dataValidation
            assert {cell.data_type for row in opened for cell in row if cell.value is not None} == {"s"}
            assert list(opened.values) == list(load_workbook(sheet).worksheets[0].values)
            fill(f"opened/{sheet.name}", SYNTHETIC[name])
    convert(Path("opened").glob("*rater1.xlsx"), "xlsx", "ratings/returned")
    convert(
        Path("opened").glob("*rater2.xlsx"), "csv:Text - txt - csv (StarCalc):59,34,76", "ratings/returned"
    )

    def row(table, number):
        cells = study.table(table).values()
        assert all(
            "2 raters" in cell["setup"] for cell in cells if cell["value"] and "rater" not in cell["row"]
        )
        assert not any("only" in cell["setup"] for cell in cells)
        return list(study.data[number].values())[:-1]

    assert row("human_accuracy", 0) == ["human", "75.0"]
    assert row("table7", 0) == ["Gold", "100.0", "0.0", "100.0", "100.0"]
    assert row("table7", 1) == ["EN", "100.0", "100.0", "100.0", "100.0"]
    assert row("table11", 1) == ["B", "1.0"]
    assert row("table10", 1) == ["Score", "", "", "4.0", "5.0"]
    assert row("appendix_c", 0) == ["FP", "0.0", "100.0", "3.0"]
    assert "not as exported" not in caplog.text
