"""JSON Lines, one document a line, or one JSON array of documents."""

import json
from codecs import BOM_UTF8
from collections.abc import Iterator
from dataclasses import replace
from io import TextIOWrapper
from pathlib import Path
from typing import Any

from ensue.corpora.distinct import distinct
from ensue.corpora.formats.layouts import document_from_text
from ensue.corpora.input_files import InputFile, input_files
from ensue.corpora.limits import check_unpacked, limited, text_lines
from ensue.corpora.plain_text import LOST, plain_lines, unwrap
from ensue.corpora.reading import Reading
from ensue.corpora.usable import usable_sentences
from ensue.errors import EnsueError
from ensue.records.documents import Document

_TEXT_FIELDS = ("text", "runs", "sentences", "paragraphs", "content", "body", "transcript")
_START_BYTES = 4096


def read(source: str | Path, reading: Reading) -> Iterator[Document]:
    files = input_files(source, r".*\.(jsonl|ndjson|json)", ".jsonl files", reading)
    return distinct((document for file in files for document in _documents(file, reading)), source, reading)


def _documents(file: InputFile, reading: Reading) -> Iterator[Document]:
    options = reading.options
    fields = (options["text_field"],) if "text_field" in options else _TEXT_FIELDS
    has_text_field, other_fields, kept_size = False, None, 0
    for unit, number, record in _records(file):
        present = [field for field in fields if field in record]
        has_text_field = has_text_field or bool(present)
        field = next((field for field in present if record[field]), None)
        if field is None:
            other_fields = other_fields or list(record)
            reading.drops["record without text"] += 1
            continue
        id, title = (record.get(options.get(f"{name}_field", name)) for name in ("id", "title"))
        # Only what is kept counts, as the other fields may repeat a long prompt or licence on every line.
        kept_size += sum(len(str(each)) for each in (id, title, record[field]))
        check_unpacked(kept_size, file.packed_bytes, file.place)
        is_numbered = id in (None, "")
        id = f"{file.id}:{number}" if is_numbered else str(id)
        document = _document(id, id if title in (None, "") else str(title), field, record[field], reading)
        if document is None:
            raise EnsueError(
                f"{file.place}, {unit} {number}: '{field}' must be text, or a list of sentences."
            )
        yield replace(document, is_numbered=is_numbered)
    if other_fields and not has_text_field:
        raise EnsueError(
            f"{file.place}: no record has the field '{fields[0]}'. "
            f"Set the option text_field to one of: {', '.join(other_fields)}."
        )


def _records(file: InputFile) -> Iterator[tuple[str, int, dict[str, Any]]]:
    """Yield each record with its place, which is a line or an entry of the array."""
    with file.open(is_streamed=True) as stream:
        if stream.peek(_START_BYTES).removeprefix(BOM_UTF8).lstrip().startswith(b"["):
            whole = limited(stream, file.packed_bytes, file.place)
            entries = _parsed(TextIOWrapper(whole, encoding="utf-8-sig").read(), file, 0)
            yield from (_record(each, "entry", at, file) for at, each in enumerate(entries, start=1))
            return
        for number, line in enumerate(text_lines(stream, file.place), start=1):
            if line.strip():
                record = _parsed(line.removeprefix("\ufeff").rstrip(), file, number)
                yield _record(record, "line", number, file)


def _parsed(text: str, file: InputFile, line: int) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        place = f"line {line or getattr(error, 'lineno', 1)}"
        raise _refusal(file, place, getattr(error, "msg", str(error))) from error


def _record(value: Any, unit: str, number: int, file: InputFile) -> tuple[str, int, dict[str, Any]]:
    if not isinstance(value, dict):
        raise _refusal(file, f"{unit} {number}", "it is a list or a bare value")
    return unit, number, value


def _refusal(file: InputFile, place: str, problem: str) -> EnsueError:
    return EnsueError(
        f"{file.place}, {place} is not a whole JSON object ({problem}). Check that the file is complete, "
        "and has one object a line or one array of objects."
    )


def _document(id: str, title: str, field: str, content: Any, reading: Reading) -> Document | None:
    if isinstance(content, str):
        return document_from_text(id, title, content, reading)
    if _is_strings(content) and field == "paragraphs":
        runs = reading.segmenter.split(list(map(_plain, content)))
    elif _is_strings(content):
        runs = [[_plain(sentence) or LOST for sentence in content]]
    elif isinstance(content, list) and all(map(_is_strings, content)):
        runs = [[_plain(sentence) or LOST for sentence in run] for run in content]
    else:
        return None
    return Document.from_paragraphs(id, title, [usable_sentences(run, reading.drops) for run in runs])


def _is_strings(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(each, str) for each in value)


def _plain(text: str) -> str:
    return unwrap("\n".join(plain_lines(text)))
