"""Reading a local dump from start to end."""

import bz2
import gzip
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from ensue.corpora.limits import limited
from ensue.corpora.wikipedia.pages import Batch, PageParser
from ensue.errors import EnsueError

_OPENERS: dict[str, Callable[..., Any]] = {".bz2": bz2.open, ".gz": gzip.open}
_BATCH_BYTES = 1024 * 1024


def batches(path: Path) -> Iterator[Batch]:
    parser = PageParser(str(path))
    for chunk in _chunks(path):
        if pages := parser.feed(chunk):
            yield Batch(pages, parser.namespaces)
    # Expat may hold back the end of its input until it is told that no more is coming.
    if pages := parser.feed(b"", last=True):
        yield Batch(pages, parser.namespaces)


def _chunks(path: Path) -> Iterator[bytes]:
    try:
        with _OPENERS.get(path.suffix.lower(), open)(path, "rb") as file:
            unpacked = limited(file, path.stat().st_size, str(path))
            while chunk := unpacked.read(_BATCH_BYTES):
                yield chunk
    except EOFError as error:
        raise EnsueError(f"{path} is truncated: the archive ends too early. Download it again.") from error
    except (OSError, zlib.error) as error:
        if isinstance(error, OSError) and error.strerror:
            raise EnsueError(f"Could not read {path}: {error.strerror}.") from error
        raise EnsueError(
            f"{path} is damaged or is no {path.suffix} archive ({error}). "
            "A failed download may leave an HTML error page under the dump's name. Download it again."
        ) from error
