"""The input formats: their names, their readers, and telling them from a path."""

import re
from collections.abc import Callable, Iterator
from importlib import import_module
from pathlib import Path
from zipfile import ZipFile

from ensue.corpora.input_files import existing_path, explaining_damage, folder_files, is_clutter
from ensue.corpora.languages import track_language
from ensue.corpora.reading import Reading
from ensue.corpora.sheets import has_header
from ensue.corpora.story_columns import KNOWN_COLUMNS
from ensue.errors import EnsueError
from ensue.records.documents import Document

STORIES = "stories"
# Each is a module that offers `read(source, reading)`.
DOCUMENT_FORMATS = ("wikipedia", "mtedx", "ted2020", "iwslt", "subtitles", "text", "jsonl")
FORMATS = (STORIES, *DOCUMENT_FORMATS)

# The first pattern that a file's path matches gives its format.
_PATTERNS = {
    "subtitles": r"\.(srt|vtt)$",
    "wikipedia": r"(^|/)[a-z_]+wik(i|tionary)[^/]*(\.xml(-p\d+p\d+)?|-index\d*\.txt[^/]*)$",
    "mtedx": r"(^|/)mtedx[^/]*\.(tgz|tar)$|(^|/)(train|valid|test)/txt/\3\.(yaml|[a-z]{2})$",
    "ted2020": r"ted2020[^/]*\.(tsv|xml)$|opus-ted2020/.*\.zip$",
    "iwslt": r"(^|/)(iwslt[^/]*\.xml|train\.tags\.[^/]+)$",
    STORIES: r"\.(csv|tsv|tab|xls[xmb]?|ods|numbers|parquet)$",
    "text": r"\.(te?xt|conllu)$",
    "markdown": r"\.(md|markdown)$",
    "jsonl": r"\.(jsonl|ndjson|json)$",
}
_NAMED_LANGUAGE = {
    "wikipedia": r"([a-z]{2,3})wik(?:i|tionary)\b.*",
    "mtedx": r"mtedx_([a-z]{2})\..*",
}


def document_reader(format: str) -> Callable[[str | Path, Reading], Iterator[Document]]:
    if format not in DOCUMENT_FORMATS:
        raise EnsueError(f"'{format}' is no format of documents. Choose from {', '.join(DOCUMENT_FORMATS)}.")
    return import_module("ensue.corpora.wikipedia" if format == "wikipedia" else f"{__name__}.{format}").read


def infer_format(source: str | Path) -> str:
    """Return the one format that a file, folder, zip archive or address can have, or ask for it."""
    if re.match("https?://", str(source)):
        found = {_by_name(str(source))}
    else:
        path = existing_path(source)
        found = {
            each for file in (folder_files(path) if path.is_dir() else [path]) for each in _formats(file)
        }
    # Notes in Markdown lie beside corpora of every format.
    formats = sorted(filter(None, found - {"markdown"}))
    if not formats and "markdown" in found:
        return "text"
    if len(formats) == 1:
        return formats[0]
    if formats:
        raise EnsueError(f"{source} holds several formats ({', '.join(formats)}). Choose one with --format.")
    raise EnsueError(f"Could not tell the format of {source}. Give --format: {', '.join(FORMATS)}.")


def infer_language(source: str | Path, format: str) -> str | None:
    """Return the language that a file's name states in its format's usual way, as in `itwiki-…`."""
    if format == "subtitles":
        return track_language(_uncompressed(Path(source).name))
    if format not in _NAMED_LANGUAGE:
        return None
    named = re.fullmatch(_NAMED_LANGUAGE[format], Path(source).name)
    return named[1] if named else None


def _formats(file: Path) -> set[str | None]:
    if file.suffix.lower() == ".zip":
        with explaining_damage(str(file)), ZipFile(file) as archive:
            return {
                _by_name(name) for name in archive.namelist() if not any(map(is_clutter, name.split("/")))
            }
    format = _by_name(file.as_posix())
    # Stories come as JSON Lines too, and as .txt from Excel's "Unicode Text".
    if format in ("text", "jsonl") and has_header(file, {n: c.headers for n, c in KNOWN_COLUMNS.items()}):
        return {STORIES}
    return {format}


def _by_name(path: str) -> str | None:
    name = _uncompressed(path.lower())
    return next((format for format, pattern in _PATTERNS.items() if re.search(pattern, name)), None)


def _uncompressed(name: str) -> str:
    return re.sub(r"\.(gz|bz2|xz)$", "", name)
