"""The coherence paper's TSV files: id, prompt, target and label, with no header."""

import csv
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from urllib.parse import unquote

from ensue.errors import EnsueError
from ensue.records.files import atomic
from ensue.records.items import Item, Side

_QUOTED = re.compile(r'"(?:[^"]|"")*"')
_LINE_BREAK = re.compile(r"\r\n|\r|\n")
_LAYOUT = "four tab-separated fields (id, context, candidate, label) and no header"


def pair_id(document: str, position: int) -> str:
    """An id in the authors' form, which names the document before the first `#`."""
    return f"{document.replace('%', '%25').replace('#', '%23')}#{position}"


def read_pairs(path: Path, language: str, side: Side) -> list[Item]:
    """Read one of the authors' files, or one that `write_pairs` wrote, in its own order."""
    rows = list(_rows(path))
    if not rows:
        raise EnsueError(f"{path} holds no pairs. Expected {_LAYOUT}.")
    quoted_twice = _look_quoted(sentence for _, sentences, _ in rows for sentence in sentences)
    items = []
    for id, sentences, label in rows:
        *prompt, target = map(_unquote, sentences) if quoted_twice else sentences
        document = unquote(id.partition("#")[0])
        items.append(Item(id, tuple(prompt), (target,), (label,), document, language, side))
    return items


def write_pairs(path: Path, items: Iterable[Item]) -> None:
    rows = [(item.id, (*item.context, *item.candidates), item.labels[0]) for item in items]
    # Text that merely looks quoted twice is quoted once more, since reading will take one layer off.
    quote_twice = _look_quoted(sentence for _, sentences, _ in rows for sentence in sentences)
    with atomic(path) as scratch, scratch.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, "excel-tab")
        for id, sentences, label in rows:
            *prompt, target = map(_quote, sentences) if quote_twice else sentences
            writer.writerow([id, "\n".join(prompt), target, label])


def _rows(path: Path) -> Iterator[tuple[str, list[str], int]]:
    """Yield each pair's id, its prompt sentences followed by its target, and its label."""
    lines: dict[str, int] = {}
    line = 1
    try:
        with path.open(encoding="utf-8-sig", newline="") as file:
            reader = csv.reader(file, "excel-tab", strict=True)
            for row in reader:
                if any(fields := [field.strip() for field in row]):
                    id, sentences, label = _parse(fields)
                    if lines.setdefault(id, line) != line:
                        raise csv.Error(f"the id {id!r} is also on line {lines[id]}")
                    yield id, sentences, label
                line = reader.line_num + 1
    except csv.Error as error:
        raise EnsueError(f"{path}, line {line}: {error}. Expected {_LAYOUT}.") from error
    except UnicodeDecodeError as error:
        raise EnsueError(f"{path} is not UTF-8 text. Save it as UTF-8, or fetch it again.") from error
    except OSError as error:
        raise EnsueError(f"Could not read {path}: {error.strerror}.") from error


def _parse(fields: list[str]) -> tuple[str, list[str], int]:
    if len(fields) < 4 or any(fields[4:]):
        raise csv.Error(f"found {len(fields)} fields" if len(fields) > 1 else f"found {len(fields)} field")
    id, prompt, target, label = fields[:4]
    if label not in ("0", "1"):
        raise csv.Error(f"the label is {label[:40]!r}, not 0 or 1")
    for name, field in (("id", id), ("context", prompt), ("candidate", target)):
        if not field:
            raise csv.Error(f"the {name} is empty")
    return id, [*_LINE_BREAK.split(prompt), target], int(label)


def _look_quoted(sentences: Iterable[str]) -> bool:
    """Tell the TED files, where each sentence with a quotation mark went through a CSV writer by itself.

    One sentence cannot tell: in the Wikipedia files, marks around a whole sentence are part of the text.
    """
    marked = [sentence for sentence in sentences if '"' in sentence]
    return all(map(_QUOTED.fullmatch, marked)) and any('""' in sentence for sentence in marked)


def _quote(sentence: str) -> str:
    return '"' + sentence.replace('"', '""') + '"' if '"' in sentence else sentence


def _unquote(sentence: str) -> str:
    return sentence[1:-1].replace('""', '"').strip() if '"' in sentence else sentence
