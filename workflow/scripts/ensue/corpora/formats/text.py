"""Plain text files, one document each."""

from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from ensue.corpora.distinct import distinct
from ensue.corpora.formats.layouts import chosen_layout, document_from_text
from ensue.corpora.formats.saved_text import one_document_each
from ensue.corpora.formats.treebanks import is_treebank, treebank_documents
from ensue.corpora.input_files import InputFile, input_files
from ensue.corpora.reading import Reading
from ensue.errors import EnsueError
from ensue.records.documents import Document

_OTHER_FORMATS = {".srt": "subtitles", ".vtt": "subtitles", ".jsonl": "jsonl"}


def read(source: str | Path, reading: Reading) -> Iterator[Document]:
    chosen_layout(reading)  # A wrong setting is no fault of one file, to be skipped with it.
    files = input_files(source, r".*\.(txt|text|md|markdown|conllu)", ".txt, .md or .conllu files", reading)
    return distinct(one_document_each(files, _document, reading), source, reading)


def _document(file: InputFile, text: str, reading: Reading) -> Document | list[Document]:
    suffix = file.name.suffix.lower()
    if format := _OTHER_FORMATS.get(suffix):
        raise EnsueError(f"{file.place} is not plain text. Read it with the format '{format}'.")
    if "\0" in text:
        raise EnsueError(
            f"{file.place} is not plain text. Save it as UTF-8 text, or in a .zip of such files."
        )
    if suffix == ".conllu" or is_treebank(text):
        return treebank_documents(file, text, reading)
    layout = "markdown" if suffix in (".md", ".markdown") else "auto"
    return document_from_text(file.id, PurePosixPath(file.id).name, text, reading, layout)
