"""Multilingual TEDx. Its archives are nearly all audio, which is read past and never stored."""

import gzip
import re
import tarfile
from collections import defaultdict
from collections.abc import Iterator
from io import BufferedReader
from pathlib import Path
from typing import IO

import yaml

from ensue.corpora.distinct import distinct
from ensue.corpora.input_files import existing_path, explaining_damage, folder_files, refuse_web_page
from ensue.corpora.languages import same_language
from ensue.corpora.limits import MAX_MEGABYTES
from ensue.corpora.reading import Reading
from ensue.corpora.speech.talk import talk_from_segments
from ensue.errors import EnsueError
from ensue.records.documents import Document
from ensue.sources.client import ResumingDownload

# The pair's folder is optional, since users rename it.
TEXT_FILE = re.compile(
    r"(?:(?P<spoken>\b[a-z]{2})-(?P<written>[a-z]{2})/data/)?"
    r"(?P<split>[^/]+)/txt/(?P=split)\.(?P<kind>[a-z]{2}|yaml)$"
)
_ARCHIVE = re.compile(r"mtedx_(?P<spoken>[a-z]{2})(?P<translated>-[a-z]{2})?\.(?:tgz|tar\.gz)")
_BLOCK = 1 << 16
# The base loader leaves an id such as 1e5 or 0123 as it is written.
_YAML_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


def read(source: str | Path, reading: Reading) -> Iterator[Document]:
    return distinct(_talks(source, reading), source, reading)


def _talks(source: str | Path, reading: Reading) -> Iterator[Document]:
    # A language's text is some tens of megabytes, and an archive lists its files in any order.
    splits: dict[str, dict[str, bytes]] = defaultdict(dict)
    for name, content in _text_files(source, reading):
        stem, _, kind = name.rpartition(".")
        splits[stem]["yaml" if kind == "yaml" else "text"] = content
    if not splits and not reading.drops:
        raise EnsueError(f"{source} holds no mTEDx transcripts, such as it-it/data/train/txt/train.it.")
    seen = set()
    for stem, files in sorted(splits.items()):
        if "text" not in files:
            raise EnsueError(f"{source}: {stem}.yaml has no transcript in '{reading.language}' beside it.")
        if "yaml" not in files:
            raise EnsueError(f"{source}: {stem}.yaml, which says where each talk starts, is missing.")
        for id, segments in segments_by_talk(files["yaml"], files["text"], f"{source}: {stem}").items():
            if id in seen:
                reading.drops["copy of an earlier document"] += 1
                continue
            seen.add(id)
            yield talk_from_segments(id, id, segments, reading)


def _text_files(source: str | Path, reading: Reading) -> Iterator[tuple[str, bytes]]:
    if re.match("https?://", str(source)):
        with BufferedReader(ResumingDownload(str(source)), _BLOCK) as stream:
            yield from _archive_text_files(stream, str(source), reading)
        return
    root = existing_path(source)
    for path in folder_files(root) if root.is_dir() else [root]:
        archive = _ARCHIVE.fullmatch(path.name)
        with explaining_damage(str(path)):
            if archive and path != root and not same_language(archive["spoken"], reading.language):
                reading.drops[f"track in another language ({archive['spoken']})"] += 1
            elif archive and path != root and archive["translated"]:
                reading.drops["translated track"] += 1
            elif archive or path == root:
                with path.open("rb") as stream:
                    yield from _archive_text_files(stream, str(path), reading)
            elif _is_original(path.absolute().as_posix(), reading):
                yield path.relative_to(root).as_posix(), path.read_bytes()


def _archive_text_files(stream: IO[bytes], place: str, reading: Reading) -> Iterator[tuple[str, bytes]]:
    with explaining_damage(place), gzip.open(stream) as unpacked:
        refuse_web_page(stream, place)
        with tarfile.open(fileobj=unpacked, mode="r|", bufsize=_BLOCK) as archive:
            for member in archive:
                if member.isfile() and _is_original(member.name, reading):
                    if member.size > MAX_MEGABYTES * 2**20:
                        raise EnsueError(
                            f"{place}: {member.name} is larger than the limit of {MAX_MEGABYTES} MB. "
                            "If it really is a transcript, unpack the archive and give the folder."
                        )
                    content = archive.extractfile(member)
                    yield member.name, content.read() if content else b""
        # tarfile does not notice an archive that is cut off between two files. The checksum at the end of the
        # gzip stream does.
        while unpacked.read(_BLOCK):
            pass


def _is_original(name: str, reading: Reading) -> bool:
    file = TEXT_FILE.search(name)
    if not file:
        return False
    is_index = file["kind"] == "yaml"
    language = file["spoken"] or (reading.language if is_index else file["kind"])
    is_translated = file["spoken"] != file["written"]
    if not is_translated and same_language(language, reading.language):
        return True
    if not is_index:
        reading.drops["translated track" if is_translated else f"track in another language ({language})"] += 1
    return False


def segments_by_talk(index: bytes, text: bytes, place: str) -> dict[str, list[str]]:
    try:
        ids = [Path(entry["wav"]).stem for entry in yaml.load(index, _YAML_LOADER) or []]
    except (yaml.YAMLError, KeyError, TypeError) as error:
        raise EnsueError(f"{place}.yaml is damaged: it must be a list with a `wav` in each entry.") from error
    with explaining_damage(place):
        # Splitting the bytes leaves Unicode's other line separators inside their lines.
        lines = [line.decode() for line in text.splitlines()]
    if len(lines) < len(ids) or any(map(str.strip, lines[len(ids) :])):
        raise EnsueError(
            f"{place}: the transcript has {len(lines)} lines, but its .yaml has {len(ids)} entries. "
            "One of them is cut short or was edited."
        )
    talks = defaultdict(list)
    for id, line in zip(ids, lines, strict=False):
        talks[id].append(line)
    return talks
