"""Everything that a task could show to raters, from the files of one planned part."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from ensue.errors import EnsueError
from ensue.metrics.accuracy import is_right
from ensue.ratings.keys import Entry
from ensue.records.digests import digest
from ensue.records.endings import right_ending
from ensue.records.files import read_json_lines
from ensue.records.items import Item, read_items
from ensue.records.predictions import read_predictions

NO_TEXT = "(nothing)"
Part = Mapping[str, Any]


def pool(task: str, name: str, part: Part) -> list[Entry]:
    entries = {"choice": _choices, "endings": _endings, "translation": _translations, "analysis": _analyses}
    return list(entries[task](name, part))


def _choices(name: str, part: Part) -> Iterator[Entry]:
    for story in _stories(part):
        endings = sorted(story.candidates, key=lambda text: digest([story.context, text]))
        shown = {f"ending {number}": text for number, text in enumerate(endings, 1)}
        right = endings.index(right_ending(story)) + 1
        yield Entry(name, story.id, {"story": "\n".join(story.context), **shown}, right, len(endings))


def _endings(name: str, part: Part) -> Iterator[Entry]:
    stories = _stories(part)
    if file := part["files"].get("endings"):
        endings = {line["item"]: line["ending"] for line in read_json_lines(Path(file))}
    else:
        endings = {story.id: right_ending(story) for story in stories}
    for story in stories:
        if story.id in endings:
            shown = {"story": "\n".join(story.context), "ending": endings[story.id].strip() or NO_TEXT}
            yield Entry(name, story.id, shown)


def _analyses(name: str, part: Part) -> Iterator[Entry]:
    right = {each.item: is_right(each) for each in read_predictions(Path(part["files"]["predictions"]))}
    for story in _stories(part):
        if story.id in right:
            numbered = "\n".join(f"{number}. {text}" for number, text in enumerate(story.context, 1))
            shown = {"story": numbered, "ending": right_ending(story)}
            yield Entry(name, story.id, shown, int(right[story.id]), len(story.context))


def _translations(name: str, part: Part) -> Iterator[Entry]:
    seen = set()
    for story, translated in _story_pairs(part):
        originals, translations = _sentences(story), _sentences(translated)
        if len(originals) != len(translations):
            raise EnsueError(f"Story {story.id} and its translation differ in their number of sentences.")
        for number, (original, translation) in enumerate(zip(originals, translations, strict=True), 1):
            if original not in seen:
                seen.add(original)
                shown = {"original": original, "translation": translation.strip() or NO_TEXT}
                yield Entry(name, f"{story.id}/{number}", shown, most=5)


def _story_pairs(part: Part) -> Iterator[tuple[Item, Item]]:
    for split in part["splits"]:
        files = [part["files"][f"{side} {split}"] for side in ("original", "translation")]
        originals, translated = (read_items(Path(file)) for file in files)
        by_id = {story.id: story for story in originals}
        if part["by_place"] and len(originals) == len(translated):
            yield from zip(originals, translated, strict=True)
        elif all(story.id in by_id for story in translated):
            yield from ((by_id[story.id], story) for story in translated)
        else:
            raise EnsueError(
                f"The stories of {files[1]} cannot be matched to those of {files[0]}. "
                "Give a story and its translation the same value in a column `id`."
            )


def _stories(part: Part) -> list[Item]:
    """A story that occurs twice is shown once."""
    stories: dict[tuple[str, ...], Item] = {}
    for story in read_items(Path(part["files"]["stories"])):
        stories.setdefault((*story.context, *sorted(story.candidates)), story)
    return list(stories.values())


def _sentences(story: Item) -> list[str]:
    """Each file shuffles its endings, so only a label tells which belong together, and only of two."""
    wrong = [text for text, label in zip(story.candidates, story.labels, strict=True) if not label]
    return [*story.context, right_ending(story), *(wrong if len(wrong) == 1 else [])]
