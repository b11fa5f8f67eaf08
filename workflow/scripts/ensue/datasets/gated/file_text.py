"""The text of a file, including what no reader of stories would look at."""

import re
import tarfile
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import IO

from ensue.corpora.input_files import DECOMPRESSORS

_BLOCK_BYTES = 16 << 20
# No table of stories may be larger, and a dump of Wikipedia would take hours.
SEARCHED_CHARACTERS = 64 << 20
# Word processors and spreadsheets cut a sentence into runs wherever its style changes.
_RUNS = re.compile(r"</(?:w:)?t></(?:w:)?r>(?:<w:proofErr[^>]*>)*<(?:w:)?r[ >].*?<(?:w:)?t(?: [^>]*)?>")


def texts_of(path: Path) -> Iterator[str]:
    """Yield it in blocks. Gated text is in ASCII, so no encoding has to be known."""
    searched = 0
    with path.open("rb") as file:
        for text in _texts(file, path.name):
            yield text
            searched += len(text)
            if searched >= SEARCHED_CHARACTERS:
                return


def _texts(file: IO[bytes], name: str) -> Iterator[str]:
    suffix, start = Path(name).suffix.lower(), file.read(4)
    file.seek(0)
    if suffix in DECOMPRESSORS:
        with DECOMPRESSORS[suffix](file, "rb") as unpacked:
            yield from _texts(unpacked, Path(name).stem)
    elif start == b"PK\x03\x04":
        # Workbooks are archives too.
        with zipfile.ZipFile(file) as archive:
            for member in archive.infolist():
                with archive.open(member) as unpacked:
                    yield from _texts(unpacked, member.filename)
    elif suffix in (".tar", ".tgz"):
        with tarfile.open(fileobj=file) as tar:
            for entry in tar:
                if entry.isfile() and (content := tar.extractfile(entry)):
                    yield from _texts(content, entry.name)
    elif start == b"PAR1":
        # It is slow to import, and few files need it.
        from ensue.corpora.parquet_files import parquet_batches

        for batch in parquet_batches(file):
            yield "\n".join(str(list(row.values())) for row in batch.to_pylist())
    else:
        while block := file.read(_BLOCK_BYTES):
            # UTF-16 has a null beside each letter.
            text = block.replace(b"\0", b"").decode("utf-8", "replace")
            yield _RUNS.sub("", text) if suffix == ".xml" else text
