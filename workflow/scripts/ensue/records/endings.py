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


def as_prompt(sentences: Sequence[str]) -> str:
    """A context that a language model is to continue.

    It may end in the middle of a sentence, so it gets a last full stop only if its writer leaves them out.
    """
    if any(text[-1:].isalnum() for text in sentences[:-1]):
        return as_prose(sentences)
    return " ".join(sentences)


def right_ending(story: Item) -> str:
    return story.candidates[story.labels.index(1)]


def save_endings(path: Path, stories: Sequence[Item], endings: Sequence[str]) -> None:
    pairs = zip(stories, endings, strict=True)
    write_json_lines(path, ({"item": story.id, "ending": ending} for story, ending in pairs))


def read_endings(path: Path) -> dict[str, str]:
    return {line["item"]: line["ending"] for line in read_json_lines(path)}
