"""What has changed since the last item audit of a dataset."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TypedDict

from ensue.audit.findings import cues_with
from ensue.audit.items.entries import Entry
from ensue.audit.store import Audit
from ensue.corpora import workbook_columns
from ensue.datasets.split_files import SplitRow
from ensue.datasets.stories.frozen import recognise, split_row
from ensue.datasets.stories.workbooks import stated_split
from ensue.records.digests import digest
from ensue.records.files import read_json_lines, write_json_lines
from ensue.records.item_audits import KINDS, WRONG_LABEL, AuditedItem
from ensue.records.items import SPLITS
from ensue.tasks import RANKED


class Snapshot(TypedDict):
    """`data` is a digest of the items. Each has its `rows` entry of a split file, and its `kinds` of flag.

    `shortcuts` are the cues that beat chance, and `has_judges` says whether models checked the labels.
    """

    data: str
    rows: list[Sequence[str]]
    kinds: list[list[str]]
    accuracies: dict[str, float]
    shortcuts: list[str]
    has_judges: bool


def snapshot(
    entries: Sequence[Entry], records: Sequence[AuditedItem], audit: Audit | None, has_judges: bool
) -> Snapshot:
    texts = (sorted(zip(each["labels"], each["candidates"], strict=True)) for each in records)
    digests = [
        digest([each["context"], each["following"], own], 16)
        for each, own in zip(records, texts, strict=True)
    ]
    return Snapshot(
        data=digest(sorted(digests), 16),
        rows=[_row(entry, entry.split) for entry in entries],
        kinds=[sorted({flag["kind"] for flag in each["flags"]}) for each in records],
        accuracies={name: cue["guessing_ties"][0] for name, cue in audit["cues"].items()} if audit else {},
        shortcuts=[*cues_with(audit, "found"), *cues_with(audit, "weak")] if audit else [],
        has_judges=has_judges,
    )


def _row(entry: Entry, split: str) -> SplitRow:
    return split_row(entry.item, split) if entry.item.task == RANKED else SplitRow(entry.item.id, split)


def earlier_snapshot(history: Path, now: Snapshot, entries: Sequence[Entry]) -> Snapshot | None:
    """Return the last audit of other items than today's, and remember today's in `history`.

    Where there was none, as for a mended workbook under a new name, its column of problems stands in.
    """
    stored: list[Snapshot] = []
    with suppress(FileNotFoundError, ValueError):
        stored = list(read_json_lines(history))
    earlier = [each for each in stored if each["data"] != now["data"]][-1:]
    write_json_lines(history, [*earlier, now])
    return earlier[0] if earlier else _from_workbook(entries)


def _from_workbook(entries: Sequence[Entry]) -> Snapshot | None:
    rows: list[Sequence[str]] = []
    kinds = []
    for entry in entries:
        if entry.source and (split := stated_split(entry.source)):
            lines = entry.source.row.untidied.get(workbook_columns.PROBLEMS, "").splitlines()
            rows.append(_row(entry, split))
            kinds.append([kind for kind in KINDS if any(line.startswith(kind) for line in lines)])
    if not rows:
        return None
    has_judges = any(WRONG_LABEL in own for own in kinds)
    return Snapshot(data="", rows=rows, kinds=kinds, accuracies={}, shortcuts=[], has_judges=has_judges)


def changes(before: Snapshot, now: Snapshot, entries: Sequence[Entry]) -> Iterator[str]:
    """In sentences. Labels are compared only if models checked them both times."""
    rows = [SplitRow(*row) for row in before["rows"]]
    earlier = _earlier_positions(rows, entries)
    kinds = [kind for kind in KINDS if kind != WRONG_LABEL or (before["has_judges"] and now["has_judges"])]
    was, is_now = ([set(own).intersection(kinds) for own in each["kinds"]] for each in (before, now))
    mended = sum(bool(was[then]) and not is_now[at] for at, then in earlier.items())
    spoilt = sum(bool(own) and not (at in earlier and was[earlier[at]]) for at, own in enumerate(is_now))
    yield (
        f"Flagged items: {sum(map(bool, was)):,} before, {sum(map(bool, is_now)):,} now. "
        f"No longer flagged: {mended:,}. Newly flagged: {spoilt:,}."
    )
    counts = [Counter(kind for own in each for kind in own) for each in (was, is_now)]
    for kind in kinds:
        if counts[0][kind] != counts[1][kind]:
            yield f"{kind.capitalize()}: {counts[0][kind]:,} before, {counts[1][kind]:,} now."
    for cue, accuracy in now["accuracies"].items():
        if cue in before["accuracies"] and cue in (*before["shortcuts"], *now["shortcuts"]):
            yield f"The cue '{cue}' scored {before['accuracies'][cue]:.1f}, and now scores {accuracy:.1f}."
    moves = ((rows[then].split, entries[at].split) for at, then in earlier.items())
    moved = sum(old != new and old in SPLITS and new in SPLITS for old, new in moves)
    yield (
        f"Items added: {len(entries) - len(earlier):,}. Deleted: {len(rows) - len(earlier):,}. "
        f"Moved to another split: {moved:,}."
    )


def _earlier_positions(rows: Sequence[SplitRow], entries: Sequence[Entry]) -> dict[int, int]:
    if entries[0].item.task == RANKED:
        return recognise([entry.item for entry in entries], rows)
    numbers = {(row.id, row.split): number for number, row in enumerate(rows)}
    keys = ((entry.item.id, entry.split) for entry in entries)
    return {at: numbers[key] for at, key in enumerate(keys) if key in numbers}
