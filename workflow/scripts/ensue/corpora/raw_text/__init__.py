"""All the text of a corpus, as a stream. A model has also seen what the readers of documents would drop.

So nothing is split into sentences, no language is chosen, and each file is read as its name says.
"""

import re
import tarfile
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, cast

from ensue.corpora.input_files import InputFile, all_files, existing_path, input_file, is_clutter
from ensue.corpora.raw_text import json_records, tables, talks, xml_files
from ensue.corpora.raw_text.pieces import NotTextError, RawReading, Text, one_document, text_pieces
from ensue.errors import EnsueError

Reader = Callable[[InputFile, RawReading], Iterator[Text]]
_OTHER_ARCHIVES = (".zst", ".zstd", ".lz4", ".br", ".7z", ".rar", ".zip", ".arrow")
_WIKI_DUMP = re.compile(r"[a-z_]+wik(i|tionary)")


def raw_text(source: str | Path, reading: RawReading) -> Iterator[Text]:
    """`source` is a file, a folder or an archive."""
    has_text = False
    for text in _of_files(all_files(existing_path(source)), reading):
        has_text = has_text or bool(text.text.strip())
        yield text
    if not has_text:
        raise EnsueError(f"{source} holds no text that Ensue can read.")


def _of_files(files: Iterator[InputFile], reading: RawReading) -> Iterator[Text]:
    transcripts = talks.Transcripts()
    for file in files:
        try:
            reader = transcripts.add if talks.is_mtedx(file) else _reader(file, reading.format)
            yield from reader(file, reading)
        except NotTextError:
            # Pictures and recordings may lie among the text. But an archive would hide what it holds.
            if file.alone or file.name.suffix.lower() in _OTHER_ARCHIVES:
                raise
            reading.skip(file)
    yield from transcripts.unpaired()


def _reader(file: InputFile, stated_format: str) -> Reader:
    name, suffix = file.name.name.lower(), file.name.suffix.lower()
    if suffix in (".tar", ".tgz"):
        return _archive
    if ".xml" in name and (stated_format == "wikipedia" or _WIKI_DUMP.match(name)):
        return xml_files.wiki_pages
    if suffix == ".tsv" and (stated_format == "ted2020" or name.startswith("ted2020")):
        return talks.ted_table
    if name.startswith("train.tags."):
        return talks.iwslt_lines
    if suffix in _BY_SUFFIX:
        return _BY_SUFFIX[suffix]
    # A lone file is of the stated format, whatever its name.
    return _BY_FORMAT.get(stated_format, _plain) if file.alone else _plain


def _plain(file: InputFile, reading: RawReading) -> Iterator[Text]:
    return one_document(file.id, text_pieces(file, reading))


def _archive(file: InputFile, reading: RawReading) -> Iterator[Text]:
    if file.name.suffix.lower() == ".tgz":
        file = replace(file, compression=".gz")
    with file.open(is_streamed=True) as stream:
        with tarfile.open(fileobj=stream, mode="r|") as archive:
            yield from _of_files(_members(archive, file), reading)
        # tarfile does not notice an archive that is cut off between two files, but gzip's checksum does.
        while stream.read(1 << 16):
            pass


def _members(archive: tarfile.TarFile, packed: InputFile) -> Iterator[InputFile]:
    for member in archive:
        name = PurePosixPath(member.name)
        if member.isfile() and not any(map(is_clutter, name.parts)):
            opener = cast(Callable[[], IO[bytes]], partial(archive.extractfile, member))
            packed_bytes = min(member.size, packed.packed_bytes)
            yield input_file(name, f"{packed.place}: {name}", opener, packed_bytes, alone=False)


_BY_SUFFIX: dict[str, Reader] = {
    ".json": json_records.records,
    ".jsonl": json_records.records,
    ".ndjson": json_records.records,
    ".srt": talks.subtitles,
    ".vtt": talks.subtitles,
    ".xml": xml_files.xml_text,
    ".conllu": tables.treebank,
    ".parquet": tables.parquet_rows,
    ".xlsx": tables.workbook,
    ".xlsm": tables.workbook,
}
_BY_FORMAT: dict[str, Reader] = {
    "jsonl": json_records.records,
    "subtitles": talks.subtitles,
    "wikipedia": xml_files.wiki_pages,
}
