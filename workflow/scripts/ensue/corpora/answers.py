"""Another program's answers, matched to their items and to the order in which it saw the candidates."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from ensue.corpora.answer_files import (
    ORDER_MARK,
    Given,
    harness_lines,
    is_harness_log,
    order_code,
    table_lines,
)
from ensue.corpora.answer_scores import is_by_text, scores_of
from ensue.corpora.sheets import SheetError
from ensue.errors import EnsueError
from ensue.records.items import Item
from ensue.tasks import RANKED

NAMED_IDS = 10
# The significance level at which answers are taken to follow the export's order.
BY_CHANCE = 1e-4


class Exported(NamedTuple):
    """How an export shows the items. `items` has each by its listed id, with its candidates shuffled.

    `listed_ids` maps the test set's ids to the listed ones, from which they differ where writers share ids.
    """

    items: Mapping[str, Item]
    listed_ids: Mapping[str, str]


def read_answers(
    path: Path,
    items: Sequence[Item],
    needed: Sequence[str],
    per_character: bool = False,
    exported: Exported | None = None,
) -> dict[str, tuple[float, ...]]:
    """Return the scores of the `needed` ids, in the order that their candidates have among `items`."""
    by_id, faults = {item.id: item for item in items}, list[str]()
    exported = exported or Exported(by_id, {})
    if is_harness_log(path):
        lines = list(harness_lines(path, items, set(needed), per_character))
    else:
        lines = list(table_lines(path, items[0].language, faults))
    matched = list(_matched(lines, by_id, set(needed), exported))
    has_texts = any(is_by_text(line, shown) for line, shown in matched if shown)
    found: dict[str, tuple[float, ...]] = {}
    seen, repeated, unknown, by_place = set[str](), list[str](), list[str](), list[Item]()
    for line, shown in matched:
        if shown is None:
            unknown.append(line.place if line.id is None else line.id or '""')
            continue
        if shown.id in seen:
            repeated.append(shown.id)
        seen.add(shown.id)
        try:
            found[shown.id] = in_order(scores_of(line, shown, has_texts), shown, by_id[shown.id])
        except ValueError as error:
            faults.append(f"{line.place}: {error}")
        if line.id == shown.id and shown is by_id[shown.id] and line.candidates is None and not has_texts:
            by_place.append(shown)
    missing = [id for id in needed if id not in seen]
    kinds = {"missing": missing, "repeated": list(dict.fromkeys(repeated)), "unknown": unknown}
    named = [f"{path}: {kind} ids ({len(ids):,}): {_listed(ids)}." for kind, ids in kinds.items() if ids]
    if any(ORDER_MARK in id for id in unknown):
        named.append(f"{path}: if a story has changed since it was exported, answer a new export.")
    if named or faults:
        raise SheetError([*named, *faults])
    if _follow_the_export(by_place, found, exported):
        raise EnsueError(
            f"{path}: the ids are those of your own file, but the answers seem to count in the shuffled "
            "order of an export. Say which order is meant: add each line's `candidates`, give each choice "
            f"by its text, or use the ids of a new export, which end in {ORDER_MARK} and a code."
        )
    return {id: found[id] for id in needed}


def in_order(scores: Sequence[float], shown: Item, item: Item) -> tuple[float, ...]:
    """Put the scores of the candidates of `shown` in the order of `item`. Labels tell equal ones apart."""
    by_candidate = dict(zip(zip(shown.candidates, shown.labels, strict=True), scores, strict=True))
    return tuple(by_candidate[each] for each in zip(item.candidates, item.labels, strict=True))


def _listed(ids: Sequence[str]) -> str:
    return ", ".join(id[:80] for id in ids[:NAMED_IDS]) + (", …" if len(ids) > NAMED_IDS else "")


def _matched(
    lines: Sequence[Given], listed: Mapping[str, Item], needed: Collection[str], exported: Exported
) -> Iterator[tuple[Given, Item | None]]:
    """Yield each line with its item, whose candidates stand as the answering program saw them."""
    if any(line.id in exported.listed_ids and line.id not in listed for line in lines):
        # Only the split has ids such as WRITER/ID. The file's other lines may answer its other sets.
        for line in lines:
            if line.id and line.id in exported.listed_ids:
                yield line, exported.items[exported.listed_ids[line.id]]
        return
    by_code, taken = defaultdict(list), set[str]()
    for item in exported.items.values():
        by_code[order_code(item)].append(item)
    for line in lines:
        if line.id is None or line.id in listed:
            yield line, listed.get(line.id or "")
            continue
        id, _, code = line.id.rpartition(ORDER_MARK)
        # A file may hold a story twice.
        shown = min(
            by_code.get(code, []),
            key=lambda item: (item.id in taken, item.id not in needed, item.id != id),
            default=None,
        )
        if shown:
            taken.add(shown.id)
        yield line, shown


def _follow_the_export(
    items: Sequence[Item], scores: Mapping[str, Sequence[float]], exported: Exported
) -> bool:
    """Tell whether answers are right more often where the shuffle left the right ending in its place.

    The shuffle is random, so that cannot be true of a program that never saw it, however good or bad it is.
    """
    from scipy.stats import fisher_exact

    counts = {(stayed, is_right): 0 for stayed in (True, False) for is_right in (True, False)}
    # Stories with one context are shuffled alike, so only one of them is evidence.
    for item in {item.context: item for item in items if item.task == RANKED}.values():
        right, own = item.labels.index(1), scores[item.id]
        is_right = own[right] == max(own) and own.count(max(own)) == 1
        counts[exported.items[item.id].labels[right] == 1, is_right] += 1
    table = [[counts[stayed, True], counts[stayed, False]] for stayed in (True, False)]
    return bool(fisher_exact(table, alternative="greater").pvalue < BY_CHANCE)
