"""What the line breaks of a text mean, and the document that follows from that."""

from itertools import groupby, islice, pairwise
from statistics import median

import regex

from ensue.corpora.drops import drop, remove
from ensue.corpora.formats.books import is_chapter_heading, without_notices
from ensue.corpora.formats.markdown import is_markdown, markdown_paragraphs
from ensue.corpora.languages.data import LanguageData
from ensue.corpora.plain_text import SENTENCE_END, is_finished, plain_lines, unwrap
from ensue.corpora.reading import Reading
from ensue.corpora.segmentation.sentence_ends import continues
from ensue.corpora.speech.markers import has_sound_marker
from ensue.corpora.speech.position import BREAK
from ensue.corpora.speech.talk import talk_from_captions
from ensue.corpora.usable import has_sentences, usable_sentences
from ensue.corpora.words import UNSPACED
from ensue.errors import EnsueError
from ensue.records.documents import Document

LAYOUTS = ("auto", "talk", "paragraphs", "lines", "markdown")

_INNER_END = regex.compile(rf"(?<=\w{{4}}){SENTENCE_END} \P{{Ll}}|。.")
_HEADING_OR_ITEM = regex.compile(r"#{1,6} |[*•▪◦] |[-=*_]{3,}$")
_FRAGMENT = "heading or fragment"
_UNFINISHED = "unfinished sentence"
_BROKEN_OFF = regex.compile(r"(?r)[,;:—-]|\b\p{Ll}+")
_GOES_ON = regex.compile(r"""["'‘“«(]?(?!\p{Georgian})\p{Ll}+\b""")
_SPOKEN_LINE = regex.compile(r"[「『].*[」』]")
_MAY_OPEN = regex.compile(r"[\p{Lu}\p{Lo}「]")
_WORD_END = regex.compile(r"[\p{L}\p{M}\p{N}]")
_FIRST_WORD = regex.compile(rf"[{UNSPACED}]|\S+")
_WIDEST_WRAP = 130
_FEWEST_CAPTION_BREAKS = 8
_FEWEST_WHOLE_LINES = 4


def chosen_layout(reading: Reading) -> str:
    layout: str = reading.options.get("layout", "auto")
    if layout not in LAYOUTS:
        raise EnsueError(f"Unknown layout '{layout}'. Choose one of {', '.join(LAYOUTS)}.")
    return layout


def document_from_text(id: str, title: str, text: str, reading: Reading, usual: str = "auto") -> Document:
    """`usual` is the layout that the file's name suggests."""
    data, drops = reading.segmenter.data, reading.drops
    text = without_notices(text, drops)
    lines = plain_lines(text)
    layout = next((each for each in (chosen_layout(reading), usual) if each != "auto"), "")
    layout = layout or _likely_layout(text, lines, data)
    if layout == "talk":
        return talk_from_captions(id, title, text.splitlines(), reading)
    if layout == "markdown":
        lines = markdown_paragraphs(text, drops)
    if not has_sentences("\n".join(lines), drops, data.full_stops):
        return Document(id, title, (), ())
    paragraphs = _split_paragraphs(lines, layout, reading)
    return Document.from_paragraphs(
        id, title, [_whole(*pair, reading) for pair in pairwise([[], *paragraphs])]
    )


def running_text(text: str, reading: Reading, usual: str = "auto") -> list[str]:
    """The sentences of a text that is judged as a whole, and not cut up for a dataset.

    Headings and markup go, but unfinished, overlong and unpunctuated sentences stay.
    """
    text = without_notices(text, reading.drops)
    lines = plain_lines(text)
    if not any(lines):
        return []
    layout = _likely_layout(text, lines, reading.segmenter.data) if usual == "auto" else usual
    if layout == "markdown":
        lines = markdown_paragraphs(text, reading.drops)
    paragraphs = _split_paragraphs(lines, "paragraphs" if layout == "talk" else layout, reading)
    # Without full stops, a heading cannot be told from a sentence.
    has_full_stops = any(is_finished(sentence) for paragraph in paragraphs for sentence in paragraph)
    sentences = []
    for number, paragraph in enumerate(paragraphs, 1):
        # The last paragraph heads nothing. If it is a fragment, the text has broken off.
        if has_full_stops and number < len(paragraphs) and _is_fragment(paragraph, reading):
            remove(reading.drops, _FRAGMENT, paragraph[0])
        else:
            sentences += paragraph
    return sentences


def _split_paragraphs(lines: list[str], layout: str, reading: Reading) -> list[list[str]]:
    data = reading.segmenter.data
    prose = []
    for paragraph in _blocks(lines, data) if layout == "paragraphs" else filter(None, lines):
        if _HEADING_OR_ITEM.match(paragraph) or is_chapter_heading(paragraph, data.vocabulary):
            remove(reading.drops, _FRAGMENT, paragraph)
        else:
            prose.append(paragraph.split(BREAK))
    split = iter(reading.segmenter.split([part for parts in prose for part in parts]))
    return [[sentence for part in islice(split, len(parts)) for sentence in part] for parts in prose]


def _is_fragment(sentences: list[str], reading: Reading) -> bool:
    """Whether a paragraph is only a few words without a full stop, as a heading is."""
    data = reading.segmenter.data
    if len(sentences) != 1 or is_finished(sentences[0]) or not data.full_stops:
        return False
    return len(sentences[0]) < data.sentence_length / 2


def _likely_layout(text: str, lines: list[str], data: LanguageData) -> str:
    layout = guess_layout(lines)
    if layout != "talk" and is_markdown(text):
        return "markdown"
    if layout == "talk" or data.full_stops:
        return layout
    is_long = median([len(line) for line in lines if line] or [0]) > 2 * data.sentence_length
    return "lines" if is_long else "paragraphs"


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


def _blocks(lines: list[str], data: LanguageData) -> list[str]:
    """Join the lines between blank ones, with BREAK where a line's end is a sentence's.

    A heading stands apart even with no blank line under it.
    """
    width = min(max(map(len, lines)), _WIDEST_WRAP)
    inner = [line for line, following in pairwise(lines) if line and following]
    is_wrapped = len(inner) < _FEWEST_WHOLE_LINES or sum(map(is_finished, inner)) < 0.8 * len(inner)
    spaced = []
    for previous, line, following in zip(["", *lines], lines, [*lines[1:], ""], strict=False):
        may_open = bool(_MAY_OPEN.match(following)) and not continues(following, 0, data)
        stands_free = not previous or is_finished(previous) or is_chapter_heading(previous, data.vocabulary)
        is_short = stands_free and may_open and data.full_stops and _had_room(line, following, width)
        is_title = is_short and (_WORD_END.match(line[-1:]) or is_chapter_heading(line, data.vocabulary))
        is_rule = line[:1] in "#-=_" and bool(_HEADING_OR_ITEM.match(line))
        is_whole = (
            not data.full_stops or _SPOKEN_LINE.fullmatch(line) or (is_finished(line) and not is_wrapped)
        )
        if is_title or is_rule:
            spaced += ["", line, ""]
        else:
            spaced.append(line + BREAK if line and is_whole and (may_open or not data.full_stops) else line)
    blocks = ("\n".join(block) for filled, block in groupby(spaced, key=bool) if filled)
    return [BREAK.join(filter(None, map(unwrap, block.split(BREAK)))) for block in blocks]


def _had_room(line: str, following: str, width: int) -> bool:
    word = _FIRST_WORD.match(following)
    return len(line) + 1 + len(word[0] if word else "") < 0.8 * width


def _whole(previous: list[str], sentences: list[str], reading: Reading) -> list[str | None]:
    """A sentence that runs on over a paragraph's end, as into verse, is lost on both sides."""
    if previous and sentences and _BROKEN_OFF.match(previous[-1]) and _GOES_ON.match(sentences[0]):
        drop(reading.drops, _UNFINISHED, sentences[0], 0)
        return _finished(sentences[1:], reading)
    return _finished(sentences, reading)


def _finished(sentences: list[str], reading: Reading) -> list[str | None]:
    if not sentences or is_finished(sentences[-1]) or not reading.segmenter.data.full_stops:
        return usable_sentences(sentences, reading.drops)
    if _is_fragment(sentences, reading):
        remove(reading.drops, _FRAGMENT, sentences[0])
    else:
        drop(reading.drops, _UNFINISHED, sentences[-1], 1)
    # A heading is no sentence, so it does not count towards distances.
    return [*usable_sentences(sentences[:-1], reading.drops), None] if len(sentences) > 1 else []
