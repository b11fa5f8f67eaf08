"""WebVTT and SubRip files, one talk each."""

import re
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path, PurePosixPath

from ensue.corpora.distinct import distinct
from ensue.corpora.formats.saved_text import one_document_each
from ensue.corpora.input_files import InputFile, input_files
from ensue.corpora.languages import same_language, track_language
from ensue.corpora.plain_text import plain_lines
from ensue.corpora.reading import Reading
from ensue.corpora.speech.scripts import in_own_script, in_reading_order
from ensue.corpora.speech.talk import talk_from_captions
from ensue.errors import EnsueError
from ensue.records.documents import Document

_TIME = r"(?:\d+:){1,2}\d+(?:[.,:]\d+)?"
TIMING = re.compile(rf"^[^\S\n]*{_TIME}[^\S\n]*(?:--?|[–—])>[^\S\n]*{_TIME}.*$", re.MULTILINE)
_HALF_A_TIMING = re.compile(r"\n\s*\n(?:\d+\n)?\d+:\d[\d:., >-]*\s*\Z")
_WEBVTT_BLOCK = re.compile(r"(?<=\n\n)(?:NOTE|STYLE|REGION)(?=\s).*(?:\n.+)*")
_WEBVTT_CUE_NAME = re.compile(r"\n[^\S\n]*\n.+\n\Z")
_CUE_NUMBER = re.compile(r"^[^\S\n]*\d+\s*\Z", re.MULTILINE)
_WORD_TIME = re.compile(rf"<{_TIME}>")
_DECLARED_LANGUAGE = re.compile(r"^Language: *(\S+)", re.MULTILINE | re.IGNORECASE)


def read(source: str | Path, reading: Reading) -> Iterator[Document]:
    files = input_files(source, r".*\.(vtt|srt)", ".vtt or .srt files", reading)
    return distinct(one_document_each(files, _talk, reading), source, reading)


def _talk(file: InputFile, text: str, reading: Reading) -> Document | None:
    header, *bodies = TIMING.split(text)
    if not bodies:
        raise EnsueError(f"{file.place} has no cues: no line like '00:00:01,000 --> 00:00:04,000'.")
    if _HALF_A_TIMING.search(bodies[-1]):
        raise EnsueError(f"{file.place} is cut short: it ends in the middle of a cue's times.")
    declared = _DECLARED_LANGUAGE.search(header)
    language = declared[1] if declared else track_language(file.name.name)
    if language and not same_language(language, reading.language):
        reading.drops[f"track in another language ({language})"] += 1
        return None
    cues = [list(filter(None, plain_lines(body))) for body in _cue_texts(header, bodies)]
    cues = list(filter(None, cues))
    if _WORD_TIME.search(text) or _mostly_repeated(cues):
        # A program cut these wherever the screen was full, so their ends say nothing.
        cues = [[line for last, cue in pairwise([[], *cues]) for line in cue[_overlap(last, cue) :]]]
    cues = in_reading_order(in_own_script(cues, reading.segmenter.data.script, reading.drops))
    return talk_from_captions(file.id, PurePosixPath(file.id).name, map("\n".join, cues), reading)


def _cue_texts(header: str, bodies: list[str]) -> list[str]:
    """What lies between two timing lines ends with the next cue's name or number."""
    if header.lstrip().startswith("WEBVTT"):
        return [_WEBVTT_BLOCK.sub("", body) for body in _without(_WEBVTT_CUE_NAME, bodies)]
    return _without(_CUE_NUMBER, bodies) if _CUE_NUMBER.search(header) else bodies


def _without(ending: re.Pattern[str], bodies: list[str]) -> list[str]:
    return [ending.sub("", body) for body in bodies[:-1]] + bodies[-1:]


def _mostly_repeated(cues: list[list[str]]) -> bool:
    """Rolling captions show each line again above the next. A speaker repeats a line only now and then."""
    scrolled = sum(0 < _overlap(previous, cue) < len(cue) for previous, cue in pairwise(cues))
    return scrolled >= max(2, len(cues) / 4)


def _overlap(previous: list[str], cue: list[str]) -> int:
    sizes = range(min(len(previous), len(cue)), 0, -1)
    return next((size for size in sizes if previous[-size:] == cue[:size]), 0)
