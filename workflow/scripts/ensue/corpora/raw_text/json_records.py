"""Every string of a JSON file, record by record, whether the records are lines or stand in an array."""

import json
import re
from collections.abc import Iterator
from typing import Any

from ensue.corpora.input_files import InputFile
from ensue.corpora.raw_text.pieces import PIECE, RawReading, Text, text_pieces

# A record up to this size is parsed. A longer or a broken one is read string by string.
LONGEST_PARSED = 1 << 20
_DECODER = json.JSONDecoder()
_PUNCTUATION = re.compile(r'[\s,:\[\]}"\ufeff]+')
_STRING = re.compile(r'(?:[^"\\\n]++|\\["\\/bfnrt]|\\u[0-9a-fA-F]{4})++')


def records(file: InputFile, reading: RawReading) -> Iterator[Text]:
    """A record without an id is named by its line, or by its place in the array, as in `formats/jsonl.py`."""
    id_field, stem = reading.options.get("id_field", "id"), file.id
    id_in_text = re.compile(rf'[^{{}}]*?"{re.escape(id_field)}"\s*:\s*"?([^",}}\n]+)')
    pieces = text_pieces(file, reading)
    text, at, has_more = "", 0, True
    is_array, line, count, name = None, 1, 0, ""
    while has_more or at < len(text):
        if has_more and len(text) - at < LONGEST_PARSED:
            following = _next_text(pieces)
            text, at, has_more = text[at:] + following, 0, bool(following)
            if is_array is None:
                is_array = text.lstrip().startswith("[")
            continue
        start = at
        if text[at] == "{":
            count += 1
            numbered = f"{stem}:{count if is_array else line}"
            try:
                record, at = _DECODER.raw_decode(text, at)
            except (ValueError, RecursionError):
                at += 1
                stated = id_in_text.match(text, at, at + 1000)
                name = stated[1] if stated else numbered
                yield Text(name, "")
            else:
                name = numbered if record.get(id_field) in (None, "") else str(record[id_field])
                yield Text(name, strings_in(record))
        elif not _PUNCTUATION.match(text, at) and (string := _STRING.match(text, at, at + PIECE)):
            at = string.end()
            yield Text(name or stem, json.loads(f'"{string[0]}"', strict=False), is_continued=bool(name))
            name = name or stem
        else:
            at += 1
        if punctuation := _PUNCTUATION.match(text, at):
            at = punctuation.end()
        line += text.count("\n", start, at)


def _next_text(pieces: Iterator[str]) -> str:
    taken, size = [], 0
    for piece in pieces:
        taken.append(piece)
        size += len(piece)
        if size >= LONGEST_PARSED:
            break
    return "".join(taken)


def strings_in(value: Any) -> str:
    """Any field may hold an item, such as a chat's turns or a benchmark's endings."""
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list):
        return "\n".join([each if isinstance(each, str) else strings_in(each) for each in value])
    return value if isinstance(value, str) else ""
