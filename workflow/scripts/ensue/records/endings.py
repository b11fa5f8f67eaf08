"""The endings that a system wrote, one line per story."""

from collections.abc import Sequence
from pathlib import Path

from ensue.records.files import read_json_lines, write_json_lines
from ensue.records.items import Item


def premise(story: Item) -> str:
    return as_prose(story.context)


def as_prose(sentences: Sequence[str]) -> str:
    """Most released Indonesian sentences have no full stop, and would run together."""
    return " ".join(f"{text}." if text[-1:].isalnum() else text for text in sentences)


def right_ending(story: Item) -> str:
    return story.candidates[story.labels.index(1)]


def save_endings(path: Path, stories: Sequence[Item], endings: Sequence[str]) -> None:
    pairs = zip(stories, endings, strict=True)
    write_json_lines(path, ({"item": story.id, "ending": ending} for story, ending in pairs))


def read_endings(path: Path) -> dict[str, str]:
    return {line["item"]: line["ending"] for line in read_json_lines(path)}
