"""Drawing a round's entries. Orders come from digests, which no release of Python will change."""

from collections.abc import Iterable, Mapping
from datetime import UTC, datetime
from typing import Any

from ensue.errors import EnsueError
from ensue.ratings.keys import Entry, Key
from ensue.ratings.pools import pool
from ensue.records.digests import digest


def draw_key(evaluation: Mapping[str, Any]) -> Key:
    """`evaluation` is what `ensue.studies.ratings` planned."""
    if evaluation["obstacle"]:
        raise EnsueError(f"The sheets of {evaluation['name']} cannot be made. {evaluation['obstacle']}")
    task, seed, size = evaluation["task"], evaluation["seed"], evaluation["size"]
    parts = {name: part for name, part in evaluation["parts"].items() if part["files"]}
    pools = [pool(task, name, part) for name, part in parts.items()]
    if task == "analysis":
        groups = [[entry for entry in pools[0] if entry.truth == right] for right in (0, 1)]
    else:
        # Every system is rated on the same stories.
        shared = set.intersection(*({entry.item for entry in entries} for entries in pools))
        groups = [[entry for entry in entries if entry.item in shared] for entries in pools]
    drawn = [entry for group in groups for entry in _first(group, size, [seed, task])]
    if not drawn:
        raise EnsueError(f"{evaluation['name']}: there is nothing to rate.")
    # An entry's place is part of its id, and must not give its system away.
    drawn.sort(key=lambda entry: digest([seed, entry.identity], 16))
    created = datetime.now(UTC).isoformat(timespec="microseconds")
    return Key(
        evaluation["name"], task, evaluation["data"], evaluation["instructions"], drawn, parts, created
    )


def order_for(key: Key, rater: int) -> list[int]:
    """The numbers of the key's entries, in the order in which this rater sees them."""
    round = key.round
    return sorted(range(1, len(key.entries) + 1), key=lambda number: digest([round, rater, number], 16))


def _first(entries: Iterable[Entry], size: int, seed: Any) -> list[Entry]:
    return sorted(entries, key=lambda entry: digest([seed, entry.item], 16))[:size]
