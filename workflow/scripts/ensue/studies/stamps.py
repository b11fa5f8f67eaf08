"""What a user's files hold. Snakemake goes by dates, and a new file from a zip may have an old one."""

import hashlib
import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from ensue.records.digests import digest

MADE_BY_JOBS = ("results/", "resources/downloads/", "resources/models/")
# Every call reads this much of each end of a file, so a dump must not be read whole.
END_BYTES = 32 << 20


def content_stamp(files: Iterable[str]) -> str:
    return digest([_content(name) for name in files if not name.startswith(MADE_BY_JOBS)], 16)


def _content(name: str) -> tuple[int, str] | None:
    # The job that reads a file says why it cannot.
    with suppress(OSError), Path(name).open("rb") as file:
        size, ends = os.fstat(file.fileno()).st_size, hashlib.sha256(file.read(END_BYTES))
        file.seek(max(file.tell(), size - END_BYTES))
        ends.update(file.read())
        return size, ends.hexdigest()
    return None
