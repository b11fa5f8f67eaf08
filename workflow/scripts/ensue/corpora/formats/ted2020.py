"""TED2020: OPUS's archive of one XML file a talk, or the older table with a column a language."""

import re
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from ensue.corpora.distinct import distinct
from ensue.corpora.formats.originals import is_wanted
from ensue.corpora.formats.xml_elements import xml_elements
from ensue.corpora.input_files import InputFile, input_files
from ensue.corpora.languages import same_language
from ensue.corpora.limits import text_lines
from ensue.corpora.plain_text import LOST
from ensue.corpora.reading import Reading
from ensue.corpora.speech.talk import talk_from_segments
from ensue.errors import EnsueError
from ensue.records.documents import Document

_SPOKEN = "en"
_REQUOTED = re.compile(r'"((?:[^"]|"")*)"')
_OPUS_LANGUAGE = re.compile(r"\b(?:raw|xml)[/\\]([a-z]{2,3}(?:[-_]\w+)?)[/\\][^/\\]+$")


def read(source: str | Path, reading: Reading) -> Iterator[Document]:
    return distinct(_talks(source, reading), source, reading)


def _talks(source: str | Path, reading: Reading) -> Iterator[Document]:
    for file in input_files(source, r".*\.(xml|tsv)", "TED2020 .xml or .tsv files", reading):
        yield from (_opus_talk if file.name.suffix.lower() == ".xml" else _table_talks)(file, reading)


def _opus_talk(file: InputFile, reading: Reading) -> Iterator[Document]:
    folder = _OPUS_LANGUAGE.search(file.place)
    if not is_wanted(folder[1] if folder else reading.language, _SPOKEN, reading):
        return
    # OPUS's <p> only wraps the sentences that came from one row of the table.
    segments = []
    for sentence in xml_elements(file, "s"):
        if sentence.find(".//w") is not None:
            raise EnsueError(f"{file.place} is tokenized. Download OPUS's raw/ archive instead of xml/.")
        segments.append("".join(sentence.itertext()))
    if not segments:
        reading.drops["XML file without <s> elements"] += 1
        return
    id = file.name.stem.removeprefix("ted2020-")
    yield talk_from_segments(id, f"TED talk {id}", segments, reading)


def _table_talks(file: InputFile, reading: Reading) -> Iterator[Document]:
    with file.open() as stream:
        # The table has no quoting: a quotation mark is part of the text.
        lines = filter(str.strip, text_lines(stream, file.place))
        rows = (list(map(_cell, line.split("\t"))) for line in lines)
        header = next(rows, [""])
        id_column, column = _columns(header, reading.language, file.place)
        rows = (row + [""] * (len(header) - len(row)) for row in rows)
        if not is_wanted(header[column], _SPOKEN, reading):
            return
        seen = set()
        for id, talk in groupby(rows, key=lambda row: row[id_column]):
            if id in seen:
                raise EnsueError(f"{file.place}: the rows of talk {id} lie apart. Restore the rows' order.")
            seen.add(id)
            cells = [row[column] for row in talk]
            if any(cells):
                yield talk_from_segments(id, f"TED talk {id}", [cell or LOST for cell in cells], reading)
            else:
                reading.drops["talk with no text in this language"] += 1


def _cell(text: str) -> str:
    """Doubled quotation marks show that pandas or a spreadsheet saved the table again, with quoting."""
    quoted = _REQUOTED.fullmatch(text.strip())
    return quoted[1].replace('""', '"') if quoted and '""' in quoted[1] else text.strip()


def _columns(header: list[str], language: str, place: str) -> tuple[int, int]:
    """Return where the talk's id and the language's text stand."""
    names = [name.lower().replace("_", "-") for name in header]
    ids = [at for at, name in enumerate(names) if re.fullmatch(r"talk[- ]?(id|name)?", name)]
    if not ids:
        raise EnsueError(f"{place} is no TED2020 table: it needs a tab-separated header with talk_id.")
    matches = [at for at, name in enumerate(names) if same_language(name, language)]
    if not matches:
        raise EnsueError(f"{place} has no column for '{language}'. It has: {', '.join(header)}.")
    exact = language.lower().replace("_", "-")
    return ids[0], min(matches, key=lambda at: (names[at] != exact, len(names[at])))
