"""Running an item audit, and writing what it finds."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path

from ensue.audit.datasets import audit_dataset, encoder_of
from ensue.audit.findings import headline
from ensue.audit.items.entries import Entry, stored_entries, story_entries, text_entries
from ensue.audit.items.flags import ItemAudit
from ensue.audit.items.progress import changes, earlier_snapshot, snapshot
from ensue.audit.store import Audit
from ensue.errors import EnsueError
from ensue.records.escaping import markdown_text
from ensue.records.files import write_json, write_json_lines, write_text
from ensue.records.item_audits import KINDS, AuditedItem, ItemAuditSpec
from ensue.records.items import Item, read_items
from ensue.reporting.grids import to_csv, to_markdown
from ensue.reporting.items.tables import for_readers, item_rows, kind_counts, writer_grid
from ensue.tasks import GRADED, task_named

logger = logging.getLogger(__name__)


def write_item_audit(outputs: Sequence[Path], spec: ItemAuditSpec) -> None:
    table, writers, page, stored_items, stored_summary = outputs
    task, dataset, settings = task_named(spec["task"]), spec["dataset"], spec["settings"]
    splits = {split: read_items(Path(file)) for split, file in dataset["files"].items()}
    entries = _entries(splits, spec)
    found, audit = ItemAudit(entries), None
    found.check_texts()
    # A rated text has no answer to give away or to get wrong.
    if task != GRADED:
        audit = audit_dataset(dataset, settings)
        found.check_cues(splits, audit, encoder_of(dataset, settings), settings["alpha"])
        found.check_labels(spec["runs"])
    records = list(found.records())

    now = snapshot(entries, records, audit, bool(found.judges))
    # The history is no output of the job, as Snakemake would delete it before the next audit.
    before = earlier_snapshot(stored_items.with_suffix(".history.jsonl"), now, entries)
    progress = list(changes(before, now, entries)) if before else []
    findings = list(_findings(spec, records, audit, found.judges))
    by_writer = writer_grid(records, found.habits)
    shown = for_readers(by_writer) if any(each["writer"] for each in records) else None

    write_text(table, to_csv(item_rows(records, task)))
    write_text(writers, to_csv([by_writer.header, *by_writer.rows]))
    write_json_lines(stored_items, records)
    write_json(
        stored_summary, {"findings": findings, "changes": progress, "writers": shown and asdict(shown)}
    )
    sections = [f"# The items of {markdown_text(dataset['name'])}", *map(markdown_text, findings)]
    if progress:
        sections += ["## Since the last audit", "\n".join(f"- {markdown_text(each)}" for each in progress)]
    if shown:
        sections.append(to_markdown(shown).strip())
    write_text(page, "\n\n".join(sections) + "\n")
    logger.warning("Items of %s: %s", dataset["name"], " ".join([findings[0], *progress[:1]]))


def _entries(splits: dict[str, list[Item]], spec: ItemAuditSpec) -> list[Entry]:
    if not any(splits.values()):
        raise EnsueError("A dataset with no items cannot be audited.")
    if not spec["source"]:
        return stored_entries(splits)
    # The reader gave its warnings when the dataset was made, and the flags now say the same.
    reader = logging.getLogger("ensue.corpora")
    level = reader.level
    reader.setLevel(logging.ERROR)
    try:
        if spec["task"] == GRADED.name:
            return text_entries(splits, spec["source"])
        return story_entries(splits, spec["source"])
    finally:
        reader.setLevel(level)


def _findings(
    spec: ItemAuditSpec, records: Sequence[AuditedItem], audit: Audit | None, judges: Sequence[str]
) -> Iterator[str]:
    counts, flagged = kind_counts(records), sum(bool(each["flags"]) for each in records)
    kinds = ", ".join(f"{kind} {counts[kind]:,}" for kind in KINDS if counts[kind])
    yield (
        f"{flagged:,} of {len(records):,} are flagged ({kinds})."
        if flagged
        else f"None of {len(records):,} is flagged."
    )
    if not audit:
        return
    yield headline(audit)
    if judges:
        checked = sum(each["suspicion"] is not None for each in records)
        yield f"The labels of {checked:,} test items were checked with {', '.join(judges)}."
    elif spec["runs"]:
        yield "No label was checked, as no model is clearly better than chance on the test set."
    else:
        yield (
            "No label was checked, as no model has answered the test set as it is now. "
            "Ask for a table of scores together with items.csv."
        )
