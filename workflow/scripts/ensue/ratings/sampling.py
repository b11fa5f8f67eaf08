"""Drawing a round's entries. Orders come from digests, which no release of Python will change."""

from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from pathlib import Path

from ensue.errors import EnsueError
from ensue.ratings.keys import Entry, Key
from ensue.records.digests import digest
from ensue.records.endings import GAP, right_ending, with_following
from ensue.records.files import read_json_lines
from ensue.records.items import Item, read_items
from ensue.records.predictions import read_predictions
from ensue.records.specs import CellSource, Evaluation

NO_TEXT = "(nothing)"


def draw_key(evaluation: Evaluation) -> Key:
    if evaluation["obstacle"]:
        raise EnsueError(f"The sheets of {evaluation['name']} cannot be made. {evaluation['obstacle']}")
    task, seed, size = evaluation["task"], evaluation["seed"], evaluation["size"]
    sources = {name: source for name, source in evaluation["parts"].items() if source["files"]}
    pools = [pool(task, name, source) for name, source in sources.items()]
    if task == "analysis":
        groups = [[entry for entry in pools[0] if entry.truth == right] for right in (0, 1)]
    else:
        # Every system is rated on the same stories.
        shared = set.intersection(*({entry.item for entry in entries} for entries in pools))
        groups = [[entry for entry in entries if entry.item in shared] for entries in pools]
    drawn = [entry for group in groups for entry in _first(group, size, [seed, task])]
    if not drawn:
        raise EnsueError(f"{evaluation['name']}: there is nothing to rate.")
    # An entry's id comes from its position, so the order must not give away which system wrote it.
    drawn.sort(key=lambda entry: digest([seed, entry.identity], 16))
    created = datetime.now(UTC).isoformat(timespec="microseconds")
    return Key(
        evaluation["name"], task, evaluation["data"], evaluation["instructions"], drawn, sources, created
    )


def order_for(key: Key, rater: int) -> list[int]:
    """The numbers of the key's entries, in the order in which this rater sees them."""
    round = key.round
    return sorted(range(1, len(key.entries) + 1), key=lambda number: digest([round, rater, number], 16))


def _first(entries: Iterable[Entry], size: int, seed: object) -> list[Entry]:
    return sorted(entries, key=lambda entry: digest([seed, entry.item], 16))[:size]


def pool(task: str, name: str, part: CellSource) -> list[Entry]:
    """Everything that a task could show to raters from one source."""
    entries = {"choice": _choices, "endings": _endings, "translation": _translations, "analysis": _analyses}
    return list(entries[task](name, part))


def _choices(name: str, source: CellSource) -> Iterator[Entry]:
    for story in _stories(source):
        endings = sorted(story.candidates, key=lambda text: digest([story.context, text]))
        shown = {f"ending {number}": text for number, text in enumerate(endings, 1)}
        right = endings.index(right_ending(story)) + 1
        yield Entry(name, story.id, {"story": _story_text(story), **shown}, right, len(endings))


def _endings(name: str, source: CellSource) -> Iterator[Entry]:
    stories = _stories(source)
    if file := source["files"].get("endings"):
        endings = {line["item"]: line["ending"] for line in read_json_lines(Path(file))}
    else:
        endings = {story.id: right_ending(story) for story in stories}
    for story in stories:
        if story.id in endings:
            shown = {"story": _story_text(story), "ending": endings[story.id].strip() or NO_TEXT}
            yield Entry(name, story.id, shown)


def _analyses(name: str, source: CellSource) -> Iterator[Entry]:
    right = {each.item: each.is_right for each in read_predictions(Path(source["files"]["predictions"]))}
    for story in _stories(source):
        if story.id in right:
            numbered = "\n".join(f"{number}. {text}" for number, text in enumerate(story.context, 1))
            shown = {"story": numbered, "ending": with_following(right_ending(story), story.following)}
            yield Entry(name, story.id, shown, int(right[story.id]), len(story.context))


def _translations(name: str, source: CellSource) -> Iterator[Entry]:
    seen = set()
    for story, translated in _story_pairs(source):
        originals, translations = _sentences(story), _sentences(translated)
        if len(originals) != len(translations):
            raise EnsueError(f"Story {story.id} and its translation differ in their number of sentences.")
        for number, (original, translation) in enumerate(zip(originals, translations, strict=True), 1):
            if original not in seen:
                seen.add(original)
                shown = {"original": original, "translation": translation.strip() or NO_TEXT}
                yield Entry(name, f"{story.id}/{number}", shown, most=5)


def _story_pairs(source: CellSource) -> Iterator[tuple[Item, Item]]:
    for split in source["splits"]:
        files = [source["files"][f"{side} {split}"] for side in ("original", "translation")]
        originals, translated = (read_items(Path(file)) for file in files)
        by_id = {story.id: story for story in originals}
        if source["by_place"] and len(originals) == len(translated):
            yield from zip(originals, translated, strict=True)
        elif all(story.id in by_id for story in translated):
            yield from ((by_id[story.id], story) for story in translated)
        else:
            raise EnsueError(
                f"The stories of {files[1]} cannot be matched to those of {files[0]}. "
                "Give a story and its translation the same value in a column `id`."
            )


def _stories(source: CellSource) -> list[Item]:
    """A story that occurs twice is shown once."""
    stories: dict[tuple[str, ...], Item] = {}
    for story in read_items(Path(source["files"]["stories"])):
        stories.setdefault((*story.whole_context, *sorted(story.candidates)), story)
    return list(stories.values())


def _story_text(story: Item) -> str:
    if story.following:
        return "\n".join([*story.context, GAP, *story.following])
    return "\n".join(story.context)


def _sentences(story: Item) -> list[str]:
    """Return a story's context and right ending, and its wrong ending if it has just one.

    Each file shuffles its endings, so several wrong ones could not be matched with their translations.
    """
    wrong = [text for text, label in zip(story.candidates, story.labels, strict=True) if not label]
    return [*story.whole_context, right_ending(story), *(wrong if len(wrong) == 1 else [])]
