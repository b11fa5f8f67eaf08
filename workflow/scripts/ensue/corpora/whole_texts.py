"""The texts whose coherence a user asks for: files, folders of them, or strings."""

import logging
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from ensue.corpora.decoding import decode
from ensue.corpora.drops import account_of
from ensue.corpora.formats.layouts import running_text
from ensue.corpora.input_files import InputFile, input_files
from ensue.corpora.reading import Reading
from ensue.corpora.segmentation import Segmenter
from ensue.corpora.text_sentences import split_text
from ensue.errors import EnsueError

logger = logging.getLogger(__name__)

_MARKDOWN = (".md", ".markdown")
# Their markup or their other columns would be judged as sentences.
_TABLES = (".csv", ".tsv", ".json", ".jsonl", ".xlsx", ".parquet")
_MARKED_UP = (
    ".srt",
    ".vtt",
    ".conllu",
    ".xml",
    ".html",
    ".htm",
    ".rtf",
    ".tex",
    ".pdf",
    ".doc",
    ".docx",
    ".odt",
)


class WholeText(NamedTuple):
    """`name` is what a message calls the text."""

    id: object
    name: str
    sentences: list[str]


def texts_in(source: str | Path, segmenter: Segmenter, stated_language: str) -> Iterator[WholeText]:
    """Each file is one text, and its path is its id. Only a language that was stated names a code page."""
    reading = Reading(segmenter)
    for file in input_files(source, r".*\.(txt|text|md|markdown)", ".txt or .md files", reading):
        yield _saved_text(file, segmenter, stated_language)
    if others := reading.drops["file of another format"]:
        logger.warning("%s: only .txt and .md files are read. Other files: %d.", source, others)


def given_text(id: object, name: str, text: str, language: str) -> WholeText:
    """All of a string is scored, exactly as it would be in a table of rated texts."""
    if not any(map(str.isalnum, text)):
        raise EnsueError(f"{name} has no words, so its coherence cannot be measured.")
    return WholeText(id, name, list(split_text(text.removeprefix("\ufeff"), language)))


def _saved_text(file: InputFile, segmenter: Segmenter, stated_language: str) -> WholeText:
    reading = Reading(segmenter)
    text = "\n".join(_content(file, stated_language).removeprefix("\ufeff").splitlines())
    sentences = running_text(text, reading, "markdown" if file.name.suffix.lower() in _MARKDOWN else "auto")
    if not any(map(str.isalnum, "".join(sentences))):
        # If the file is nothing but a heading or a list, that is what the user wants judged.
        return given_text(file.place, file.place, text, segmenter.language)
    for reason, loss in account_of(reading.drops).losses.items():
        examples = ", ".join(f"'{example}'" for example in loss.examples)
        logger.warning("%s: only running text is scored. Left out (%s): %s", file.place, reason, examples)
    return WholeText(file.place, file.place, sentences)


def _content(file: InputFile, language: str) -> str:
    suffix = file.name.suffix.lower()
    if suffix in _TABLES:
        raise EnsueError(
            f"{file.place} is a table, not one text. Give its column of texts to `ensue.coherence` in "
            "Python, or use `ensue eval` if they have ratings."
        )
    not_plain = EnsueError(f"{file.place} is not plain text. Save it as a .txt or .md file in UTF-8.")
    if suffix in _MARKED_UP:
        raise not_plain
    text = decode(file.read(), file.place, language)
    if "\0" in text:
        raise not_plain
    return text
