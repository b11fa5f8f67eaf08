"""The files of a corpus, whether it is one file, a folder or a zip archive."""

import bz2
import gzip
import lzma
import re
import tarfile
import unicodedata
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from io import BufferedReader
from pathlib import Path, PurePosixPath
from typing import IO, Any
from zipfile import BadZipFile, ZipFile

from ensue.corpora.limits import limited
from ensue.corpora.reading import Reading
from ensue.errors import EnsueError

DECOMPRESSORS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
_DAMAGE = (EOFError, BadZipFile, gzip.BadGzipFile, lzma.LZMAError, tarfile.TarError, zlib.error)
_SYSTEM_NAMES = {"__macosx", "__pycache__", "$recycle.bin", "@eadir", "desktop.ini", "thumbs.db"}
_PAPERWORK = re.compile(r"(readme|licen[cs]e)(\.txt|\.md)?", re.IGNORECASE)
_WEB_PAGE = re.compile(rb"(\xef\xbb\xbf)?\s*(<\?xml[^>]*>\s*)?<(!doctype\s+html|html|head|body)\b", re.I)


@dataclass(frozen=True)
class InputFile:
    """`name` is the path within the corpus, less any `.gz`; `place` is where a user finds the file."""

    name: PurePosixPath
    place: str
    opener: Callable[[], IO[bytes]]
    compression: str
    alone: bool
    # Its size on the disk, or within its archive.
    packed_bytes: int

    @property
    def id(self) -> str:
        # macOS stores accents apart from their letters.
        return unicodedata.normalize("NFC", str(self.name.with_suffix("")))

    @contextmanager
    def open(self, may_be_web_page: bool = False, is_streamed: bool = False) -> Iterator[BufferedReader]:
        """A file may unpack to any size if it `is_streamed`, by a reader that holds only a piece of it."""
        with explaining_damage(self.place), self.opener() as stream:
            if not may_be_web_page:
                refuse_web_page(stream, self.place)
            unpacked: Any = DECOMPRESSORS[self.compression](stream) if self.compression else stream
            yield unpacked if is_streamed else limited(unpacked, self.packed_bytes, self.place)

    def read(self) -> bytes:
        with self.open() as stream:
            return stream.read()


def input_files(source: str | Path, names: str, kind: str, reading: Reading) -> Iterator[InputFile]:
    """Yield `source` itself, or the files inside it whose name matches the pattern `names`, sorted.

    A file can be opened until the next one is asked for. `kind` describes the files in messages.
    """
    found = False
    for file in all_files(existing_path(source)):
        if file.alone or re.fullmatch(names, file.name.name, re.IGNORECASE):
            found = True
            yield file
        else:
            reading.drops["file of another format"] += 1
    if not found:
        raise EnsueError(f"{source} holds no {kind}.")


def existing_path(source: str | Path) -> Path:
    if re.match("https?://", str(source)):
        raise EnsueError(f"{source}: this format is read from disk. Download the file and give its path.")
    path = Path(source).expanduser()
    if not path.exists():
        raise EnsueError(f"{source}: no such file or folder.")
    return path


def folder_files(folder: Path, above: frozenset[Path] = frozenset()) -> Iterator[Path]:
    """Yield the files under a folder in sorted order, through links, without hidden and system files."""
    if folder.resolve() in above:
        return
    with explaining_damage(str(folder)):
        entries = sorted(folder.iterdir(), key=lambda entry: entry.name)
    for entry in entries:
        if is_clutter(entry.name):
            continue
        if entry.is_dir():
            yield from folder_files(entry, above | {folder.resolve()})
        else:
            yield entry


def is_clutter(name: str) -> bool:
    return name.startswith((".", "~$")) or name.lower() in _SYSTEM_NAMES or bool(_PAPERWORK.fullmatch(name))


def refuse_web_page(stream: Any, place: str) -> None:
    """Look ahead in a buffered stream for the error page that a failed download leaves."""
    if _WEB_PAGE.match(stream.peek(512)):
        raise EnsueError(f"{place} is an HTML page, probably a server's error message. Download it again.")


@contextmanager
def explaining_damage(place: str) -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        raise EnsueError(
            f"{place} is cut short, damaged or not the archive its name says ({error}). Download it again."
        ) from error
    except UnicodeDecodeError as error:
        raise EnsueError(f"{place} is not UTF-8 text. Save it as UTF-8.") from error
    except OSError as error:
        raise EnsueError(f"Could not read {place}: {error.strerror or error}.") from error


def all_files(source: Path) -> Iterator[InputFile]:
    in_folder = source.is_dir()
    for path in folder_files(source) if in_folder else [source]:
        name = PurePosixPath(path.relative_to(source).as_posix() if in_folder else path.name)
        if path.suffix.lower() == ".zip":
            yield from _zip_members(path, name.with_suffix("") if in_folder else PurePosixPath())
        else:
            with explaining_damage(str(path)):
                size = path.stat().st_size if path.exists() else 0
            yield input_file(name, str(path), partial(_open_path, path), size, alone=not in_folder)


def _zip_members(path: Path, prefix: PurePosixPath) -> Iterator[InputFile]:
    with explaining_damage(str(path)):
        with path.open("rb") as stream:
            refuse_web_page(stream, str(path))
        archive = ZipFile(path)
    with archive:
        members = {PurePosixPath(m.filename.replace("\\", "/")): m for m in archive.infolist()}
        for name in sorted(members, key=lambda name: name.parts):
            if not members[name].is_dir() and not any(map(is_clutter, name.parts)):
                opener = partial(_open_member, archive, members[name].filename)
                yield input_file(
                    prefix / name, f"{path}: {name}", opener, members[name].compress_size, alone=False
                )


def _open_path(path: Path) -> IO[bytes]:
    return path.open("rb")


def _open_member(archive: ZipFile, name: str) -> IO[bytes]:
    try:
        return archive.open(name)
    except RuntimeError as error:  # A password, or a compression method that Python lacks.
        raise EnsueError(f"{archive.filename}: {error}. Unpack it and give the folder.") from error


def input_file(
    name: PurePosixPath, place: str, opener: Callable[[], IO[bytes]], size: int, alone: bool
) -> InputFile:
    compression = name.suffix.lower() if name.suffix.lower() in DECOMPRESSORS else ""
    return InputFile(name.with_suffix("") if compression else name, place, opener, compression, alone, size)
