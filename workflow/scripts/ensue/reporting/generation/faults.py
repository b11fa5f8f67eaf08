"""How often each system's endings show a fault that a program can see."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from ensue.metrics.endings.baselines import RIGHT
from ensue.records.cells import Cell
from ensue.records.specs import EndingsTable
from ensue.reporting.generation.tables import (
    labels_of,
    lines_by_place,
    measured,
    noted,
    systems_of,
    write_rows,
)

FAULTS = {
    "repetition": "a word twice in a row, or a pair of words twice",
    "copying": "over half of the words in runs of four from the premise",
    "code_mixing": "words of both languages, by word lists from the training stories",
    "other_language": "words of the other language only, by the same lists",
    "empty": "no letter or digit",
}
BY_WORD_LISTS = ("code_mixing", "other_language")
AUTOMATIC = "automatic check, not a human rating"


def write(path: Path, spec: EndingsTable) -> None:
    cells, names = list(_cells(spec)), {fault: fault.replace("_", " ") for fault in FAULTS}
    shown = dict.fromkeys(cell.metric for cell in cells)
    key = " ".join(f"{names[fault].capitalize()}: {FAULTS[fault]}." for fault in shown)
    notes = [key, "The right endings show how often a check flags good text."]
    write_rows(path, "Endings with each fault (%), by automatic checks", names, cells, notes)


def _cells(spec: EndingsTable) -> Iterator[Cell]:
    lines = lines_by_place(spec)
    for system in [*systems_of(spec), RIGHT]:
        for column, test in spec["tests"].items():
            for fault, meaning in FAULTS.items():
                if fault in BY_WORD_LISTS and test["words"] is None:
                    continue
                needed = [test["words"]] if test["words"] and fault in BY_WORD_LISTS else []
                cell = Cell(row=system, column=column, metric=fault, **labels_of(test, system, *needed))
                if cell.status != "missing":
                    cell = replace(cell, **measured(lines[system, column], fault), status="substitute")
                    note = noted(test, system, f"automatic: {meaning}")
                    cell = replace(cell, setup=f"{cell.setup}; {AUTOMATIC}", note=note)
                yield cell
