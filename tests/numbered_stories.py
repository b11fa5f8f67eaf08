"""Stories and documents that have no word in common, and that are known by a number whatever their ids."""

import csv
import json
import re
from pathlib import Path

COLUMNS = {"context": ["A", "B"], "right": "Good", "wrong": "Bad"}


def rows_of(numbers):
    """Each row has its number, two sentences, the right ending and the wrong one."""
    return [[n, f"Ayşe{n} a{n} b{n}.", f"C{n} d{n} e{n}.", f"Good{n}.", f"Bad{n}."] for n in numbers]


def write_rows(path, rows, id_of=None, encoding="utf-8"):
    with Path(path).open("w", encoding=encoding, newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["id" if id_of else "remark", "A", "B", "Good", "Bad"])
        writer.writerows([id_of(at, row) if id_of else "", *row[1:]] for at, row in enumerate(rows))


def members(stories):
    return [int(re.search(r"\d+", story.candidates[story.labels.index(1)])[0]) for story in stories]


def write_talks(path, numbers):
    """JSON Lines without ids."""
    talks = ({"sentences": [f"Talk {n} has line {at}." for at in range(30)]} for n in numbers)
    Path(path).write_text("".join(json.dumps(talk) + "\n" for talk in talks))


def talks_in(pairs):
    return {int(pair.context[0].split()[1]) for pair in pairs}
