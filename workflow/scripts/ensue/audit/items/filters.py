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
# An id names an item only together with its split.
Ids = set[tuple[str, str]]


def _repeats(splits: Splits) -> Ids:
    """The first copy stays, and train comes before test. Of two that contradict, either may be wrong."""
    entries, dropped = stored_entries(splits), set()
    for link in ItemAudit(entries).duplicates():
        dropped.add(link.second)
        if link.kind == CONTRADICTORY:
            dropped.add(link.first)
    return {(entries[at].split, entries[at].item.id) for at in dropped}


def _unanswerable(splits: Splits) -> Ids:
    dropped = set()
    for split, items in splits.items():
        stories = [item for item in items if item.task == RANKED]
        flags = ending_flags(stories)
        dropped |= {(split, stories[at].id) for at, flag in flags.items() if flag["kind"] == EQUAL}
    return dropped


def _damaged(splits: Splits) -> Ids:
    return {
        (split, item.id) for split, items in splits.items() for item in items if any(signs_of_damage(item))
    }


# For each filter, what finds the items that it drops, and what the card calls those items.
_FILTERS: dict[str, tuple[Callable[[Splits], Ids], str]] = {
    ANSWERABLE: (_unanswerable, "equal endings"),
    UNDAMAGED: (_damaged, "damaged text"),
    DISTINCT: (_repeats, "duplicates"),
}


def keep_items(files: Sequence[Path], split: str, filters: Sequence[str], output: Path, card: Path) -> None:
    """`files` are all splits of the dataset. Each filter sees only what the earlier ones have left."""
    splits = {file.stem: read_items(file) for file in files}
    total, lines = len(splits[split]), []
    for name in filters:
        find, fault = _FILTERS[name]
        faulty = find(splits) if splits[split] else set()
        dropped = [markdown_text(item.id) for item in splits[split] if (split, item.id) in faulty]
        for part, items in splits.items():
            splits[part] = [item for item in items if (part, item.id) not in faulty]
        line = f"- `{name}` dropped {len(dropped):,} for {fault}"
        lines.append(f"{line}: {', '.join(dropped)}." if dropped else f"{line}.")
    kept = splits[split]
    if total and not kept:
        raise EnsueError(f"keep: no item of {split} is left by {', '.join(filters)}. items.csv says why.")
    summary = f"{split}: {len(kept):,} of {total:,} items pass {', '.join(filters)}."
    logger.info("%s", summary)
    write_items(output, kept)
    write_text(card, "\n".join([summary, "", *lines, ""]))
