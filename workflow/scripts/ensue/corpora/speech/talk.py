"""A talk's lines to its document. A talk has no paragraphs: only lost words break a run."""

from collections.abc import Iterable
from itertools import groupby

import regex

from ensue.corpora.drops import account_of
from ensue.corpora.plain_text import LOST, SENTENCE_END, plain_lines, unwrap
from ensue.corpora.reading import Reading
from ensue.corpora.speech.credits import remove_credits
from ensue.corpora.speech.cue_ends import unmarked_ends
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
_CONTINUATION = regex.compile(r"(?:--|[—–]|\.\.\.|…)? ?(?!\p{Georgian})\p{Ll}+\b")
_MARGIN = regex.compile(r"(?m)^ +| +$")


def talk_from_captions(id: str, title: str, captions: Iterable[str], reading: Reading) -> Document:
    """Captions break anywhere, so the splitter alone finds the sentences, unless it has no marks to go by."""
    text = _joined(captions, reading)
    return _document(id, title, _speech(text, reading), reading, BREAK not in text)


def talk_from_segments(id: str, title: str, segments: Iterable[str], reading: Reading) -> Document:
    """A corpus's segments are mostly whole sentences, so their ends are trusted."""
    text = _joined((" ".join(segment.splitlines()) for segment in segments), reading)
    speech = _speech(rejoin_closing_notes(text), reading)
    return _document(id, title, _SEGMENT_END.sub(BREAK, speech), reading, BREAK not in text)


def _joined(captions: Iterable[str], reading: Reading) -> str:
    """Return the lines without credits, and with a line of BREAK at each unmarked end of a sentence."""
    lines = remove_credits(plain_lines("\n\n".join(captions)), reading.drops, reading.segmenter.data)
    cues = ["\n".join(cue) for filled, cue in groupby(lines, key=bool) if filled]
    ends = unmarked_ends(cues, reading.segmenter.data)
    if ends:
        account_of(reading.drops).cut_at_cues += 1
    return "\n".join(f"{cue}\n{BREAK}" if at in ends else cue for at, cue in enumerate(cues))


def _speech(text: str, reading: Reading) -> str:
    drops, data = reading.drops, reading.segmenter.data
    text = _MARGIN.sub("", remove_markers(text, drops, data))
    text = _MARGIN.sub("", remove_songs(text, drops))
    return _MARGIN.sub("", remove_speakers(text, drops, data))


def _document(id: str, title: str, text: str, reading: Reading, needs_punctuation: bool) -> Document:
    turns = (
        [_DOUBLED_PAUSE.sub(r"\1", unwrap(turn)) for turn in text.split(BREAK)]
        if has_sentences(text, reading.drops, needs_punctuation and reading.segmenter.data.full_stops)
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
