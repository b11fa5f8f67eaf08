"""Sending a job's output to a file that the progress display reads, so that bars never share a line."""

import io
import os
import sys
from pathlib import Path

from ensue.records.digests import digest

FOLDER = "ENSUE_TERMINALS"
BAR = "\r"


def terminal_file(log: str) -> Path:
    return Path(os.environ[FOLDER], digest(log, 16))


def use_display(log: str) -> None:
    """If there is a display, send it this job's messages and progress bars."""
    if os.getenv(FOLDER):
        file = terminal_file(log)
        file.parent.mkdir(parents=True, exist_ok=True)
        sys.stderr = _Terminal(file.open("ab"), "utf-8", "backslashreplace", "\n", line_buffering=True)
        # The display would draw over what a job prints beside it.
        if sys.stdout.isatty():
            sys.stdout = sys.stderr


class _Terminal(io.TextIOWrapper):
    def isatty(self) -> bool:
        return True

    def write(self, text: str) -> int:
        """Each state of a bar gets a line of its own."""
        return super().write(f"\n{BAR}{text.strip()}\n" if text.startswith(BAR) else text)
