"""Which of today's stories the rows of a frozen split stand for."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence

from ensue.datasets.split_files import SplitRow
from ensue.datasets.wording import wording
from ensue.records.digests import digest
from ensue.records.endings import right_ending
from ensue.records.items import Item

# The ways to recognise a story, from the surest to the least sure. Its own id survives an edit, and its text
# survives a renumbering. An id that is a hash of the text changes with any edit, but most edits leave either
# the context or the ending as it was.
_SIGNS: tuple[Callable[[SplitRow], Hashable], ...] = (
    lambda row: (row.id, row.fingerprint),
    lambda row: row.fingerprint,
    lambda row: row.id,
    lambda row: row.fingerprint.partition(":")[0],
    lambda row: row.fingerprint.partition(":")[2],
)


def split_row(story: Item, split: str) -> SplitRow:
    """The fingerprint leaves out the wrong endings, which a sampler may replace."""
    context, ending = wording(" ".join(story.whole_context)), wording(right_ending(story))
    return SplitRow(story.id, split, f"{digest(context, 10)}:{digest(ending, 10)}")


def recognise(stories: Sequence[Item], rows: Sequence[SplitRow]) -> dict[int, int]:
    """Map the position of each story that is listed to that of its row."""
    open_stories = {at: split_row(story, "") for at, story in enumerate(stories)}
    open_rows, found = dict(enumerate(rows)), {}
    for sign in _SIGNS:
        waiting = defaultdict(list)
        for number, row in open_rows.items():
            waiting[sign(row)].append(number)
        for at, own in list(open_stories.items()):
            if numbers := waiting.get(sign(own)):
                found[at] = numbers.pop(0)
                del open_stories[at], open_rows[found[at]]
    return found
