"""IWSLT's TED talks: the XML of its dev and test sets, and the tagged lines of its training sets."""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from ensue.corpora.distinct import distinct
from ensue.corpora.formats.originals import is_wanted
from ensue.corpora.formats.xml_elements import xml_elements
from ensue.corpora.input_files import InputFile, input_files
from ensue.corpora.limits import text_lines
from ensue.corpora.reading import Reading
from ensue.corpora.speech.talk import talk_from_segments
from ensue.errors import EnsueError
from ensue.records.documents import Document

_PAIR_AND_SIDE = re.compile(r"\.(?P<source>[a-z]{2,3})-[a-z]{2,3}\.(?P<side>[a-z]{2,3})(?:\.xml)?$")
_TAG_LINE = re.compile(
    r"</?(doc|url|keywords|speaker|talkid|title|description|reviewer|translator)\b[^>]*>([^<]*)"
)


@dataclass
class _Talk:
    id: str = ""
    title: str = ""
    segments: list[str] = field(default_factory=list)


def read(source: str | Path, reading: Reading) -> Iterator[Document]:
    return distinct(_documents(source, reading), source, reading)


def _documents(source: str | Path, reading: Reading) -> Iterator[Document]:
    seen = set()
    for file in input_files(source, r".*\.xml|train\.tags\..*", "IWSLT .xml or train.tags files", reading):
        if not is_wanted(*_written_and_spoken(file.name.name, reading.language), reading):
            continue
        talks = tagged_talks(file) if file.name.name.startswith("train.tags.") else _xml_talks(file)
        number = 0
        for number, talk in enumerate(talks, start=1):
            id = talk.id or f"{file.id}:{number}"
            # Each language pair holds the same talk, cut a little differently.
            if id in seen:
                reading.drops["copy of an earlier document"] += 1
                continue
            seen.add(id)
            yield talk_from_segments(id, talk.title or id, talk.segments, reading)
        if not number:
            raise EnsueError(f"{file.place} holds no IWSLT talks: no <doc> with <seg> elements.")


def _written_and_spoken(name: str, default: str) -> tuple[str, str]:
    """TED talks are given in English, whatever `srclang` says. TEDx sets are given in the pair's source."""
    pair = _PAIR_AND_SIDE.search(name)
    if not pair:
        return default, "en"
    return pair["side"], pair["source"] if ".tedx." in name.lower() else "en"


def _xml_talks(file: InputFile) -> Iterator[_Talk]:
    for doc in xml_elements(file, "doc"):
        if segments := ["".join(segment.itertext()) for segment in doc.iter("seg")]:
            id = doc.findtext("talkid", "").strip() or doc.get("docid", "")
            yield _Talk(id, doc.findtext("title", "").strip(), segments)


def tagged_talks(file: InputFile) -> Iterator[_Talk]:
    """Training files only look like XML: they have no root, and their text is not escaped."""
    talk = _Talk()
    with file.open() as stream:
        for line in map(str.strip, text_lines(stream, file.place)):
            tag = _TAG_LINE.match(line)
            if tag and talk.segments:
                yield talk
                talk = _Talk()
            if tag and tag[1] == "talkid":
                talk.id = tag[2].strip()
            elif tag and tag[1] == "title":
                talk.title = html.unescape(tag[2]).strip()
            elif line and not tag:
                talk.segments.append(line)
    if talk.segments:
        yield talk
