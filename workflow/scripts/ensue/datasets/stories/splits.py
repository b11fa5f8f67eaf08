"""From writers' files to train, dev and test sets."""

import logging
import random
from collections import Counter, defaultdict
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from ensue.corpora.stories import content_id, with_unique_ids
from ensue.datasets.stories.collection import read_collection
from ensue.datasets.stories.duplicates import duplicate_key, similar_groups
from ensue.datasets.stories.split_settings import SplitSettings
from ensue.errors import EnsueError
from ensue.records.items import SPLITS, Item

logger = logging.getLogger(__name__)

MAX_LISTED_GROUPS = 100
_UNUSED = "unused"
_CROSSING = "crossing"


@dataclass(frozen=True)
class StorySplits:
    """`splits` maps train, dev and test to their stories. `report` can be written as JSON."""

    splits: dict[str, list[Item]]
    report: dict[str, Any]


def split_stories(
    path: Path,
    language: str,
    columns: Mapping[str, Any] | None = None,
    split: Mapping[str, Any] | None = None,
) -> StorySplits:
    """Merge, check, deduplicate and split a file or a folder. `split` holds the fields of `SplitSettings`."""
    settings = SplitSettings.from_mapping(split or {})
    collection = read_collection(path, language, columns)
    try:
        result = split_collection(collection, settings)
    except EnsueError as error:
        raise EnsueError(f"{path}: {error}") from error
    for note in result.report["notes"]:
        logger.warning("%s: %s", path, note)
    return result


def split_collection(collection: Mapping[str, Sequence[Item]], settings: SplitSettings) -> StorySplits:
    """Split each writer's stories. The order of the writers, and of their stories, makes no difference."""
    stories, writers = _merged(collection)
    sizes = settings.sizes(len(stories))
    groups = similar_groups(stories, settings.near_duplicate_threshold)
    rng = random.Random(settings.seed)
    if settings.writers_apart:
        places = _deal_writers(writers, groups, sizes, rng)
    else:
        places = _deal(groups, sizes, rng)
    order = rng.sample(range(len(stories)), len(stories))
    splits = {name: [stories[at] for at in order if places[at] == name] for name in SPLITS}
    if empty := [name for name in SPLITS if sizes[name] and not splits[name]]:
        raise EnsueError(
            f"no story is left for {' or '.join(empty)}, as near-duplicates must stay together. "
            "Add stories, or raise `near_duplicate_threshold`."
        )
    merged, counts = sum(map(len, collection.values())), Counter(places.values())
    similar = [[stories[at].id for at in group] for group in groups if len(group) > 1]
    report = {
        "settings": asdict(settings),
        "merged": merged,
        "duplicates_removed": merged - len(stories),
        "near_duplicate_groups": len(similar),
        "near_duplicates_removed": counts[_CROSSING],
        "unused": counts[_UNUSED],
        "counts": {name: counts[name] for name in SPLITS},
        "writers": _by_writer(collection, writers, places),
        "near_duplicate_ids": similar[:MAX_LISTED_GROUPS],
        "notes": _notes(settings, sizes, counts),
    }
    return StorySplits(splits, report)


def _merged(collection: Mapping[str, Sequence[Item]]) -> tuple[list[Item], list[str]]:
    """Return the distinct stories, in an order that follows from their text, and the writer of each."""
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
    return with_unique_ids(stories), [writer for writer, _ in first.values()]


def _deal_writers(
    writers: Sequence[str], groups: Sequence[list[int]], sizes: Mapping[str, int], rng: random.Random
) -> dict[int, str]:
    portfolios = defaultdict(list)
    for at, writer in enumerate(writers):
        portfolios[writer].append(at)
    if len(portfolios) < (needed := sum(map(bool, sizes.values()))):
        raise EnsueError(
            f"`writers_apart` needs a folder with a file for each of at least {needed} writers, "
            f"and there {'is' if len(portfolios) == 1 else 'are'} {len(portfolios)}."
        )
    places = _deal(list(portfolios.values()), sizes, rng)
    # Tying together the writers who share a near-duplicate would soon tie all of them: stories go instead.
    for group in groups:
        held = Counter(places[at] for at in group)
        keeper = max(SPLITS, key=held.__getitem__)
        places |= {at: _CROSSING for at in group if places[at] not in (keeper, _UNUSED)}
    return places


def _deal(units: Sequence[list[int]], sizes: Mapping[str, int], rng: random.Random) -> dict[int, str]:
    """Place each unit's stories in one split, as near to `sizes` as a number of random deals comes."""
    targets = {**sizes, _UNUSED: sum(map(len, units)) - sum(sizes.values())}
    # Large units go first, so that single stories can make the counts exact.
    units = sorted(units, key=len, reverse=True)
    deals = []
    for _ in range(min(500, 1 + 100_000 // len(units))):
        room, empty, places = dict(targets), [name for name in SPLITS if sizes[name]], []
        for at, unit in enumerate(units):
            allowed = empty if len(empty) >= len(units) - at else [name for name in room if targets[name]]
            allowed = [name for name in allowed if room[name] >= len(unit)] or allowed
            place = rng.choices(allowed, [max(room[name], 1) for name in allowed])[0]
            room[place] -= len(unit)
            empty = [name for name in empty if name != place]
            places.append(place)
        deals.append((sum(missed**2 for missed in room.values()), places))
        if not any(room.values()):
            break
    _, places = min(deals, key=lambda deal: deal[0])
    return {at: place for unit, place in zip(units, places, strict=True) for at in unit}


def _by_writer(
    collection: Mapping[str, Sequence[Item]], writers: Sequence[str], places: Mapping[int, str]
) -> dict[str, dict[str, int]]:
    counts = Counter((writers[at], place) for at, place in places.items())
    return {
        writer: {"read": len(collection[writer]), **{name: counts[writer, name] for name in SPLITS}}
        for writer in sorted(collection)
    }


def _notes(settings: SplitSettings, sizes: Mapping[str, int], counts: Counter[str]) -> list[str]:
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
    if counts[_CROSSING]:
        notes.append(f"Left out as near-duplicates of a story in another split: {counts[_CROSSING]:,}.")
    if counts[_UNUSED]:
        notes.append(f"Left over by the chosen sizes, and not used: {counts[_UNUSED]:,}.")
    return notes
