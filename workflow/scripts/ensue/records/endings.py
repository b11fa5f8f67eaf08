"""The endings that a system wrote, one line per story."""

from collections.abc import Sequence
from pathlib import Path

from ensue.errors import EnsueError
from ensue.records.files import read_json_lines, write_json_lines
from ensue.records.items import Item, read_items
from ensue.tasks import RANKED

# Shows a reader where the candidate goes, if text follows it.
GAP = "_____"


def premise(story: Item) -> str:
    return as_prose(story.context)


def as_prose(sentences: Sequence[str]) -> str:
    """Most released Indonesian sentences have no full stop, and would run together."""
    return " ".join(f"{text}." if text[-1:].isalnum() else text for text in sentences)


def as_prompt(sentences: Sequence[str], is_open: bool = False) -> str:
    """A context that a language model is to continue.

    It gets a last full stop only if its writer leaves them out, and never if it `is_open`, which is to say
    that it ends in the middle of a sentence.
    """
    if not any(text[-1:].isalnum() for text in sentences[:-1]):
        return " ".join(sentences)
    if is_open:
        return f"{as_prose(sentences[:-1])} {sentences[-1]}"
    return as_prose(sentences)


def prompt_of(item: Item) -> str:
    return as_prompt(item.context, ends_mid_sentence(item))


def with_following(candidate: str, following: Sequence[str]) -> str:
    """A candidate that fills a gap, and the text after the gap."""
    if not following:
        return candidate
    rest = " ".join(following)
    space = "" if rest[0] in ",.;:!?" else " "
    return f"{candidate}{space}{rest}"


def ends_mid_sentence(item: Item) -> bool:
    """Whether a story's endings finish its last sentence. All of them decide, so that they get one prompt."""
    if item.task != RANKED or not item.context or not item.context[-1][-1:].isalnum():
        return False
    if item.context[0][:1].isupper():
        return any(ending[:1].islower() for ending in item.candidates)
    # Capitals show nothing here. But a writer who closes every ending has left the context open on purpose.
    return not any(ending[-1:].isalnum() for ending in item.candidates)


def right_ending(story: Item) -> str:
    return story.candidates[story.labels.index(1)]


def read_open_ended(*paths: Path) -> list[Item]:
    """Read stories whose endings are to be written."""
    stories = read_items(*paths)
    if any(story.following for story in stories):
        raise EnsueError(
            f"{paths[0]}: text follows the candidates (`columns.following`), so they are no endings to write."
        )
    return stories


def save_endings(path: Path, stories: Sequence[Item], endings: Sequence[str]) -> None:
    pairs = zip(stories, endings, strict=True)
    write_json_lines(path, ({"item": story.id, "ending": ending} for story, ending in pairs))


def read_endings(path: Path) -> dict[str, str]:
    return {line["item"]: line["ending"] for line in read_json_lines(path)}
