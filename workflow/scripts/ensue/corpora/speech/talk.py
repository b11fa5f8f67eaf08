"""A talk's lines to its document. A talk has no paragraphs: only lost words break a run."""

from collections.abc import Iterable

import regex

from ensue.corpora.plain_text import LOST, SENTENCE_END, plain_lines, unwrap
from ensue.corpora.reading import Reading
from ensue.corpora.speech.credits import remove_credits
from ensue.corpora.speech.markers import remove_markers
from ensue.corpora.speech.position import BREAK
from ensue.corpora.speech.songs import rejoin_closing_notes, remove_songs
from ensue.corpora.speech.speakers import remove_speakers
from ensue.corpora.usable import has_sentences, usable_sentences
from ensue.records.documents import Document

# A corpus's own splitter also cuts after "Dr." and "J.", so those cuts are left to ours.
_SEGMENT_END = regex.compile(
    rf"\n(?<={SENTENCE_END}\s*)(?<!\b\p{{Lu}}\p{{Ll}}{{0,3}}\.\s*)(?=\s*[\"“«¿¡]* ?[\p{{Lu}}\p{{Lo}}\d])"
    rf"|\n(?={LOST}(?:\n|\Z))|\n(?<=(?:\A|\n){LOST}\n)"
)
# What "so — (Laughter) — we left" becomes once its marker is gone.
_DOUBLED_PAUSE = regex.compile(r"(--|[—–]|\.\.\.|…)(?: \1)+")
_CONTINUATION = regex.compile(r"(?:--|[—–]|\.\.\.|…)? ?\p{Ll}+\b")


def talk_from_captions(id: str, title: str, captions: Iterable[str], reading: Reading) -> Document:
    """Captions break anywhere, so the splitter alone finds the sentences."""
    text = _speech(_without_credits(captions, reading), reading)
    return _document(id, title, text, reading)


def talk_from_segments(id: str, title: str, segments: Iterable[str], reading: Reading) -> Document:
    """A corpus's segments are mostly whole sentences, so their ends are trusted."""
    lines = (" ".join(segment.splitlines()) for segment in segments)
    text = _speech(rejoin_closing_notes(_without_credits(lines, reading)), reading)
    return _document(id, title, _SEGMENT_END.sub(BREAK, text), reading)


def _without_credits(lines: Iterable[str], reading: Reading) -> str:
    return "\n".join(remove_credits(list(filter(None, plain_lines("\n".join(lines)))), reading.drops))


def _speech(text: str, reading: Reading) -> str:
    for remove in (remove_markers, remove_songs, remove_speakers):
        text = regex.sub(r"(?m)^ +| +$", "", remove(text, reading.drops))
    return text


def _document(id: str, title: str, text: str, reading: Reading) -> Document:
    turns = (
        [_DOUBLED_PAUSE.sub(r"\1", unwrap(turn)) for turn in text.split(BREAK)]
        if has_sentences(text, reading.drops)
        else []
    )
    sentences = [sentence for turn in reading.segmenter.split(turns) for sentence in _rejoined(turn)]
    return Document.from_paragraphs(id, title, [usable_sentences(sentences, reading.drops)])


def _rejoined(sentences: list[str]) -> list[str]:
    """Captioners often type a full stop for a comma. The lower case after it gives that away."""
    goes_on = [bool(_CONTINUATION.match(sentence)) for sentence in sentences]
    if sum(goes_on) > len(sentences) / 2:  # This transcript does not use capitals.
        return sentences
    joined: list[str] = []
    for sentence, continues in zip(sentences, goes_on, strict=True):
        if continues and joined:
            joined[-1] += f" {sentence}"
        else:
            joined.append(sentence)
    return joined
