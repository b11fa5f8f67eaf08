"""A study with stand-in outputs, and synthetic raters. No person gave these answers."""

import csv
from dataclasses import replace
from pathlib import Path

from openpyxl import load_workbook

import toys
from ensue.ratings.answers import read_answers
from ensue.ratings.export import export_sheets
from ensue.ratings.keys import read_key
from ensue.ratings.returned import collect_answers
from ensue.records.files import write_json_lines
from ensue.records.items import Item, read_items, write_items
from ensue.records.predictions import write_predictions
from ensue.reporting.ratings.tables import write_rating_table
from ensue.studies.ratings import ANSWERS

ENDING_HEADERS = [
    "A: free of repetition",
    "B: common sense",
    "C: fluent",
    "D: good flow",
    "E: natural code-mixing",
    "F: unnatural code-mixing",
]


def stories(count, mark):
    """Every sentence says which story it is of. The right ending is first in even stories."""
    return [
        Item(
            f"{mark}-{n}",
            tuple(f"{mark} story {n} sentence {at}" for at in range(1, 5)),
            (f"{mark} story {n} good", f"{mark} story {n} bad")[:: -1 if n % 2 else 1],
            (1, 0)[:: -1 if n % 2 else 1],
            f"{mark}-{n}",
            "id",
        )
        for n in range(count)
    ]


def number_in(text):
    return int(text.split("story ")[1].split()[0])


class Study:
    """Calls what the rules call, in the current folder."""

    def __init__(self, count=12, **config):
        self.count = count
        self.configure(**config)

    def configure(self, preset="demo", **config):
        self.ratings = toys.plan(preset=preset, **config).ratings

    def build(self, name, test=None):
        """Write the files that an evaluation draws from. The model is wrong on every third story."""
        test = test or stories(self.count, "test")
        for system, part in self.ratings.evaluations[_page(name)]["parts"].items():
            for role, file in part["files"].items():
                if role == "stories":
                    write_items(Path(file), test)
                elif role == "endings":
                    lines = [{"item": s.id, "ending": f"story {n} by {system}"} for n, s in enumerate(test)]
                    write_json_lines(Path(file), lines)
                elif role == "predictions":
                    scores = [story.labels[:: 1 if n % 3 else -1] for n, story in enumerate(test)]
                    write_predictions(Path(file), test, scores)
                else:
                    items = stories(self.count, role.replace(" ", "-"))
                    if role.startswith("translation"):
                        items = [
                            replace(s, candidates=s.candidates[::-1], labels=s.labels[::-1]) for s in items
                        ]
                    if not part["by_place"]:
                        items = [replace(s, id=s.id.split("-", 1)[1]) for s in items]
                    write_items(Path(file), items)

    def export(self, name, build=True):
        """Return the sheets that the receipt lists."""
        if build:
            self.build(name)
        receipt = Path(f"results/{_page(name)}.md")
        export_sheets(receipt, self.ratings.evaluations[_page(name)])
        *sheets, key = (
            Path(line[3:-1]) for line in receipt.read_text().splitlines() if line.startswith("- ")
        )
        self.key_file, self.key, self.receipt = key, read_key(key), receipt.read_text()
        return sheets

    def file(self, name, part, role):
        return Path(self.ratings.evaluations[_page(name)]["parts"][part]["files"][role])

    def test_stories(self):
        return read_items(self.file("choice", "stories", "stories"))

    def answers(self, strict=True):
        collect_answers(Path(ANSWERS), self.ratings.reading(), strict)
        return read_answers(Path(ANSWERS))

    def table(self, name):
        product = name if "/" in name else f"cloze/{name}"
        self.answers(strict=False)
        path = Path(f"results/{product}.csv")
        write_rating_table(path, self.ratings.spec(product))
        self.markdown, self.data = path.with_suffix(".md").read_text("utf-8"), read_csv(path)
        return {(row["row"], row["column"]): row for row in read_csv(path.with_suffix(".cells.csv"))}


def _page(name):
    return name.replace("/", "/sheets/") if "/" in name else f"cloze/sheets/{name}"


def rows_of(sheet):
    header, *rows = load_workbook(sheet).worksheets[0].values
    return [dict(zip(header, row, strict=True)) for row in rows]


def fill(sheet, answer, to=None):
    """`answer` gets a row by header, as a rater sees it, and returns the cells to type."""
    book = load_workbook(sheet)
    header, *rows = book.worksheets[0].rows
    for row in rows:
        cells = {name.value: cell for name, cell in zip(header, row, strict=True)}
        for name, value in (answer({name: cell.value for name, cell in cells.items()}) or {}).items():
            cells[name].value = value
    book.save(to or sheet)


def choose(row, wrong_on=()):
    word = "bad" if number_in(row["story"]) in wrong_on else "good"
    return {"answer": 1 if row["ending 1"].endswith(word) else 2}


def write_csv(path, rows, encoding="utf-8", **dialect):
    with Path(path).open("w", encoding=encoding, newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]), **dialect)
        writer.writeheader()
        writer.writerows(rows)


def read_csv(path):
    with Path(path).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))
