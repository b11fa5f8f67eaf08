"""Datasets without the items that have a certain flag."""

import logging
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from ensue.audit.flaws import signs_of_damage
from ensue.audit.items.endings import ending_flags
from ensue.audit.items.entries import stored_entries
from ensue.audit.items.flags import ItemAudit
from ensue.errors import EnsueError
from ensue.records.escaping import markdown_text
from ensue.records.files import write_text
from ensue.records.item_audits import ANSWERABLE, CONTRADICTORY, DISTINCT, EQUAL, UNDAMAGED
from ensue.records.items import Item, read_items, write_items
from ensue.tasks import RANKED

logger = logging.getLogger(__name__)

Splits = Mapping[str, Sequence[Item]]


def _repeats(splits: Splits, split: str) -> set[str]:
    """The first copy stays, and train comes before test. Of two that contradict, either may be wrong."""
    entries, dropped = stored_entries(splits), set()
    for link in ItemAudit(entries).duplicates():
        dropped.add(link.second)
        if link.kind == CONTRADICTORY:
            dropped.add(link.first)
    return {entries[at].item.id for at in dropped if entries[at].split == split}


def _unanswerable(splits: Splits, split: str) -> set[str]:
    stories = [item for item in splits[split] if item.task == RANKED]
    return {stories[at].id for at, flag in ending_flags(stories).items() if flag["kind"] == EQUAL}


def _damaged(splits: Splits, split: str) -> set[str]:
    return {item.id for item in splits[split] if any(signs_of_damage(item))}


# For each filter, what finds the ids that it drops, and what the card calls those items.
_FILTERS: dict[str, tuple[Callable[[Splits, str], set[str]], str]] = {
    DISTINCT: (_repeats, "duplicates"),
    ANSWERABLE: (_unanswerable, "equal endings"),
    UNDAMAGED: (_damaged, "damaged text"),
}


def keep_items(files: Sequence[Path], split: str, filters: Sequence[str], output: Path, card: Path) -> None:
    """`files` are all splits of the dataset. An item counts for the first filter that drops it."""
    splits = {file.stem: read_items(file) for file in files}
    kept, lines = list(splits[split]), []
    for name in filters:
        find, fault = _FILTERS[name]
        faulty = find(splits, split) if kept else set()
        dropped = [markdown_text(item.id) for item in kept if item.id in faulty]
        kept = [item for item in kept if item.id not in faulty]
        line = f"- `{name}` dropped {len(dropped):,} for {fault}"
        lines.append(f"{line}: {', '.join(dropped)}." if dropped else f"{line}.")
    if splits[split] and not kept:
        raise EnsueError(f"keep: no item of {split} is left by {', '.join(filters)}. items.csv says why.")
    summary = f"{split}: {len(kept):,} of {len(splits[split]):,} items pass {', '.join(filters)}."
    logger.info("%s", summary)
    write_items(output, kept)
    write_text(card, "\n".join([summary, "", *lines, ""]))
