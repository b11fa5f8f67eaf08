"""The text of subtitles and TED corpora, in every language that they hold."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby, zip_longest

from ensue.corpora.formats.iwslt import tagged_talks
from ensue.corpora.formats.mtedx import TEXT_FILE, segments_by_talk
from ensue.corpora.formats.subtitles import TIMING
from ensue.corpora.input_files import InputFile
from ensue.corpora.limits import text_lines
from ensue.corpora.plain_text import plain_lines
from ensue.corpora.raw_text.pieces import RawReading, Text, one_document, text_pieces

# A cue's times, and the number or name above them.
_CUE_HEAD = re.compile(rf"(?:^ *\d+ *\n|(?<=\n\n).+\n)?{TIMING.pattern}", re.MULTILINE)


def subtitles(file: InputFile, reading: RawReading) -> Iterator[Text]:
    return one_document(file.id, map(_spoken, text_pieces(file, reading)))


def _spoken(text: str) -> str:
    """Rolling captions show a line several times in a row."""
    lines = filter(None, plain_lines(_CUE_HEAD.sub("", re.sub(r"\r+\n?", "\n", text))))
    return "\n".join(line for line, _ in groupby(lines))


def iwslt_lines(file: InputFile, reading: RawReading) -> Iterator[Text]:
    for number, talk in enumerate(tagged_talks(file), 1):
        yield Text(talk.id or f"{file.id}:{number}", "\n".join([talk.title, *talk.segments]))


def ted_table(file: InputFile, reading: RawReading) -> Iterator[Text]:
    """It has a column for each language, so a talk is read column by column."""
    with file.open() as stream:
        rows = (line.split("\t") for line in text_lines(stream, file.place, errors="replace"))
        header = [name.strip().lower() for name in next(rows, [])]
        id_column = next((at for at, name in enumerate(header) if name.startswith("talk")), 0)
        for id, talk in groupby(rows, key=lambda row: "".join(row[id_column : id_column + 1]).strip()):
            columns = zip_longest(*talk, fillvalue="")
            yield Text(id, "\n".join(cell for column in columns for cell in column))


def is_mtedx(file: InputFile) -> bool:
    return bool(TEXT_FILE.search(str(file.name)))


class Transcripts:
    """mTEDx names the talk of each line in another file, which an archive may list before or after it.

    So a transcript waits for that index. It is some megabytes at most.
    """

    def __init__(self) -> None:
        self._indexes: dict[str, bytes] = {}
        self._waiting: dict[str, list[bytes]] = defaultdict(list)

    def add(self, file: InputFile, reading: RawReading) -> Iterator[Text]:
        split = file.id
        if file.name.suffix == ".yaml":
            self._indexes[split] = file.read()
        else:
            self._waiting[split].append(file.read())
        if split in self._indexes:
            for transcript in self._waiting.pop(split, []):
                place = file.place.removesuffix(file.name.suffix)
                for id, lines in segments_by_talk(self._indexes[split], transcript, place).items():
                    yield Text(id, "\n".join(lines))

    def unpaired(self) -> Iterator[Text]:
        for split, transcripts in self._waiting.items():
            yield from (Text(split, each.decode("utf-8", "replace")) for each in transcripts)
