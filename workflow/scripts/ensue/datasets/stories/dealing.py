"""Dealing groups of stories to the splits, so that a change to one leaves the others where they are."""

from collections import Counter, deque
from collections.abc import Mapping, Sequence

from ensue.datasets.split_files import UNUSED
from ensue.records.items import SPLITS

# The positions of stories that stay together.
Unit = Sequence[int]


def deal(units: Sequence[Unit], sizes: Mapping[str, int], fixed: Mapping[int, str]) -> dict[int, str]:
    """Return the split of each story. Those that are `fixed` keep theirs, and the rest of their unit follows.

    The other units stand in a row, in the order given. Test takes them from one end, and dev and then train
    from the other. So a unit that comes, goes or changes its place moves each boundary by just its own size.
    """
    places, row = dict(fixed), deque[Unit]()
    for unit in units:
        held = Counter(fixed[at] for at in unit if at in fixed)
        if held:
            usual = max(SPLITS, key=held.__getitem__) if held.keys() & SPLITS else UNUSED
            places |= {at: usual for at in unit if at not in fixed}
        else:
            row.append(unit)
    counts = Counter(places.values())
    # Unless the sizes leave stories over, the last split takes all that the others have left.
    has_spare = sum(map(len, units)) > sum(sizes.values())
    waiting = [name for name in ("test", "dev", "train") if sizes[name]]
    while waiting:
        name = waiting.pop(0)
        if waiting or has_spare:
            needed_later = sum(not counts[other] for other in waiting)
            taken = _take(row, sizes[name] - counts[name], not counts[name], needed_later)
        else:
            taken, row = list(row), deque()
        places |= {at: name for unit in taken for at in unit}
        if name == "test":
            row.reverse()
    return places | {at: UNUSED for unit in row for at in unit}


def _take(row: deque[Unit], room: int, is_empty: bool, needed_later: int) -> list[Unit]:
    """Take units from the front of `row` for as long as they bring a split nearer to its size."""
    # A unit that would swamp the split is passed over, unless all are about as large.
    largest = 2 * max(room, min(map(len, row), default=0))
    taken: list[Unit] = []
    passed: list[Unit] = []
    while row and len(row) + len(passed) > needed_later:
        if len(row[0]) > largest:
            passed.append(row.popleft())
        elif len(row[0]) <= 2 * room or (is_empty and not taken):
            room -= len(row[0])
            taken.append(row.popleft())
        else:
            break
    row.extendleft(reversed(passed))
    return taken
