"""From writers' files to train, dev and test sets."""

import logging
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from ensue.corpora import workbook_columns
from ensue.corpora.stories import StoryRow, content_id, with_unique_ids
from ensue.datasets.groups import groups_of
from ensue.datasets.similar_sets import Partition
from ensue.datasets.split_files import UNUSED, SplitRow, read_split_file
from ensue.datasets.stories.collection import read_collection_rows, stories_by_writer
from ensue.datasets.stories.dealing import Unit, deal
from ensue.datasets.stories.duplicates import duplicate_key
from ensue.datasets.stories.frozen import recognise, split_row
from ensue.datasets.stories.split_settings import SplitSettings
from ensue.datasets.stories.workbooks import placed_rows, stated_split
from ensue.datasets.wording import wording
from ensue.errors import EnsueError
from ensue.records.digests import digest
from ensue.records.items import SPLITS, Item

logger = logging.getLogger(__name__)

MAX_LISTED_GROUPS = 100
_CROSSING = "crossing"


@dataclass(frozen=True)
class StorySplits:
    """`splits` maps train, dev and test to their stories. `report` can be written as JSON.

    `rows` list every story with its split, and are the file that freezes it.
    """

    splits: dict[str, list[Item]]
    report: dict[str, Any]
    rows: list[SplitRow]


def split_stories(
    path: Path,
    language: str,
    columns: Mapping[str, Any] | None = None,
    split: Mapping[str, Any] | None = None,
) -> StorySplits:
    """Merge, check, deduplicate and split a file or a folder. `split` holds the fields of `SplitSettings`."""
    settings = SplitSettings.from_mapping(split or {})
    rows = read_collection_rows(path, language, columns)
    frozen = read_split_file(Path(settings.ids), (*SPLITS, UNUSED), language) if settings.ids else None
    if placed := placed_rows([each for own in rows.values() for each in own]):
        frozen = _with_stated_splits(placed, frozen or [])
        settings = replace(settings, ids=settings.ids or f"the column '{workbook_columns.SPLIT}'")
    try:
        result = split_collection(stories_by_writer(rows), settings, frozen)
    except EnsueError as error:
        raise EnsueError(f"{path}: {error}") from error
    for note in result.report["notes"]:
        logger.warning("%s: %s", path, note)
    return result


def _with_stated_splits(placed: Sequence[StoryRow], frozen: Sequence[SplitRow]) -> list[SplitRow]:
    """A workbook's own splits come first. A file of ids still places any other story."""
    replaced = set(recognise([each.story for each in placed], frozen).values())
    stated = [split_row(each.story, stated_split(each)) for each in placed]
    return stated + [row for number, row in enumerate(frozen) if number not in replaced]


def split_collection(
    collection: Mapping[str, Sequence[Item]],
    settings: SplitSettings,
    frozen: Sequence[SplitRow] | None = None,
) -> StorySplits:
    """Split each writer's stories. The order of the writers, and of their stories, makes no difference.

    A story that is listed in `frozen` keeps its split and its place in it.
    """
    stories, writers, keys = merged_stories(collection)
    groups = _groups(stories, settings.near_duplicate_threshold)
    listed = recognise(stories, frozen) if frozen else {}
    if frozen is not None and not listed:
        raise EnsueError(
            f"none of these stories is in {settings.ids}. Name their own file of ids, or remove it."
        )
    fixed = {at: frozen[number].split for at, number in listed.items()} if frozen else {}
    sizes = _sizes(settings, len(stories), fixed)
    if settings.writers_apart:
        places = _deal_writers(writers, groups, sizes, settings.seed, fixed)
    else:
        row = sorted(groups, key=lambda group: _group_lot([keys[at] for at in group], settings.seed))
        places = deal(row, sizes, fixed)
    unlisted = (at for at in range(len(stories)) if at not in listed)
    order = sorted(listed, key=listed.__getitem__)
    order += sorted(unlisted, key=lambda at: _lot(settings.seed, "order", keys[at]))
    splits = {name: [stories[at] for at in order if places[at] == name] for name in SPLITS}
    if empty := " or ".join(name for name in SPLITS if sizes[name] and not splits[name]):
        if frozen:
            raise EnsueError(
                f"{settings.ids} leaves no story for {empty}. Give each split some. "
                "A test set alone goes under `test`, and not under `path`."
            )
        raise EnsueError(
            f"no story is left for {empty}, as near-duplicates must stay together, and so must stories with "
            "one id or the same endings. Add stories, or raise `near_duplicate_threshold`."
        )
    merged, counts = sum(map(len, collection.values())), Counter(places.values())
    similar = [[stories[at].id for at in group] for group in groups if len(group) > 1]
    notes = (
        _frozen_notes(settings, len(frozen), fixed, groups)
        if frozen
        else _size_notes(settings, sizes, counts)
    )
    report = {
        # The path of the file of ids is left out, as the report may be passed on.
        "settings": settings.without_ids(),
        "merged": merged,
        "duplicates_removed": merged - len(stories),
        "near_duplicate_groups": len(similar),
        "near_duplicates_removed": counts[_CROSSING],
        "unused": counts[UNUSED],
        "frozen": len(listed),
        "counts": {name: counts[name] for name in SPLITS},
        "writers": _by_writer(collection, writers, places),
        "near_duplicate_ids": similar[:MAX_LISTED_GROUPS],
        "notes": notes + _left_out_notes(counts),
    }
    rows = [split_row(story, name) for name in SPLITS for story in splits[name]]
    rows += [split_row(stories[at], UNUSED) for at in order if places[at] not in SPLITS]
    return StorySplits(splits, report, rows)


def _sizes(settings: SplitSettings, total: int, fixed: Mapping[int, str]) -> dict[str, int]:
    """Stories may be deleted from a frozen split, even if too few are then left for its sizes."""
    try:
        return settings.sizes(total)
    except EnsueError:
        if not fixed:
            raise
        counts = Counter(fixed.values())
        sizes = {name: counts[name] for name in SPLITS}
        sizes[max(sizes, key=sizes.__getitem__)] += total - len(fixed)
        return sizes


def merged_stories(collection: Mapping[str, Sequence[Item]]) -> tuple[list[Item], list[str], list[str]]:
    """Return the distinct stories, in an order that follows from their text, with their writers and keys."""
    texts = {writer: list(map(content_id, stories)) for writer, stories in collection.items()}
    by_text = sorted(collection, key=lambda writer: (sorted(texts[writer]), writer))
    rows = sorted(
        (
            (text, rank, story.document, story.candidates, story.labels, writer, story)
            for rank, writer in enumerate(by_text)
            for text, story in zip(texts[writer], collection[writer], strict=True)
        ),
        key=lambda row: row[:-1],
    )
    first: dict[Hashable, tuple[str, Item]] = {}
    for *_, writer, story in rows:
        first.setdefault(duplicate_key(story), (writer, story))
    # Writers often number their stories from 1.
    users = Counter(id for id, _ in {(story.document, writer) for writer, story in first.values()})
    stories = []
    for writer, story in first.values():
        id = f"{writer}/{story.document}" if users[story.document] > 1 else story.document
        stories.append(replace(story, id=id, document=id))
    writers = [writer for writer, _ in first.values()]
    return with_unique_ids(stories), writers, [_key(story) for _, story in first.values()]


def _key(story: Item) -> str:
    """Return the key that decides a story's split: its own id, which survives an edit, or else its context.

    A plain number is not used, since it is often a row number, which changes when another row is removed.
    """
    if story.document.isdecimal() or story.document == content_id(story):
        # A minimal pair has no context.
        return " ".join(wording(" ".join(story.whole_context or sorted(story.candidates))))
    return story.document


def _lot(seed: int, purpose: str, key: str) -> str:
    """A sort key for a seeded shuffle, in which no story's place depends on the others."""
    return digest([seed, purpose, key], 16)


def _group_lot(keys: Sequence[str], seed: int) -> str:
    """A group is placed by the key that most of its stories have, so that one edit seldom moves them."""
    return min((-count, _lot(seed, "split", key)) for key, count in Counter(keys).items())[1]


def _groups(stories: Sequence[Item], threshold: float) -> list[list[int]]:
    # Stories that repeat an id stay together, but each is compared as a whole story, and not as a passage.
    by_text = groups_of([replace(story, document=story.id) for story in stories], threshold)
    partition = Partition(len(stories))
    for first, *others in [*_positions(by_text), *_positions(story.document for story in stories)]:
        for at in others:
            partition.join(first, at)
    return partition.parts()


def _positions(names: Iterable[str]) -> list[Unit]:
    positions = defaultdict(list)
    for at, name in enumerate(names):
        positions[name].append(at)
    return list(positions.values())


def _deal_writers(
    writers: Sequence[str],
    groups: Sequence[Unit],
    sizes: Mapping[str, int],
    seed: int,
    fixed: Mapping[int, str],
) -> dict[int, str]:
    portfolios = sorted(_positions(writers), key=lambda own: _lot(seed, "split", writers[own[0]]))
    if len(portfolios) < (needed := sum(map(bool, sizes.values()))):
        raise EnsueError(
            f"`writers_apart` needs a folder with a file for each of at least {needed} writers, "
            f"and there {'is' if len(portfolios) == 1 else 'are'} {len(portfolios)}."
        )
    places = deal(portfolios, sizes, fixed)
    # Keeping together all writers who share a near-duplicate would soon join everyone. So a group of
    # near-duplicates stays in one split, and its stories in other splits are dropped.
    for group in groups:
        settled = [at for at in group if fixed.get(at) in SPLITS]
        held = Counter(places[at] for at in settled or group)
        keeper = max(SPLITS, key=held.__getitem__)
        places |= {at: _CROSSING for at in group if at not in fixed and places[at] not in (keeper, UNUSED)}
    return places


def _by_writer(
    collection: Mapping[str, Sequence[Item]], writers: Sequence[str], places: Mapping[int, str]
) -> dict[str, dict[str, int]]:
    counts = Counter((writers[at], place) for at, place in places.items())
    return {
        writer: {"read": len(collection[writer]), **{name: counts[writer, name] for name in SPLITS}}
        for writer in sorted(collection)
    }


def _size_notes(settings: SplitSettings, sizes: Mapping[str, int], counts: Counter[str]) -> list[str]:
    wanted, got = (" / ".join(f"{each[name]:,}" for name in SPLITS) for each in (sizes, counts))
    notes = []
    if settings.shrinks(counts.total()):
        notes.append(
            f"{counts.total():,} stories are too few for the default split of 1,000 / 200 / the rest, "
            f"so the sizes are {wanted}. Choose others with `split`."
        )
    if got != wanted:
        together = "each writer's stories" if settings.writers_apart else "near-duplicates"
        notes.append(f"The splits hold {got} stories instead of {wanted}, as {together} stay together.")
    return notes


def _frozen_notes(
    settings: SplitSettings, rows: int, fixed: Mapping[int, str], groups: Sequence[Unit]
) -> list[str]:
    notes = []
    if gone := rows - len(fixed):
        notes.append(f"Listed in {settings.ids}, and no longer among the stories: {gone:,}.")
    if new := sum(map(len, groups)) - len(fixed):
        notes.append(f"Not listed in {settings.ids}, and so dealt to the splits that are short: {new:,}.")
    if crossing := sum(len({fixed.get(at) for at in group} & set(SPLITS)) > 1 for group in groups):
        notes.append(
            f"Groups of near-duplicates or twins that {settings.ids} puts in several splits: {crossing:,}."
        )
    return notes


def _left_out_notes(counts: Counter[str]) -> list[str]:
    notes = []
    if counts[_CROSSING]:
        notes.append(f"Left out as near-duplicates of a story in another split: {counts[_CROSSING]:,}.")
    if counts[UNUSED]:
        notes.append(f"Left over by the chosen sizes, and not used: {counts[UNUSED]:,}.")
    return notes
