"""Each story's premise with each system's ending, as whole texts for a judge to score."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from ensue.corpora.text_sentences import text_of_sentences
from ensue.corpora.words import words
from ensue.metrics.endings.baselines import RIGHT, baseline_endings
from ensue.records.endings import ends_mid_sentence, read_endings, read_open_ended
from ensue.records.items import Item, write_items

WRONG = "wrong ending"
# The last of these shows whether a judge rewards repetition.
CONTROLS = (RIGHT, WRONG, "last sentence")


def write_continued(stories_file: Path, endings_files: Mapping[str, str], output: Path) -> None:
    """An ending without a word makes no text, since the premise alone would be judged in its place."""
    stories = read_open_ended(stories_file)
    baselines = baseline_endings(stories)
    endings = {name: baselines[name] for name in CONTROLS}
    for system, file in endings_files.items():
        written = read_endings(Path(file))
        endings[system] = [written[story.id] for story in stories]
    texts = (
        text_of_sentences(text_id(story, system), _sentences(story, own[at]), story.document, story.language)
        for at, story in enumerate(stories)
        for system, own in endings.items()
        if words(own[at])
    )
    write_items(output, texts)


def text_id(story: Item, system: str) -> str:
    return f"{story.id}/{system}"


def _sentences(story: Item, ending: str) -> Sequence[str]:
    """An ending counts as one sentence, so that it weighs the same in every system's text."""
    if ends_mid_sentence(story):
        return [*story.context[:-1], f"{story.context[-1]} {ending.strip()}"]
    return [*story.context, ending.strip()]
