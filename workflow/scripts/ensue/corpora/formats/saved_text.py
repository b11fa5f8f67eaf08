"""Corpora in which each file is one document that somebody saved by hand."""

import logging
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import partial

from ensue.corpora.decoding import decode
from ensue.corpora.input_files import InputFile
from ensue.corpora.reading import Reading
from ensue.errors import EnsueError
from ensue.records.documents import Document

logger = logging.getLogger(__name__)

NAMED_FILES = 5
Parser = Callable[[InputFile, str, Reading], Document | list[Document] | None]


def one_document_each(files: Iterable[InputFile], parse: Parser, reading: Reading) -> Iterator[Document]:
    """Parse each file's text. Among many files, an unusable one is counted, and the rest go on.

    A file that marks where its documents begin may give several.
    """
    encoding = _chosen_encoding(reading)
    warned: Counter[str] = Counter()

    def warn(kind: str, message: str) -> None:
        warned[kind] += 1
        if warned[kind] <= NAMED_FILES:
            logger.warning("%s", message)

    for file in files:
        try:
            text = _text(file, encoding, reading.language, partial(warn, "read in a code page"))
            parsed = parse(file, text, reading)
        except EnsueError as error:
            # An error with a cause is a damaged archive or a failing disk or splitter, not one bad text.
            if file.alone or error.__cause__:
                raise
            warn("skipped", f"Skipped: {error}")
            reading.drops["unreadable file"] += 1
        else:
            yield from [parsed] if isinstance(parsed, Document) else parsed or []
    for kind, count in warned.items():
        if count > NAMED_FILES:
            logger.warning("In all, %s files were %s.", f"{count:,}", kind)


def _chosen_encoding(reading: Reading) -> str:
    encoding = str(reading.options.get("encoding") or "")
    try:
        b"text".decode(encoding or "utf-8", "replace")
    except (LookupError, ValueError) as error:
        raise EnsueError(f"Unknown encoding '{encoding}'. Give one such as cp1251 or gb18030.") from error
    return encoding


def _text(file: InputFile, encoding: str, language: str, warn: Callable[[str], None]) -> str:
    raw = file.read()
    try:
        remedy = ", or name its code page in the option encoding"
        text = raw.decode(encoding) if encoding else decode(raw, file.place, language, remedy, warn)
    except UnicodeError:
        raise EnsueError(f"{file.place} is not text in {encoding}. Check the option encoding.") from None
    except EnsueError as error:
        raise EnsueError(str(error)) from None
    return re.sub(r"\r+\n|\r", "\n", text).removeprefix("\ufeff")
