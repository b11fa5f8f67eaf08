"""How often each system's endings show a fault that a program can see."""

from collections.abc import Iterator
from pathlib import Path

from ensue.metrics.endings.baselines import RIGHT
from ensue.records.cells import Cell
from ensue.reporting.generation.cells import Layout, labels_of, lines_by_place, measured, systems_of
from ensue.reporting.generation.tables import write_rows

FAULTS = {
    "repetition": "a word twice in a row, or a pair of words twice",
    "copying": "over half of the words in runs of four from the premise",
    "code_mixing": "words of both languages, by word lists from the training stories",
    "other_language": "words of the other language only, by the same lists",
    "empty": "no letter or digit",
}
BY_WORD_LISTS = ("code_mixing", "other_language")
AUTOMATIC = "automatic check, not a human rating"


def write(path: Path, layout: Layout) -> None:
    cells, names = list(_cells(layout)), {fault: fault.replace("_", " ") for fault in FAULTS}
    shown = dict.fromkeys(cell.metric for cell in cells)
    key = " ".join(f"{names[fault].capitalize()}: {FAULTS[fault]}." for fault in shown)
    notes = [key, "The right endings show how often a check flags good text."]
    write_rows(path, "Endings with each fault (%), by automatic checks", names, cells, notes)


def _cells(layout: Layout) -> Iterator[Cell]:
    lines = lines_by_place(layout)
    for system in [*systems_of(layout), RIGHT]:
        for column, test in layout["tests"].items():
            for fault, meaning in FAULTS.items():
                needed = [test["words"]] * (fault in BY_WORD_LISTS)
                if None in needed:
                    continue
                labels = labels_of(test, system, *needed)
                cell = {"row": system, "column": column, "metric": fault, **labels}
                if labels["status"] != "missing":
                    cell |= {"status": "substitute", "setup": f"{labels['setup']}; {AUTOMATIC}"}
                    cell |= {**measured(lines[system, column], fault), "note": f"automatic: {meaning}"}
                yield Cell(**cell)
