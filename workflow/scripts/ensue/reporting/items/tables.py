"""The table of items, and its summary by writer."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from statistics import fmean

from ensue.records.escaping import Value
from ensue.records.item_audits import KINDS, AuditedItem
from ensue.reporting.grids import Grid
from ensue.tasks import BINARY, RANKED, Task

NAMED_WORDS, SHOWN_WRITERS = 5, 20


def item_rows(records: Sequence[AuditedItem], task: Task) -> list[list[Value]]:
    """With the header first."""
    cues = list(dict.fromkeys(cue for each in records for cue in each["margins"]))
    texts = [_texts(each, task) for each in records]
    headers = list(dict.fromkeys(header for own in texts for header in own))
    places = ["id", "split", "group", "writer", "file", "row"]
    rows: list[list[Value]] = [
        [*places, "flags", "twin", "suspicion", *headers, *(f"{cue} margin" for cue in cues)]
    ]
    for each, own in zip(records, texts, strict=True):
        flags = " | ".join(flag["text"] for flag in each["flags"])
        twin = next((flag["twin"] for flag in each["flags"] if "twin" in flag), "")
        place: list[Value] = [
            each["id"],
            each["split"],
            each["group"],
            each["writer"],
            each["file"],
            each["row"],
        ]
        margins = map(each["margins"].get, cues)
        rows.append([*place, flags, twin, each["suspicion"], *map(own.get, headers), *margins])
    return rows


def _texts(item: AuditedItem, task: Task) -> dict[str, Value]:
    if task == BINARY:
        return {
            "context": " ".join(item["context"]),
            "candidate": item["candidates"][0],
            "label": item["labels"][0],
        }
    if task != RANKED:
        return {"text": item["candidates"][0], "rating": item["rating"]}
    texts: dict[str, Value] = {"context": " ".join(item["context"])}
    if item["following"]:
        texts["following"] = " ".join(item["following"])
    wrong = list(item["candidates"])
    texts["right ending"] = wrong.pop(item["labels"].index(1))
    for number, text in enumerate(wrong, 1):
        texts["wrong ending" if number == 1 else f"wrong ending {number}"] = text
    return texts


def writer_grid(records: Sequence[AuditedItem], habits: Mapping[str, Sequence[str]]) -> Grid:
    """The writer with the greatest share of flagged items comes first."""
    by_writer = defaultdict(list)
    for each in records:
        by_writer[each["writer"]].append(each)
    cues = list(dict.fromkeys(cue for each in records for cue in each["margins"]))
    flagged = {writer: sum(bool(each["flags"]) for each in own) for writer, own in by_writer.items()}
    rows = []
    for writer in sorted(by_writer, key=lambda writer: (-flagged[writer] / len(by_writer[writer]), writer)):
        own = by_writer[writer]
        counts = kind_counts(own)
        row: list[Value] = [writer, len(own), flagged[writer], *(counts[kind] for kind in KINDS)]
        row += [_accuracy(own, cue) for cue in cues]
        rows.append([*row, ", ".join(habits.get(writer, [])[:NAMED_WORDS])])
    header = ["writer", "items", "flagged", *KINDS, *(f"{cue} accuracy" for cue in cues), "giveaway words"]
    return Grid("By writer", header, rows)


def kind_counts(records: Sequence[AuditedItem]) -> Counter[str]:
    """How many items have each kind of flag."""
    return Counter(kind for each in records for kind in {flag["kind"] for flag in each["flags"]})


def _accuracy(records: Sequence[AuditedItem], cue: str) -> float | None:
    """As in the audit's table, a tie is wrong."""
    hits = [each["margins"][cue] > 0 for each in records if each["margins"]]
    return round(100 * fmean(hits), 1) if hits else None


def for_readers(grid: Grid) -> Grid:
    """Only its first writers, and the columns in which they have something."""
    rows = grid.rows[:SHOWN_WRITERS]
    kept = [at for at in range(len(grid.header)) if any(row[at] for row in rows)]
    notes = [f"writers.csv has all {len(grid.rows):,} writers."] if len(rows) < len(grid.rows) else []
    header = [grid.header[at] for at in kept]
    return Grid(grid.title, header, [[row[at] for at in kept] for row in rows], notes)
