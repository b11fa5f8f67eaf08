"""Reading the sources of a spec's cells. A missing one has no files, and reads as empty."""

from pathlib import Path

from ensue.records.items import Item, read_items
from ensue.records.specs import CellSource
from ensue.records.tagged import Tagged, read_tagged


def is_missing(part: CellSource) -> bool:
    return not part["files"]


def stories_of(part: CellSource) -> list[Item]:
    return read_items(*map(Path, part["files"].values()))


def tagged_text(part: CellSource, name: str = "stories") -> list[Tagged]:
    return [] if is_missing(part) else read_tagged(Path(part["files"][name]))


def endings(story: Item, right: bool) -> list[str]:
    return [text for text, label in zip(story.candidates, story.labels, strict=True) if bool(label) == right]


def sentences_by_position(stories: list[Item]) -> dict[str, list[str]]:
    longest = max((len(story.context) for story in stories), default=0)
    positions = {
        f"sentence {at + 1}": [story.context[at] for story in stories if at < len(story.context)]
        for at in range(longest)
    }
    for name, right in (("right ending", True), ("wrong ending", False)):
        positions[name] = [text for story in stories for text in endings(story, right)]
    return positions


def sentences_of(stories: list[Item]) -> list[str]:
    return [text for story in stories for text in (*story.context, *story.candidates)]


def running_text(story: Item) -> str:
    # Most released sentences have no full stop, and would run together.
    return " ".join(f"{text}." if text[-1:].isalnum() else text for text in story.context)
