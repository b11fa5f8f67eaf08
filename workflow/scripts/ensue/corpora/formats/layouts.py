"""What the line breaks of a text mean, and the document that follows from that."""

from itertools import groupby, pairwise

import regex

from ensue.corpora.plain_text import SENTENCE_END, is_finished, plain_lines, unwrap
from ensue.corpora.reading import Reading
from ensue.corpora.speech.markers import has_sound_marker
from ensue.corpora.speech.talk import talk_from_captions
from ensue.corpora.usable import has_sentences, usable_sentences
from ensue.errors import EnsueError
from ensue.records.documents import Document

LAYOUTS = ("auto", "talk", "paragraphs", "lines")

_INNER_END = regex.compile(rf"(?<=\w{{4}}){SENTENCE_END} \P{{Ll}}|。.")
_HEADING_OR_ITEM = regex.compile(r"#{1,6} |[*•▪◦] |[-=*_]{3,}$")
_WIDEST_WRAP = 130
_FEWEST_CAPTION_BREAKS = 8


def chosen_layout(reading: Reading) -> str:
    layout: str = reading.options.get("layout", "auto")
    if layout not in LAYOUTS:
        raise EnsueError(f"Unknown layout '{layout}'. Choose one of {', '.join(LAYOUTS)}.")
    return layout


def document_from_text(id: str, title: str, text: str, reading: Reading) -> Document:
    lines = plain_lines(text)
    layout = chosen_layout(reading)
    if layout == "auto":
        layout = guess_layout(lines)
    if layout == "talk":
        return talk_from_captions(id, title, text.splitlines(), reading)
    if not has_sentences("\n".join(lines), reading.drops):
        return Document(id, title, (), ())
    paragraphs = list(filter(None, lines)) if layout == "lines" else _blocks(lines)
    prose = [paragraph for paragraph in paragraphs if not _HEADING_OR_ITEM.match(paragraph)]
    if len(prose) < len(paragraphs):
        reading.drops["heading or fragment"] += len(paragraphs) - len(prose)
    split = reading.segmenter.split(prose)
    return Document.from_paragraphs(id, title, [_finished(sentences, reading) for sentences in split])


def guess_layout(lines: list[str]) -> str:
    if has_sound_marker("\n".join(lines)):
        return "talk"
    neighbours = [(line, following) for line, following in pairwise(lines) if line and following]
    broken = [(line, following) for line, following in neighbours if following[0].islower()]
    if len(broken) > len(neighbours) / 4:
        # A program wraps a line only when it is full. A captioner breaks it at a pause.
        width = sorted(map(len, filter(None, lines)))[-1 - len(broken) // 20]
        early = sum(_had_room(line, following, width) for line, following in broken)
        is_ragged = early >= max(_FEWEST_CAPTION_BREAKS, len(broken) / 3)
        return "talk" if is_ragged and width <= _WIDEST_WRAP else "paragraphs"
    whole = sum(is_finished(line) for line, _ in neighbours)
    several_sentences = sum(is_finished(line) and bool(_INNER_END.search(line)) for line, _ in neighbours)
    return "lines" if whole > len(neighbours) / 3 and several_sentences > whole / 2 else "paragraphs"


def _blocks(lines: list[str]) -> list[str]:
    """Join the lines between blank ones. A heading stands apart even with no blank line under it."""
    width = min(max(map(len, lines)), _WIDEST_WRAP)
    spaced = []
    for previous, line, following in zip(["", *lines], lines, [*lines[1:], ""], strict=False):
        stands_free = (not previous or is_finished(previous)) and following[:1].isupper()
        is_title = stands_free and line[-1:].isalnum() and _had_room(line, following, width)
        is_rule = line[:1] in "#-=_" and bool(_HEADING_OR_ITEM.match(line))
        spaced += ["", line, ""] if is_title or is_rule else [line]
    return [unwrap("\n".join(block)) for filled, block in groupby(spaced, key=bool) if filled]


def _had_room(line: str, following: str, width: int) -> bool:
    return len(line) + 1 + len(following.split()[0]) < 0.8 * width


def _finished(sentences: list[str], reading: Reading) -> list[str | None]:
    if not sentences or is_finished(sentences[-1]):
        return usable_sentences(sentences, reading.drops)
    reading.drops["heading or fragment"] += 1
    # A heading is no sentence, so it does not count towards distances.
    return [*usable_sentences(sentences[:-1], reading.drops), None] if len(sentences) > 1 else []
