"""Corpora in which each file is one document that somebody saved by hand."""

import logging
import re
from collections.abc import Callable, Iterable, Iterator

from ensue.corpora.decoding import decode
from ensue.corpora.input_files import InputFile
from ensue.corpora.reading import Reading
from ensue.errors import EnsueError
from ensue.records.documents import Document

logger = logging.getLogger(__name__)


def one_document_each(
    files: Iterable[InputFile], parse: Callable[[InputFile, str, Reading], Document | None], reading: Reading
) -> Iterator[Document]:
    """Parse each file's text. Among many files, an unusable one is named and counted, and the rest go on."""
    for file in files:
        try:
            document = parse(file, _text(file), reading)
        except EnsueError as error:
            # An error with a cause is a damaged archive or a failing disk or splitter, not one bad text.
            if file.alone or error.__cause__:
                raise
            logger.warning("Skipped: %s", error)
            reading.drops["unreadable file"] += 1
        else:
            if document:
                yield document


def _text(file: InputFile) -> str:
    raw = file.read()
    try:
        text = decode(raw, file.place)
    except EnsueError as error:
        raise EnsueError(str(error)) from None
    return re.sub(r"\r+\n|\r", "\n", text).removeprefix("\ufeff")
