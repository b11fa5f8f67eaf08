"""The text of tables that are not plain text: Parquet files, workbooks and treebanks."""

from collections.abc import Iterator
from io import TextIOWrapper
from pathlib import Path

from conllu import parse_incr
from conllu.exceptions import ParseException

from ensue.corpora.formats.treebanks import text_from_words
from ensue.corpora.input_files import InputFile
from ensue.corpora.raw_text.json_records import strings_in
from ensue.corpora.raw_text.pieces import RawReading, Text
from ensue.corpora.sheet_files import workbook_rows
from ensue.errors import EnsueError

_ROWS_AT_ONCE = 256


def parquet_rows(file: InputFile, reading: RawReading) -> Iterator[Text]:
    from pyarrow import ArrowException, parquet

    id_field, stem = reading.options.get("id_field", "id"), file.id
    with file.open() as stream:
        try:
            table = parquet.ParquetFile(stream, buffer_size=1 << 20, pre_buffer=False)
            rows = (row for batch in table.iter_batches(_ROWS_AT_ONCE) for row in batch.to_pylist())
            for number, row in enumerate(rows, 1):
                id = row.get(id_field)
                yield Text(f"{stem}:{number}" if id in (None, "") else str(id), strings_in(row))
        except ArrowException as error:
            raise EnsueError(f"{file.place}: not a readable Parquet file. It may be cut short.") from error


def workbook(file: InputFile, reading: RawReading) -> Iterator[Text]:
    for rows in workbook_rows(file.read(), Path(file.place)).values():
        yield Text(file.id, "\n".join(strings_in(cells) for cells in rows))


def treebank(file: InputFile, reading: RawReading) -> Iterator[Text]:
    name = file.id
    yield Text(name, "")
    with file.open() as stream:
        try:
            for sentence in parse_incr(TextIOWrapper(stream, encoding="utf-8-sig", errors="replace")):
                new_name = sentence.metadata.get("newdoc id")
                name = new_name or name
                text = sentence.metadata.get("text") or text_from_words(sentence)
                yield Text(name, text, is_continued=not new_name)
        except ParseException as error:
            raise EnsueError(f"{file.place} is not CoNLL-U: {str(error)[:200]}") from None
